//! Reports the violations of policies to a closure.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bindsmith_runtime::safe::{Decode, Encode, error, lock};

use super::groups::GpuGroup;
use super::shared_group::{GroupKind, Origin, SharedGroup};
use crate::units::{Microwatts, Millicelsius};
use crate::{Error, ErrorKind, Limit, LimitKind, sys};

type Response = sys::rdc_policy_callback_response_t;
type Callback = unsafe extern "C" fn(*mut Response) -> c_int;

/// The library reports a violation a thousand times a second, so reports that overflow the queue
/// are dropped.
const QUEUE_CAPACITY: usize = 8;
/// After this long without a report, the group is checked, since a daemon that dies sends none.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// The library passes no user data to a callback, so each group gets a callback function of its
/// own.
macro_rules! callbacks {
    ($($slot:literal)*) => { &[$(callback::<$slot>),*] };
}
const CALLBACKS: &[Callback] = callbacks! {
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34
    35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
};
static SLOTS: [Mutex<Option<Slot>>; CALLBACKS.len()] =
    [const { Mutex::new(None) }; CALLBACKS.len()];
/// Slots are assigned round-robin, since a callback can still be called after it was unregistered.
static NEXT_SLOT: AtomicUsize = AtomicUsize::new(0);

/// A connection keeps its callbacks in a table that has no lock.
static REGISTERING: Mutex<()> = Mutex::new(());

struct Slot {
    /// A fake finds its own slots by this.
    #[cfg(feature = "fake")]
    rdc: crate::Rdc,
    group: u32,
    listener: Option<SyncSender<Response>>,
}

/// Only queues the response, so that no user code runs on the library's thread.
unsafe extern "C" fn callback<const SLOT: usize>(response: *mut Response) -> c_int {
    // SAFETY: the response is null, or valid during this call.
    let Some(response) = (unsafe { response.as_ref() }) else { return 0 };
    if let Some(Slot { group, listener: Some(listener), .. }) = &*lock(&SLOTS[SLOT]) {
        if *group == response.group_id {
            let _ = listener.try_send(*response);
        }
    }
    0
}

/// A GPU of a group is above a limit. The library does not say which GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Violation {
    /// The policy's limit.
    pub limit: Limit,
    /// The measured value, which is of the same kind as the limit.
    pub value: Limit,
}

/// Calls a closure for a group's violations. Dropping it waits for a running call of the closure.
#[derive(Debug)]
#[doc(alias = "rdc_policy_unregister")]
#[must_use = "the closure is no longer called once this is dropped"]
pub struct ViolationWatch {
    slot: usize,
    has_ended: Arc<AtomicBool>,
    worker: Option<JoinHandle<()>>,
    group: GpuGroup,
}

