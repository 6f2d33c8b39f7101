use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use bindsmith_runtime::safe::Session;

use super::session_state::{GroupKind, SharedGroup};
use crate::{Error, Field, RdcSession};

/// A group of GPUs.
///
/// A group that was created here is destroyed once it, its clones, its watches and its jobs have
/// all been dropped. A group that was only looked up is left as it is.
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
            #[doc(alias = $destructor)]
            pub fn destroy(self) -> Result<(), Error> {
                self.0.destroy()
            }

            pub(crate) fn session(&self) -> &Session {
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

impl RdcSession {
    /// Creates a group of these GPUs. A name has up to 255 bytes, and there can be 64 groups.
    #[doc(alias = "rdc_group_gpu_create")]
    pub fn create_gpu_group(&self, name: &str, gpus: &[u32]) -> Result<GpuGroup, Error> {
        let group =
            GpuGroup(SharedGroup::shared(self, GroupKind::Gpus, self.new_gpu_group(name)?, true));
        let mut added = HashSet::new();
        gpus.iter().filter(|gpu| added.insert(**gpu)).try_for_each(|gpu| group.add(*gpu))?;
        Ok(group)
    }

    /// Creates a group of up to 128 fields. A name has up to 255 bytes, and there can be 63 groups.
    #[doc(alias = "rdc_group_field_create")]
    pub fn create_field_group(&self, name: &str, fields: &[Field]) -> Result<FieldGroup, Error> {
        let id = self.new_field_group(fields, name)?;
        Ok(FieldGroup(SharedGroup::shared(self, GroupKind::Fields, id, true)))
    }

    /// Lists the GPU groups, whoever created them. With a daemon, this fails if all 64 exist.
    #[doc(alias = "rdc_group_get_all_ids")]
    pub fn gpu_groups(&self) -> Result<Vec<GpuGroup>, Error> {
        let group = |id| GpuGroup(SharedGroup::shared(self, GroupKind::Gpus, id, false));
        Ok(self.gpu_group_ids()?.into_iter().map(group).collect())
    }

    /// Lists the field groups, whoever created them.
    #[doc(alias = "rdc_group_field_get_all_ids")]
    pub fn field_groups(&self) -> Result<Vec<FieldGroup>, Error> {
        let group = |id| FieldGroup(SharedGroup::shared(self, GroupKind::Fields, id, false));
        Ok(self.field_group_ids()?.into_iter().map(group).collect())
    }

    /// Finds the group that has this name and these GPUs, in any order, or else creates it. A new
    /// group replaces any that has the same name but other members.
    pub fn ensure_gpu_group(&self, name: &str, gpus: &[u32]) -> Result<Ensured<GpuGroup>, Error> {
        let members = |group: &GpuGroup| {
            group.info().ok().filter(|info| info.name == name).map(|info| info.gpus)
        };
        let create = || self.create_gpu_group(name, gpus);
        ensure(self.gpu_groups()?, gpus, members, create, GpuGroup::destroy)
    }

    /// Like [`ensure_gpu_group`](Self::ensure_gpu_group), for fields.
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

    pub(super) fn borrow_gpu_group(&self, id: u32) -> GpuGroup {
        GpuGroup(SharedGroup::borrowed(self, GroupKind::Gpus, id))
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

impl GpuGroup {
    /// Ends the group's callback, jobs, policies, health watch and settings. The library's threads
    /// would otherwise keep reading the destroyed group.
    pub(super) fn end_dependants(&self) -> Result<(), Error> {
        self.end_callback();
        self.stop_jobs();
        for policy in self.raw_policies().unwrap_or_default() {
            self.remove_policy(policy.condition.kind)?;
        }
        let _ = self.unwatch_health();
        let is_configured = self.0.rdc.state().configured.contains(&self.id());
        if is_configured || self.settings().is_ok_and(|settings| !settings.is_empty()) {
            self.clear_settings()?;
        }
        Ok(())
    }
}
