use std::ffi::c_void;

use bindsmith_runtime::safe::error;

use super::driver::{CudaVersion, Generation, Gpu, are_cuda_symbols_global};
use crate::signatures::Function;
use crate::{Error, ErrorKind, Smctrl, TpcSet, calls};

const GLOBAL: &str = "libsmctrl_set_global_mask";
const NEXT: &str = "libsmctrl_set_next_mask";
const STREAM: &str = "libsmctrl_set_stream_mask";

/// # Confining kernels
impl Smctrl {
    /// Confines every kernel of this process to `tpcs`. It initialises CUDA.
    ///
    /// A stream's mask and the next launch's mask override it.
    ///
    /// The mask has only the first 64 TPCs. On a larger GPU below capability 9.0 the others stay in
    /// use. For launches on Hopper, libsmctrl from December 2024 on disables TPCs 64 to 127 once
    /// any global or next mask has been set.
    ///
    /// Releases: {libsmctrl_set_global_mask}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `tpcs` is empty, has no TPC that any GPU has, or does not fit in the
    ///   mask.
    /// - `NotSupported` if `tpcs` lacks a TPC that stays in use.
    /// - `NotSupported` if the driver is too old for this libsmctrl, or a GPU is below capability
    ///   3.5. Under CUDA 10.2, some builds also need libcuda's symbols to be global.
    /// - `NoDriver` if there is no CUDA driver, or a call to it fails.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use smctrl::{CudaDevice, TpcSet};
    ///
    /// # let fake = smctrl::fake::Fake::new();
    /// # let (masks, masks_set) = std::sync::mpsc::channel();
    /// # fake.on_tpc_count_cuda(|_| Ok(54)).on_clear_global_mask(|| Ok(()));
    /// # fake.on_set_global_mask(move |tpcs| Ok(masks.send(tpcs).unwrap()));
    /// # let smctrl = smctrl::Smctrl::from_fake(&fake);
    /// let all = TpcSet::range(0..smctrl.tpc_count_cuda(CudaDevice(0))?)?;
    /// let half = all.split(2)?[0];
    /// assert_eq!(half.to_string(), "0-26");
    ///
    /// smctrl.set_global_mask(half)?;
    /// // Kernels that are launched here use half of the GPU.
    /// smctrl.clear_global_mask()?;
    /// # assert_eq!(masks_set.try_recv(), Ok(half));
    /// # Ok::<(), smctrl::Error>(())
    /// ```
    #[doc(alias = "libsmctrl_set_global_mask", alias = "set_sm_mask")]
    pub fn set_global_mask(&self, tpcs: TpcSet) -> Result<(), Error> {
        check_not_empty(GLOBAL, tpcs)?;
        answerable!(self.set_global_mask(tpcs));
        self.write_global_mask(self.launch_hook_mask(GLOBAL, Some(tpcs))?)
    }

    /// Lets kernels use every TPC again, unless another mask confines them.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the driver is too old for this libsmctrl, or a GPU is below capability
    ///   3.5. Under CUDA 10.2, some builds also need libcuda's symbols to be global.
    /// - `NoDriver` if there is no CUDA driver, or a call to it fails.
    /// - Any that a call into the library can give.
    pub fn clear_global_mask(&self) -> Result<(), Error> {
        answerable!(self.clear_global_mask());
        self.write_global_mask(self.launch_hook_mask(GLOBAL, None)?)
    }

    /// Confines the next kernel that **this thread** launches to `tpcs`.
    ///
    /// TPCs from 64 on are treated as by [`set_global_mask`](Self::set_global_mask). The library
    /// takes a set with all of the first 64 as no mask, so the stream's or the global mask applies.
    ///
    /// Releases: {libsmctrl_set_next_mask}.
    ///
    /// # Errors
    ///
    /// Those of [`set_global_mask`](Self::set_global_mask).
    ///
    /// # Examples
    ///
    /// ```
    /// use smctrl::{ErrorKind, TpcSet};
    ///
    /// # let fake = smctrl::fake::Fake::new();
    /// # fake.on_set_next_mask(|_| Ok(()));
    /// # let smctrl = smctrl::Smctrl::from_fake(&fake);
    /// smctrl.set_next_mask(TpcSet::range(0..4)?)?;
    /// // The kernel that is launched here uses four TPCs.
    ///
    /// let refusal = smctrl.set_next_mask(TpcSet::EMPTY).unwrap_err();
    /// assert_eq!(refusal.kind(), ErrorKind::InvalidArgument);
    /// # Ok::<(), smctrl::Error>(())
    /// ```
    #[doc(alias = "libsmctrl_set_next_mask")]
    pub fn set_next_mask(&self, tpcs: TpcSet) -> Result<(), Error> {
        check_not_empty(NEXT, tpcs)?;
        answerable!(self.set_next_mask(tpcs));
        self.write_next_mask(self.launch_hook_mask(NEXT, Some(tpcs))?)
    }

