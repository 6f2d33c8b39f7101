use std::{ptr, slice};

use bindsmith_runtime::safe::{Call, error, explained};

use super::tpc_set::TpcSet;
use crate::signatures::Function;
use crate::{Error, ErrorKind, Smctrl, calls};

const ENOENT: i64 = 2;
const EIO: i64 = 5;
const ERANGE: i64 = 34;
/// The library's array has room for this many devices, and one more overruns it.
const MAX_DEVICES: u32 = 16;
const MAX_GPCS: usize = 12;

/// A GPU as the nvdebug kernel module numbers it: the `N` of `/proc/gpuN`, from 0 to 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NvdebugDevice(pub u32);

/// A GPU as CUDA numbers it. This equals nvdebug's number only under
/// `CUDA_DEVICE_ORDER=PCI_BUS_ID`, with all devices visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CudaDevice(pub u32);

impl NvdebugDevice {
    fn number(self, function: &'static str) -> Result<i32, Error> {
        let message = || format!("there is no device {}: the library has room for 0 to 15", self.0);
        (self.0 < MAX_DEVICES)
            .then_some(self.0 as i32)
            .ok_or_else(|| error(ErrorKind::InvalidArgument, function, message()))
    }

    fn explain(self, error: Error) -> Error {
        let (kind, advice) = match error.status() {
            Some(ENOENT) => (
                ErrorKind::NoDriver,
                "load the nvdebug kernel module, and check the device's number",
            ),
            Some(ERANGE) => (
                ErrorKind::NotSupported,
                "the GPU has more GPCs or TPCs than the library has room for",
            ),
            Some(EIO) => {
                (ErrorKind::Vendor, "the map is there only while the GPU has a CUDA context")
            }
            _ => return error,
        };
        let errno = error.status().unwrap_or_default();
        explained(error, kind, format!("cannot read /proc/gpu{} (errno {errno}): {advice}", self.0))
    }
}

/// # A GPU's TPCs and GPCs
impl Smctrl {
    /// Reads which TPCs each of a GPU's working GPCs has. It needs the nvdebug kernel module.
    ///
    /// Collect some of them to make one set. Before 2025 the library numbers the TPCs in another
    /// way.
    ///
    /// Releases: {libsmctrl_get_gpc_info}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `device` is above 15.
    /// - `NoDriver` if nvdebug is not loaded, or has no such device.
    /// - `NotSupported` if the GPU has more GPCs or TPCs than the library has room for. Before 2025
    ///   that is 64 TPCs.
    /// - `Vendor` if the map cannot be read. It is there only while the GPU has a CUDA context.
    /// - `InvalidData` if nvdebug's files show no TPC.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use smctrl::{NvdebugDevice, TpcSet};
    ///
    /// # let fake = smctrl::fake::Fake::new();
    /// # fake.on_gpc_info(|_| TpcSet::range(0..24)?.split(4));
    /// # let smctrl = smctrl::Smctrl::from_fake(&fake);
    /// let gpcs = smctrl.gpc_info(NvdebugDevice(0))?;
    /// let first_two: TpcSet = gpcs.into_iter().take(2).collect();
    /// assert_eq!(first_two.len(), 12);
    /// # Ok::<(), smctrl::Error>(())
    /// ```
    #[doc(alias = "libsmctrl_get_gpc_info", alias = "libsmctrl_get_gpc_info_ext")]
    pub fn gpc_info(&self, device: NvdebugDevice) -> Result<Vec<TpcSet>, Error> {
        const NAME: &str = "libsmctrl_get_gpc_info";
        let number = device.number(NAME)?;
        answerable!(self.gpc_info(device));
        // SAFETY: both functions return a pointer to the library's array of masks, and the device's
        // number has been checked.
        let gpcs = unsafe {
            match self.read_gpcs(
                Function::libsmctrl_get_gpc_info_ext,
                calls::libsmctrl_get_gpc_info_ext,
                number,
            ) {
                Err(error) if error.kind() == ErrorKind::NotInRelease => self.read_gpcs(
                    Function::libsmctrl_get_gpc_info,
                    calls::libsmctrl_get_gpc_info,
                    number,
                ),
                outcome => outcome,
            }
        };
        let gpcs = gpcs.map_err(|error| device.explain(error))?;
        let all: TpcSet = gpcs.iter().copied().collect();
        if all.is_empty() {
            return Err(error(ErrorKind::InvalidData, NAME, "nvdebug's files show no TPC"));
        }
        if all.len() != gpcs.iter().map(|gpc| gpc.len()).sum::<u32>() {
            let message = "the GPU has over 64 TPCs, which needs libsmctrl from 2025";
            return Err(error(ErrorKind::NotSupported, NAME, message));
        }
        Ok(gpcs)
    }

