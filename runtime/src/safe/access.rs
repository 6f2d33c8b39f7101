//! Takes the locks that a call needs, and checks its device first.

use std::ops::Deref;
use std::time::Duration;

use super::devices::Device;
use super::folder::DeviceFolder;
use super::lock::{CallLock, CallLockGuard, WaitBudget};
use super::session::{Membership, SharedSession};
use super::{Call, DeviceKey, Session, closure, process};
use crate::{Error, ErrorKind};

/// How long a call holds one lock while it waits for the other, whose holder may be stuck.
const HOLD_WHILE_WAITING: Duration = Duration::from_millis(50);

/// Says which locks and file checks a call needs. [`Self::call`] then takes them.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    /// What the handles from this call will keep open.
    owner: &'a Session,
    session: &'a SharedSession,
    device: Option<DeviceKey>,
    locks_device: bool,
    /// The library-wide lock that the call needs, in addition to its device's lock.
    library_lock: Option<&'a CallLock>,
    files: &'static [&'static str],
}

/// The locks that a call holds, and the device files to check when it returns.
#[derive(Default)]
pub(super) struct Permit<'a> {
    _device_lock: Option<CallLockGuard<'a>>,
    _library_lock: Option<CallLockGuard<'a>>,
    pub(super) folder: Option<&'a DeviceFolder>,
    pub(super) files: &'static [&'static str],
}

impl<'a> Access<'a> {
    #[inline]
    pub(super) fn new(owner: &'a Session, device: Option<DeviceKey>) -> Self {
        let session = &*owner.0;
        Self {
            owner,
            session,
            device,
            locks_device: true,
            library_lock: session.membership.as_ref().map(|own| &own.library.shared_state),
            files: &[],
        }
    }

    /// The call takes only its own device's lock, so it can overlap with calls to other devices.
    #[inline]
    pub fn overlapping(self) -> Self {
        Self { library_lock: None, ..self }
    }

    /// The call answers from the library's memory, so it waits only for other such calls.
    #[inline]
    pub fn in_memory(self) -> Self {
        let library_lock = self.session.membership.as_ref().map(|own| &own.library.in_memory);
        Self { library_lock, locks_device: false, ..self }
    }

    /// The device's files that match these patterns must be readable before and after the call.
    ///
    /// Each pattern must appear in some rule's `reads`, since only those files are looked up when
    /// the library starts.
    #[inline]
    pub fn reading(self, files: &'static [&'static str]) -> Self {
        Self { files, ..self }
    }

    /// Looks the function up, and takes the locks.
    #[inline]
    pub fn call(self, function: impl Into<usize>) -> Result<Call<'a>, Error> {
        let SharedSession { shim, api, membership, .. } = self.session;
        let Some(membership) = membership else {
            let call = Call::without_function(shim, api, function.into());
            return Ok(call.holding(self.owner, self.device, Permit::default()));
        };
        let call = Call::new(shim, api, function.into())?;
        let permit = call.own(self.permit(membership))?;
        Ok(call.holding(self.owner, self.device, permit))
    }

    #[inline]
    fn permit(self, membership: &'a Membership) -> Result<Permit<'a>, Error> {
        process::check_not_forked()?;
        closure::check_outside_closure(self.session.shim.identity)?;
        let budget = &mut WaitBudget::new(self.session.time_limit);
        let permit = match (self.device.filter(|_| self.locks_device), self.library_lock) {
            (Some(key), _) => self.permit_on(membership.run.devices.get(key), budget)?,
            (None, Some(library_lock)) => {
                let library_guard =
                    library_lock.acquire(budget).ok_or_else(|| timeout("the library"))?;
                Permit { _library_lock: Some(library_guard), ..Permit::default() }
            }
            (None, None) => Permit::default(),
        };
        if process::is_exiting() {
            drop(permit);
            return Err(process::refusal_at_exit());
        }
        Ok(permit)
    }

    /// Takes the device's lock and the library's. To keep a stuck holder of one from blocking the
    /// other too, it holds neither for long while it waits.
    #[inline]
    fn permit_on(self, device: &'a Device, budget: &mut WaitBudget) -> Result<Permit<'a>, Error> {
        let folder = device.folder.get();
        let permit = |device_guard, library_guard| Permit {
            _device_lock: Some(device_guard),
            _library_lock: library_guard,
            folder,
            files: self.files,
        };
        let or_device_lost =
            |error| folder.and_then(|folder| folder.check_presence().err()).unwrap_or(error);
        loop {
            folder.map_or(Ok(()), DeviceFolder::check_presence_if_due)?;
            let device_guard = device
                .lock
                .acquire(budget)
                .ok_or_else(|| or_device_lost(timeout("this device")))?;
            // The files are read first, so that a hung device blocks before it has the library's
            // lock.
            if let (Some(folder), [_, ..]) = (folder, self.files) {
                folder.check_files(self.files).map_err(or_device_lost)?;
            }
            let Some(library_lock) = self.library_lock else {
                return Ok(permit(device_guard, None));
            };
            if let Some(library_guard) = library_lock.acquire_within(HOLD_WHILE_WAITING, budget) {
                return Ok(permit(device_guard, Some(library_guard)));
            }
            drop(device_guard);
            let library_guard = library_lock
                .acquire(budget)
                .ok_or_else(|| or_device_lost(timeout("the library")))?;
            if let Some(device_guard) = device.lock.acquire_within(HOLD_WHILE_WAITING, budget) {
                return Ok(permit(device_guard, Some(library_guard)));
            }
        }
    }

    /// Like [`Self::call`], for the first of several signatures that the library has.
    pub fn call_first<F: Into<usize> + Copy>(
        self,
        functions: &[F],
    ) -> Result<(F, Call<'a>), Error> {
        let (shim, mut failure) = (&self.session.shim, None);
        let release = shim.release();
        for &function in functions {
            match shim.address(function.into()) {
                Err(_) if self.owner.is_fake() && shim.may_have(function.into()) => {
                    return Ok((function, self.call(function)?));
                }
                Ok(_) => return Ok((function, self.call(function)?)),
                Err(error) if error.kind() == ErrorKind::NotInRelease => {
                    failure.get_or_insert(error);
                }
                // With several candidate releases, report the uncertainty and not one signature's
                // mismatch.
                Err(error) if !release.is_settled() => {
                    failure =
                        Some(error.explained(ErrorKind::UnknownAbi, release.doubt("its ABI")));
                }
                Err(error) => failure = Some(error),
            }
        }
        Err(failure.unwrap_or_else(|| release.lacks("this function")))
    }
}

/// A hand-written handle can give its wrappers an `Access` for its session, to choose their locks.
impl Deref for Access<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.owner
    }
}

#[cold]
fn timeout(resource: &str) -> Error {
    Error::new(
        ErrorKind::Timeout,
        format!("another call has held {resource} for longer than the time limit"),
    )
}
