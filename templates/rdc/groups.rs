//! Groups of GPUs and of fields.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use bindsmith_runtime::safe::{Access, explained};

use super::shared_group::{GroupKind, Identity, Origin, SharedGroup};
use crate::{Error, ErrorKind, Field, RdcSession};

/// A group of GPUs.
///
/// A group that was created here is destroyed once it, its clones, its watches and its jobs have
/// all been dropped. A group that was only looked up is left as it is.
///
/// Once its daemon has been lost or has restarted, or another client has destroyed it, it
/// is stale: each call fails with `ErrorKind::Stale`, and dropping it touches nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "rdc_gpu_group_t")]
pub struct GpuGroup(pub(super) Arc<SharedGroup>);

/// A group of fields. It is destroyed under the same conditions as a [`GpuGroup`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "rdc_field_grp_t")]
pub struct FieldGroup(pub(super) Arc<SharedGroup>);

/// A group that was found by its name, or else created.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ensured<G> {
    /// The group.
    pub group: G,
    /// Whether the group was created, in which case it is destroyed on drop unless it is detached.
    pub created: bool,
}

macro_rules! group {
    ($name:ident, $accessor:ident, $destructor:literal) => {
        /// # Identity and lifetime
        impl $name {
            /// The group's number in the library.
            pub fn id(&self) -> u32 {
                self.0.id
            }

            /// Keeps the group after this handle is dropped: in the daemon, or in an embedded
            /// engine until that ends.
            pub fn detach(&self) {
                self.0.detach();
            }

            /// Destroys the group now, whoever created it, after ending what depends on it.
            ///
            /// Other handles to the group then fail with `ErrorKind::NotFound`.
            ///
            /// # Errors
            ///
            /// - `Stale` if the daemon was lost or has restarted, or another client has destroyed
            ///   the group.
            /// - `NotFound` if it has been destroyed already.
            /// - `Vendor` if a GPU group's settings cannot be cleared. It is destroyed all the
            ///   same.
            /// - Any that a call on a group can give; see [`info`](Self::info).
            #[doc(alias = $destructor)]
            pub fn destroy(self) -> Result<(), Error> {
                self.0.destroy()
            }

            pub(crate) fn session(&self) -> Access<'_> {
                self.0.rdc.session()
            }

            pub(crate) fn rdc_handle_t(&self) -> usize {
                self.0.rdc.rdc_handle_t()
            }

            pub(crate) fn $accessor(&self) -> u32 {
                self.0.id
            }
        }
    };
}

group!(GpuGroup, rdc_gpu_group_t, "rdc_group_gpu_destroy");
group!(FieldGroup, rdc_field_grp_t, "rdc_group_field_destroy");

/// # Groups
impl RdcSession {
    /// Creates a group of these GPUs. A name has up to 255 bytes, and there can be 64 groups.
    ///
    /// # Errors
    ///
    /// Those of [`create_empty_gpu_group`](Self::create_empty_gpu_group) and [`GpuGroup::add`].
    ///
    /// # Examples
    ///
    /// ```
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # for _ in 0..2 { fake.add_device(); }
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.start_embedded(rocm_rdc::Mode::Manual)?;
    /// let group = rdc.create_gpu_group("training", &[0, 1])?;
    /// assert_eq!(group.info()?.gpus, [0, 1]);
    ///
    /// drop(group);
    /// assert!(rdc.gpu_groups()?.is_empty());
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    pub fn create_gpu_group(&self, name: &str, gpus: &[u32]) -> Result<GpuGroup, Error> {
        let (group, mut added) = (self.create_empty_gpu_group(name)?, HashSet::new());
        gpus.iter().filter(|gpu| added.insert(**gpu)).try_for_each(|gpu| group.add(*gpu))?;
        Ok(group)
    }

    /// Finds the group that has this name and these GPUs, in any order, or else creates it. A new
    /// group replaces any that has the same name but other members.
    ///
    /// # Errors
    ///
    /// Those of [`gpu_groups`](Self::gpu_groups), [`create_gpu_group`](Self::create_gpu_group) and
    /// [`GpuGroup::destroy`].
    ///
    /// # Examples
    ///
    /// ```
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # for _ in 0..2 { fake.add_device(); }
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.start_embedded(rocm_rdc::Mode::Manual)?;
    /// let first = rdc.ensure_gpu_group("training", &[0, 1])?;
    /// let second = rdc.ensure_gpu_group("training", &[1, 0])?;
    /// assert!(first.created && !second.created);
    /// assert_eq!(first.group, second.group);
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    pub fn ensure_gpu_group(&self, name: &str, gpus: &[u32]) -> Result<Ensured<GpuGroup>, Error> {
        let members = |group: &GpuGroup| {
            group.info().ok().filter(|info| info.name == name).map(|info| info.gpus)
        };
        let create = || self.create_gpu_group(name, gpus);
        ensure(self.gpu_groups()?, gpus, members, create, GpuGroup::destroy)
    }

    /// Like [`ensure_gpu_group`](Self::ensure_gpu_group), for fields.
    ///
    /// # Errors
    ///
    /// Those of [`field_groups`](Self::field_groups),
    /// [`create_field_group`](Self::create_field_group) and [`FieldGroup::destroy`].
    pub fn ensure_field_group(
        &self,
        name: &str,
        fields: &[Field],
    ) -> Result<Ensured<FieldGroup>, Error> {
        let members = |group: &FieldGroup| {
            group.info().ok().filter(|info| info.name == name).map(|info| info.fields)
        };
        let create = || self.create_field_group(name, fields);
        ensure(self.field_groups()?, fields, members, create, FieldGroup::destroy)
    }