    /// # Safety
    ///
    /// `invoke` must be the typed call of `function`, which must return a pointer to the library's
    /// array of masks.
    unsafe fn read_gpcs<Mask: Copy + Into<u128>>(
        &self,
        function: Function,
        invoke: unsafe fn(&Call<'_>, *mut u32, *mut *mut Mask, i32) -> Result<(), Error>,
        device: i32,
    ) -> Result<Vec<TpcSet>, Error> {
        let call = self.session.call(function)?;
        let (mut count, mut masks) = (0_u32, ptr::null_mut::<Mask>());
        // SAFETY: each pointer is to a local of the type that C writes.
        unsafe { invoke(&call, &raw mut count, &raw mut masks, device) }?;
        if masks.is_null() {
            return Ok(Vec::new());
        }
        // SAFETY: the library's array has this many entries, and `call` holds the lock, so no other
        // call rewrites it.
        let masks = unsafe { slice::from_raw_parts(masks, MAX_GPCS.min(count as usize)) };
        Ok(masks.iter().map(|mask| TpcSet((*mask).into())).collect())
    }

    /// Counts a GPU's TPCs. It needs the nvdebug kernel module.
    ///
    /// Releases: {libsmctrl_get_tpc_info}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `device` is above 15.
    /// - `NoDriver` if nvdebug is not loaded, or has no such device.
    /// - Any that a call into the library can give.
    #[doc(alias = "libsmctrl_get_tpc_info")]
    pub fn tpc_count(&self, device: NvdebugDevice) -> Result<u32, Error> {
        let number = device.number("libsmctrl_get_tpc_info")?;
        answerable!(self.tpc_count(device));
        self.count_by_nvdebug(number).map_err(|error| device.explain(error))
    }

    /// Counts a GPU's TPCs by asking CUDA, which it initialises. It needs no kernel module of its own.
    ///
    /// For a GPU of capability 9.0 or above, the library prints a warning at each call.
    ///
    /// Releases: {libsmctrl_get_tpc_info_cuda}.
    ///
    /// # Errors
    ///
    /// - `NoDriver` if there is no CUDA driver, or no such device.
    /// - `NotSupported` if the GPU's compute capability is below 3.5.
    /// - Any that a call into the library can give.
    #[doc(alias = "libsmctrl_get_tpc_info_cuda")]
    pub fn tpc_count_cuda(&self, device: CudaDevice) -> Result<u32, Error> {
        answerable!(self.tpc_count_cuda(device));
        self.count_by_cuda(device.0.try_into().unwrap_or(i32::MAX)).map_err(|error| {
            let errno = error.status().unwrap_or_default();
            let (kind, reason) = match error.kind() {
                _ if error.status().is_none() => return error,
                ErrorKind::NotSupported => (error.kind(), "its compute capability is below 3.5"),
                _ if errno == EIO => {
                    (ErrorKind::NoDriver, "there is no CUDA driver, or no such device")
                }
                _ => return error,
            };
            explained(
                error,
                kind,
                format!("cannot ask CUDA device {} (errno {errno}): {reason}", device.0),
            )
        })
    }
}
