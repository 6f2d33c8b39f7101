//! A closure that answers calls, one at a time.

use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::safe::{CallLock, WaitBudget, lock};
use crate::{Error, ErrorKind};

/// `F` is the `dyn FnMut` of a method's signature.
pub(super) struct Answer<F: ?Sized> {
    closure: Mutex<Box<F>>,
    /// Unlike the closure's own mutex, waiting for this can time out.
    turn: CallLock,
    runner: Mutex<Option<ThreadId>>,
}

/// Says that no thread runs the closure any more, even after a panic in it.
struct Running<'a>(&'a Mutex<Option<ThreadId>>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        *lock(self.0) = None;
    }
}

impl<F: ?Sized> Answer<F> {
    pub(super) fn new(closure: Box<F>) -> Self {
        Self { closure: Mutex::new(closure), turn: CallLock::default(), runner: Mutex::default() }
    }

    pub(super) fn run<T>(
        &self,
        time_limit: Option<Duration>,
        call: impl FnOnce(&mut F) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let thread = Some(thread::current().id());
        if *lock(&self.runner) == thread {
            return Err(Error::new(ErrorKind::Conflict, "an answer's closure has called itself"));
        }
        let _turn = self.turn.acquire(&mut WaitBudget::new(time_limit)).ok_or_else(|| {
            Error::new(
                ErrorKind::Timeout,
                "another call has held this answer for longer than the time limit",
            )
        })?;
        *lock(&self.runner) = thread;
        let _running = Running(&self.runner);
        call(&mut lock(&self.closure))
    }
}
