//! Corrections for wrong descriptions of links.

use bindsmith_runtime::safe::error;

use crate::{
    AffinityScope, Error, ErrorKind, FabricInfo, LinkMetrics, LinkTraffic, Processor,
    XgmiLinkState, XgmiLinks,
};

/// Tells a lane count from a bandwidth: no link has more lanes, and none has so few gigabits a
/// second.
const MAX_LANES: u32 = 16;

impl Processor {
    /// Converts a lane count to a bandwidth. Up to some build of 6.4, the library reports the
    /// lanes.
    pub(crate) fn lanes_as_bandwidth(
        &self,
        metrics: Result<LinkMetrics, Error>,
    ) -> Result<LinkMetrics, Error> {
        let mut metrics = metrics?;
        for link in &mut metrics.links {
            if let Some(lanes @ ..=MAX_LANES) = link.max_bandwidth {
                link.max_bandwidth = link.bit_rate.and_then(|rate| rate.checked_mul(lanes));
            }
        }
        Ok(metrics)
    }

    /// Drops the empty entries. The library lists eight links even for a GPU that has none.
    pub(crate) fn without_absent_links(
        &self,
        metrics: Result<LinkMetrics, Error>,
    ) -> Result<LinkMetrics, Error> {
        let mut metrics = metrics?;
        let has_value = |link: &LinkTraffic| {
            link.peer.is_some()
                || link.bit_rate.is_some()
                || link.kilobytes_read.or(link.kilobytes_written).is_some()
        };
        metrics.links.retain(has_value);
        Ok(metrics)
    }

    /// Reads all links from the metrics table. The library lists only as many links as it has
    /// sockets, which hides the rest even if they are down.
    pub(crate) fn all_links(&self, links: Result<XgmiLinks, Error>) -> Result<XgmiLinks, Error> {
        if links.as_ref().is_err_and(|error| error.kind() != ErrorKind::NotSupported) {
            return links;
        }
        let all = self.metrics()?.xgmi_link_status.filter(|all| all.iter().any(Option::is_some));
        let Some(all) = all else { return links };
        let state = |status| match status {
            None => XgmiLinkState::Disabled,
            Some(0) => XgmiLinkState::Down,
            Some(1) => XgmiLinkState::Up,
            Some(other) => XgmiLinkState::Unrecognized(i64::from(other)),
        };
        Ok(XgmiLinks { states: all.into_iter().map(state).collect() })
    }

    /// Drops the all-ones entries with which the library pads each list.
    pub(crate) fn without_padding(
        &self,
        info: Result<FabricInfo, Error>,
    ) -> Result<FabricInfo, Error> {
        let mut info = info?;
        info.pod.active_accelerators.retain(|id| *id != u32::MAX);
        info.pod.local_accelerators.retain(|id| *id != u32::MAX);
        Ok(info)
    }

    /// Rejects an empty CPU mask, which the library returns if it cannot read the list.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library does not know which CPUs are near.
    pub(crate) fn no_cpu_at_all(
        &self,
        _: AffinityScope,
        cpus: Result<Vec<u64>, Error>,
    ) -> Result<Vec<u64>, Error> {
        if cpus.as_ref().is_ok_and(|words| words.iter().all(|word| *word == 0)) {
            let message = "the library does not know which CPUs are near";
            return Err(error(
                ErrorKind::NotSupported,
                "amdsmi_get_cpu_affinity_with_scope",
                message,
            ));
        }
        cpus
    }

    /// Rejects a weight of 0 between two GPUs, which means that the library did not write one.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library has no weight for the link, or `InvalidData` if it has none
    ///   and another GPU has been removed.
    pub(crate) fn unwritten_weight(
        &self,
        other: &Self,
        weight: Result<u64, Error>,
    ) -> Result<u64, Error> {
        if weight == Ok(0) && self != other {
            // The library also reports 0 for a GPU that is gone.
            self.nodes_have_not_moved()?;
            let message = "the library has no weight for this link";
            return Err(error(ErrorKind::NotSupported, "amdsmi_topo_get_link_weight", message));
        }
        weight
    }
}
