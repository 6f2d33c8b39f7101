//! A failing GPU must not affect a healthy one, through either crate.

use std::sync::Barrier;
use std::time::Duration;
use std::{fs, thread};

use amd_smi::ErrorKind;
use simulated_gpu::{Fault, Model, SimulatedGpu, TWO_GPUS};

use super::sweep::faults::{LIVENESS_GETTER, TIME_LIMIT};
use super::sweep::getters::{Outcome, Smi};
use super::sweep::values::leaves;
use super::{Case, with_more_files};

pub const TEMPERATURE: &str = "gpu.temperature(TemperatureType::Edge, TemperatureMetric::Current)";
const METRICS: &str = "gpu.metrics()";

pub fn first_gpu() -> SimulatedGpu {
    SimulatedGpu::all("/sys").unwrap().remove(0)
}

fn kind(outcome: Outcome) -> Option<ErrorKind> {
    outcome.err().map(|error| error.kind())
}

/// Runs `body` while a thread hangs in `call`, on a file of the first GPU.
pub fn while_hung<T: Send>(file: &str, call: impl FnOnce() -> T + Send, body: impl FnOnce()) {
    thread::scope(|scope| {
        let hang = first_gpu().inject(file, Fault::Blocking).unwrap();
        let stuck = scope.spawn(call);
        let reader = hang.hold_reader_unless(|| stuck.is_finished());
        assert!(reader.is_some(), "the call did not open {file}");
        // The fault ends first, or the call could open the pipe again.
        let _held = (hang, reader);
        body();
    });
}

pub fn a_hung_gpu_holds_up_its_own_calls_alone(case: Case) {
    case.on(TWO_GPUS, || {
        let smi = Smi::start(case, Duration::from_millis(20));
        for (file, getter) in [("hwmon/*/temp1_input", TEMPERATURE), ("gpu_metrics", METRICS)] {
            let others = || {
                assert_eq!(smi.get(TEMPERATURE, 1).unwrap(), 33_000);
                assert_eq!(smi.get(METRICS, 1).unwrap()["temperature_edge"], 33_000);
                assert_eq!(smi.count(), Ok(2));
                assert_eq!(Smi::count_in_a_new_session(case), 2);
                assert_eq!(
                    [LIVENESS_GETTER, METRICS].map(|getter| kind(smi.get(getter, 0))),
                    [Some(ErrorKind::Timeout); 2]
                );
            };
            while_hung(file, || smi.get(getter, 0), others);
            assert_eq!(smi.get(TEMPERATURE, 0).unwrap(), 45_000);
        }
    });
}

pub fn a_gpu_that_is_being_reset_is_busy(case: Case) {
    case.on_with_preloaded(TWO_GPUS, "busy-reads.c", || {
        let smi = Smi::start(case, TIME_LIMIT);
        for (file, getter) in [
            ("hwmon/hwmon0/temp1_input", TEMPERATURE),
            ("gpu_metrics", METRICS),
            ("mem_info_vram_used", "gpu.memory_used(MemoryType::Vram)"),
        ] {
            let path = format!("/sys/class/drm/card0/device/{file}");
            let content = fs::read(&path).unwrap();
            fs::write(&path, "busy").unwrap();
            assert_eq!(kind(smi.get(getter, 0)), Some(ErrorKind::Busy), "{getter}");
            fs::write(&path, content).unwrap();
            assert_eq!(kind(smi.get(getter, 0)), None);
        }
    });
}

pub fn a_lost_gpu_is_found_again_by_a_new_session(case: Case) {
    case.on(TWO_GPUS, || {
        let smi = Smi::start(case, TIME_LIMIT);
        let removed = first_gpu().remove().unwrap();
        assert_eq!(kind(smi.get(TEMPERATURE, 0)), Some(ErrorKind::DeviceLost));
        assert_eq!(smi.get(TEMPERATURE, 1).unwrap(), 33_000);
        assert_eq!(smi.get("gpu.id()", 1).unwrap(), 0x73bf);
        drop(removed);
        assert_eq!(kind(smi.get(TEMPERATURE, 0)), Some(ErrorKind::DeviceLost));
        drop(smi);
        assert_eq!(Smi::start(case, TIME_LIMIT).get(TEMPERATURE, 0).unwrap(), 45_000);
    });
}

/// The sweep injects faults during a session. These faults are present from its start.
pub fn no_gpu_gets_the_metrics_of_another(case: Case) {
    case.on(TWO_GPUS, || {
        for fault in [Fault::Empty, Fault::Unreadable, Fault::Gone] {
            let _injected = first_gpu().inject("gpu_metrics", fault).unwrap();
            let smi = Smi::start(case, TIME_LIMIT);
            for getter in [METRICS, "gpu.energy()"] {
                smi.get(getter, 1).unwrap();
                smi.get(getter, 0).expect_err(getter);
            }
        }
    });
}

/// This is the evidence for each `overlaps` in the rules.
pub fn every_getter_is_right_while_another_thread_calls_it_on_another_gpu(case: Case) {
    let node = if case.can_start_on("mi300") { vec![Model::MI300.node()] } else { vec![] };
    for node in node.into_iter().chain([with_more_files()]) {
        case.on(&node, || {
            let (smi, barrier) = (&Smi::start(case, TIME_LIMIT), &Barrier::new(2));
            // These sleep, under the lock of the whole library.
            let getters = smi
                .getters()
                .into_iter()
                .filter(|getter| !getter.contains("violations") && !getter.contains(".processes"));
            let getters = &Vec::from_iter(getters);
            let read = |getter, device| {
                smi.get(getter, device).map(|value| leaves(&value)).map_err(|error| error.kind())
            };
            let alone = [0, 1]
                .map(|device| Vec::from_iter(getters.iter().map(|getter| read(getter, device))));
            let differing = |device: usize| {
                let differs = |(getter, alone): &(&&'static str, _)| {
                    barrier.wait();
                    (0..20).filter(|_| &read(getter, device) != *alone).count() > 0
                };
                Vec::from_iter(
                    getters.iter().zip(&alone[device]).filter(differs).map(|(getter, _)| *getter),
                )
            };
            let wrong = thread::scope(|scope| {
                [0, 1]
                    .map(|device| scope.spawn(move || differing(device)))
                    .map(|thread| thread.join().unwrap())
            });
            assert_eq!(wrong.concat(), [""; 0]);
        });
    }
}
