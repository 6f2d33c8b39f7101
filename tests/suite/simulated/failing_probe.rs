//! `gpu-probe` while a GPU fails.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use bindsmith_tests::run;
use serde_json::Value;
use simulated_gpu::{Fault, Machine, SimulatedGpu, TWO_GPUS};

use super::Case;
use crate::PROBE;

pub fn the_probe_shows_a_hung_and_a_lost_gpu_beside_a_healthy_one(case: Case) {
    let machine = Machine::new(TWO_GPUS).unwrap();
    let failing = SimulatedGpu::all(machine.sys()).unwrap().remove(0);
    let hang = failing.inject("hwmon/*/temp1_input", Fault::Blocking).unwrap();
    let mut command = case.command(&machine, PROBE);
    command.args(["--json", "--watch", "0.05", "--deadline", "1.5"]).stdout(Stdio::piped());
    let mut probe = command.stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(probe.stdout.take().unwrap()).lines();
    let mut first_that_is = |status: &str| {
        let mut samples = lines.by_ref().take(200).map(|line| {
            let gpus = serde_json::from_str::<Value>(&line.unwrap()).unwrap()["gpus"].take();
            assert!(gpus[1]["status"] == "ok" && gpus[1]["temperature_celsius"] == 33.0, "{gpus}");
            gpus[0].clone()
        });
        samples.find(|gpu| gpu["status"] == status).expect(status)
    };
    let hung = first_that_is("hung");
    assert!(hung["temperature_celsius"].is_null() && hung["name"] == "Simulated Accelerator A");
    first_that_is("hung");
    drop(hang);
    assert_eq!(first_that_is("ok")["temperature_celsius"], 45.0);
    let _removed = failing.remove().unwrap();
    assert!(first_that_is("lost")["utilization_percent"].is_null());
    drop(lines);
    assert!(probe.wait().unwrap().success());
}

pub fn the_probe_gives_up_on_a_library_that_hangs_at_its_start(case: Case) {
    let machine = Machine::new(TWO_GPUS).unwrap();
    let _hang =
        SimulatedGpu::all(machine.sys()).unwrap()[0].inject("vendor", Fault::Blocking).unwrap();
    run(case.command(&machine, PROBE).args(["--deadline", "0.01"])).exits(1).says("may be hung");
}
