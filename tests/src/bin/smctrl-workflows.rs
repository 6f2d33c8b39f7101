//! `smctrl-workflows GENERATION` uses `smctrl` as a program would, and asserts what its double gets.
//!
//! The double ends the process wherever the real library does. Streams come from the CUDA double,
//! which also reads their masks, so nothing here depends on where a library writes them.

use std::env;
use std::ffi::c_void;
use std::fmt::Debug;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use smctrl::{CudaDevice, Error, ErrorKind, NvdebugDevice, Smctrl, TpcSet};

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

    /// Up to three GPUs by their compute capabilities, each with this many SMs.
    fn gpus(&self, capabilities: &[i32], sms: i32) {
        let padded: [i32; 4] =
            std::array::from_fn(|gpu| capabilities.get(gpu).copied().unwrap_or(0));
        self.set("cuda_double_devices", padded);
        self.set("cuda_double_sms", sms);
    }

    /// Sets or clears the mask of a new stream, and gives the TPCs that the driver then disables.
    fn stream_mask(&self, smctrl: &Smctrl, tpcs: Option<TpcSet>) -> Result<u128, Error> {
        type Create = unsafe extern "C" fn(*mut *mut c_void, i32) -> i32;
        type Read = unsafe extern "C" fn(*mut c_void) -> u128;
        let mut stream = std::ptr::null_mut();
        // SAFETY: these are the functions' types, and no other thread has the new stream.
        unsafe {
            assert_eq!(self.0.get::<Create>(b"cuStreamCreate").unwrap()(&raw mut stream, 0), 0);
            match tpcs {
                Some(tpcs) => smctrl.set_stream_mask(stream, tpcs)?,
                None => {
                    smctrl.set_stream_mask(stream, TpcSet::range(0..4)?)?;
                    smctrl.clear_stream_mask(stream)?;
                }
            }
            Ok(self.0.get::<Read>(b"cuda_double_stream_mask").unwrap()(stream))
        }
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
    let generation = match &*env::args().nth(1).unwrap() {
        "2023.3" | "fork" => 0,
        "2023.11" => 1,
        "2024.12" => 2,
        "2025.0" => 3,
        other => panic!("{other} is no generation"),
    };
    let smctrl = Smctrl::init()?;
    let file = env::var_os("BINDSMITH_LIBSMCTRL_LIBRARY").unwrap();
    // SAFETY: it is loaded already.
    let double = Double(unsafe { libloading::Library::new(file) }.unwrap());
    queries(&smctrl, &double, generation)?;
    launch_masks(&smctrl, &double, generation)?;
    large_gpus(&smctrl, &double, generation)?;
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

    let works = |major, minor| {
        double.driver(major, minor);
        let outcomes =
            [smctrl.set_global_mask(low), smctrl.clear_global_mask(), smctrl.set_next_mask(low)];
        outcomes.map(|outcome| outcome.map_err(|error| assert!(error.is_not_supported())).is_ok())
    };
    assert_eq!(works(6, 0), [false; 3]);
    assert_eq!(works(10, 2), [generation == 3; 3]);
    if matches!(generation, 1 | 2) {
        assert_fails(smctrl.set_global_mask(low), ErrorKind::NotSupported, "RTLD_GLOBAL");
    }
    // SAFETY: it is loaded already.
    let _cuda = unsafe { Library::open(Some("libcuda.so.1"), RTLD_NOW | RTLD_GLOBAL) }.unwrap();
    assert_eq!(works(10, 2), [generation > 0, generation > 0, generation == 3]);
    assert_eq!(works(10, 1), [generation == 3; 3]);
    assert_eq!(works(11, 0), [true; 3]);

    double.gpus(&[80, 30], 108);
    assert_fails(smctrl.set_global_mask(low), ErrorKind::NotSupported, "below 3.5");
    double.gpus(&[], 108);
    assert_fails(smctrl.set_global_mask(low), ErrorKind::NoDriver, "cuInit");
    // The crate counts TPCs by itself, and must agree with the library.
    for capability in [35, 52, 60, 61, 70, 89, 90] {
        double.gpus(&[capability], 20);
        let count = smctrl.tpc_count_cuda(CudaDevice(0))?;
        smctrl.set_next_mask(TpcSet::new([count - 1])?)?;
        let beyond = smctrl.set_next_mask(TpcSet::new([count])?);
        assert_fails(beyond, ErrorKind::InvalidArgument, "no GPU here");
    }
    Ok(())
}

