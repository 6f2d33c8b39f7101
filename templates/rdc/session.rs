//! A session, and the one way by which its calls are made.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use bindsmith_runtime::safe::{Access, lock};

use super::connection::Connection;
use super::exit;
use super::session_state::SessionState;
use crate::{Error, Rdc, Release};

/// An embedded engine in this process, or a connection to a daemon.
///
/// It ends once it, its clones and everything that came from it have been dropped.
#[derive(Clone)]
#[doc(alias = "rdc_handle_t", alias = "rdc_stop_embedded", alias = "rdc_disconnect")]
pub struct RdcSession(pub(super) Arc<SessionInner>);

pub(super) struct SessionInner {
    pub(super) rdc: Rdc,
    pub(super) handle: usize,
    /// `None` for an embedded engine.
    pub(super) connection: Option<Connection>,
    pub(super) state: Mutex<SessionState>,
    /// Marks a temporary copy through which `drop` calls the library. Dropping it closes nothing.
    is_borrowed: bool,
}

/// # The session
impl RdcSession {
    pub(super) fn new(rdc: &Rdc, handle: usize, connection: Option<Connection>) -> Self {
        let (rdc, state) = (rdc.clone(), Mutex::default());
        Self(Arc::new(SessionInner { rdc, handle, connection, state, is_borrowed: false }))
    }

    /// Which release of the library is loaded. A daemon's may differ.
    pub fn release(&self) -> Release {
        self.0.rdc.release()
    }

    /// Whether it is a connection to a daemon.
    pub fn is_remote(&self) -> bool {
        self.0.connection.is_some()
    }

    /// A call to a daemon takes no lock, so that one which hangs holds up no other daemon's.
    pub(crate) fn session(&self) -> Access<'_> {
        let session = &self.0.rdc.session;
        if self.is_remote() { session.overlapping() } else { session.access() }
    }

    pub(crate) fn rdc_handle_t(&self) -> usize {
        self.0.handle
    }

    /// Makes a call: to a daemon within the time limit, or to an engine unless the process is
    /// exiting.
    ///
    /// # Errors
    ///
    /// - `Connection` if the daemon cannot be reached, or lacks the call.
    /// - `Timeout` if the daemon does not answer within the time limit, or still owes an earlier
    ///   answer.
    pub(crate) fn through<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        match &self.0.connection {
            Some(connection) => connection.call(self, call),
            None => exit::unless_exiting(|| call(self)),
        }
    }

    /// It goes up each time that the daemon is lost.
    pub(super) fn epoch(&self) -> u64 {
        self.0.connection.as_ref().map_or(0, Connection::epoch)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, SessionState> {
        let mut state = lock(&self.0.state);
        state.move_on_to(self.epoch());
        state
    }
}

impl Drop for SessionInner {
    fn drop(&mut self) {
        if let Some(connection) = &self.connection {
            connection.close(&self.rdc, self.handle);
        } else if !self.is_borrowed {
            let (rdc, handle) = (self.rdc.clone(), self.handle);
            let state = Mutex::new(std::mem::take(&mut *lock(&self.state)));
            let view = Self { rdc, handle, connection: None, state, is_borrowed: true };
            RdcSession(Arc::new(view)).stop_engine();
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
