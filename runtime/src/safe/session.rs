//! A session: one user's reference to an initialised library.

use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::Duration;

use super::folder::DeviceFolder;
use super::loaded::{Joined, LoadedLibrary, RunningApi};
use super::lock::WaitBudget;
use super::results::{Count, checked_count};
use super::{Access, Api, Call, DeviceKey, Encode, process};
use crate::table::{Span, covers};
use crate::{Error, ErrorKind, Release, Shim};

/// An initialised library. It is shut down when the last clone of its last session is dropped.
#[derive(Clone)]
pub struct Session(pub(super) Arc<SharedSession>);

/// What the clones of one session share.
pub(super) struct SharedSession {
    pub(super) shim: Shim,
    pub(super) api: &'static Api,
    /// `None` for a fake.
    pub(super) membership: Option<Membership>,
    pub(super) time_limit: Option<Duration>,
    #[cfg(feature = "fake")]
    pub(super) interception: crate::fake::Interception,
}

/// One count among the sessions of a running library.
pub(super) struct Membership {
    pub(super) library: &'static LoadedLibrary,
    pub(super) run: Arc<RunningApi>,
    /// The session that has the count in this one's place.
    pub(super) counted_as: Option<Session>,
}

impl Session {
    /// Initialises the library, or joins it if it is running. Joining fails unless the library was
    /// initialised with all these `flags`.
    ///
    /// # Safety
    ///
    /// `api`, and every table that is used with this session, must describe this library.
    pub unsafe fn start(
        library: &Shim,
        api: &'static Api,
        time_limit: Option<Duration>,
        flags: &[impl Encode + Copy],
    ) -> Result<Self, Error> {
        let add = |all, flag: &_| Ok(all | Encode::encode(*flag, library.release())? as u64);
        let flags = flags.iter().try_fold(api.flags, add)?;
        Self::start_with_bits(library.with_signatures(api.signatures), api, time_limit, flags)
    }

    /// Like [`Self::start`], with this flag in place of those that `init` otherwise always gets.
    ///
    /// # Safety
    ///
    /// As for [`Self::start`].
    pub unsafe fn start_with_only(
        library: &Shim,
        api: &'static Api,
        flag: impl Encode,
    ) -> Result<Self, Error> {
        let flags = flag.encode(library.release())? as u64;
        Self::start_with_bits(library.with_signatures(api.signatures), api, None, flags)
    }

    fn start_with_bits(
        shim: Shim,
        api: &'static Api,
        time_limit: Option<Duration>,
        flags: u64,
    ) -> Result<Self, Error> {
        process::check_not_forked()?;
        let library = LoadedLibrary::of(&shim);
        let lifecycle = library.lifecycle(&mut WaitBudget::new(time_limit)).ok_or_else(|| {
            Error::new(ErrorKind::Timeout, "another thread is still starting or ending the library")
        })?;
        if process::is_exiting() {
            drop(lifecycle);
            return Err(process::refusal_at_exit());
        }
        let Joined { run, is_new } = lifecycle.join(&shim, api, flags)?;
        // SAFETY: the library is initialised, and this session keeps it so.
        let detect = || unsafe { shim.detect_started() };
        let refined =
            shim.awaits_version().then(|| shim.detected_as(*run.detected.get_or_init(detect)));
        // The version may contradict a stated release.
        let shim = refined.unwrap_or(Ok(shim)).inspect_err(|_| lifecycle.leave(&run))?;
        let session = Self(Arc::new(SharedSession {
            shim,
            api,
            membership: Some(Membership { library, run: run.clone(), counted_as: None }),
            time_limit,
            #[cfg(feature = "fake")]
            interception: Default::default(),
        }));
        if is_new {
            session.find_folders(&run);
        }
        Ok(session)
    }

    /// Locates each device's folder at startup, since a removed device can no longer be asked for
    /// it.
    fn find_folders(&self, run: &RunningApi) {
        let Some(rules) = &self.0.api.folders else { return };
        for (key, path) in (rules.locate)(self.clone()) {
            if let Some(folder) = DeviceFolder::open(path, rules) {
                _ = run.devices.get(key).folder.set(folder);
            }
        }
    }

    pub(crate) fn shim(&self) -> &Shim {
        &self.0.shim
    }

    pub fn release(&self) -> Release {
        *self.0.shim.release()
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.0.time_limit
    }

    #[inline]
    pub fn is_fake(&self) -> bool {
        cfg!(feature = "fake") && self.0.membership.is_none()
    }

