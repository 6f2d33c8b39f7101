use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use bindsmith_runtime::safe::{Session, error, explained, lock, pin, without_sessions};

use super::session_state::SessionState;
use crate::{Error, ErrorKind, Mode, Rdc, Release, Security};

/// The libraries through which RDC takes its samples. It restarts them when it is first loaded.
const SMI_LIBRARIES: &[&str] = &["rocm_smi", "amdsmi"];
/// The library aborts at startup if either of these is missing.
const DRIVER_FILES: [&str; 2] = ["/sys/module/amdgpu", "/sys/class/kfd/kfd/topology/nodes"];

/// Serialises starts. Each start closes the back-end libraries of earlier sessions, so those must
/// have been pinned in memory by then.
static STARTING: Mutex<()> = Mutex::new(());

/// An embedded engine in this process, or a connection to a daemon.
///
/// It ends once it, its clones and everything that came from it have been dropped.
#[derive(Clone)]
#[doc(alias = "rdc_handle_t", alias = "rdc_stop_embedded", alias = "rdc_disconnect")]
pub struct RdcSession(Arc<SessionInner>);

struct SessionInner {
    rdc: Rdc,
    handle: usize,
    is_remote: bool,
    state: Mutex<SessionState>,
    /// Marks a temporary copy through which `drop` calls the library. Dropping it closes nothing.
    is_borrowed: bool,
}

impl Rdc {
    /// Starts an engine in this process.
    ///
    /// It fails if the amdgpu driver is not loaded. The first start in a process also fails while
    /// ROCm SMI or AMD SMI has a session, which it would restart: open those afterwards.
    ///
    /// Releases: {rdc_start_embedded}.
    #[doc(alias = "rdc_start_embedded")]
    pub fn start_embedded(&self, mode: Mode) -> Result<RdcSession, Error> {
        let refuse = |kind, message| error(kind, "rdc_start_embedded", message);
        if let Some(file) = DRIVER_FILES.iter().find(|file| !Path::new(file).exists()) {
            let message = format!("the amdgpu driver is not loaded: there is no {file}");
            return Err(refuse(ErrorKind::NoDriver, message));
        }
        let _starting = lock(&STARTING);
        let would_restart = if pin("librdc.so") { &[] } else { SMI_LIBRARIES };
        let handle =
            without_sessions(would_restart, || self.open_embedded(mode)).map_err(|library| {
                let message =
                    format!("it would restart {library} under a session: start RDC first");
                refuse(ErrorKind::Conflict, message)
            })??;
        pin("librdc.so");
        Ok(self.wrap_handle(handle, false))
    }

    /// Connects to the `rdcd` at `host:port`, and checks that it answers. Its usual port is 50051.
    ///
    /// Groups, watches and jobs are the daemon's, and its other clients see them. The library gives
    /// calls no deadline, so one to a daemon that has stopped answering does not return.
    ///
    /// Releases: {rdc_connect}.
    #[doc(alias = "rdc_connect")]
    pub fn connect(&self, address: &str, security: &Security) -> Result<RdcSession, Error> {
        let [root, certificate, key] = match security {
            Security::Tls(identity) => identity.parts().map(Some),
            Security::Plaintext => [None; 3],
        };
        let starting = lock(&STARTING);
        let session = self.wrap_handle(self.open_remote(address, root, certificate, key)?, true);
        pin("librdc_client.so");
        drop(starting);
        match session.gpus() {
            Err(error) if error.kind() == ErrorKind::Connection => {
                let message = format!("no daemon answers at {address}, or it wants other security");
                Err(explained(error, ErrorKind::Connection, message))
            }
            _ => Ok(session),
        }
    }

    fn wrap_handle(&self, handle: usize, is_remote: bool) -> RdcSession {
        let (rdc, state) = (self.clone(), Mutex::default());
        RdcSession(Arc::new(SessionInner { rdc, handle, is_remote, state, is_borrowed: false }))
    }
}

impl RdcSession {
    /// Which release of the library is loaded. A daemon's may differ.
    pub fn release(&self) -> Release {
        self.0.rdc.release()
    }

    /// Whether it is a connection to a daemon.
    pub fn is_remote(&self) -> bool {
        self.0.is_remote
    }

    pub(crate) fn session(&self) -> &Session {
        &self.0.rdc.session
    }

    pub(crate) fn rdc_handle_t(&self) -> usize {
        self.0.handle
    }

    pub(super) fn state(&self) -> MutexGuard<'_, SessionState> {
        lock(&self.0.state)
    }
}

impl Drop for SessionInner {
    fn drop(&mut self) {
        let Self { handle, is_remote, is_borrowed, .. } = *self;
        if is_borrowed {
            return;
        }
        let (rdc, state) = (self.rdc.clone(), Mutex::new(std::mem::take(&mut *lock(&self.state))));
        let view = RdcSession(Arc::new(Self { rdc, handle, is_remote, state, is_borrowed: true }));
        // A drop cannot report a failure.
        if is_remote {
            // SAFETY: the handle is live, and nothing uses it after this.
            let _ = unsafe { self.rdc.close_remote(handle) };
        } else if view.clear_all_settings() {
            // SAFETY: as above, and no setting is in force.
            let _ = unsafe { self.rdc.close_embedded(handle) };
        } else {
            // Stopping would abort, so leak the session to keep the engine and the library running.
            std::mem::forget(view);
        }
    }
}

impl PartialEq for RdcSession {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for RdcSession {}

impl fmt::Debug for RdcSession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = f.debug_struct("RdcSession");
        text.field("release", &self.release()).field("is_remote", &self.is_remote()).finish()
    }
}
