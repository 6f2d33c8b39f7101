use std::{ptr, slice};

use bindsmith_runtime::safe::{Call, Value, error};

use crate::signatures::Function;
use crate::sys::{AMDSMI_FABRIC_TELEMETRY_CATEGORY_MASK_ALL_KNOWN, amdsmi_fabric_telemetry_t};
use crate::{Error, ErrorKind, FabricCategory, Processor, calls};

/// A count above this is garbage.
const MAX_ENTRIES: u32 = 1 << 16;

/// One counter of a fabric of accelerators.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FabricCounter {
    /// The part of the fabric that the counter belongs to.
    pub category: FabricCategory,
    /// The name of the port or other unit within that part.
    pub instance: String,
    /// What it counts. [`AmdSmi::fabric_counter_name`](crate::AmdSmi::fabric_counter_name) names it.
    pub id: u64,
    /// The counter's value.
    pub value: u64,
}

/// # Links and topology
impl Processor {
    /// Reads every counter of the fabric that the GPU is in.
    ///
    /// Releases: {amdsmi_alloc_fabric_telemetry, amdsmi_get_fabric_telemetry_data}.
    ///
    /// # Errors
    ///
    /// - `InvalidData` if the library gives a null pointer for the counters, or a count that cannot
    ///   be right.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_fabric_telemetry_data")]
    #[doc(alias = "amdsmi_alloc_fabric_telemetry", alias = "amdsmi_free_fabric_telemetry")]
    pub fn fabric_telemetry(&self) -> Result<Vec<FabricCounter>, Error> {
        answerable!(self.fabric_telemetry());
        let call = |function| self.access().call(function);
        let mask = AMDSMI_FABRIC_TELEMETRY_CATEGORY_MASK_ALL_KNOWN.0;
        let mut tree = ptr::null_mut::<amdsmi_fabric_telemetry_t>();
        // SAFETY: the library keeps the tree valid from the first call to the last. It has the
        // layout that is declared here, since the calls are refused on any other ABI.
        unsafe {
            call(Function::amdsmi_alloc_fabric_telemetry).and_then(|call| {
                calls::amdsmi_alloc_fabric_telemetry(&call, self.handle, mask, &raw mut tree)?;
                call.require_handles(&[tree.addr()])
            })?;
            let counters = call(Function::amdsmi_get_fabric_telemetry_data).and_then(|call| {
                calls::amdsmi_get_fabric_telemetry_data(&call, self.handle, tree)?;
                copy_counters(&call, tree)
            });
            let free = call(Function::amdsmi_free_fabric_telemetry)?;
            calls::amdsmi_free_fabric_telemetry(&free, self.handle, tree)?;
            counters
        }
    }
}

/// # Safety
///
/// Each pointer in the tree must be null, or point to as many entries as the count beside it says.
unsafe fn copy_counters(
    call: &Call<'_>,
    tree: *const amdsmi_fabric_telemetry_t,
) -> Result<Vec<FabricCounter>, Error> {
    let mut counters = Vec::new();
    // SAFETY: the caller guarantees every pointer and count.
    unsafe {
        for dataset in entries(tree, 1)?
            .iter()
            .flat_map(|root| root.datasets)
            .filter_map(|dataset| dataset.as_ref())
        {
            let category = call.decode(dataset.category.0)?;
            for unit in entries(dataset.instances, dataset.instance_count)? {
                let instance: String =
                    call.decode(Value::Text(&unit.name.text.map(|byte| byte as u8)))?;
                counters.extend(entries(unit.items, unit.item_count)?.iter().map(|item| {
                    FabricCounter {
                        category,
                        instance: instance.clone(),
                        id: item.id,
                        value: item.value,
                    }
                }));
            }
        }
    }
    Ok(counters)
}

/// # Safety
///
/// `first` must be null, or point to `count` entries that live for `'a`.
unsafe fn entries<'a, T>(first: *const T, count: u32) -> Result<&'a [T], Error> {
    if count > MAX_ENTRIES {
        let message = format!("the library gave a count of {count}");
        return Err(error(ErrorKind::InvalidData, "amdsmi_get_fabric_telemetry_data", message));
    }
    // SAFETY: the pointer is not null here, so the caller guarantees the entries.
    Ok(if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count as usize) } })
}
