//! Work on a thread of its own, which may never finish.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

pub(crate) struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        // The receiver may have stopped waiting.
        thread::spawn(move || _ = sender.send(work()));
        Self(receiver)
    }

    /// Waits for the result. After `timeout` it returns the task, which can be waited for again.
    pub(crate) fn wait(self, timeout: Duration) -> Result<T, Self> {
        self.0.recv_timeout(timeout).map_err(|_| self)
    }
}