    /// Cancels this thread's mask for its next launch.
    ///
    /// # Errors
    ///
    /// Those of [`clear_global_mask`](Self::clear_global_mask).
    pub fn clear_next_mask(&self) -> Result<(), Error> {
        answerable!(self.clear_next_mask());
        self.write_next_mask(self.launch_hook_mask(NEXT, None)?)
    }

    /// Confines a stream's kernels to `tpcs`.
    ///
    /// Before CUDA 12.0, TPCs from 64 on stay in use.
    ///
    /// The library ends the process on a driver that it does not know, so unless its exports prove
    /// that it supports this driver, the call is first tried in a forked child.
    ///
    /// Releases: {libsmctrl_set_stream_mask}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `stream` is a default stream.
    /// - `InvalidArgument` if `tpcs` is empty, has no TPC that any GPU has, or does not fit in the
    ///   mask.
    /// - `NotSupported` if `tpcs` lacks a TPC that stays in use.
    /// - `NotSupported` if this libsmctrl cannot mask this driver's streams, or `MASK_OFF` is set.
    ///   One from before November 2023 cannot under CUDA 10 or 12 on x86-64.
    /// - `NoDriver` if there is no CUDA driver, or a call to it fails.
    /// - Any that a call into the library can give.
    ///
    /// # Safety
    ///
    /// `stream` must be a live `CUstream` or `cudaStream_t`, or one of the default streams, and no
    /// other thread may be using it.
    #[doc(alias = "libsmctrl_set_stream_mask", alias = "libsmctrl_set_stream_mask_ext")]
    pub unsafe fn set_stream_mask(&self, stream: *mut c_void, tpcs: TpcSet) -> Result<(), Error> {
        check_not_default(stream).and_then(|()| check_not_empty(STREAM, tpcs))?;
        answerable!(unsafe self.set_stream_mask(stream, tpcs), ignoring stream);
        // SAFETY: the caller guarantees a valid stream.
        unsafe { self.write_stream_mask(stream, Some(tpcs)) }
    }

    /// Puts a stream under the global mask again.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `stream` is a default stream.
    /// - `NotSupported` if this libsmctrl cannot mask this driver's streams, or `MASK_OFF` is set.
    /// - `NoDriver` if there is no CUDA driver, or a call to it fails.
    /// - Any that a call into the library can give.
    ///
    /// # Safety
    ///
    /// As for [`set_stream_mask`](Self::set_stream_mask).
    pub unsafe fn clear_stream_mask(&self, stream: *mut c_void) -> Result<(), Error> {
        check_not_default(stream)?;
        answerable!(unsafe self.clear_stream_mask(stream), ignoring stream);
        // SAFETY: the caller guarantees a valid stream.
        unsafe { self.write_stream_mask(stream, None) }
    }

    /// Checks the driver and the GPUs for a global or next mask, which work through a hook on each
    /// launch. It returns the mask to pass.
    fn launch_hook_mask(&self, function: &'static str, tpcs: Option<TpcSet>) -> Result<u64, Error> {
        let refuse = |message| Err(error(ErrorKind::NotSupported, function, message));
        let (generation, driver) = (self.generation(), self.driver(function)?);
        let oldest = match (generation, function) {
            (Generation::Of2025, _) => CudaVersion::new(6, 5),
            (Generation::November2023, GLOBAL) => CudaVersion::new(10, 2),
            _ => CudaVersion::new(11, 0),
        };
        if driver < oldest {
            return refuse(format!(
                "this libsmctrl needs {oldest} for it, and the driver is {driver}"
            ));
        }
        if generation == Generation::November2023
            && driver == CudaVersion::new(10, 2)
            && !are_cuda_symbols_global()
        {
            return refuse(format!("under {driver}, link to libcuda or load it with RTLD_GLOBAL"));
        }
        let gpus = self.gpus(function)?;
        // The hook would end the process at a launch on a GPU that is too old.
        if let Some(device) = gpus.iter().position(|gpu| gpu.capability < (3, 5)) {
            return refuse(format!("the compute capability of CUDA device {device} is below 3.5"));
        }
        // From 9.0 on, a library that can mask at all disables the TPCs that the mask lacks.
        let unmasked = beyond_64(gpus.iter().filter(|gpu| gpu.capability < (9, 0)))?;
        Ok(disable_mask(function, tpcs, 64, unmasked, &gpus)? as u64)
    }

