use bindsmith_runtime::safe::error;

use crate::signatures::Function;
use crate::units::{Microwatts, Millicelsius};
use crate::{Action, Error, ErrorKind, GpuGroup, LimitKind, calls, sys};

/// A quantity that a policy limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Limit {
    /// The pages of memory that have been taken out of use.
    RetiredPages(u64),
    /// The temperature.
    Temperature(Millicelsius),
    /// The power.
    Power(Microwatts),
}

/// A limit, and what is done when a GPU goes above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Policy {
    /// The highest value that is allowed.
    pub limit: Limit,
    /// What the library does above it.
    pub action: Action,
}

impl Limit {
    /// What it limits.
    pub fn kind(self) -> LimitKind {
        match self {
            Self::RetiredPages(_) => LimitKind::RetiredPages,
            Self::Temperature(_) => LimitKind::Temperature,
            Self::Power(_) => LimitKind::Power,
        }
    }

    pub(super) fn new(kind: LimitKind, number: i64) -> Option<Self> {
        Some(match kind {
            LimitKind::RetiredPages => Self::RetiredPages(number.try_into().ok()?),
            LimitKind::Temperature => Self::Temperature(Millicelsius::new(number)),
            LimitKind::Power => Self::Power(Microwatts::new(number.try_into().ok()?)),
            _ => return None,
        })
    }
}

impl GpuGroup {
    /// Sets the group's policy for one kind of limit, in place of any that it has.
    ///
    /// Releases: {rdc_policy_set}, which includes 6.4.
    #[doc(alias = "rdc_policy_set")]
    pub fn set_policy(&self, limit: Limit, action: Action) -> Result<(), Error> {
        // The library does not check the group, which a daemon's other client may have destroyed.
        self.info()?;
        let call = self.session().call(Function::rdc_policy_set)?;
        let value = match limit {
            Limit::RetiredPages(pages) => call.encode(pages),
            Limit::Temperature(temperature) => call.encode(temperature),
            Limit::Power(power) => call.encode(power),
        }?;
        let type_ = sys::rdc_policy_condition_type_t(call.encode(limit.kind())?);
        let condition = sys::rdc_policy_condition_t { type_, value };
        let policy =
            sys::rdc_policy_t { condition, action: sys::rdc_policy_action_t(call.encode(action)?) };
        // SAFETY: the handle is live.
        unsafe { calls::rdc_policy_set(&call, self.rdc_handle_t(), self.id(), policy) }
    }

    /// Lists the group's policies.
    ///
    /// Releases: {rdc_policy_get}, which includes 6.4.
    #[doc(alias = "rdc_policy_get")]
    pub fn policies(&self) -> Result<Vec<Policy>, Error> {
        let listed = super::history::none_if_not_found(self.raw_policies())?.unwrap_or_default();
        let policy = |raw: crate::RawPolicy| {
            let limit = Limit::new(raw.condition.kind, raw.condition.value).ok_or_else(|| {
                let message = format!("the library gave the policy {:?}", raw.condition);
                error(ErrorKind::InvalidData, "rdc_policy_get", message)
            })?;
            Ok(Policy { limit, action: raw.action })
        };
        listed.into_iter().map(policy).collect()
    }
}
