//! Mends what the library says of links and partitions.

use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, LinkStatus, RdcSession, Resource, ResourceShare, Topology};

/// # GPUs
impl RdcSession {
    /// Reads the state of all XGMI links.
    ///
    /// Releases: {rdc_link_status_get}.
    ///
    /// # Errors
    ///
    /// Those of [`link_status_unchecked`](Self::link_status_unchecked).
    #[deprecated = "an embedded engine can write out of bounds: use `link_status_unchecked`"]
    pub fn link_status(&self) -> Result<LinkStatus, Error> {
        // SAFETY: nothing can make it so, which is why this method is deprecated.
        unsafe { self.link_status_unchecked() }
    }

    /// The one row of a lone GPU is never written.
    pub(crate) fn without_unwritten_link(
        &self,
        _: u32,
        outcome: Result<Topology, Error>,
    ) -> Result<Topology, Error> {
        let mut topology = outcome?;
        if topology.links.len() == 1 {
            topology.links.clear();
        }
        Ok(topology)
    }

    /// The library gives a share of zero for a GPU that has no partitions.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the GPU has no partitions.
    pub(crate) fn if_partitioned(
        &self,
        _: u32,
        _: Resource,
        outcome: Result<ResourceShare, Error>,
    ) -> Result<ResourceShare, Error> {
        let none = || {
            error(ErrorKind::NotSupported, "rdc_instance_profile_get", "the GPU has no partitions")
        };
        Some(outcome?).filter(|share| (share.engines, share.partitions) != (0, 0)).ok_or_else(none)
    }
}
