//! What a call keeps until it is over. Most calls need none of it, and never allocate it.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard};

use super::buffer::Preset;
use super::closure::Interruption;
use super::pointer::{Allocation, ProvidedArray};
use super::tag::Tag;
use super::{Call, Resource, lock};

#[derive(Default)]
pub(super) struct CallState {
    /// C writes the call's tag here.
    pub(super) tag_word: AtomicU64,
    /// It has a lock because C may run the call's closures on other threads.
    kept: Mutex<Kept>,
}

#[derive(Default)]
pub(super) struct Kept {
    /// The memory that pointer fields lead to.
    pub(super) arrays: Vec<ProvidedArray>,
    pub(super) allocations: Vec<Allocation>,
    /// The resources of the handles that C was given. The handles that it gives keep these alive.
    pub(super) sources: Vec<Resource>,
    /// The handles or devices that the destructors of new handles will need.
    pub(super) parents: Vec<Box<dyn Any + Send>>,
    /// What must not be dropped while the call holds its locks, since that would take them again.
    pub(super) dropped_later: Vec<Box<dyn Send>>,
    /// What is set in each element of the list that grows.
    pub(super) element_presets: Vec<Preset>,
    /// The length of that list: its room during an attempt, and its count after the last one.
    pub(super) list_length: usize,
    pub(super) tag: Option<Tag>,
    pub(super) interruption: Option<Interruption>,
    /// C ran a closure, and nothing showed whether it was this call's.
    pub(super) has_missed_closure: Arc<AtomicBool>,
}

impl Call<'_> {
    pub(super) fn state(&self) -> &CallState {
        self.state.get_or_init(Box::default)
    }

    pub(super) fn kept(&self) -> MutexGuard<'_, Kept> {
        lock(&self.state().kept)
    }

    /// `None` if the call has kept nothing so far.
    #[inline]
    pub(super) fn kept_if_any(&self) -> Option<MutexGuard<'_, Kept>> {
        self.state.get().map(|state| lock(&state.kept))
    }
}
