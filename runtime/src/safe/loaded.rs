//! What all sessions of one loaded library share: its locks, and the session count that decides
//! when it is initialised and shut down.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Once, OnceLock};

use super::claim::Claim;
use super::devices::Devices;
use super::folder::listing;
use super::lock::{CallLock, Held, Patience, lock};
use super::{Api, Call, is_held_to, process};
use crate::load::Handle;
use crate::{Error, ErrorKind, Release, Shim};

/// One entry for each library file, however often it is opened. Libraries are never unloaded.
static ALL: Mutex<Vec<&'static Loaded>> = Mutex::new(Vec::new());

pub(super) struct Loaded {
    handle: Handle,
    /// Serialises the calls that share state in the library.
    pub(super) shared: CallLock,
    /// Serialises the calls that answer from the library's memory, and so cannot hang.
    pub(super) in_memory: CallLock,
    /// Serialises initialisation and shutdown. No ordinary call takes it.
    lifecycle: CallLock,
    /// One file can hold two APIs, each of which is initialised separately.
    runs: Mutex<Vec<Counted>>,
    /// Present while any API of the library is running.
    claim: Mutex<Option<Claim>>,
    /// Installs the exit and fork handlers after the first initialisation.
    guarded: Once,
}

struct Counted {
    run: Arc<Run>,
    sessions: usize,
}

/// The state of an API between its initialisation and its shutdown.
pub(super) struct Run {
    shim: Shim,
    api: &'static Api,
    flags: u64,
    pub(super) devices: Devices,
    /// The release as detected again after initialisation, when the version is available.
    pub(super) detected: OnceLock<Release>,
    /// For a release that is kept running without sessions: a listing of the devices at startup, to
    /// tell whether they have changed since.
    machine: Option<BTreeMap<PathBuf, u64>>,
}

/// Holds the lock that is needed to initialise or shut down a library.
pub(super) struct Lifecycle {
    library: &'static Loaded,
    _held: Held<'static>,
}

/// Whether no thread is inside any library. It never blocks.
#[cfg(target_os = "linux")]
pub(super) fn are_all_idle() -> bool {
    let is_idle = |library: &&Loaded| {
        let are_devices_idle =
            |it: &Counted| it.run.devices.iter().all(|device| device.lock.is_idle());
        [&library.shared, &library.in_memory, &library.lifecycle].into_iter().all(CallLock::is_idle)
            && library.runs.try_lock().is_ok_and(|runs| runs.iter().all(are_devices_idle))
    };
    ALL.try_lock().is_ok_and(|all| all.iter().all(is_idle))
}

/// Runs `work` while none of these libraries is running. If one has a session, it returns that
/// library's name instead.
pub fn without_sessions<T>(names: &[&str], work: impl FnOnce() -> T) -> Result<T, &'static str> {
    let all = lock(&ALL).clone();
    let each = all.into_iter().filter(|_| !names.is_empty());
    let held: Vec<_> = each.filter_map(|it| it.lifecycle(&mut Patience::new(None))).collect();
    for lifecycle in &held {
        for name in names {
            match lifecycle.find(name) {
                Some((run, 0)) => lifecycle.shut_down(&run),
                Some((run, _)) => return Err(run.name()),
                None => {}
            }
        }
    }
    Ok(work())
}

impl Loaded {
    pub(super) fn of(library: &Shim) -> &'static Self {
        let mut all = lock(&ALL);
        all.iter().copied().find(|loaded| loaded.handle == library.handle).unwrap_or_else(|| {
            let (shared, in_memory, lifecycle, runs, claim) = Default::default();
            let (handle, guarded) = (library.handle, Once::new());
            let loaded = Box::leak(Box::new(Self {
                handle,
                shared,
                in_memory,
                lifecycle,
                runs,
                claim,
                guarded,
            }));
            all.push(loaded);
            loaded
        })
    }

    pub(super) fn lifecycle(&'static self, patience: &mut Patience) -> Option<Lifecycle> {
        Some(Lifecycle { library: self, _held: self.lifecycle.acquire(patience)? })
    }
}