/// A mask of 64 bits cannot disable the TPCs from 64 on.
fn large_gpus(smctrl: &Smctrl, double: &Double, generation: usize) -> Result<(), Error> {
    let (low, rest) = (TpcSet::range(0..8)?, TpcSet::range(64..71)?);
    double.driver(11, 8);
    double.gpus(&[89], 142);
    let setters: [&dyn Fn(TpcSet) -> Result<u64, Error>; 3] = [
        &|tpcs| smctrl.set_global_mask(tpcs).map(|()| double.masks().0),
        &|tpcs| smctrl.set_next_mask(tpcs).map(|()| double.masks().1),
        &|tpcs| double.stream_mask(smctrl, Some(tpcs)).map(|mask| mask as u64),
    ];
    for set in setters {
        assert_fails(set(low), ErrorKind::NotSupported, "TPCs 64-70");
        assert_fails(set(low | TpcSet::range(64..70)?), ErrorKind::NotSupported, "TPCs 64-70");
        assert_fails(set(rest), ErrorKind::InvalidArgument, "does not fit");
        assert_eq!(set(low | rest)?, !0xff);
    }
    smctrl.clear_global_mask().and(smctrl.clear_next_mask())?;
    assert_eq!(double.masks(), (0, 0));
    if generation > 0 {
        double.driver(12, 0);
        assert_eq!(double.stream_mask(smctrl, Some(low))?, !0xff);
    }

    // On Hopper, a hook that works at all disables them by itself.
    double.gpus(&[90; 3], 132);
    smctrl.set_global_mask(low).and(smctrl.set_next_mask(low))?;
    assert_eq!(double.masks(), (!0xff, !0xff));
    assert_fails(
        smctrl.set_global_mask(TpcSet::range(0..66)?),
        ErrorKind::InvalidArgument,
        "does not fit",
    );
    double.driver(11, 8);
    assert_fails(double.stream_mask(smctrl, Some(low)), ErrorKind::NotSupported, "TPCs 64-65");
    Ok(())
}

fn stream_masks(smctrl: &Smctrl, double: &Double, generation: usize) -> Result<(), Error> {
    let written = |tpcs| double.stream_mask(smctrl, tpcs);
    let (low, high) = (TpcSet::range(0..4)?, TpcSet::range(62..66)?);
    double.gpus(&[80], 108);
    for (major, minor) in
        [(9, 0), (9, 2), (10, 0), (10, 2), (11, 0), (11, 8), (12, 0), (12, 1), (12, 2)]
    {
        double.driver(major, minor);
        if generation == 0 && matches!(major, 10 | 12) {
            assert_fails(written(Some(low)), ErrorKind::NotSupported, "build a newer one");
        } else {
            let all = if major < 12 { u64::MAX.into() } else { u128::MAX };
            assert_eq!((written(Some(low))?, written(None)?), (all & !0xf, 0), "{major}.{minor}");
        }
    }
    if generation > 0 {
        double.gpus(&[90], 132);
        assert_eq!(written(Some(high))?, !(0xf << 62));
        double.gpus(&[80], 108);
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
    if generation > 0 {
        double.driver(12, newest);
        assert_eq!(written(Some(low))?, !0xf);
    }
    // SAFETY: there is no other thread.
    unsafe { env::set_var("MASK_OFF", "8") };
    assert_fails(written(Some(low)), ErrorKind::NotSupported, "MASK_OFF");
    Ok(())
}
