//! Devices that fail, hang or have vanished.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::target::Target;
use crate::safe::lock;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(super) struct Faults {
    states: Mutex<States>,
    changed: Condvar,
}

type States = BTreeMap<Target, Fault>;

#[derive(Clone, Copy, Default)]
pub(super) struct Fault {
    pub(super) failure: Option<ErrorKind>,
    pub(super) is_hung: bool,
    pub(super) has_vanished: bool,
    /// A call has met the hang, and holds the lock that later calls wait for.
    pub(super) has_stuck_call: bool,
}

impl Faults {
    pub(super) fn change(&self, target: Target, change: impl FnOnce(&mut Fault)) {
        let mut states = lock(&self.states);
        let fault = states.entry(target).or_default();
        change(fault);
        fault.has_stuck_call &= fault.is_hung;
        self.changed.notify_all();
    }

    /// Those that have ever had a fault.
    pub(super) fn targets(&self) -> Vec<Target> {
        lock(&self.states).keys().copied().collect()
    }

    /// In the order of their numbers.
    pub(super) fn vanished(&self) -> Vec<Target> {
        let states = lock(&self.states);
        states.iter().filter(|(_, fault)| fault.has_vanished).map(|(target, _)| *target).collect()
    }

    /// Whether a call is stuck on `target` by the end of `timeout`.
    pub(super) fn await_stuck_call(&self, target: Target, timeout: Duration) -> bool {
        let has_none =
            |states: &mut States| !states.get(&target).is_some_and(|fault| fault.has_stuck_call);
        let waited = self.changed.wait_timeout_while(lock(&self.states), timeout, has_none);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    /// Lets a call on `target` pass, once that does not hang. As with a real device, the time limit
    /// ends only the calls that wait behind a stuck one.
    pub(super) fn admit(&self, target: Target, time_limit: Option<Duration>) -> Result<(), Error> {
        let mut states = lock(&self.states);
        let hangs = |fault: &Fault| fault.is_hung && !fault.has_vanished;
        if let Some(fault) = states.get_mut(&target).filter(|fault| hangs(fault)) {
            let is_first = !std::mem::replace(&mut fault.has_stuck_call, true);
            self.changed.notify_all();
            let timeout = time_limit.filter(|_| !is_first).unwrap_or(Duration::MAX);
            let waited =
                self.changed.wait_timeout_while(states, timeout, |states| hangs(&states[&target]));
            let (held, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            if wait.timed_out() {
                let message = format!(
                    "another call has held the fake {target} for longer than the time limit"
                );
                return Err(Error::new(ErrorKind::Timeout, message));
            }
            states = held;
        }
        match states.get(&target) {
            Some(Fault { has_vanished: true, .. }) => {
                Err(Error::new(ErrorKind::DeviceLost, format!("the fake {target} has vanished")))
            }
            Some(Fault { failure: Some(kind), .. }) => {
                Err(Error::new(*kind, format!("the fake {target} was told to fail")))
            }
            _ => Ok(()),
        }
    }
}
