//! Initialisation and shutdown. 6.1 does not count them, and neither release locks them.

use std::sync::Barrier;
use std::thread;

use amd_smi::{AmdSmi, sys};
use simulated_gpu::TWO_GPUS;

use super::gpus;
use crate::simulated::Case;

pub fn a_machine_with_no_driver_is_an_error(case: Case) {
    let graphics_but_no_card = "sys.\"class/drm\".version = \"drm 1.1.0\"";
    for node in ["", graphics_but_no_card] {
        case.run(node, "timeout", &["60", env!("CARGO_BIN_EXE_amd-smi-processors")])
            .exits(1)
            .says("the amdgpu driver is not loaded");
    }
}

pub fn a_processor_stays_itself_while_other_sessions_end(case: Case) {
    case.on(TWO_GPUS, || {
        let first = gpus(&AmdSmi::init().unwrap()).swap_remove(0);
        for _ in 0..3 {
            assert_eq!(gpus(&AmdSmi::init().unwrap())[0], first);
            assert_eq!(first.id(), Ok(0x740f));
        }
    });
}

/// Statuses and many enum values have other names in 6.1, but that does not change the ABI.
pub fn the_newest_raw_declarations_work_where_they_fit(case: Case) {
    case.on(TWO_GPUS, || {
        let _session = AmdSmi::init().unwrap();
        let (mut gpu, mut edge) = (std::ptr::null_mut(), 0);
        // SAFETY: the library is running, and each pointer is to a local of the declared type.
        unsafe {
            let library = sys::Library::load().unwrap();
            let (mut socket, mut count) = (std::ptr::null_mut(), 1);
            library.amdsmi_get_socket_handles(&mut count, &mut socket).unwrap();
            library.amdsmi_get_processor_handles(socket, &mut count, &mut gpu).unwrap();
            let (sensor, metric) = (sys::AMDSMI_TEMPERATURE_TYPE_EDGE, sys::AMDSMI_TEMP_CURRENT);
            let status = library.amdsmi_get_temp_metric(gpu, sensor, metric, &mut edge);
            assert_eq!((status, edge), (Ok(sys::AMDSMI_STATUS_SUCCESS), 45));
            let metrics = library.amdsmi_get_gpu_metrics_info(gpu, &mut std::mem::zeroed());
            assert_eq!(metrics.is_ok(), case.release == "10.1");
        }
    });
}

pub fn threads_read_right_while_sessions_open_and_close(case: Case) {
    let read = |index: usize| {
        let right = [(45_000, 9_876_543_210_123), (33_000, 4_321_000)][index];
        let gpu = gpus(&AmdSmi::init().unwrap()).swap_remove(index);
        for _ in 0..50 {
            let metrics = gpu.metrics().unwrap();
            assert_eq!(
                (metrics.temperature_edge.unwrap().get(), metrics.energy_accumulator.unwrap()),
                right
            );
        }
    };
    case.on(TWO_GPUS, || {
        // Between rounds no session is open, so the library really is shut down and started again.
        for _ in 0..10 {
            let barrier = &Barrier::new(4);
            thread::scope(|scope| {
                for thread in 0..4 {
                    scope.spawn(move || (barrier.wait(), (0..5).for_each(|_| read(thread % 2))));
                }
            });
        }
    });
}
