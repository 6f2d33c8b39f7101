//! Prints the first GPU's map of GPCs, and divides its TPCs between two streams.

use std::error::Error;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::{mem, ptr};

use smctrl::{CudaDevice, NvdebugDevice, Smctrl, TpcSet};

fn main() -> Result<(), Box<dyn Error>> {
    let smctrl = Smctrl::init()?;
    let count = smctrl.tpc_count_cuda(CudaDevice(0))?;
    let streams = create_streams()?;

    match smctrl.gpc_info(NvdebugDevice(0)) {
        Ok(gpcs) => {
            gpcs.iter().enumerate().for_each(|(gpc, tpcs)| println!("GPC {gpc}: TPCs {tpcs}"))
        }
        // Only the map needs the kernel module.
        Err(error) => println!("no map: {error}"),
    }
    for (index, (stream, tpcs)) in
        streams.into_iter().zip(TpcSet::range(0..count)?.split(2)?).enumerate()
    {
        // SAFETY: the stream was just created, and no other thread has it.
        unsafe { smctrl.set_stream_mask(stream, tpcs) }?;
        println!("stream {index}: TPCs {tpcs}");
    }
    Ok(())
}

/// A real program gets its streams from a CUDA crate. This one calls the driver, to avoid the
/// dependency.
fn create_streams() -> Result<[*mut c_void; 2], Box<dyn Error>> {
    type Create = unsafe extern "C" fn(*mut *mut c_void, c_int) -> c_int;
    type Enter = unsafe extern "C" fn(*mut c_void) -> c_int;
    unsafe extern "C" {
        fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
        fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    let (mut context, mut streams) = (ptr::null_mut(), [ptr::null_mut(); 2]);
    // SAFETY: these are the driver's signatures, and each pointer is to a local.
    let has_failed = unsafe {
        let cuda = dlopen(c"libcuda.so.1".as_ptr(), 1);
        let find =
            |name: &CStr| ptr::NonNull::new(dlsym(cuda, name.as_ptr())).ok_or("libcuda is too old");
        let retain: Create = mem::transmute(find(c"cuDevicePrimaryCtxRetain")?);
        let enter: Enter = mem::transmute(find(c"cuCtxSetCurrent")?);
        let create: Create = mem::transmute(find(c"cuStreamCreate")?);
        retain(&mut context, 0) != 0
            || enter(context) != 0
            || streams.iter_mut().any(|stream| create(stream, 0) != 0)
    };
    if has_failed { Err("CUDA could not create the streams".into()) } else { Ok(streams) }
}