    /// # Safety
    ///
    /// As for [`Self::set_stream_mask`].
    unsafe fn write_stream_mask(
        &self,
        stream: *mut c_void,
        tpcs: Option<TpcSet>,
    ) -> Result<(), Error> {
        let (driver, is_wide) = (self.driver(STREAM)?, self.generation() > Generation::March2023);
        self.check_stream_support(STREAM, driver)?;
        let gpus = self.gpus(STREAM)?;
        let mask = if is_wide && driver >= CudaVersion::new(12, 0) {
            disable_mask(STREAM, tpcs, 128, TpcSet::EMPTY, &gpus)?
        } else {
            disable_mask(STREAM, tpcs, 64, beyond_64(gpus.iter())?, &gpus)?
        };
        if !is_wide {
            // SAFETY: the caller guarantees a valid stream, and the library knows this driver.
            return unsafe {
                self.write_narrow_stream_mask(stream.expose_provenance(), mask as u64)
            };
        }
        // The narrow setter would disable the upper 64 TPCs, even to clear the mask.
        let call = self.session.call(Function::libsmctrl_set_stream_mask_ext)?;
        // SAFETY: as above.
        unsafe { calls::libsmctrl_set_stream_mask_ext(&call, stream, mask) }
    }
}

fn check_not_empty(function: &'static str, tpcs: TpcSet) -> Result<(), Error> {
    let message = "the set is empty, so no kernel could run";
    if tpcs.is_empty() { Err(error(ErrorKind::InvalidArgument, function, message)) } else { Ok(()) }
}

fn check_not_default(stream: *mut c_void) -> Result<(), Error> {
    let message = "a default stream cannot have a mask: create one, or use the global mask";
    if stream.addr() <= 2 {
        Err(error(ErrorKind::InvalidArgument, STREAM, message))
    } else {
        Ok(())
    }
}

/// The TPCs of these GPUs for which a mask of 64 bits has no room.
fn beyond_64<'a>(gpus: impl Iterator<Item = &'a Gpu>) -> Result<TpcSet, Error> {
    let most = gpus.map(|gpu| gpu.tpcs).max().unwrap_or(0);
    TpcSet::range(64..most.min(TpcSet::CAPACITY))
}

/// Converts a set to the library's mask, in which a set bit disables a TPC and zero means no mask.
/// The mask has `width` TPCs, and those of `unmasked` stay in use whatever it says.
fn disable_mask(
    function: &'static str,
    tpcs: Option<TpcSet>,
    width: u32,
    unmasked: TpcSet,
    gpus: &[Gpu],
) -> Result<u128, Error> {
    let refuse = |message| Err(error(ErrorKind::InvalidArgument, function, message));
    let Some((tpcs, first)) = tpcs.and_then(|tpcs| Some((tpcs, tpcs.iter().next()?))) else {
        return Ok(0);
    };
    // A set with only unmasked TPCs would give a mask that disables all that it has.
    let last = (tpcs - unmasked).iter().next_back().unwrap_or(first);
    match gpus.iter().map(|gpu| gpu.tpcs).max() {
        _ if last >= width => {
            refuse(format!("TPC {last} does not fit: this mask has {width} TPCs"))
        }
        Some(most) if first >= most => {
            refuse(format!("no GPU here has a TPC of {tpcs}: the most is {most}"))
        }
        _ if !(unmasked - tpcs).is_empty() => {
            let message = format!("this mask cannot disable TPCs {unmasked}: add them to the set");
            Err(error(ErrorKind::NotSupported, function, message))
        }
        _ => Ok(!tpcs.0),
    }
}
