//! `smctrl-workflows GENERATION` uses `smctrl` as a program would, and asserts what its double gets.
//!
//! The double ends the process wherever the real library does.

use std::env;
use std::ffi::c_void;
use std::fmt::Debug;

use smctrl::{CudaDevice, Error, ErrorKind, NvdebugDevice, Smctrl, TpcSet};

const GENERATIONS: [&str; 4] = ["2023.3", "2023.11", "2024.12", "2025.0"];

/// Gives access to the variables of the double, and of the CUDA double that it links to.
struct Double(libloading::Library);

impl Double {
    fn variable<T>(&self, name: &str) -> *mut T {
        // SAFETY: only an address is taken.
        *unsafe { self.0.get(name.as_bytes()) }.unwrap()
    }

    fn set<T>(&self, name: &str, value: T) {
        // SAFETY: callers give the variable's type, and there is no other thread.
        unsafe { self.variable::<T>(name).write(value) }
    }

    fn driver(&self, major: i32, minor: i32) {
        self.set("cuda_double_version", major * 1000 + minor * 10);
    }

    fn gpcs(&self, sizes: &[i32]) {
        let padded: [i32; 16] = std::array::from_fn(|gpc| sizes.get(gpc).copied().unwrap_or(0));
        self.set("smctrl_double_gpcs", padded);
    }

    /// The global mask, and this thread's next.
    fn masks(&self) -> (u64, u64) {
        // SAFETY: these are their types.
        unsafe {
            let next = self.0.get::<extern "C" fn() -> u64>(b"smctrl_double_next").unwrap();
            (*self.variable("smctrl_double_global"), next())
        }
    }
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T, Error>, kind: ErrorKind, text: &str) -> Option<i64> {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
    error.status()
}

fn main() -> Result<(), Error> {
    let generation =
        GENERATIONS.iter().position(|name| *name == env::args().nth(1).unwrap()).unwrap();
    let smctrl = Smctrl::init()?;
    let file = env::var_os("BINDSMITH_LIBSMCTRL_LIBRARY").unwrap();
    // SAFETY: it is loaded already.
    let double = Double(unsafe { libloading::Library::new(file) }.unwrap());
    queries(&smctrl, &double, generation)?;
    launch_masks(&smctrl, &double, generation)?;
    stream_masks(&smctrl, &double, generation)
}

fn queries(smctrl: &Smctrl, double: &Double, generation: usize) -> Result<(), Error> {
    let map = || smctrl.gpc_info(NvdebugDevice(0));
    assert_eq!(Vec::from_iter(map()?.iter().map(TpcSet::to_string)), ["0-3", "4-6", "7-9"]);
    assert_eq!(
        (smctrl.tpc_count(NvdebugDevice(0))?, smctrl.tpc_count_cuda(CudaDevice(0))?),
        (10, 54)
    );
    assert_fails(smctrl.gpc_info(NvdebugDevice(16)), ErrorKind::InvalidArgument, "0 to 15");
    assert_fails(smctrl.tpc_count(NvdebugDevice(16)), ErrorKind::InvalidArgument, "0 to 15");
    let no_cuda = smctrl.tpc_count_cuda(CudaDevice(u32::MAX));
    assert_eq!(assert_fails(no_cuda, ErrorKind::NoDriver, "no CUDA driver"), Some(5));

    double.gpcs(&[]);
    assert_eq!(assert_fails(map(), ErrorKind::NoDriver, "load the nvdebug kernel module"), Some(2));
    double.gpcs(&[1; 13]);
    assert_eq!(assert_fails(map(), ErrorKind::NotSupported, "more GPCs"), Some(34));
    double.gpcs(&[9; 8]);
    if generation < 3 {
        assert_fails(map(), ErrorKind::NotSupported, "over 64 TPCs");
    } else {
        assert_eq!(map()?[7], TpcSet::range(63..72)?);
        double.set("smctrl_double_has_context", false);
        assert_fails(map(), ErrorKind::Vendor, "CUDA context");
    }
    Ok(())
}

