use std::fmt;

use bindsmith_runtime::Arguments;
use bindsmith_runtime::safe::error;

use crate::signatures::Function;
use crate::{CudaDevice, Error, ErrorKind, Smctrl};

/// The generation of the library's code, as far as its exports show it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Generation {
    March2023,
    /// Also December 2024, which accepts more drivers but has the same exports.
    November2023,
    Of2025,
}

/// A CUDA driver's major and minor version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CudaVersion {
    pub(super) major: u32,
    pub(super) minor: u32,
}

impl CudaVersion {
    pub(super) const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for CudaVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CUDA {}.{}", self.major, self.minor)
    }
}

impl Smctrl {
    pub(super) fn generation(&self) -> Generation {
        let has = |function| self.session.overlapping().call(function).is_ok();
        match (
            has(Function::libsmctrl_get_gpc_info_ext),
            has(Function::libsmctrl_set_stream_mask_ext),
        ) {
            (true, _) => Generation::Of2025,
            (false, true) => Generation::November2023,
            (false, false) => Generation::March2023,
        }
    }

    /// Calls a function of the libcuda that the library links to, and returns the number that it
    /// writes.
    ///
    /// # Safety
    ///
    /// `function` must take only an `int *`.
    unsafe fn query_cuda(&self, function: &str) -> Option<u32> {
        let (address, mut number) = (self.session.foreign_function(function)?, 0_i32);
        // SAFETY: the caller guarantees the signature.
        let status: u32 = unsafe { (&raw mut number,).pass_to(address) };
        number.try_into().ok().filter(|_| status == 0)
    }

    pub(super) fn driver(&self, function: &'static str) -> Result<CudaVersion, Error> {
        // SAFETY: `cuDriverGetVersion` takes only an `int *`.
        let version = unsafe { self.query_cuda("cuDriverGetVersion") }.filter(|number| *number > 0);
        let none = || error(ErrorKind::NoDriver, function, "there is no CUDA driver");
        version.map(|number| CudaVersion::new(number / 1000, number % 1000 / 10)).ok_or_else(none)
    }

    /// The result of [`Self::tpc_count_cuda`] for each device.
    pub(super) fn tpc_counts(&self) -> Vec<Result<u32, Error>> {
        // This also initialises CUDA, which must happen before its devices are counted.
        let first = self.tpc_count_cuda(CudaDevice(0));
        // SAFETY: `cuDeviceGetCount` takes only an `int *`.
        let devices = unsafe { self.query_cuda("cuDeviceGetCount") }.unwrap_or(1).min(1024);
        [first]
            .into_iter()
            .chain((1..devices).map(|index| self.tpc_count_cuda(CudaDevice(index))))
            .collect()
    }
}
