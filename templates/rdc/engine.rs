//! Starts and stops the engines that run in this process.

use std::path::Path;
use std::process;
use std::sync::{Arc, Mutex, Once};

use bindsmith_runtime::safe::{error, is_held_to, lock, never_shut_down, pin, without_sessions};
use bindsmith_runtime::table::only;

use super::exit::{ENGINES, Engine, stop_engines_at_exit, unless_exiting};
use crate::sys::releases::V6_2;
use crate::{Error, ErrorKind, Mode, Rdc, RdcSession};

/// The libraries through which RDC takes its samples. It restarts them when it is first loaded.
const SMI_LIBRARIES: &[&str] = &["rocm_smi", "amdsmi"];
/// The library aborts at startup if either of these is missing.
const DRIVER_FILES: [&str; 2] = ["/sys/module/amdgpu", "/sys/class/kfd/kfd/topology/nodes"];

/// Serialises starts. Each start closes the back-end libraries of earlier sessions, so those must
/// have been pinned in memory by then.
pub(super) static STARTING: Mutex<()> = Mutex::new(());

/// # Starting an embedded engine
impl Rdc {
    /// Starts an engine in this process.
    ///
    /// Releases: {rdc_start_embedded}.
    ///
    /// # Errors
    ///
    /// - `NoDriver` if the amdgpu driver is not loaded.
    /// - `Conflict` for the first start in a process while ROCm SMI or AMD SMI has a session, which
    ///   it would restart. Open those afterwards.
    /// - `Conflict` on 6.2 and 6.3 if there is another engine, and either is in `Mode::Auto`.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use rocm_rdc::Mode;
    ///
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # for _ in 0..2 { fake.add_device(); }
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// let rdc = library.start_embedded(Mode::Auto)?;
    /// assert_eq!(rdc.gpus()?, [0, 1]);
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    #[doc(alias = "rdc_start_embedded")]
    pub fn start_embedded(&self, mode: Mode) -> Result<RdcSession, Error> {
        if self.session.is_fake() {
            return Ok(RdcSession::new(self, self.open_embedded(mode)?, None));
        }
        let refuse = |kind, message| error(kind, "rdc_start_embedded", message);
        if let Some(file) = DRIVER_FILES.iter().find(|file| !Path::new(file).exists()) {
            let message = format!("the amdgpu driver is not loaded: there is no {file}");
            return Err(refuse(ErrorKind::NoDriver, message));
        }
        let _starting = lock(&STARTING);
        // The AMD SMI of that time has one buffer for all readings, and does not count its users.
        let has_early_smi = is_held_to(&self.release(), only(V6_2));
        let clashes = |other: &Engine| [other.mode, mode].contains(&Mode::Auto);
        if has_early_smi && lock(&ENGINES).iter().any(clashes) {
            let message = "an automatic engine would mix up its readings with another engine's";
            return Err(refuse(ErrorKind::Conflict, message.into()));
        }
        let would_restart = if pin("librdc.so") { &[] } else { SMI_LIBRARIES };
        let handle =
            without_sessions(would_restart, || self.open_embedded(mode)).map_err(|library| {
                let message =
                    format!("it would restart {library} under a session: start RDC first");
                refuse(ErrorKind::Conflict, message)
            })??;
        pin("librdc.so");
        if has_early_smi {
            never_shut_down("amdsmi");
        }
        let (session, process) = (RdcSession::new(self, handle, None), process::id());
        lock(&ENGINES).push(Engine { handle, session: Arc::downgrade(&session.0), mode, process });
        static FIRST_START: Once = Once::new();
        FIRST_START.call_once(stop_engines_at_exit);
        Ok(session)
    }
}

impl RdcSession {
    /// For the last reference to an embedded session.
    pub(super) fn stop_engine(self) {
        let handle = self.0.handle;
        // Stopping with a setting in force would abort.
        let can_stop = self.forget_all_settings();
        // SAFETY: the handle is live, nothing uses it after this, and no setting is in force.
        let stop = || unless_exiting(|| unsafe { self.0.rdc.close_embedded(handle) });
        if can_stop && stop().is_ok() {
            lock(&ENGINES)
                .retain(|engine| engine.handle != handle || engine.session.strong_count() > 0);
        } else {
            // The engine runs on, so the library must too.
            std::mem::forget(self);
        }
    }
}
