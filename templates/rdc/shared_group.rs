//! What all handles to one group share: whether its number still means it, and who destroys it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use bindsmith_runtime::safe::{failure, lock};

use super::groups::{FieldGroup, GpuGroup};
use super::history::none_if_not_found;
use crate::{Error, ErrorKind, Field, RdcSession};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GroupKind {
    Gpus,
    Fields,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Created,
    Listed,
    /// A temporary handle for calls by the group's number. Dropping it cleans up nothing.
    Borrowed,
}

/// An owned group is destroyed when its last handle is dropped.
#[derive(Debug)]
pub(super) struct SharedGroup {
    pub(super) rdc: RdcSession,
    pub(super) id: u32,
    kind: GroupKind,
    origin: Origin,
    epoch: u64,
    adopted: Instant,
    is_owned: AtomicBool,
    known: Mutex<Known>,
    /// The slot of a GPU group's policy callback.
    pub(super) callback: Mutex<Option<usize>>,
}

/// A group's name and members. A daemon numbers its groups from 1 after each restart, so only these
/// tell a group from another that has its number.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Identity {
    pub(super) name: String,
    pub(super) gpus: Vec<u32>,
    pub(super) fields: Vec<Field>,
}

impl Identity {
    /// Whether `earlier` can have become this. Any client can add members, and none can remove one.
    pub(super) fn covers(&self, earlier: &Self) -> bool {
        self.name == earlier.name
            && earlier.gpus.iter().all(|gpu| self.gpus.contains(gpu))
            && earlier.fields.iter().all(|field| self.fields.contains(field))
    }
}

#[derive(Debug)]
struct Known {
    identity: Option<Identity>,
    /// When the number last meant this group.
    confirmed: Instant,
    /// Why the group can no longer be used.
    end: Option<ErrorKind>,
}

impl SharedGroup {
    /// The state of a group whose number the library has just given.
    pub(super) fn adopt(rdc: &RdcSession, kind: GroupKind, id: u32, origin: Origin) -> Arc<Self> {
        let earlier = rdc.state().groups.get(&(kind, id)).and_then(Weak::upgrade);
        match earlier {
            Some(same) if origin == Origin::Listed && !same.is_stale() => return same,
            // Only a daemon that has restarted gives one number twice.
            Some(same) if [origin, same.origin] == [Origin::Created; 2] => {
                same.note_restart(&mut lock(&same.known));
                rdc.state().forget_group(kind, id);
            }
            Some(same) if same.is_stale() => rdc.state().forget_group(kind, id),
            _ => {}
        }
        let group = Self::new(rdc, kind, id, origin);
        if rdc.is_remote() {
            lock(&group.known).identity = group.read_identity().ok();
        }
        let groups = &mut rdc.state().groups;
        groups.retain(|_, group| group.strong_count() > 0);
        groups.insert((kind, id), Arc::downgrade(&group));
        group
    }

    pub(super) fn new(rdc: &RdcSession, kind: GroupKind, id: u32, origin: Origin) -> Arc<Self> {
        let (is_owned, epoch) = ((origin == Origin::Created).into(), rdc.epoch());
        let (rdc, adopted, callback) = (rdc.clone(), Instant::now(), Mutex::default());
        let known = Mutex::new(Known { identity: None, confirmed: adopted, end: None });
        Arc::new(Self { rdc, id, kind, origin, epoch, adopted, is_owned, known, callback })
    }

    /// What the group was when it was last seen. Only a daemon's groups have this.
    pub(super) fn identity(&self) -> Option<Identity> {
        lock(&self.known).identity.clone()
    }

    /// What has the group's number now.
    pub(super) fn read_identity(&self) -> Result<Identity, Error> {
        let borrowed = Self::new(&self.rdc, self.kind, self.id, Origin::Borrowed);
        let nothing = Identity::default();
        match self.kind {
            GroupKind::Gpus => GpuGroup(borrowed).info().map(|info| Identity {
                name: info.name,
                gpus: info.gpus,
                ..nothing
            }),
            GroupKind::Fields => FieldGroup(borrowed).info().map(|info| Identity {
                name: info.name,
                fields: info.fields,
                ..nothing
            }),
        }
    }

