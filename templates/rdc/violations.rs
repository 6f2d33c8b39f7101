use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use bindsmith_runtime::safe::{Decode, Encode, error, lock};

use crate::{Error, ErrorKind, GpuGroup, Limit, LimitKind, sys};

type Response = sys::rdc_policy_callback_response_t;
type Callback = unsafe extern "C" fn(*mut Response) -> c_int;

/// The library reports a violation a thousand times a second, so reports that overflow the queue
/// are dropped.
const QUEUE_CAPACITY: usize = 8;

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

struct Slot {
    group: u32,
    listener: Option<SyncSender<Response>>,
}

/// Only queues the response, so that no user code runs on the library's thread.
unsafe extern "C" fn callback<const SLOT: usize>(response: *mut Response) -> c_int {
    // SAFETY: the response is null, or valid during this call.
    let Some(response) = (unsafe { response.as_ref() }) else { return 0 };
    if let Some(Slot { group, listener: Some(listener) }) = &*lock(&SLOTS[SLOT]) {
        if *group == response.group_id {
            let _ = listener.try_send(*response);
        }
    }
    0
}

/// A GPU of a group is above a limit. The library does not say which GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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

impl GpuGroup {
    /// Calls `closure` repeatedly, on a thread of its own, while a GPU is above a limit.
    ///
    /// A group has one such watch at a time. The closure may call the library; if it panics, it is
    /// not called again.
    ///
    /// Releases: {rdc_policy_register}, which includes 6.4.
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
            let limit = Limit::new(kind, response.condition.value)?;
            Some(Violation { limit, value: Limit::new(kind, response.value)? })
        };
        let worker = thread::Builder::new().name("rdc-violations".into()).spawn(move || {
            let responses = responses.iter().take_while(|_| !has_ended.load(Ordering::Relaxed));
            responses.filter_map(violation).for_each(&mut closure);
        });
        watch.worker =
            Some(worker.map_err(|failure| refuse(ErrorKind::Vendor, &failure.to_string()))?);
        Ok(watch)
    }

    /// The group's callback slot. A group stays registered after its first watch, since a daemon
    /// allows only one registration.
    fn registered_slot(&self) -> Result<usize, Error> {
        let mut state = self.0.rdc.state();
        if let Some(slot) = state.callbacks.get(&self.id()) {
            return Ok(*slot);
        }
        let claim = |slot: &usize| {
            let mut entry = lock(&SLOTS[*slot]);
            entry.is_none() && entry.replace(Slot { group: self.id(), listener: None }).is_none()
        };
        let mut next_slots =
            SLOTS.iter().map(|_| NEXT_SLOT.fetch_add(1, Ordering::Relaxed) % SLOTS.len());
        let slot = next_slots.find(claim).ok_or_else(|| {
            error(ErrorKind::Conflict, "rdc_policy_register", "64 groups have a callback already")
        })?;
        // SAFETY: this is a function of the declared type, which may be called at any time.
        unsafe { self.register(CALLBACKS[slot] as usize) }
            .inspect_err(|_| *lock(&SLOTS[slot]) = None)?;
        state.callbacks.insert(self.id(), slot);
        Ok(slot)
    }

    pub(super) fn end_callback(&self) {
        let Some(slot) = self.0.rdc.state().callbacks.remove(&self.id()) else { return };
        // If this fails, the callback is still harmless.
        let _ = self.unregister();
        *lock(&SLOTS[slot]) = None;
    }
}

impl Drop for ViolationWatch {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::Relaxed);
        // If the group was destroyed, the slot is free or belongs to another group.
        if self.group.0.rdc.state().callbacks.get(&self.group.id()) == Some(&self.slot) {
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
