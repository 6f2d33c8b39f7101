//! Claims among the copies that are linked into one file. They need no `/proc` and no system call.
//!
//! Each copy puts a pointer into one section, and all of them use the first pointer there as the
//! head of a list. Other versions rely on the section's name and on the layout of [`Entry`].

use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::{hint, iter, ptr};

/// One library. An entry is never removed or freed.
#[repr(C)]
struct Entry {
    library: usize,
    next: *mut Entry,
    is_claimed: AtomicBool,
}

#[used]
#[unsafe(link_section = "bindsmith_claims")]
static OWN_HEAD: AtomicPtr<Entry> = AtomicPtr::new(ptr::null_mut());

unsafe extern "C" {
    /// The linker defines this for a section whose name is a C identifier.
    #[link_name = "__start_bindsmith_claims"]
    safe static SHARED_HEAD: AtomicPtr<Entry>;
}

pub(super) struct LinkedClaim(&'static AtomicBool);

impl LinkedClaim {
    /// `None` if another copy has the claim.
    pub(super) fn new(library: usize) -> Option<Self> {
        let is_claimed = &entry_of(library).is_claimed;
        (!is_claimed.swap(true, Ordering::Acquire)).then(|| Self(is_claimed))
    }
}

impl Drop for LinkedClaim {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Release);
    }
}

fn entry_of(library: usize) -> &'static Entry {
    // Some linkers drop a section to which only its start symbol refers.
    hint::black_box(&OWN_HEAD);
    // SAFETY: each pointer in the list is null, or leads to a leaked entry that is only read.
    let follow = |entry: *mut Entry| unsafe { entry.cast_const().as_ref() };
    loop {
        let head = SHARED_HEAD.load(Ordering::Acquire);
        let mut entries = iter::successors(follow(head), |entry| follow(entry.next));
        if let Some(entry) = entries.find(|entry| entry.library == library) {
            return entry;
        }
        let new = Box::into_raw(Box::new(Entry { library, next: head, is_claimed: false.into() }));
        if SHARED_HEAD.compare_exchange(head, new, Ordering::Release, Ordering::Relaxed).is_err() {
            // SAFETY: the entry was not published, so this is its only pointer.
            drop(unsafe { Box::from_raw(new) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_has_one_claim_at_a_time() {
        let (first, other) = (LinkedClaim::new(1), LinkedClaim::new(2));
        assert!(first.is_some() && other.is_some());
        assert!(LinkedClaim::new(1).is_none() && LinkedClaim::new(1).is_none());
        drop(first);
        assert!(LinkedClaim::new(1).is_some() && LinkedClaim::new(2).is_none());
    }
}