    /// Fails unless the number still means this group.
    pub(super) fn check(&self) -> Result<(), Error> {
        let mut known = lock(&self.known);
        let connection = self.rdc.0.connection.as_ref();
        let has_restarted =
            connection.is_some_and(|connection| connection.has_restarted_since(self.adopted));
        if has_restarted || self.epoch != self.rdc.epoch() {
            known.end.get_or_insert(ErrorKind::Stale);
        }
        // A restart can pass unseen, since the connection comes back by itself.
        if connection.is_some() && known.end.is_none() && self.origin != Origin::Borrowed {
            let asked = Instant::now();
            match none_if_not_found(self.read_identity())? {
                Some(actual) if known.identity.iter().all(|own| actual.covers(own)) => {
                    (known.identity, known.confirmed) = (Some(actual), asked)
                }
                Some(_) => self.note_restart(&mut known),
                None => known.end = Some(ErrorKind::Stale),
            }
        }
        match known.end {
            None => Ok(()),
            Some(ErrorKind::NotFound) => {
                Err(failure(ErrorKind::NotFound, "the group has been destroyed"))
            }
            Some(kind) => Err(failure(
                kind,
                "the daemon was lost or restarted, or another client has destroyed the group",
            )),
        }
    }

    pub(super) fn is_stale(&self) -> bool {
        self.check()
            .is_err_and(|error| [ErrorKind::Stale, ErrorKind::Connection].contains(&error.kind()))
    }

    /// Another group has this one's number. What is newer than this group may be the new daemon's.
    fn note_restart(&self, known: &mut Known) {
        known.end.get_or_insert(ErrorKind::Stale);
        self.rdc
            .0
            .connection
            .iter()
            .for_each(|connection| connection.note_restart_after(known.confirmed));
    }

    /// Records a new member, so that a group which is set up again has it too.
    pub(super) fn note_addition(&self) {
        let _ = self.check();
    }

    pub(super) fn detach(&self) {
        self.is_owned.store(false, Ordering::Relaxed);
    }

    /// Ends the group's watches first: a watch that outlives either of its groups runs forever, and
    /// after that no watch can be ended.
    pub(super) fn destroy(&self) -> Result<(), Error> {
        let Self { rdc, id, .. } = self;
        self.end_callback();
        self.check()?;
        let (own, mut restored) = (Self::new(rdc, self.kind, *id, Origin::Borrowed), Ok(()));
        let other = |kind, id| Self::new(rdc, kind, id, Origin::Borrowed);
        match self.kind {
            GroupKind::Gpus => {
                let own = GpuGroup(own);
                own.end_dependants()?;
                restored = own.end_settings();
                // Jobs watch field group 0, which is never listed.
                for fields in
                    rdc.uncorrected_field_groups().unwrap_or_default().into_iter().chain([0])
                {
                    let _ = own.unwatch(&FieldGroup(other(GroupKind::Fields, fields)));
                }
                self.check().and_then(|()| rdc.destroy_gpu_group(*id))?;
            }
            GroupKind::Fields => {
                let own = FieldGroup(own);
                for gpus in rdc.uncorrected_gpu_groups().unwrap_or_default() {
                    let _ = GpuGroup(other(GroupKind::Gpus, gpus)).unwatch(&own);
                }
                self.check().and_then(|()| rdc.destroy_field_group(*id))?;
            }
        }
        lock(&self.known).end = Some(ErrorKind::NotFound);
        restored
    }
}

impl Drop for SharedGroup {
    fn drop(&mut self) {
        if *self.is_owned.get_mut() {
            // A drop cannot report a failure.
            let _ = self.destroy();
        } else {
            self.end_callback();
        }
    }
}

impl PartialEq for SharedGroup {
    fn eq(&self, other: &Self) -> bool {
        (&self.rdc, self.kind, self.id, self.epoch)
            == (&other.rdc, other.kind, other.id, other.epoch)
    }
}

impl Eq for SharedGroup {}
