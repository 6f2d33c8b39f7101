//! A thread's state for the duration of one call.

use std::cell::RefCell;
use std::thread::LocalKey;

/// Runs `work` with `value` in the slot, and then puts back what was there, even after a panic.
pub(super) fn with<T, R>(
    slot: &'static LocalKey<RefCell<Option<T>>>,
    value: Option<T>,
    work: impl FnOnce() -> R,
) -> R {
    struct Restore<T: 'static>(&'static LocalKey<RefCell<Option<T>>>, Option<T>);
    impl<T> Drop for Restore<T> {
        fn drop(&mut self) {
            _ = self.0.try_with(|slot| slot.replace(self.1.take()));
        }
    }
    // A handle may be dropped by a thread that is ending, whose slots are gone.
    let _restore = Restore(slot, slot.try_with(|slot| slot.replace(value)).ok().flatten());
    work()
}

pub(super) fn get<T: Clone>(slot: &'static LocalKey<RefCell<Option<T>>>) -> Option<T> {
    slot.try_with(|slot| slot.borrow().clone()).ok().flatten()
}
