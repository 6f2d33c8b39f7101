//! The exporter of `docs/services.md`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use bindsmith_tests::{examples, repository};
use simulated_gpu::{Fault, Machine, Model, SimulatedGpu};

use crate::simulated::Case;

pub fn the_exporter_goes_on_through_a_hung_and_a_lost_gpu(case: Case) {
    let source = fs::read_to_string(repository().join("templates/amdsmi/examples/exporter.rs"));
    assert!(examples("docs/services.md").contains(&("rust".into(), source.unwrap())));

    let machine = Machine::new(&Model::MI300.node()).unwrap();
    let failing = SimulatedGpu::all(machine.sys()).unwrap().remove(0);
    let mut command = case.command(&machine, env!("CARGO_BIN_EXE_amd-smi-exporter"));
    let mut exporter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(exporter.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut input = exporter.stdin.take().unwrap();
    let mut expect = |state: &str| {
        writeln!(input).unwrap();
        let scrape = lines
            .by_ref()
            .take_while(|line| line != "# EOF")
            .filter(|line| line.starts_with("gpu_"));
        let heat = (state == "ok").then(|| r#"gpu_celsius{pci="0000:0c:00.0"} 60"#.to_owned());
        let rest = [
            format!(r#"gpu_state{{pci="0000:0c:00.0",state="{state}"}} 1"#),
            r#"gpu_celsius{pci="0000:1c:00.0"} 61"#.into(),
            r#"gpu_state{pci="0000:1c:00.0",state="ok"} 1"#.into(),
        ];
        assert_eq!(Vec::from_iter(scrape), Vec::from_iter(heat.into_iter().chain(rest)));
    };
    expect("ok");
    let hang = failing.inject("hwmon/*/temp2_input", Fault::Blocking).unwrap();
    (0..4).for_each(|_| expect("hung"));
    drop(hang);
    // Its lock is free again only once the stuck call has returned.
    std::thread::sleep(std::time::Duration::from_millis(500));
    expect("ok");
    let removed = failing.remove().unwrap();
    (0..3).for_each(|_| expect("lost"));
    drop(removed);
    expect("ok");
    drop(input);
    assert!(exporter.wait().unwrap().success());
}