    pub(crate) fn created_gpu_group(&self, id: u32) -> Result<GpuGroup, Error> {
        Ok(GpuGroup(SharedGroup::adopt(self, GroupKind::Gpus, id, Origin::Created)))
    }

    pub(crate) fn listed_gpu_group(&self, id: u32) -> Result<GpuGroup, Error> {
        Ok(GpuGroup(SharedGroup::adopt(self, GroupKind::Gpus, id, Origin::Listed)))
    }

    pub(crate) fn created_field_group(&self, id: u32) -> Result<FieldGroup, Error> {
        Ok(FieldGroup(SharedGroup::adopt(self, GroupKind::Fields, id, Origin::Created)))
    }

    pub(crate) fn listed_field_group(&self, id: u32) -> Result<FieldGroup, Error> {
        Ok(FieldGroup(SharedGroup::adopt(self, GroupKind::Fields, id, Origin::Listed)))
    }
}

/// Finds or creates a group. `members` returns `None` for a group that has another name or cannot
/// be read.
fn ensure<G, M: Eq + Hash>(
    groups: Vec<G>,
    wanted: &[M],
    members: impl Fn(&G) -> Option<Vec<M>>,
    create: impl FnOnce() -> Result<G, Error>,
    destroy: impl Fn(G) -> Result<(), Error>,
) -> Result<Ensured<G>, Error> {
    let mut outdated = Vec::new();
    for group in groups {
        let Some(members) = members(&group) else { continue };
        if HashSet::<&M>::from_iter(&members) == HashSet::from_iter(wanted) {
            return Ok(Ensured { group, created: false });
        }
        outdated.push(group);
    }
    // Create first, so that a request that fails destroys no group.
    let group = create()?;
    outdated.into_iter().try_for_each(destroy)?;
    Ok(Ensured { group, created: true })
}

/// What a stale group was. `None` if the group is fine.
fn lost_identity(group: &SharedGroup) -> Result<Option<Identity>, Error> {
    match group.check() {
        Err(error) if error.kind() == ErrorKind::Stale => group.identity().map(Some).ok_or(error),
        outcome => outcome.map(|()| None),
    }
}

fn is_alike(group: &SharedGroup, lost: &Identity) -> bool {
    group.identity().is_some_and(|own| own.covers(lost) && lost.covers(&own))
}

impl GpuGroup {
    /// Makes a call through the session, if the number still means this group.
    ///
    /// # Errors
    ///
    /// - `Stale` if the daemon was lost or has restarted, or another client has destroyed the
    ///   group.
    /// - `NotFound` if the group has been destroyed.
    /// - `Connection` if the daemon cannot be reached, or lacks the call.
    /// - `Timeout` if the daemon does not answer within the time limit, or still owes an earlier
    ///   answer.
    pub(crate) fn through<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let own = self.0.check().map(|()| self.clone())?;
        self.0.rdc.through(move |_| call(&own))
    }

    /// This group, or if it is stale the one that has its name and members, which may be created.
    pub(super) fn revived(&self) -> Result<Self, Error> {
        let Some(lost) = lost_identity(&self.0)? else { return Ok(self.clone()) };
        let mut all = self.0.rdc.gpu_groups()?.into_iter();
        let same = all.find(|other| is_alike(&other.0, &lost));
        same.map_or_else(|| self.0.rdc.create_gpu_group(&lost.name, &lost.gpus), Ok)
    }

    pub(crate) fn after_adding(&self, gpu: u32, outcome: Result<(), Error>) -> Result<(), Error> {
        self.0.note_addition();
        // The library's status does not say which of a machine's GPUs it cannot use.
        outcome.map_err(|error| match error.status() {
            Some(_) => explained(error.clone(), error.kind(), format!("GPU {gpu} cannot be added")),
            None => error,
        })
    }

    /// Ends the group's jobs, policies and health watch. The library's threads would otherwise keep
    /// reading the destroyed group.
    pub(super) fn end_dependants(&self) -> Result<(), Error> {
        self.stop_jobs();
        if !self.0.rdc.is_daemon_old() {
            self.end_policies()?;
            let _ = self.unwatch_health();
        }
        Ok(())
    }
}

impl FieldGroup {
    /// Makes a call through the session, if the number still means this group.
    ///
    /// # Errors
    ///
    /// - `Stale` if the daemon was lost or has restarted, or another client has destroyed the
    ///   group.
    /// - `NotFound` if the group has been destroyed.
    /// - `Connection` if the daemon cannot be reached, or lacks the call.
    /// - `Timeout` if the daemon does not answer within the time limit, or still owes an earlier
    ///   answer.
    pub(crate) fn through<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let own = self.0.check().map(|()| self.clone())?;
        self.0.rdc.through(move |_| call(&own))
    }

    pub(super) fn revived(&self) -> Result<Self, Error> {
        let Some(lost) = lost_identity(&self.0)? else { return Ok(self.clone()) };
        let mut all = self.0.rdc.field_groups()?.into_iter();
        let same = all.find(|other| is_alike(&other.0, &lost));
        same.map_or_else(|| self.0.rdc.create_field_group(&lost.name, &lost.fields), Ok)
    }

    pub(crate) fn after_adding(&self, _: Field, outcome: Result<(), Error>) -> Result<(), Error> {
        self.0.note_addition();
        outcome
    }
}
