//! The lock and the folder that are kept for each device while its library runs.

use std::iter::successors;
use std::sync::OnceLock;

use super::folder::DeviceFolder;
use super::lock::CallLock;

/// How a library's calls identify a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceKey {
    Index(u32),
    Handle(u64),
}

pub(super) struct Device {
    key: DeviceKey,
    pub(super) lock: CallLock,
    pub(super) folder: OnceLock<DeviceFolder>,
    /// The next device in the same hash bucket.
    next: OnceLock<Box<Device>>,
}

/// An insert-only hash table, so that a call finds its device without taking a shared lock.
#[derive(Default)]
pub(super) struct Devices([OnceLock<Box<Device>>; 32]);

impl Devices {
    #[inline]
    pub(super) fn get(&self, key: DeviceKey) -> &Device {
        let bucket = match key {
            DeviceKey::Index(index) => index as usize,
            // Aligned addresses share their low bits, so use a multiplicative hash.
            DeviceKey::Handle(handle) => {
                (handle.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59) as usize
            }
        };
        let mut slot = &self.0[bucket % self.0.len()];
        loop {
            let device = slot.get_or_init(|| {
                let (lock, folder, next) = Default::default();
                Box::new(Device { key, lock, folder, next })
            });
            if device.key == key {
                return device;
            }
            slot = &device.next;
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Device> {
        let buckets = self.0.iter().map(|first| successors(first.get(), |last| last.next.get()));
        buckets.flatten().map(|device| &**device)
    }
}
