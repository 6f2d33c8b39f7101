//! Recordings of the real libraries.

use std::fs;
use std::process::Command;

use bindsmith_tests::{run, scratch};
use serde_json::Value;
use simulated_gpu::Machine;

use super::{Case, with_more_files};
use crate::fakes::replay::assert_survey_replays;
use crate::{PROBE, SURVEY};

pub fn a_program_prints_the_same_on_the_replay_of_its_recording(case: Case) {
    let machine = Machine::new(&with_more_files()).unwrap();
    assert_survey_replays(case.command(&machine, SURVEY), &[case.folder(), "0"]);
}

pub fn the_probes_recording_shows_the_machine_and_identifies_nothing(case: Case) {
    let (machine, folder) = (Machine::new(&with_more_files()).unwrap(), scratch());
    let source = ["--source", if case.folder() == "amdsmi" { "amd-smi" } else { "rocm-smi" }];
    let record = |name: &str, options: &[&str]| {
        let file = folder.path().join(name);
        run(case.command(&machine, PROBE).arg("record").arg(&file).args(source).args(options))
            .exits(0);
        fs::read_to_string(file).unwrap().to_lowercase()
    };
    let (whole, anonymous) = (record("whole", &["--identifying"]), record("anonymous", &[]));

    let shown = |command: &mut Command| {
        serde_json::from_str::<Value>(&run(command.arg("--json")).exits(0).out).unwrap()
    };
    let real = shown(case.command(&machine, PROBE).args(source));
    assert_eq!(shown(Command::new(PROBE).arg("--replay").arg(folder.path().join("whole"))), real);

    let device = machine.sys().join("class/drm/card0/device");
    let [serial, unique] = ["serial_number", "unique_id"]
        .map(|file| fs::read_to_string(device.join(file)).unwrap().trim().to_lowercase());
    // A UUID has the last twelve digits in one piece, and ROCm SMI gives the number.
    let secrets =
        [serial, unique[4..].into(), u64::from_str_radix(&unique, 16).unwrap().to_string()];
    assert!(secrets.iter().filter(|secret| whole.contains(*secret)).count() >= 2, "{secrets:?}");
    secrets.iter().for_each(|secret| assert!(!anonymous.contains(secret), "{secret}"));
    let processes = anonymous.lines().filter(|line| line.contains(r#""call":"processes"#));
    processes.for_each(|line| assert!(!line.contains(r#"name":""#), "{line}"));
}