fn launch_masks(smctrl: &Smctrl, double: &Double, generation: usize) -> Result<(), Error> {
    let low = TpcSet::range(0..4)?;
    smctrl.set_global_mask(low)?;
    smctrl.set_next_mask(TpcSet::new([5])?)?;
    assert_eq!(double.masks(), (!0xf, !0x20));
    for (tpcs, reason) in [(0..0, "empty"), (0..65, "does not fit"), (60..64, "no GPU here")] {
        assert_fails(
            smctrl.set_global_mask(TpcSet::range(tpcs.clone())?),
            ErrorKind::InvalidArgument,
            reason,
        );
        assert_fails(
            smctrl.set_next_mask(TpcSet::range(tpcs)?),
            ErrorKind::InvalidArgument,
            reason,
        );
    }
    smctrl.clear_global_mask().and(smctrl.clear_next_mask())?;
    assert_eq!(double.masks(), (0, 0));

    for (major, minor, works) in [(6, 0, [false; 2]), (10, 2, [generation > 0, generation == 3])] {
        double.driver(major, minor);
        assert_eq!([smctrl.set_global_mask(low).is_ok(), smctrl.set_next_mask(low).is_ok()], works);
    }
    double.driver(12, 0);
    double.set("cuda_double_devices", [80, 30, 0, 0]);
    assert_fails(smctrl.set_global_mask(low), ErrorKind::NotSupported, "below 3.5");
    double.set("cuda_double_devices", [90, 0, 0, 0]);
    Ok(())
}

fn stream_masks(smctrl: &Smctrl, double: &Double, generation: usize) -> Result<(), Error> {
    // What the library left in a new stream, at the double's offset.
    let written = |tpcs: Option<TpcSet>| {
        let mut memory = [7_u128; 17];
        let mut pointer = memory.as_mut_ptr();
        let stream = (&raw mut pointer).cast::<c_void>();
        let outcome = match tpcs {
            // SAFETY: to the double this is a stream.
            Some(tpcs) => unsafe { smctrl.set_stream_mask(stream, tpcs) },
            // SAFETY: as above.
            None => unsafe { smctrl.clear_stream_mask(stream) },
        };
        outcome.map(|()| memory[16])
    };
    let (low, high) = (TpcSet::range(0..4)?, TpcSet::range(62..66)?);
    assert_eq!((written(Some(low))? as u64, written(None)?), (!0xf, 0));
    match written(Some(high)) {
        outcome if generation == 0 => {
            _ = assert_fails(outcome, ErrorKind::InvalidArgument, "does not fit")
        }
        outcome => assert_eq!(outcome?, !(0xf << 62)),
    }
    for default in 0..3 {
        // SAFETY: it is a default stream.
        let outcome =
            unsafe { smctrl.set_stream_mask(std::ptr::without_provenance_mut(default), low) };
        assert_fails(outcome, ErrorKind::InvalidArgument, "default stream");
    }
    double.driver(11, 8);
    assert_fails(written(Some(high)), ErrorKind::InvalidArgument, "does not fit");
    // The crate caches a successful trial, since a process has one driver. So the cases that must
    // fail come first.
    let newest = [1, 2, 6, 8][generation];
    for (major, minor) in [(8, 0), (9, 5), (13, 0), (12, newest + 1)] {
        double.driver(major, minor);
        assert_fails(written(Some(low)), ErrorKind::NotSupported, &format!("CUDA {major}.{minor}"));
    }
    double.driver(12, newest);
    assert_eq!(written(Some(low))? as u64, !0xf);
    // SAFETY: there is no other thread.
    unsafe { env::set_var("MASK_OFF", "8") };
    assert_fails(written(Some(low)), ErrorKind::NotSupported, "MASK_OFF");
    Ok(())
}
