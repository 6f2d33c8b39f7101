//! Both SMI libraries in one process. AMD SMI has its own copy of ROCm SMI inside.

use std::thread;

use amd_smi::AmdSmi;
use rocm_smi::RocmSmi;
use simulated_gpu::TWO_GPUS;

use super::Case;
use crate::PROBE;

const READINGS: [(u64, u64); 2] = [(0x740f, 9_876_543_210_123), (0x73bf, 4_321_000)];

fn read_amd_smi(smi: &AmdSmi) {
    let read = |gpu: &amd_smi::Processor| {
        (gpu.asic_info().unwrap().device_id, gpu.metrics().unwrap().energy_accumulator.unwrap())
    };
    assert_eq!(Vec::from_iter(super::amd::gpus(smi).iter().map(read)), READINGS);
}

fn read_rocm_smi(smi: &RocmSmi) {
    let read = |gpu: &rocm_smi::Device| {
        (gpu.id().unwrap().into(), gpu.metrics().unwrap().energy_accumulator.unwrap())
    };
    assert_eq!(Vec::from_iter(smi.devices().unwrap().iter().map(read)), READINGS);
}

/// Both read at the same time, and each keeps working after the other has shut down.
fn read_both(amd: AmdSmi, rocm: RocmSmi) {
    thread::scope(|scope| {
        scope.spawn(|| (0..50).for_each(|_| read_amd_smi(&amd)));
        (0..50).for_each(|_| read_rocm_smi(&rocm));
    });
    drop(amd);
    read_rocm_smi(&rocm);
    let amd = AmdSmi::init().unwrap();
    drop(rocm);
    read_amd_smi(&amd);
}

pub fn both_work_with_amd_smi_loaded_first(case: Case) {
    case.on(TWO_GPUS, || read_both(AmdSmi::init().unwrap(), RocmSmi::init().unwrap()));
}

pub fn both_work_with_rocm_smi_loaded_first(case: Case) {
    case.on(TWO_GPUS, || {
        let rocm = RocmSmi::init().unwrap();
        read_both(AmdSmi::init().unwrap(), rocm);
    });
}

pub fn the_probe_lists_each_gpu_once(case: Case) {
    let sources = |arguments: &[&str], source: &str| {
        let out = case.run(TWO_GPUS, PROBE, arguments).exits(0).out;
        assert_eq!(out.matches("\"source\":").count(), 2, "{out}");
        assert_eq!(out.matches(&format!("\"source\":\"{source}\"")).count(), 2, "{out}");
    };
    sources(&["--json"], "amd-smi");
    sources(&["--json", "--source", "rocm-smi"], "rocm-smi");
}

pub fn the_probe_takes_from_rocm_smi_what_amd_smi_lacks(case: Case) {
    let node = simulated_gpu::node_named("apu-table-3.0").unwrap();
    let sample = |arguments: &[&str]| {
        let all: serde_json::Value =
            serde_json::from_str(&case.run(&node, PROBE, arguments).exits(0).out).unwrap();
        let gpu = &all["gpus"][0];
        assert_eq!(gpu["source"], "amd-smi");
        (gpu["utilization_percent"].as_f64(), gpu["power_watts"].as_f64())
    };
    assert_eq!(sample(&["--json", "--source", "amd-smi"]), (None, None));
    assert_eq!(sample(&["--json"]), (Some(17.0), Some(15.0)));
}
