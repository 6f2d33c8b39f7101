//! What all sessions of one loaded library share: its locks, and the session count that decides
//! when it is initialised and shut down.

use std::sync::{Arc, Mutex, Once, OnceLock};

use super::claim::Claim;
use super::devices::Devices;
use super::folder::Listing;
use super::lock::{CallLock, CallLockGuard, WaitBudget, lock};
use super::{Api, Call, is_held_to, process};
use crate::load::Handle;
use crate::{Error, ErrorKind, Release, Shim};

/// One entry for each library file, however often it is opened. Libraries are never unloaded.
static LIBRARIES: Mutex<Vec<&'static LoadedLibrary>> = Mutex::new(Vec::new());

pub(super) struct LoadedLibrary {
    handle: Handle,
    /// Serialises the calls that share state in the library.
    pub(super) shared_state: CallLock,
    /// Serialises the calls that answer from the library's memory, and so cannot hang.
    pub(super) in_memory: CallLock,
    /// Serialises initialisation and shutdown. No ordinary call takes it.
    lifecycle: CallLock,
    /// One file can hold two APIs, each of which is initialised separately.
    runs: Mutex<Vec<CountedApi>>,
    /// Present while any API of the library is running.
    claim: Mutex<Option<Claim>>,
    /// Installs the exit and fork handlers after the first initialisation.
    handlers_installed: Once,
}

#[derive(Clone)]
struct CountedApi {
    run: Arc<RunningApi>,
    sessions: usize,
}

/// The state of an API between its initialisation and its shutdown.
pub(super) struct RunningApi {
    shim: Shim,
    api: &'static Api,
    flags: u64,
    pub(super) devices: Devices,
    /// The release as detected again after initialisation, when the version is available.
    pub(super) detected: OnceLock<Release>,
    /// For a release that is kept running without sessions: a listing of the devices at startup, to
    /// tell whether they have changed since.
    devices_at_start: Option<Listing>,
}

/// The result of adding a session.
pub(super) struct Joined {
    pub(super) run: Arc<RunningApi>,
    /// Whether the library was initialised for this session.
    pub(super) is_new: bool,
}

/// Holds the lock that is needed to initialise or shut down a library.
pub(super) struct LifecycleGuard {
    library: &'static LoadedLibrary,
    _held: CallLockGuard<'static>,
}

/// Whether no thread is inside any library. It never blocks.
#[cfg(target_os = "linux")]
pub(super) fn are_all_idle() -> bool {
    let is_idle = |library: &&LoadedLibrary| {
        let are_devices_idle =
            |entry: &CountedApi| entry.run.devices.iter().all(|device| device.lock.is_idle());
        [&library.shared_state, &library.in_memory, &library.lifecycle]
            .into_iter()
            .all(CallLock::is_idle)
            && library.runs.try_lock().is_ok_and(|runs| runs.iter().all(are_devices_idle))
    };
    LIBRARIES.try_lock().is_ok_and(|all| all.iter().all(is_idle))
}

/// Runs `work` while none of these libraries is running. If one has a session, it returns that
/// library's name instead.
pub fn without_sessions<T>(names: &[&str], work: impl FnOnce() -> T) -> Result<T, &'static str> {
    let all = lock(&LIBRARIES).clone();
    let libraries = all.into_iter().filter(|_| !names.is_empty());
    let held: Vec<_> =
        libraries.filter_map(|library| library.lifecycle(&mut WaitBudget::new(None))).collect();
    for lifecycle in &held {
        for name in names {
            match lifecycle.find(name) {
                Some(CountedApi { run, sessions: 0 }) => lifecycle.shut_down(&run),
                Some(CountedApi { run, .. }) => return Err(run.name()),
                None => {}
            }
        }
    }
    Ok(work())
}

/// The libraries that some other code in the process uses, and that do not count their users.
static SHARED_WITH_OTHERS: Mutex<Vec<&str>> = Mutex::new(Vec::new());

/// From now on, the last session of the library with this name does not shut it down.
pub fn never_shut_down(name: &'static str) {
    let mut names = lock(&SHARED_WITH_OTHERS);
    if !names.contains(&name) {
        names.push(name);
    }
}

impl LoadedLibrary {
    pub(super) fn of(library: &Shim) -> &'static Self {
        let mut all = lock(&LIBRARIES);
        all.iter().copied().find(|loaded| loaded.handle == library.handle()).unwrap_or_else(|| {
            let (shared_state, in_memory, lifecycle, runs, claim) = Default::default();
            let (handle, handlers_installed) = (library.handle(), Once::new());
            let loaded = Box::leak(Box::new(Self {
                handle,
                shared_state,
                in_memory,
                lifecycle,
                runs,
                claim,
                handlers_installed,
            }));
            all.push(loaded);
            loaded
        })
    }

    pub(super) fn lifecycle(&'static self, budget: &mut WaitBudget) -> Option<LifecycleGuard> {
        Some(LifecycleGuard { library: self, _held: self.lifecycle.acquire(budget)? })
    }
}

