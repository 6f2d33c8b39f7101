//! The lock that serialises calls. Unlike `std`'s mutex, it is fair and waiting can time out.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Locks a mutex and ignores poisoning. Use it only for data that a panic cannot leave half
/// changed.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Aligned so that the locks of two devices share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct CallLock {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    is_held: bool,
    /// How often the lock has been released, which tells one holder from the next.
    release_count: u64,
    /// The longest wait for the current holder that has timed out.
    longest_failed_wait: Duration,
    /// The tickets of the callers that wait, oldest first.
    queue: VecDeque<u64>,
    next_ticket: u64,
}

pub(crate) struct CallLockGuard<'a>(&'a CallLock);

/// How long one call may wait in total, over all the locks that it needs.
#[derive(Clone, Copy)]
pub(crate) struct WaitBudget {
    limit: Option<Duration>,
    spent: Duration,
}

impl WaitBudget {
    pub(crate) const fn new(limit: Option<Duration>) -> Self {
        Self { limit, spent: Duration::ZERO }
    }

    fn remaining(self) -> Duration {
        self.limit.map_or(Duration::MAX, |limit| limit.saturating_sub(self.spent))
    }
}

impl CallLock {
    /// Waits for the lock. `None` if the budget ran out.
    #[inline]
    pub(crate) fn acquire(&self, budget: &mut WaitBudget) -> Option<CallLockGuard<'_>> {
        self.acquire_within(Duration::MAX, budget)
    }

    /// Like [`Self::acquire`], but also gives up after `timeout`.
    #[inline]
    pub(super) fn acquire_within(
        &self,
        timeout: Duration,
        budget: &mut WaitBudget,
    ) -> Option<CallLockGuard<'_>> {
        let mut state = lock(&self.state);
        if state.is_held || !state.queue.is_empty() {
            return self.wait(state, timeout, budget);
        }
        state.is_held = true;
        Some(CallLockGuard(self))
    }

    #[cold]
    fn wait(
        &self,
        mut state: MutexGuard<'_, State>,
        timeout: Duration,
        budget: &mut WaitBudget,
    ) -> Option<CallLockGuard<'_>> {
        // A holder that has already outlasted the whole limit is stuck, so later callers fail at
        // once.
        if state.is_held && budget.limit.is_some_and(|limit| state.longest_failed_wait >= limit) {
            return None;
        }
        let (ticket, holder, start) = (state.next_ticket, state.release_count, Instant::now());
        state.next_ticket += 1;
        state.queue.push_back(ticket);
        let must_wait = |state: &mut State| state.is_held || state.queue.front() != Some(&ticket);
        let waited =
            self.changed.wait_timeout_while(state, timeout.min(budget.remaining()), must_wait);
        let (mut state, outcome) = waited.unwrap_or_else(PoisonError::into_inner);
        state.queue.retain(|queued| *queued != ticket);
        budget.spent += start.elapsed();
        if !outcome.timed_out() {
            state.is_held = true;
            return Some(CallLockGuard(self));
        }
        if state.is_held && state.release_count == holder {
            state.longest_failed_wait = state.longest_failed_wait.max(start.elapsed());
        }
        None
    }

    /// Whether nobody holds the lock or waits for it. It never blocks, so a forked child can call
    /// it.
    #[cfg(any(test, target_os = "linux"))]
    pub(super) fn is_idle(&self) -> bool {
        self.state.try_lock().is_ok_and(|state| !state.is_held && state.queue.is_empty())
    }
}

impl Drop for CallLockGuard<'_> {
    #[inline]
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        (state.is_held, state.longest_failed_wait) = (false, Duration::ZERO);
        state.release_count += 1;
        if !state.queue.is_empty() {
            self.0.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    const SHORT: Duration = Duration::from_millis(5);

    #[test]
    fn only_the_first_caller_waits_for_a_stuck_holder() {
        let lock = CallLock::default();
        let held = lock.acquire(&mut WaitBudget::new(None));
        let (mut first, mut second) = (WaitBudget::new(Some(SHORT)), WaitBudget::new(Some(SHORT)));
        assert!(lock.acquire(&mut first).is_none() && lock.acquire(&mut second).is_none());
        assert_eq!((first.remaining(), second.remaining()), (Duration::ZERO, SHORT));
        drop(held);
        assert!(lock.is_idle() && lock.acquire(&mut second).is_some());
    }

    #[test]
    fn callers_are_served_in_the_order_in_which_they_came() {
        let (calls, order) = (&CallLock::default(), &Mutex::new(Vec::new()));
        let held = calls.acquire(&mut WaitBudget::new(None));
        thread::scope(|scope| {
            for caller in 0..4 {
                scope.spawn(move || {
                    let _held = calls.acquire(&mut WaitBudget::new(None));
                    lock(order).push(caller);
                });
                while lock(&calls.state).queue.len() <= caller {
                    thread::yield_now();
                }
            }
            drop(held);
        });
        assert_eq!(*lock(order), [0, 1, 2, 3]);
    }
}
