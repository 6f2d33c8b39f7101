//! What a session tracks in order to make the checks that the library does not.

use std::collections::{BTreeMap, HashMap};
use std::sync::Weak;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::job::JobRecord;
use super::settings::SettingsRecord;
use super::shared_group::{GroupKind, SharedGroup};
use crate::Field;

/// The time of one sample for each GPU and field.
pub(super) type SampleTimes = HashMap<(u32, Field), SystemTime>;

/// All of it is about one epoch of the session.
#[derive(Default)]
pub(super) struct SessionState {
    epoch: u64,
    /// All handles to one group share one entry, so the group is destroyed only once.
    pub(super) groups: BTreeMap<(GroupKind, u32), Weak<SharedGroup>>,
    /// The owner of the watch on each GPU group and field group.
    pub(super) watches: BTreeMap<(u32, u32), Owner>,
    /// By GPU group.
    pub(super) settings: BTreeMap<u32, SettingsRecord>,
    /// The jobs that were started or attached here, by identifier.
    pub(super) jobs: BTreeMap<String, JobRecord>,
    /// The newest samples that a daemon has given.
    pub(super) seen: SampleTimes,
    /// The newest samples from before the daemon was lost, or their watch was taken over.
    pub(super) outdated: SampleTimes,
    /// Whether the daemon is of 6.2 or before, once that has been asked.
    pub(super) is_daemon_old: Option<bool>,
    pub(super) is_diagnosing: bool,
}

impl SessionState {
    /// For a number that now means another group.
    pub(super) fn forget_group(&mut self, kind: GroupKind, id: u32) {
        self.is_daemon_old = None;
        if kind == GroupKind::Gpus {
            self.settings.remove(&id);
            self.jobs.retain(|_, job| job.group != id);
        }
    }

    pub(super) fn move_on_to(&mut self, epoch: u64) {
        if self.epoch != epoch {
            let Self { seen, mut outdated, is_diagnosing, .. } = std::mem::take(self);
            outdated.extend(seen);
            *self = Self { epoch, outdated, is_diagnosing, ..Self::default() };
        }
    }
}

/// Tells a watch or job from a later one that has the same numbers or identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Owner(u64);

impl Owner {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
