use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use crate::{Error, RdcSession};

/// What a session tracks in order to make the checks that the library does not.
#[derive(Default)]
pub(super) struct SessionState {
    /// All handles to one group share one entry, so the group is destroyed only once.
    groups: BTreeMap<GroupKey, Weak<SharedGroup>>,
    /// The GPU groups that may have a setting in force.
    pub(super) configured: BTreeSet<u32>,
    /// The GPU groups that have a policy callback, each with the index of its callback slot.
    pub(super) callbacks: BTreeMap<u32, usize>,
    /// The jobs that were started here, by identifier.
    pub(super) jobs: BTreeMap<String, super::job::JobRecord>,
    pub(super) is_diagnosing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GroupKind {
    Gpus,
    Fields,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GroupKey {
    kind: GroupKind,
    id: u32,
}

/// The state that all handles to one group share. An owned group is destroyed when its last handle
/// is dropped.
#[derive(Debug)]
pub(super) struct SharedGroup {
    pub(super) rdc: RdcSession,
    pub(super) id: u32,
    kind: GroupKind,
    is_owned: AtomicBool,
    /// Marks a temporary handle for use inside a drop. Dropping it cleans up nothing.
    is_borrowed: bool,
}

impl SharedGroup {
    /// The group's shared state, which is created if it has none yet. `is_owned` applies only then.
    pub(super) fn shared(rdc: &RdcSession, kind: GroupKind, id: u32, is_owned: bool) -> Arc<Self> {
        let key = GroupKey { kind, id };
        let mut state = rdc.state();
        state.groups.retain(|_, group| group.strong_count() > 0);
        state.groups.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let (rdc, is_owned) = (rdc.clone(), is_owned.into());
            let group = Arc::new(Self { rdc, id, kind, is_owned, is_borrowed: false });
            state.groups.insert(key, Arc::downgrade(&group));
            group
        })
    }

    pub(super) fn borrowed(rdc: &RdcSession, kind: GroupKind, id: u32) -> Arc<Self> {
        Arc::new(Self { rdc: rdc.clone(), id, kind, is_owned: false.into(), is_borrowed: true })
    }

    pub(super) fn detach(&self) {
        self.is_owned.store(false, Ordering::Relaxed);
    }

    /// Other handles to the group stay harmless, since the library never reuses a group's number.
    pub(super) fn destroy(&self) -> Result<(), Error> {
        self.destroy_in_library().inspect(|()| self.detach())
    }

    /// Ends the group's watches first: a watch that outlives either of its groups runs forever, and
    /// after that no watch can be ended.
    fn destroy_in_library(&self) -> Result<(), Error> {
        let Self { rdc, id, .. } = self;
        match self.kind {
            GroupKind::Gpus => {
                rdc.borrow_gpu_group(*id).end_dependants()?;
                // Jobs watch field group 0, which is never listed.
                for fields in rdc.field_group_ids().unwrap_or_default().into_iter().chain([0]) {
                    let _ = rdc.end_watch(*id, fields);
                }
                rdc.destroy_gpu_group(*id)
            }
            GroupKind::Fields => {
                for gpus in rdc.gpu_group_ids().unwrap_or_default() {
                    let _ = rdc.end_watch(gpus, *id);
                }
                rdc.destroy_field_group(*id)
            }
        }
    }
}

impl Drop for SharedGroup {
    fn drop(&mut self) {
        if *self.is_owned.get_mut() {
            // A drop cannot report a failure.
            let _ = self.destroy_in_library();
        } else if self.kind == GroupKind::Gpus && !self.is_borrowed {
            self.rdc.borrow_gpu_group(self.id).end_callback();
        }
    }
}

impl PartialEq for SharedGroup {
    fn eq(&self, other: &Self) -> bool {
        (&self.rdc, self.kind, self.id) == (&other.rdc, other.kind, other.id)
    }
}

impl Eq for SharedGroup {}
