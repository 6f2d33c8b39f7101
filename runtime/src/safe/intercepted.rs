//! Sessions whose calls a fake answers, or a recorder keeps.

use std::sync::Arc;
use std::time::Duration;

use super::session::{Membership, SharedSession};
use super::{Api, Session};
use crate::Shim;
use crate::fake::Interception;

impl Session {
    /// A session with no library. `shim` must have no file.
    pub(crate) fn of_fake(
        shim: Shim,
        api: &'static Api,
        time_limit: Option<Duration>,
        interception: Interception,
    ) -> Self {
        Self(Arc::new(SharedSession { shim, api, membership: None, time_limit, interception }))
    }

    /// The same session, with another interception.
    pub(crate) fn intercepted_by(&self, interception: Interception) -> Self {
        let SharedSession { shim, api, membership, time_limit, .. } = &*self.0;
        let membership = membership.as_ref().map(|Membership { library, run, .. }| Membership {
            library,
            run: run.clone(),
            counted_as: Some(self.clone()),
        });
        let shim = shim.with_signatures(api.signatures);
        Self(Arc::new(SharedSession {
            shim,
            api,
            membership,
            time_limit: *time_limit,
            interception,
        }))
    }

    #[inline]
    pub(crate) fn interception(&self) -> &Interception {
        &self.0.interception
    }
}
