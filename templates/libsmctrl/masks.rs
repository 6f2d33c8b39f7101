use std::ffi::c_void;

use bindsmith_runtime::safe::error;

use super::driver::{Driver, Generation};
use crate::signatures::Function;
use crate::{Error, ErrorKind, Smctrl, TpcSet, calls};

const GLOBAL: &str = "libsmctrl_set_global_mask";
const NEXT: &str = "libsmctrl_set_next_mask";
const STREAM: &str = "libsmctrl_set_stream_mask";

impl Smctrl {
    /// Confines every kernel of this process to `tpcs`, which must be among the first 64.
    ///
    /// A stream's mask and the next launch's come before it. With Hopper's launches, libsmctrl from
    /// December 2024 on also disables TPCs 64 to 127 from the first global or next mask onwards.
    ///
    /// Releases: {libsmctrl_set_global_mask}.
    #[doc(alias = "libsmctrl_set_global_mask", alias = "set_sm_mask")]
    pub fn set_global_mask(&self, tpcs: TpcSet) -> Result<(), Error> {
        self.write_global_mask(self.hooked_mask(GLOBAL, Some(tpcs))?)
    }

    /// Lets kernels use every TPC again, unless another mask confines them.
    pub fn clear_global_mask(&self) -> Result<(), Error> {
        self.write_global_mask(self.hooked_mask(GLOBAL, None)?)
    }

    /// Confines the next kernel that **this thread** launches to `tpcs`, which must be among the first 64.
    ///
    /// The library takes a set of all 64 for no mask, so that the stream's or the global one applies.
    ///
    /// Releases: {libsmctrl_set_next_mask}.
    #[doc(alias = "libsmctrl_set_next_mask")]
    pub fn set_next_mask(&self, tpcs: TpcSet) -> Result<(), Error> {
        self.write_next_mask(self.hooked_mask(NEXT, Some(tpcs))?)
    }

    /// Cancels this thread's mask for its next launch.
    pub fn clear_next_mask(&self) -> Result<(), Error> {
        self.write_next_mask(self.hooked_mask(NEXT, None)?)
    }

    /// Confines a stream's kernels to `tpcs`.
    ///
    /// TPCs from 64 on need CUDA 12.0 and libsmctrl from November 2023. The default streams cannot
    /// have a mask. For a driver that the library's exports do not vouch for, it is first tried in a
    /// forked child, since the library ends the process on one that it does not know.
    ///
    /// Releases: {libsmctrl_set_stream_mask}.
    ///
    /// # Safety
    ///
    /// `stream` must be a live `CUstream` or `cudaStream_t`, or one of the default streams, and no
    /// other thread may be using it.
    #[doc(alias = "libsmctrl_set_stream_mask", alias = "libsmctrl_set_stream_mask_ext")]
    pub unsafe fn set_stream_mask(&self, stream: *mut c_void, tpcs: TpcSet) -> Result<(), Error> {
        // SAFETY: the caller vouches for the stream.
        unsafe { self.write_stream_mask(stream, Some(tpcs)) }
    }

    /// Puts a stream under the global mask again.
    ///
    /// # Safety
    ///
    /// As for [`set_stream_mask`](Self::set_stream_mask).
    pub unsafe fn clear_stream_mask(&self, stream: *mut c_void) -> Result<(), Error> {
        // SAFETY: the caller vouches for the stream.
        unsafe { self.write_stream_mask(stream, None) }
    }

    /// The mask for one of the two setters that hook into each launch.
    fn hooked_mask(&self, function: &'static str, tpcs: Option<TpcSet>) -> Result<u64, Error> {
        let oldest = match (self.generation(), function) {
            (Generation::Of2025, _) => Driver(6, 5),
            (Generation::November2023, GLOBAL) => Driver(10, 2),
            _ => Driver(11, 0),
        };
        let (driver, counts) = (self.driver(function)?, self.tpc_counts());
        if driver < oldest {
            let message =
                format!("this libsmctrl needs {oldest} for it, and the driver is {driver}");
            return Err(error(ErrorKind::NotSupported, function, message));
        }
        // The hook ends the process at a launch on a GPU that is too old.
        if let Some(too_old) =
            counts.iter().filter_map(|it| it.as_ref().err()).find(|it| it.is_not_supported())
        {
            return Err(too_old.clone());
        }
        Ok(inverted(function, tpcs, 64, &counts)? as u64)
    }

    /// # Safety
    ///
    /// As for [`Self::set_stream_mask`].
    unsafe fn write_stream_mask(
        &self,
        stream: *mut c_void,
        tpcs: Option<TpcSet>,
    ) -> Result<(), Error> {
        if stream.addr() <= 2 {
            let message = "a default stream cannot have a mask: create one, or use the global mask";
            return Err(error(ErrorKind::InvalidArgument, STREAM, message));
        }
        let (driver, is_wide) = (self.driver(STREAM)?, self.generation() > Generation::March2023);
        self.check_stream_support(STREAM, driver)?;
        let width = if is_wide && driver >= Driver(12, 0) { 128 } else { 64 };
        let mask = inverted(STREAM, tpcs, width, &self.tpc_counts())?;
        if !is_wide {
            // SAFETY: the caller vouches for the stream, and the library knows this driver.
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

/// The library's mask, in which a bit disables a TPC and zero is no mask at all.
fn inverted(
    function: &'static str,
    tpcs: Option<TpcSet>,
    width: u32,
    counts: &[Result<u32, Error>],
) -> Result<u128, Error> {
    let refuse = |message| Err(error(ErrorKind::InvalidArgument, function, message));
    let Some(tpcs) = tpcs else { return Ok(0) };
    let (Some(first), Some(last)) = (tpcs.iter().next(), tpcs.iter().next_back()) else {
        return refuse("the set is empty, so no kernel could run".into());
    };
    match counts.iter().flatten().max() {
        _ if last >= width => {
            refuse(format!("TPC {last} does not fit: this mask has {width} TPCs"))
        }
        Some(most) if first >= *most => {
            refuse(format!("no GPU here has a TPC of {tpcs}: the most is {most}"))
        }
        _ => Ok(!tpcs.0),
    }
}