/// # Violations of policies
impl GpuGroup {
    /// Calls `closure` repeatedly, on a thread of its own, while a GPU is above a limit.
    ///
    /// The closure may call the library; if it panics, it is not called again. The watch also ends
    /// once the group is [stale](ViolationWatch::is_stale). A connection that has had one is never
    /// closed, and cannot have another for a group of the same number, so connect again after a
    /// restart.
    ///
    /// Through a daemon, a race in the library can leave a watch silent from its start. Where a missed
    /// violation matters, also watch the field.
    ///
    /// Releases: {rdc_policy_register}, which includes 6.4.
    ///
    /// # Errors
    ///
    /// - `Conflict` if the group has such a watch already, or 64 groups in this process have had
    ///   one and are still held.
    /// - `UnknownAbi` if the release may number the kinds of limit otherwise.
    /// - `Vendor` if the closure's thread cannot be started.
    /// - Those of [`policies`](Self::policies).
    ///
    /// # Examples
    ///
    /// ```
    /// use std::sync::mpsc;
    ///
    /// use rocm_rdc::Limit;
    /// use rocm_rdc::units::Millicelsius;
    ///
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # for _ in 0..2 { fake.add_device(); }
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.start_embedded(rocm_rdc::Mode::Manual)?;
    /// # let group = rdc.create_gpu_group("all", &[0, 1])?;
    /// // The group has a policy with this limit.
    /// let limit = Limit::Temperature(Millicelsius::from_celsius(90));
    /// let (sender, violations) = mpsc::channel();
    /// let _watch = group.on_violation(move |violation| _ = sender.send(violation))?;
    /// # let value = Limit::Temperature(Millicelsius::from_celsius(97));
    /// # fake.every_gpu_group().report_violation(limit, value)?;
    /// assert_eq!(violations.recv().unwrap().limit, limit);
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    #[doc(alias = "rdc_policy_register")]
    pub fn on_violation(
        &self,
        mut closure: impl FnMut(Violation) + Send + 'static,
    ) -> Result<ViolationWatch, Error> {
        let refuse = |kind, message: &str| error(kind, "rdc_policy_register", message);
        let release = self.0.rdc.release();
        // Fail now if the closure could never be called: the release has no policies, or the
        // numbers of their kinds are uncertain.
        self.policies()?;
        LimitKind::Power.encode(&release)?;
        let (slot, (sender, responses)) =
            (self.registered_slot()?, mpsc::sync_channel::<Response>(QUEUE_CAPACITY));
        match &mut *lock(&SLOTS[slot]) {
            Some(Slot { listener: listener @ None, .. }) => *listener = Some(sender),
            _ => return Err(refuse(ErrorKind::Conflict, "the group has a watch already")),
        }
        let mut watch =
            ViolationWatch { slot, has_ended: Arc::default(), worker: None, group: self.clone() };
        let has_ended = Arc::clone(&watch.has_ended);
        let violation = move |response: Response| {
            let kind = LimitKind::decode(response.condition.type_.0.into(), &release).ok()?;
            let value = limit(kind, response.value)?;
            Some(Violation { limit: limit(kind, response.condition.value)?, value })
        };
        let group = Arc::downgrade(&self.0);
        let worker = thread::Builder::new().name("rdc-violations".into()).spawn(move || {
            loop {
                match responses.recv_timeout(QUIET_TIME) {
                    _ if has_ended.load(Ordering::Relaxed) => return,
                    Ok(response) => violation(response).into_iter().for_each(&mut closure),
                    // The library's thread spins on a broken stream until it is unregistered.
                    Err(RecvTimeoutError::Timeout) => group
                        .upgrade()
                        .filter(|group| group.is_stale())
                        .iter()
                        .for_each(|group| group.end_callback()),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        watch.worker =
            Some(worker.map_err(|failure| refuse(ErrorKind::Vendor, &failure.to_string()))?);
        Ok(watch)
    }

    /// The group's callback slot. A group stays registered after its first watch, since a daemon
    /// allows only one registration.
    fn registered_slot(&self) -> Result<usize, Error> {
        let mut own = lock(&self.0.callback);
        if let Some(slot) = *own {
            return Ok(slot);
        }
        let claim = |slot: &usize| {
            let mut entry = lock(&SLOTS[*slot]);
            let own = Slot {
                #[cfg(feature = "fake")]
                rdc: self.0.rdc.0.rdc.clone(),
                group: self.id(),
                listener: None,
            };
            entry.is_none() && entry.replace(own).is_none()
        };
        let mut next_slots =
            SLOTS.iter().map(|_| NEXT_SLOT.fetch_add(1, Ordering::Relaxed) % SLOTS.len());
        let slot = next_slots.find(claim).ok_or_else(|| {
            error(ErrorKind::Conflict, "rdc_policy_register", "64 groups have a callback already")
        })?;
        if let Some(connection) = &self.0.rdc.0.connection {
            connection.has_had_callback.store(true, Ordering::Relaxed);
        }
        let _registering = lock(&REGISTERING);
        // SAFETY: this is a function of the declared type, which may be called at any time.
        let registered =
            self.through(move |group| unsafe { group.register(CALLBACKS[slot] as usize) });
        registered.inspect_err(|_| *lock(&SLOTS[slot]) = None)?;
        Ok(*own.insert(slot))
    }
}

fn limit(kind: LimitKind, number: i64) -> Option<Limit> {
    Some(match kind {
        LimitKind::RetiredPages => Limit::RetiredPages(number.try_into().ok()?),
        LimitKind::Temperature => Limit::Temperature(Millicelsius::new(number)),
        LimitKind::Power => Limit::Power(Microwatts::new(number.try_into().ok()?)),
        _ => return None,
    })
}

/// Queues a violation as the library's thread would, for the groups of `rdc` that are wanted.
#[cfg(feature = "fake")]
pub(super) fn report(
    rdc: &crate::Rdc,
    is_wanted: impl Fn(u32) -> bool,
    Violation { limit, value }: Violation,
) -> Result<(), Error> {
    let number = |limit| match limit {
        Limit::RetiredPages(count) => count as i64,
        Limit::Temperature(heat) => heat.get(),
        Limit::Power(power) => power.get() as i64,
        Limit::Unrecognized(_) => 0,
    };
    let mut response = Response::default();
    response.condition.type_.0 = limit.kind().encode(&rdc.release())? as _;
    (response.condition.value, response.value) = (number(limit), number(value));
    for slot in &SLOTS {
        let is_own = |slot: &&Slot| slot.rdc == *rdc && is_wanted(slot.group);
        let listener = lock(slot).as_ref().filter(is_own).and_then(|slot| slot.listener.clone());
        // A test counts on each report, so this waits for room in the queue.
        listener.into_iter().for_each(|listener| _ = listener.send(response));
    }
    Ok(())
}

impl SharedGroup {
    pub(super) fn end_callback(&self) {
        let Some(slot) = lock(&self.callback).take() else { return };
        *lock(&SLOTS[slot]) = None;
        let group = GpuGroup(Self::new(&self.rdc, GroupKind::Gpus, self.id, Origin::Borrowed));
        // Only this call ends the library's thread. But a stale number may be another client's now,
        // whose violations would no longer be reported.
        if !self.is_stale() || group.policies().unwrap_or_default().is_empty() {
            let _registering = lock(&REGISTERING);
            // If this fails, the callback is still harmless.
            let _ = group.unregister();
        }
    }
}

/// # Violations of policies
impl ViolationWatch {
    /// Whether its group is stale or its daemon is away, so that the closure is no longer called.
    /// This asks the daemon.
    pub fn is_stale(&self) -> bool {
        self.group.0.is_stale()
    }
}

impl Drop for ViolationWatch {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::Relaxed);
        // If the group was destroyed, the slot is free or belongs to another group.
        if *lock(&self.group.0.callback) == Some(self.slot) {
            lock(&SLOTS[self.slot]).iter_mut().for_each(|slot| slot.listener = None);
        }
        // The closure itself may be dropping this watch, and a thread cannot join itself.
        if let Some(worker) =
            self.worker.take().filter(|worker| worker.thread().id() != thread::current().id())
        {
            // A panic in the closure has already been reported on its own thread.
            let _ = worker.join();
        }
    }
}
