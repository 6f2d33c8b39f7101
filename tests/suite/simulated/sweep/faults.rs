//! Injects each fault into each of the first GPU's files that each getter opens.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use amd_smi::ErrorKind;
use simulated_gpu::{Fault, SimulatedGpu};

use super::getters::{Outcome, Smi};
use super::values::first_mismatch;
use super::{Log, Trial};
use crate::simulated::Case;

/// No call here has to wait, unless a lock is wrong.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);
/// A getter that every simulated GPU answers, and that needs only its device's lock.
pub const LIVENESS_GETTER: &str = "gpu.memory_used(MemoryType::Gtt)";

/// Says what is wrong with an outcome under a fault, compared with the healthy outcome.
fn find_problem(outcome: &Outcome, healthy: &Outcome) -> Option<String> {
    match (outcome, healthy) {
        (Err(_), _) => None,
        // Without the present power, ROCm SMI gives the average, and says so.
        (Ok(value), Ok(truth)) if value["kind"] == "Average" => {
            first_mismatch(&value["value"], &truth["value"])
        }
        (Ok(value), Ok(truth)) => first_mismatch(value, truth),
        (Ok(value), Err(_)) => first_mismatch(value, &serde_json::Value::Null),
    }
}

pub fn in_files(case: Case, log: &Log) {
    let (smi, gpu) = (&Smi::start(case, TIME_LIMIT), &SimulatedGpu::all("/sys").unwrap()[0]);
    let (watch, other) = (gpu.watch().unwrap(), smi.other_gpu(0));
    let mut read = BTreeSet::new();
    for getter in smi.getters() {
        let Some(others) = log.run(Trial::healthy(getter), || smi.get(getter, other)) else {
            continue;
        };
        watch.opened();
        let healthy = smi.get(getter, 0);
        // The library caches the metrics briefly, so this call may not have opened their file.
        let files: BTreeSet<_> = watch.opened().into_iter().chain(["gpu_metrics".into()]).collect();
        for file in &files {
            for fault in [Fault::Empty, Fault::Unreadable, Fault::Gone, Fault::Blocking] {
                log.check(Trial { getter, fault: format!("{fault:?} {file}") }, || {
                    find_problem(&with_fault(smi, getter, gpu, file, fault), &healthy)
                });
            }
        }
        read.extend(files);
        let is_same = |device, before: &Outcome| match smi.get(getter, device) {
            Err(error) if before.is_ok() => Some(format!("it still fails: {error}")),
            outcome => find_problem(&outcome, before),
        };
        log.check(Trial { getter, fault: "after the faults".into() }, || {
            is_same(0, &healthy).or(is_same(other, &others))
        });
    }
    assert!(read.len() > 10, "the watch saw only {read:?}");
}

fn with_fault(
    smi: &Smi,
    getter: &'static str,
    gpu: &SimulatedGpu,
    file: &str,
    fault: Fault,
) -> Outcome {
    let other = smi.other_gpu(0);
    // Read the other GPU first, so that any stale data in the library is that GPU's.
    if file == "gpu_metrics" {
        _ = smi.get("gpu.metrics_header()", other);
        _ = smi.get("gpu.energy()", other);
    }
    let injected = gpu.inject(file, fault).unwrap();
    if fault != Fault::Blocking {
        return smi.get(getter, 0);
    }
    thread::scope(|scope| {
        let call = scope.spawn(|| smi.get(getter, 0));
        let reader = injected.hold_reader_unless(|| call.is_finished());
        if other != 0 {
            smi.get(LIVENESS_GETTER, other).expect("the other GPU answers");
        }
        smi.count().expect("the devices are listed");
        drop((injected, reader));
        call.join().unwrap()
    })
}

/// Removes the whole GPU. A session remembers a loss once it has seen it, so on a small machine,
/// where sessions start quickly, each getter also runs as the first call after the removal.
pub fn of_the_whole_gpu(case: Case, log: &Log) {
    let (smi, gpu) = (Smi::start(case, TIME_LIMIT), &SimulatedGpu::all("/sys").unwrap()[0]);
    let healthy =
        Vec::from_iter(smi.getters().into_iter().map(|getter| (getter, smi.get(getter, 0))));
    let check = |smi: &Smi, (getter, healthy): &(&'static str, Outcome)| {
        log.check(Trial { getter, fault: "GPU gone".into() }, || {
            let _removed = gpu.remove().unwrap();
            let outcome = smi.get(getter, 0);
            let kind = |outcome: &Outcome| outcome.as_ref().err().map(|error| error.kind());
            match kind(&outcome) {
                None => find_problem(&outcome, healthy),
                Some(ErrorKind::DeviceLost) => None,
                Some(ErrorKind::NotSupported) if getter.starts_with("gpu.") => {
                    Some("it is NotSupported".into())
                }
                // A call that the release lacks, or that takes no GPU, fails as it always does.
                failure => (failure != kind(healthy)).then(|| format!("it is {failure:?}")),
            }
        });
    };
    let other = smi.other_gpu(0);
    let getters = smi.getters().into_iter().filter(|_| other != 0);
    for (getter, healthy) in Vec::from_iter(getters.map(|getter| (getter, smi.get(getter, other))))
    {
        log.check(Trial { getter, fault: "another GPU gone".into() }, || {
            let _removed = gpu.remove().unwrap();
            find_problem(&smi.get(getter, other), &healthy)
        });
    }
    healthy.iter().for_each(|getter| check(&smi, getter));
    assert_eq!(smi.get(LIVENESS_GETTER, 0).unwrap_err().kind(), ErrorKind::DeviceLost);
    if smi.addresses().len() <= 2 {
        drop(smi);
        healthy.iter().for_each(|getter| check(&Smi::start(case, TIME_LIMIT), getter));
    }
}
