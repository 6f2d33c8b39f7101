use std::fmt;

use crate::signatures::Function;
use crate::{Error, PartitionName, Rdc, calls, sys};

/// The library packs each number of a [`Partition`] into ten bits.
const NUMBER_LIMIT: u32 = 1 << 10;

/// One partition of a GPU. It displays as the library names it: `g1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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

impl Rdc {
    /// The number that stands for a partition wherever a GPU's is taken.
    ///
    /// Releases: {rdc_get_entity_index_from_info}.
    #[doc(alias = "rdc_get_entity_index_from_info")]
    pub fn partition_number(&self, partition: Partition) -> Result<u32, Error> {
        let call = self.session.call(Function::rdc_get_entity_index_from_info)?;
        call.require(partition.gpu.max(partition.index) < NUMBER_LIMIT, "a number is above 1023")?;
        let info = sys::rdc_entity_info_t {
            device_index: partition.gpu,
            instance_index: partition.index,
            entity_role: sys::RDC_DEVICE_ROLE_PARTITION_INSTANCE,
            device_type: sys::RDC_DEVICE_TYPE_GPU,
        };
        // SAFETY: it takes no pointer.
        unsafe { calls::rdc_get_entity_index_from_info(&call, info) }
    }

    /// The partition that a number stands for, or `None` if that is a whole GPU or no GPU.
    ///
    /// Releases: {rdc_get_info_from_entity_index}.
    #[doc(alias = "rdc_get_info_from_entity_index")]
    pub fn partition(&self, number: u32) -> Result<Option<Partition>, Error> {
        let call = self.session.call(Function::rdc_get_info_from_entity_index)?;
        // SAFETY: it takes any number.
        let info = unsafe { calls::rdc_get_info_from_entity_index(&call, number) }?;
        let is_partition = info.entity_role == sys::RDC_DEVICE_ROLE_PARTITION_INSTANCE
            && info.device_type == sys::RDC_DEVICE_TYPE_GPU;
        Ok(is_partition.then_some(Partition { gpu: info.device_index, index: info.instance_index }))
    }

    /// Reads a name from `g0.0` to `g127.7`, or gives `None` for any other text.
    ///
    /// Releases: {rdc_is_partition_string, rdc_parse_partition_string}.
    #[doc(alias = "rdc_is_partition_string", alias = "rdc_parse_partition_string")]
    pub fn parse_partition(&self, name: &str) -> Result<Option<Partition>, Error> {
        // The library aborts on a number that is too long for an `int`.
        if name.len() > "g000000000.0".len()
            || name.contains('\0')
            || !self.is_partition_name(name)?
        {
            return Ok(None);
        }
        let PartitionName { gpu, partition, result } = self.split_partition_name(name)?;
        Ok(result.then_some(Partition { gpu, index: partition }))
    }
}