    /// Runs a check that must pass before a call. A fake has none of the library's faults, so there it
    /// can only find an argument wrong.
    #[inline]
    pub fn precondition<T>(&self, check: impl FnOnce() -> Result<T, Error>) -> Result<(), Error> {
        #[cfg(feature = "fake")]
        if self.is_fake() {
            let refusal = crate::fake::while_checking(check).err();
            return refusal
                .filter(|error| error.kind() == ErrorKind::InvalidArgument)
                .map_or(Ok(()), Err);
        }
        check().map(drop)
    }

    /// Whether the library is one of these releases, for which the results of `function` need
    /// correcting. It fails if the candidate releases disagree.
    pub fn is_among(&self, releases: &[Span], function: &'static str) -> Result<bool, Error> {
        let release = self.0.shim.release();
        let mut answers = release.indices().map(|index| covers(releases, index));
        let first = answers.next().unwrap_or(false);
        let is_agreed = answers.all(|answer| answer == first);
        is_agreed
            .then_some(first)
            .ok_or_else(|| release.refusal("the meaning of its result").in_function(function))
    }

    pub(super) fn is_of(&self, library: &Shim) -> bool {
        self.0.shim.identity == library.identity
    }

    /// Looks up a function that no vendored header declares, in the library or in one that it links
    /// to.
    pub fn foreign_function(&self, symbol: &str) -> Option<NonNull<c_void>> {
        self.0.shim.symbol(symbol)
    }

    /// For a function that takes no device.
    #[inline]
    pub fn access(&self) -> Access<'_> {
        Access::new(self, None)
    }

    /// Looks a function up, and takes the library's lock.
    #[inline]
    pub fn call(&self, function: impl Into<usize>) -> Result<Call<'_>, Error> {
        self.access().call(function)
    }

    /// Like [`Self::call`], for the first of several signatures that the library has.
    pub fn call_first<F: Into<usize> + Copy>(
        &self,
        functions: &[F],
    ) -> Result<(F, Call<'_>), Error> {
        self.access().call_first(functions)
    }

    /// For a function that is safe to run concurrently with any other, and so takes no lock.
    pub fn overlapping(&self) -> Access<'_> {
        self.access().overlapping()
    }

    /// For a function that answers from the library's memory.
    pub fn in_memory(&self) -> Access<'_> {
        self.access().in_memory()
    }

    /// For a function that takes this device.
    #[inline]
    pub fn on_device(&self, index: u32) -> Access<'_> {
        Access::new(self, Some(DeviceKey::Index(index)))
    }

    /// For a function that takes this handle, which may be a device's.
    #[inline]
    pub fn on_handle(&self, handle: u64) -> Access<'_> {
        Access::new(self, Some(DeviceKey::Handle(handle)))
    }

    /// Fails if any device has been removed. It guards calls on `device` that then give wrong
    /// results.
    pub fn check_none_is_lost(&self, device: DeviceKey) -> Result<(), Error> {
        let Some(Membership { run, .. }) = &self.0.membership else { return Ok(()) };
        let devices = &run.devices;
        devices.get(device).folder.get().map_or(Ok(()), DeviceFolder::check_presence)?;
        let mut folders = devices.iter().filter_map(|device| device.folder.get());
        folders.try_for_each(DeviceFolder::check_presence).map_err(|lost| {
            let message = "the library must start again to tell its devices apart";
            Error::new(ErrorKind::InvalidData, format!("{message}: {}", lost.message()))
        })
    }

    /// The indices of `count` devices.
    pub fn device_indices(&self, count: impl Count) -> Result<Range<u32>, Error> {
        Ok(0..checked_count(count)? as u32)
    }

    /// Fails if `index` is out of range, since some functions would crash on it.
    pub fn check_device(&self, index: u32, count: impl Count) -> Result<(), Error> {
        let indices = self.device_indices(count)?;
        indices.contains(&index).then_some(()).ok_or_else(|| {
            let message = format!("there is no device {index}: the library has {}", indices.end);
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if self.counted_as.is_some() {
            return;
        }
        let lifecycle = || self.library.lifecycle(&mut WaitBudget::new(None));
        if let Some(lifecycle) = process::check_not_forked().ok().and_then(|()| lifecycle()) {
            lifecycle.leave(&self.run);
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.shim.fmt(f)
    }
}

/// Sessions on one loaded library are interchangeable.
impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        self.is_of(&other.0.shim)
    }
}

impl Eq for Session {}

impl Hash for Session {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.shim.identity.hash(state);
    }
}
