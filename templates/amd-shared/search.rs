//! Searches among GPUs of which some may not answer.

use std::fs;

use bindsmith_runtime::safe::{failure, rejection};

use super::lookup::{Gpu, unique_ids};
use super::uuid::Uuid;
use crate::{Error, ErrorKind, PciAddress};

/// The first answer that any GPU has. If none has one, a failure is reported, since that GPU might
/// have had it.
#[inline]
pub(super) fn first_answer<T>(
    gpus: Vec<Gpu>,
    ask: impl Fn(Gpu) -> Result<Option<T>, Error>,
) -> Result<Option<T>, Error> {
    let mut failures = Vec::new();
    for gpu in gpus {
        match ask(gpu) {
            Ok(None) => {}
            Ok(answer) => return Ok(answer),
            Err(error) => failures.push(error),
        }
    }
    // A removed GPU makes calls on the others fail too, so its own error is the cause.
    let cause = failures.into_iter().min_by_key(|error| error.kind() != ErrorKind::DeviceLost);
    cause.map_or(Ok(None), Err)
}

#[inline]
pub(super) fn by_address(gpus: Vec<Gpu>, address: PciAddress) -> Result<Gpu, Error> {
    first_answer(gpus, |gpu| Ok((gpu.pci_address()? == address).then_some(gpu)))?
        .ok_or_else(|| failure(ErrorKind::NotFound, &format!("there is no GPU at {address}")))
}

#[inline]
pub(super) fn by_uuid(gpus: Vec<Gpu>, text: &str) -> Result<Gpu, Error> {
    let wanted = Uuid::parse(text).ok_or_else(|| {
        rejection(format!("{text:?} is neither a UUID of AMD SMI nor `GPU-` and 16 hex digits"))
    })?;
    first_answer(gpus, |gpu| Ok(has_uuid(&gpu, wanted)?.then_some(gpu)))?
        .ok_or_else(|| failure(ErrorKind::NotFound, &format!("no GPU has the UUID {text}")))
}

#[inline]
fn has_uuid(gpu: &Gpu, wanted: Uuid) -> Result<bool, Error> {
    let ids = match unique_ids(gpu) {
        Err(error) if error.is_not_supported() => return Ok(false),
        Err(error) if error.kind() == ErrorKind::InvalidData => vec![drivers_id(gpu).ok_or(error)?],
        outcome => outcome?,
    };
    if !ids.contains(&wanted.unique_id) {
        return Ok(false);
    }
    wanted.partition.map_or(Ok(true), |partition| Ok(partition_of(gpu)? == partition))
}

/// Once any GPU has been removed, the library may give a neighbour's identifier, so its wrappers
/// refuse. The driver's file is found by address, and so is still the right one.
#[inline]
fn drivers_id(gpu: &Gpu) -> Option<u64> {
    let address = gpu.pci_address().ok().filter(|_| !gpu.session.is_fake())?;
    let read = |address| {
        fs::read_to_string(format!("/sys/bus/pci/drivers/amdgpu/{address}/unique_id")).ok()
    };
    let is_partition = || partition_of(gpu).is_ok_and(|partition| partition > 0);
    let whole_gpu = || is_partition().then_some(PciAddress { function: 0, ..address });
    u64::from_str_radix(read(address).or_else(|| read(whole_gpu()?))?.trim(), 16).ok()
}

/// Older releases have no `partition_id`, and AMD SMI's refuses once a GPU has been removed. The
/// kernel puts the number in the address too: in bits 28 to 31, or else as the function.
#[inline]
fn partition_of(gpu: &Gpu) -> Result<u32, Error> {
    gpu.partition_id().or_else(|_| {
        let packed = gpu.packed_pci_address()? as u32;
        Ok(if packed >> 28 > 0 { packed >> 28 } else { packed & 0b111 })
    })
}
