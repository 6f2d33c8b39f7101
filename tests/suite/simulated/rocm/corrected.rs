//! Cases in which the library returns wrong values, and the crate must correct them.

use std::fs;

use rocm_smi::{ClockType, ErrorKind, InitFlag, RocmSmi};
use simulated_gpu::TWO_GPUS;

use crate::simulated::{Case, with_missing_values};

pub fn what_a_gpu_lacks_is_not_supported(case: Case) {
    case.on(&with_missing_values(), || {
        let gpu = RocmSmi::init().unwrap().device(0).unwrap();
        assert!(gpu.energy().unwrap_err().is_not_supported());
        assert!(gpu.pcie_throughput().unwrap_err().is_not_supported());
        // No level is marked as in use, which later releases report themselves.
        let failure = gpu.clock_levels(ClockType::Soc).unwrap_err();
        assert!(failure.is_not_supported() || !case.release.starts_with("5."), "{failure}");
    });
}

pub fn the_thread_only_mutex_leaves_shared_memory_alone(case: Case) {
    case.on(TWO_GPUS, || {
        let thread_only = || RocmSmi::builder().flags(&[InitFlag::ThreadOnlyMutex]).init();
        let shared = || fs::read_dir("/dev/shm").unwrap().count();
        if case.release.starts_with("5.") {
            return assert_eq!(thread_only().unwrap_err().kind(), ErrorKind::NotInRelease);
        }
        assert_eq!(thread_only().unwrap().device(0).unwrap().id(), Ok(0x740f));
        assert_eq!(shared(), 0);
        let _usual = RocmSmi::init().unwrap();
        assert_eq!(thread_only().unwrap_err().kind(), ErrorKind::Conflict);
    });
}
