//! Policies, which act when a GPU goes above a limit.

use super::history::none_if_not_found;
use crate::{Action, Error, GpuGroup, Limit, LimitKind, Policy};

impl Limit {
    /// What it limits.
    pub fn kind(self) -> LimitKind {
        match self {
            Self::RetiredPages(_) => LimitKind::RetiredPages,
            Self::Temperature(_) => LimitKind::Temperature,
            Self::Power(_) => LimitKind::Power,
            Self::Unrecognized(kind) => kind,
        }
    }
}

/// # Policies and settings
impl GpuGroup {
    /// Sets the group's policy for one kind of limit, in place of any that it has.
    ///
    /// Releases: {rdc_policy_set}, which includes 6.4.
    ///
    /// # Errors
    ///
    /// Those of [`set_policy_unchecked`](Self::set_policy_unchecked).
    #[deprecated = "it can crash an embedded engine: use `set_policy_unchecked`"]
    pub fn set_policy(&self, limit: Limit, action: Action) -> Result<(), Error> {
        // SAFETY: nothing can make it so, which is why this method is deprecated.
        unsafe { self.set_policy_unchecked(Policy { limit, action }) }
    }

    /// Removes the group's policy of this kind.
    ///
    /// Releases: {rdc_policy_delete}, which includes 6.4.
    ///
    /// # Errors
    ///
    /// Those of [`remove_policy_unchecked`](Self::remove_policy_unchecked).
    #[deprecated = "it can crash an embedded engine: use `remove_policy_unchecked`"]
    pub fn remove_policy(&self, kind: LimitKind) -> Result<(), Error> {
        // SAFETY: as above.
        unsafe { self.remove_policy_unchecked(kind) }
    }

    /// Refuses a policy that the library would mishandle.
    ///
    /// # Errors
    ///
    /// - `NotSupported` for `Limit::RetiredPages` before 7.11, and for any daemon.
    pub(crate) fn check_policy(&self, policy: Policy) -> Result<(), Error> {
        // The library does not check that the group exists.
        self.info()?;
        match policy.limit {
            Limit::RetiredPages(_) => self.0.rdc.check_retired_pages("rdc_policy_set"),
            _ => Ok(()),
        }
    }

    pub(crate) fn or_no_policies(
        &self,
        outcome: Result<Vec<Policy>, Error>,
    ) -> Result<Vec<Policy>, Error> {
        none_if_not_found(outcome).map(Option::unwrap_or_default)
    }

    pub(super) fn end_policies(&self) -> Result<(), Error> {
        let policies = self.policies().unwrap_or_default();
        for policy in &policies {
            // SAFETY: whoever set a policy has accepted the race of removing it.
            unsafe { self.remove_policy_unchecked(policy.limit.kind()) }?;
        }
        if !policies.is_empty() {
            // The library's thread works on a copy, and needs the group until it is done with that.
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        Ok(())
    }
}
