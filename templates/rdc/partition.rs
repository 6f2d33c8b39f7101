//! The partitions of a GPU, as numbers and as names.

use std::fmt;

use bindsmith_runtime::safe::rejection;

use crate::{DeviceKind, Entity, EntityRole, Error, ErrorKind, PartitionName, Rdc};

/// One partition of a GPU. It displays as the library names it: `g1.2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Partition {
    /// The whole GPU's number.
    pub gpu: u32,
    /// Which of its partitions this is.
    pub index: u32,
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("g{}.{}", self.gpu, self.index))
    }
}

/// # Partitions
impl Rdc {
    /// The number that stands for a partition wherever a GPU's is taken.
    ///
    /// Releases: {rdc_get_entity_index_from_info}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if either number is above 1023.
    /// - Those of [`entity_number`](Self::entity_number).
    pub fn partition_number(&self, partition: Partition) -> Result<u32, Error> {
        let Partition { gpu: device, index: partition } = partition;
        self.entity_number(Entity {
            device,
            partition,
            role: EntityRole::Partition,
            kind: DeviceKind::Gpu,
        })
    }

    /// The partition that a number stands for, or `None` if that is a whole GPU or no GPU.
    ///
    /// Releases: {rdc_get_info_from_entity_index}.
    ///
    /// # Errors
    ///
    /// Those of [`entity`](Self::entity).
    pub fn partition(&self, number: u32) -> Result<Option<Partition>, Error> {
        answerable!(self.partition(number));
        let Entity { device: gpu, partition: index, role, kind } = self.entity(number)?;
        Ok((role == EntityRole::Partition && kind == DeviceKind::Gpu)
            .then_some(Partition { gpu, index }))
    }

    /// Reads a name from `g0.0` to `g127.7`, or gives `None` for any other text.
    ///
    /// Releases: {rdc_parse_partition_string}.
    ///
    /// # Errors
    ///
    /// - `NotInRelease` or `UnknownAbi` if the release lacks the call, or may differ in it.
    /// - `Timeout` if other calls keep it waiting past the session's time limit.
    #[doc(alias = "rdc_parse_partition_string")]
    pub fn parse_partition(&self, name: &str) -> Result<Option<Partition>, Error> {
        answerable!(self.parse_partition(name));
        match self.split_partition_name(name) {
            Ok(PartitionName { gpu, partition, result }) => {
                Ok(result.then_some(Partition { gpu, index: partition }))
            }
            Err(error) if error.kind() == ErrorKind::InvalidArgument => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The library packs each of the two numbers into ten bits.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if the device's or the partition's number is above 1023.
    pub(crate) fn check_entity(&self, entity: Entity) -> Result<(), Error> {
        let fits = entity.device.max(entity.partition) < 1 << 10;
        fits.then_some(()).ok_or_else(|| rejection("a number is above 1023".into()))
    }
}