impl RunningApi {
    fn name(&self) -> &'static str {
        self.shim.release().library.name
    }

    /// Whether the machine still has the devices that a library which was kept running found at
    /// startup.
    fn is_current(&self) -> bool {
        let mut folders = self.devices.iter().filter_map(|device| device.folder.get());
        self.api
            .keep_running
            .as_ref()
            .is_some_and(|rule| Listing::of(rule.folder) == self.devices_at_start)
            && folders.all(|folder| folder.check_presence().is_ok())
    }
}

impl LifecycleGuard {
    /// Adds a session, and initialises the library if it is not running.
    pub(super) fn join(&self, shim: &Shim, api: &'static Api, flags: u64) -> Result<Joined, Error> {
        match self.find(shim.release().library.name) {
            Some(CountedApi { run, sessions: 0 }) if run.flags != flags || !run.is_current() => {
                self.shut_down(&run)
            }
            Some(CountedApi { run, .. }) if flags & !run.flags != 0 => {
                let message = "the library is running with fewer options: start this session first";
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            Some(CountedApi { run, sessions }) => {
                self.set_sessions(&run, sessions + 1);
                return Ok(Joined { run, is_new: false });
            }
            None => {}
        }
        let run = Arc::new(self.start(shim, api, flags)?);
        lock(&self.library.runs).push(CountedApi { run: run.clone(), sessions: 1 });
        Ok(Joined { run, is_new: true })
    }

    /// Removes a session. The last one shuts the library down, unless it is kept running.
    pub(super) fn leave(&self, run: &RunningApi) {
        match self.find(run.name()) {
            Some(CountedApi { sessions: 1, .. }) if run.devices_at_start.is_none() => {
                self.shut_down(run)
            }
            Some(CountedApi { sessions, .. }) => self.set_sessions(run, sessions - 1),
            None => {}
        }
    }

    /// The running API with this name, and its session count.
    fn find(&self, name: &str) -> Option<CountedApi> {
        let runs = lock(&self.library.runs);
        runs.iter().find(|entry| entry.run.name() == name).cloned()
    }

    fn set_sessions(&self, run: &RunningApi, sessions: usize) {
        let mut runs = lock(&self.library.runs);
        runs.iter_mut()
            .filter(|entry| entry.run.name() == run.name())
            .for_each(|entry| entry.sessions = sessions);
    }

    fn start(&self, shim: &Shim, api: &'static Api, flags: u64) -> Result<RunningApi, Error> {
        let release = shim.release();
        // The precondition is for the devices that the usual flags ask for.
        let needs = api.needs.as_ref().filter(|_| flags & api.flags == api.flags);
        let needs = needs.map_or(Ok(()), |needs| needs.check(release));
        needs.map_err(|missing| api.no_driver(missing))?;
        let has_claim = lock(&self.library.claim).is_some();
        let claim = (!has_claim).then(|| Claim::new(self.library.handle)).transpose()?;
        let keep_rule = api
            .keep_running
            .as_ref()
            .filter(|rule| rule.releases.iter().any(|span| is_held_to(release, *span)));
        let devices_at_start = keep_rule.and_then(|rule| Listing::of(rule.folder));
        if let Some((function, init)) = api.init {
            init(&Call::new(shim, api, function)?, flags)?;
        }
        if claim.is_some() {
            *lock(&self.library.claim) = claim;
        }
        self.library.handlers_installed.call_once(process::guard_exit_and_fork);
        let shim = shim.with_signatures(api.signatures);
        let (devices, detected) = Default::default();
        Ok(RunningApi { shim, api, flags, devices, detected, devices_at_start })
    }

    fn shut_down(&self, run: &RunningApi) {
        // While the process exits, the library's destructors may already have run.
        let must_stay = process::is_exiting() || lock(&SHARED_WITH_OTHERS).contains(&run.name());
        if let (Some((function, shut_down)), false) = (run.api.shutdown, must_stay) {
            // There is no caller to report a failure to.
            _ = Call::new(&run.shim, run.api, function).and_then(|call| shut_down(&call));
        }
        let mut runs = lock(&self.library.runs);
        runs.retain(|entry| entry.run.name() != run.name());
        if runs.is_empty() {
            *lock(&self.library.claim) = None;
        }
    }
}
