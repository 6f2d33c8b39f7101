use std::fmt;

use bindsmith_runtime::Arguments;
use bindsmith_runtime::safe::{error, unanswered};

use crate::signatures::Function;
use crate::{Error, ErrorKind, Smctrl};

/// The numbers of three of CUDA's device attributes.
const SM_COUNT: i32 = 16;
const CAPABILITY_MAJOR: i32 = 75;
const CAPABILITY_MINOR: i32 = 76;
/// A count above this is garbage.
const MAX_GPUS: i32 = 1024;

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

/// A GPU as CUDA describes it.
pub(super) struct Gpu {
    /// The major and minor number of its compute capability.
    pub(super) capability: (i32, i32),
    pub(super) tpcs: u32,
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

    /// Calls a function of the libcuda that the library links to.
    ///
    /// # Safety
    ///
    /// `name` must take these arguments, and return a `CUresult`.
    unsafe fn call_cuda(
        &self,
        function: &'static str,
        name: &str,
        arguments: impl Arguments,
    ) -> Result<(), Error> {
        let fail = |message| Err(error(ErrorKind::NoDriver, function, message));
        if self.session.is_fake() {
            return Err(unanswered());
        }
        let Some(address) = self.session.foreign_function(name) else {
            return fail(format!("there is no CUDA driver that has `{name}`"));
        };
        // SAFETY: the caller guarantees the signature.
        match unsafe { arguments.pass_to::<u32>(address) } {
            0 => Ok(()),
            status => fail(format!("the CUDA driver's `{name}` failed with status {status}")),
        }
    }

    pub(super) fn driver(&self, function: &'static str) -> Result<CudaVersion, Error> {
        let mut number = 0_i32;
        // SAFETY: it takes only an `int *`.
        unsafe { self.call_cuda(function, "cuDriverGetVersion", (&raw mut number,)) }?;
        match number.try_into() {
            Ok(number @ 1_u32..) => Ok(CudaVersion::new(number / 1000, number % 1000 / 10)),
            _ => Err(error(ErrorKind::NoDriver, function, "there is no CUDA driver")),
        }
    }

    /// Initialises CUDA and describes its GPUs. The library's own count would print a warning for
    /// each GPU of capability 9.0 or above.
    pub(super) fn gpus(&self, function: &'static str) -> Result<Vec<Gpu>, Error> {
        let mut count = 0_i32;
        // SAFETY: the first takes an `unsigned` of flags, and the second an `int *`.
        unsafe {
            self.call_cuda(function, "cuInit", (0_u32,))?;
            self.call_cuda(function, "cuDeviceGetCount", (&raw mut count,))?;
        }
        let describe = |device: i32| {
            let attribute = |which: i32| {
                let mut value = 0_i32;
                let arguments = (&raw mut value, which, device);
                // SAFETY: it takes an `int *`, an attribute and a device.
                unsafe { self.call_cuda(function, "cuDeviceGetAttribute", arguments) }
                    .map(|()| value)
            };
            let capability = (attribute(CAPABILITY_MAJOR)?, attribute(CAPABILITY_MINOR)?);
            let sms_in_tpc = if matches!(capability, (6, 0) | (7.., _)) { 2 } else { 1 };
            Ok(Gpu { capability, tpcs: attribute(SM_COUNT)?.try_into().unwrap_or(0) / sms_in_tpc })
        };
        (0..count.min(MAX_GPUS)).map(describe).collect()
    }
}

/// Whether the library of November 2023 can set a global mask under CUDA 10.2. It looks for this
/// symbol among the process's global ones, and follows the result even if that is null.
#[cfg(target_os = "linux")]
pub(super) fn are_cuda_symbols_global() -> bool {
    use std::ffi::{c_char, c_int, c_void};

    const RTLD_LAZY: c_int = 1;
    unsafe extern "C" {
        fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
        fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    // SAFETY: a null file is the program itself, so nothing is loaded, and the name is a C string.
    let symbol = unsafe {
        dlsym(dlopen(std::ptr::null(), RTLD_LAZY), c"cudbgReportDriverApiErrorFlags".as_ptr())
    };
    !symbol.is_null()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn are_cuda_symbols_global() -> bool {
    false
}
