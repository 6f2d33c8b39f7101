//! Connects to a daemon, limits how long its calls take, and notices when it is lost.

use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bindsmith_runtime::safe::{explained, failure, lock, pin};

use super::engine::STARTING;
use crate::{Error, ErrorKind, Rdc, RdcSession, Security};

/// A daemon refuses a handshake at once. One that hangs makes the library give up after 20 seconds.
const SLOWEST_REFUSAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Connection {
    epoch: AtomicU64,
    /// The daemon is known to have restarted at some time after this.
    restart_after: Mutex<Option<Instant>>,
    /// The threads of the calls that ran past the time limit.
    overdue: Mutex<Vec<JoinHandle<()>>>,
    pub(super) has_had_callback: AtomicBool,
}

/// # Connecting to a daemon
impl Rdc {
    /// Connects to the `rdcd` at `host:port`, and checks that it answers. Its usual port is 50051.
    ///
    /// Groups, watches and jobs are the daemon's, and its other clients see them.
    ///
    /// With a [time limit](crate::RdcBuilder::time_limit), each call but a diagnosis ends in time.
    /// After `ErrorKind::Timeout` it may still take effect, and until it has, all others fail so.
    ///
    /// Releases: {rdc_connect}.
    ///
    /// # Errors
    ///
    /// - `Connection` if no daemon answers.
    /// - `Permission` if something listens there and refuses this `security`.
    /// - `Timeout` if the daemon does not answer within the time limit.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use rocm_rdc::Security;
    ///
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # for _ in 0..2 { fake.add_device(); }
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// let rdc = library.connect("localhost:50051", &Security::Plaintext)?;
    /// assert!(rdc.is_remote());
    /// assert_eq!(rdc.gpus()?, [0, 1]);
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    #[doc(alias = "rdc_connect")]
    pub fn connect(&self, address: &str, security: &Security) -> Result<RdcSession, Error> {
        let is_lost = |error: &Error| error.kind() == ErrorKind::Connection;
        let start = Instant::now();
        let error = match self.try_to_connect(address, security) {
            Err(error) if is_lost(&error) => error,
            outcome => return outcome,
        };
        // The library has one status for every failure, so only a connection of our own tells more.
        if start.elapsed() > SLOWEST_REFUSAL || self.has_listener(address) != Ok(true) {
            let message = format!("no daemon answers at {address}");
            return Err(explained(error, ErrorKind::Connection, message));
        }
        // The daemon may have started meanwhile.
        self.try_to_connect(address, security).map_err(|error| {
            let message =
                format!("what listens at {address} wants other security, or is no daemon");
            if is_lost(&error) { explained(error, ErrorKind::Permission, message) } else { error }
        })
    }

    fn try_to_connect(&self, address: &str, security: &Security) -> Result<RdcSession, Error> {
        let handle = self.open_connection(address, security)?;
        let session = RdcSession::new(self, handle, Some(Connection::default()));
        match session.gpus() {
            Err(error) if [ErrorKind::Connection, ErrorKind::Timeout].contains(&error.kind()) => {
                Err(error)
            }
            _ => Ok(session),
        }
    }

    /// A recording must not have the key.
    pub(crate) fn open_connection(
        &self,
        address: &str,
        security: &Security,
    ) -> Result<usize, Error> {
        answerable!(self.open_connection(address, security), ignoring security);
        let [root, certificate, key] = match security {
            Security::Tls(identity) => identity.parts().map(Some),
            Security::Plaintext => [None; 3],
        };
        let _starting = lock(&STARTING);
        self.open_remote(address, root, certificate, key).inspect(|_| _ = pin("librdc_client.so"))
    }

    /// A fake answers this too, so that a test never reaches the network.
    pub(crate) fn has_listener(&self, address: &str) -> Result<bool, Error> {
        answerable!(self.has_listener(address));
        // The library also takes gRPC's forms, such as `dns:///host:port`.
        let schemes = ["dns:///", "dns:", "ipv4:", "ipv6:"];
        let address = schemes
            .iter()
            .find_map(|scheme| address.strip_prefix(scheme))
            .unwrap_or(address)
            .to_owned();
        let knock = move || {
            let mut all = address.to_socket_addrs().into_iter().flatten();
            Ok(all.any(|one| TcpStream::connect_timeout(&one, SLOWEST_REFUSAL).is_ok()))
        };
        Connection::default().within(self.session.time_limit(), knock)
    }
}

impl Connection {
    pub(super) fn epoch(&self) -> u64 {
        self.epoch.load(Ordering::SeqCst)
    }

    pub(super) fn note_restart_after(&self, time: Instant) {
        let mut latest = lock(&self.restart_after);
        *latest = latest.max(Some(time));
    }

    pub(super) fn has_restarted_since(&self, time: Instant) -> bool {
        Some(time) <= *lock(&self.restart_after)
    }

    pub(super) fn call<T: Send + 'static>(
        &self,
        session: &RdcSession,
        call: impl FnOnce(&RdcSession) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (limit, own) = (session.session().time_limit(), session.clone());
        self.within(limit, move || call(&own)).inspect_err(|error| {
            // A daemon that is well gives this too, for an unknown GPU or a call that it lacks.
            let is_gone = || {
                let own = session.clone();
                error.function() == Some("rdc_device_get_all")
                    || self.within(limit, move || own.direct_gpus()).is_err()
            };
            if error.kind() == ErrorKind::Connection && is_gone() {
                // All that the session has made or found so far is stale now.
                self.epoch.fetch_add(1, Ordering::SeqCst);
            }
        })
    }

    /// The library gives its calls no deadline, so one with a `limit` gets a thread that can be left behind.
    fn within<T: Send + 'static>(
        &self,
        limit: Option<Duration>,
        call: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let Some(limit) = limit else { return call() };
        let mut overdue = lock(&self.overdue);
        overdue.retain(|thread| !thread.is_finished());
        if !overdue.is_empty() {
            return Err(failure(ErrorKind::Timeout, "the daemon has not answered an earlier call"));
        }
        drop(overdue);
        let (sender, answer) = mpsc::channel();
        let thread = thread::Builder::new().name("rdc-call".into());
        let thread = thread.spawn(move || _ = sender.send(call()));
        let thread = thread.map_err(|reason| failure(ErrorKind::Vendor, &reason.to_string()))?;
        match answer.recv_timeout(limit) {
            Ok(outcome) => {
                let _ = thread.join();
                outcome
            }
            Err(RecvTimeoutError::Disconnected) => {
                Err(failure(ErrorKind::Vendor, "the call panicked"))
            }
            Err(RecvTimeoutError::Timeout) => {
                lock(&self.overdue).push(thread);
                Err(failure(ErrorKind::Timeout, "the daemon did not answer within the time limit"))
            }
        }
    }

    pub(super) fn close(&self, rdc: &Rdc, handle: usize) {
        // The thread of a callback reads the connection for as long as it likes, and cannot be joined.
        static KEPT_FOR_CALLBACKS: Mutex<Vec<(Rdc, usize)>> = Mutex::new(Vec::new());
        if self.has_had_callback.load(Ordering::Relaxed) {
            lock(&KEPT_FOR_CALLBACKS).push((rdc.clone(), handle));
        } else {
            // SAFETY: the handle is live, and nothing uses it after this.
            let _ = unsafe { rdc.close_remote(handle) };
        }
    }
}