impl Run {
    fn name(&self) -> &'static str {
        self.shim.release().library.name
    }

    /// Whether the machine still has the devices that a library which was kept running found at
    /// startup.
    fn is_current(&self) -> bool {
        let mut folders = self.devices.iter().filter_map(|device| device.folder.get());
        self.api.keep_running.as_ref().is_some_and(|rule| listing(rule.folder) == self.machine)
            && folders.all(|folder| folder.check_presence().is_ok())
    }
}

impl Lifecycle {
    /// Adds a session, and initialises the library if it is not running.
    pub(super) fn join(
        &self,
        shim: &Shim,
        api: &'static Api,
        flags: u64,
    ) -> Result<(Arc<Run>, bool), Error> {
        match self.find(shim.release().library.name) {
            Some((run, 0)) if run.flags != flags || !run.is_current() => self.shut_down(&run),
            Some((run, _)) if flags & !run.flags != 0 => {
                let message = "the library is running with fewer options: start this session first";
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            Some((run, sessions)) => {
                self.set_sessions(&run, sessions + 1);
                return Ok((run, false));
            }
            None => {}
        }
        let run = Arc::new(self.start(shim, api, flags)?);
        lock(&self.library.runs).push(Counted { run: run.clone(), sessions: 1 });
        Ok((run, true))
    }

    /// Removes a session. The last one shuts the library down, unless it is kept running.
    pub(super) fn leave(&self, run: &Run) {
        match self.find(run.name()) {
            Some((_, 1)) if run.machine.is_none() => self.shut_down(run),
            Some((_, sessions)) => self.set_sessions(run, sessions - 1),
            None => {}
        }
    }

    /// The running API with this name, and its session count.
    fn find(&self, name: &str) -> Option<(Arc<Run>, usize)> {
        let runs = lock(&self.library.runs);
        runs.iter().find(|it| it.run.name() == name).map(|it| (it.run.clone(), it.sessions))
    }

    fn set_sessions(&self, run: &Run, sessions: usize) {
        let mut runs = lock(&self.library.runs);
        runs.iter_mut()
            .filter(|it| it.run.name() == run.name())
            .for_each(|it| it.sessions = sessions);
    }

    fn start(&self, shim: &Shim, api: &'static Api, flags: u64) -> Result<Run, Error> {
        let release = shim.release();
        let needs = api.needs.as_ref().map_or(Ok(()), |needs| needs.check(release));
        needs.map_err(|lack| api.no_driver(lack))?;
        let own = lock(&self.library.claim).is_some();
        let claim = (!own).then(|| Claim::new(self.library.handle)).transpose()?;
        let keeping = api
            .keep_running
            .as_ref()
            .filter(|rule| rule.releases.iter().any(|span| is_held_to(release, *span)));
        let machine = keeping.and_then(|rule| listing(rule.folder));
        if let Some((function, init)) = api.init {
            init(&Call::new(shim, api, function)?, flags)?;
        }
        if claim.is_some() {
            *lock(&self.library.claim) = claim;
        }
        self.library.guarded.call_once(process::guard_exit_and_fork);
        let (shim, (devices, detected)) =
            (shim.with_signatures(api.signatures), Default::default());
        Ok(Run { shim, api, flags, devices, detected, machine })
    }

    fn shut_down(&self, run: &Run) {
        // While the process exits, the library's destructors may already have run.
        if let (Some((function, shut_down)), false) = (run.api.shutdown, process::is_exiting()) {
            // There is no caller to report a failure to.
            _ = Call::new(&run.shim, run.api, function).and_then(|call| shut_down(&call));
        }
        let mut runs = lock(&self.library.runs);
        runs.retain(|it| it.run.name() != run.name());
        if runs.is_empty() {
            *lock(&self.library.claim) = None;
        }
    }
}
