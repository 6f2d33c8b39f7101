//! Corrections for partition profiles that the library leaves unwritten or miscounts.

use crate::{
    AcceleratorPartition, ComputePartition, CurrentPartitionProfile, Error, PartitionProfiles,
    Processor,
};

impl Processor {
    /// Fills in the profile's kind, which the library leaves unwritten, from the compute partition.
    pub(crate) fn unwritten_partition_kind(
        &self,
        current: Result<CurrentPartitionProfile, Error>,
    ) -> Result<CurrentPartitionProfile, Error> {
        let mut current = current?;
        current.profile.kind = match self.compute_partition()? {
            ComputePartition::Spx => AcceleratorPartition::Spx,
            ComputePartition::Dpx => AcceleratorPartition::Dpx,
            ComputePartition::Tpx => AcceleratorPartition::Tpx,
            ComputePartition::Qpx => AcceleratorPartition::Qpx,
            ComputePartition::Cpx => AcceleratorPartition::Cpx,
            _ => current.profile.kind,
        };
        Ok(current)
    }

    /// Drops the unwritten entries. The library writes only one partition identifier, and no
    /// resources.
    pub(crate) fn own_partition_alone(
        &self,
        current: Result<CurrentPartitionProfile, Error>,
    ) -> Result<CurrentPartitionProfile, Error> {
        let mut current = current?;
        current.partition_ids.truncate(1);
        current.profile.resources.clear();
        current.profile.resource_count = 0;
        Ok(current)
    }

    /// Counts each profile's resources here. The library writes them all, but stops counting at 4
    /// and leaves each profile's table of them unwritten.
    pub(crate) fn uncounted_shares(
        &self,
        all: Result<PartitionProfiles, Error>,
    ) -> Result<PartitionProfiles, Error> {
        let mut all = all?;
        let last =
            all.resources.iter().rposition(|share| share.engines > 0 || share.partitions > 0);
        all.resources.truncate(last.map_or(0, |last| last + 1));
        for profile in &mut all.profiles {
            let shares = (0..)
                .zip(&all.resources)
                .filter(|(_, share)| Some(share.profile_index) == profile.index);
            let row: Vec<u32> = shares.map(|(index, _)| index).collect();
            profile.resource_count = row.len() as u32;
            profile.resources.truncate(profile.partitions.unwrap_or(0) as usize);
            profile.resources.fill(row);
        }
        Ok(all)
    }
}

impl CurrentPartitionProfile {
    /// Which of its GPU's partitions the processor is.
    pub fn partition_id(&self) -> Option<u32> {
        self.partition_ids.first().copied()
    }
}
