//! Counted initialisation of a library, and the lock around its calls.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Call, Statuses};
use crate::load::Handle;
use crate::table::Signature;
use crate::{Error, ErrorKind, Release, Shim};

/// What a safe crate tells the runtime about its library. Functions are indices into `signatures`.
pub struct Api {
    pub signatures: &'static [Signature],
    pub statuses: Statuses,
    /// The kernel driver that the library needs, for messages.
    pub driver: &'static str,
    /// A function `status f(status, const char **)` that describes a status.
    pub describe: Option<usize>,
    /// The function that initialises the library, and a wrapper that calls it.
    pub init: Option<Hook>,
    pub shutdown: Option<Hook>,
}

type Hook = (usize, fn(&Call<'_>) -> Result<(), Error>);

/// An initialised library. It is shut down when the last clone of its last session is dropped.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    shim: Shim,
    api: &'static Api,
    gate: &'static Gate,
}

/// How many sessions a library has. Holding it is also the right to call the library.
type Gate = Mutex<usize>;
pub(super) type Turn<'a> = MutexGuard<'a, usize>;

/// One gate per loaded library, however often it is opened. Libraries are never unloaded.
fn gate(handle: Handle) -> &'static Gate {
    static GATES: Mutex<Vec<(Handle, &'static Gate)>> = Mutex::new(Vec::new());
    let mut gates = lock(&GATES);
    if let Some((_, gate)) = gates.iter().find(|(known, _)| *known == handle) {
        return gate;
    }
    let gate = Box::leak(Box::default());
    gates.push((handle, gate));
    gate
}

/// A panic cannot leave a count or a list half changed, so poison means nothing here.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    /// Initialises the library, unless another session has.
    pub fn start(library: &Shim, api: &'static Api) -> Result<Self, Error> {
        let (shim, gate) = (library.with_signatures(api.signatures), gate(library.handle));
        let mut sessions = lock(gate);
        if *sessions == 0 {
            run(api.init, &shim, api)?;
        }
        *sessions += 1;
        Ok(Self(Arc::new(Shared { shim, api, gate })))
    }

    pub fn release(&self) -> Release {
        *self.0.shim.release()
    }

    /// Looks a function up, and waits for the library to be free.
    #[inline]
    pub fn call(&self, function: impl Into<usize>) -> Result<Call<'_>, Error> {
        let Shared { shim, api, gate } = &*self.0;
        Ok(Call::new(shim, api, function.into())?.holding(lock(gate)))
    }

    /// Like [`Self::call`], for the first of several signatures that the library has.
    pub fn call_first<F: Into<usize> + Copy>(
        &self,
        functions: &[F],
    ) -> Result<(F, Call<'_>), Error> {
        let mut failure: Option<Error> = None;
        for &function in functions {
            match self.call(function) {
                Ok(call) => return Ok((function, call)),
                // A refusal says more than an absence.
                Err(error)
                    if failure.as_ref().is_none_or(|it| it.kind() == ErrorKind::NotInRelease) =>
                {
                    failure = Some(error);
                }
                Err(_) => {}
            }
        }
        Err(failure.unwrap_or_else(|| self.release().lacks("this function")))
    }
}

/// The caller holds the gate.
fn run(hook: Option<Hook>, shim: &Shim, api: &'static Api) -> Result<(), Error> {
    hook.map_or(Ok(()), |(function, wrapper)| wrapper(&Call::new(shim, api, function)?))
}

impl Drop for Shared {
    fn drop(&mut self) {
        let mut sessions = lock(self.gate);
        *sessions -= 1;
        if *sessions == 0 {
            // Nobody is left to act on a failure.
            _ = run(self.api.shutdown, &self.shim, self.api);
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
        self.0.shim.handle == other.0.shim.handle
    }
}

impl Eq for Session {}
