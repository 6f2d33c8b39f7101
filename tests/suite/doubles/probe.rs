//! The command line of `gpu-probe`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use bindsmith_tests::{Built, Double, Ran, run};
use serde_json::Value;

use crate::PROBE;

fn command(doubles: &[&Built], behaviour: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(PROBE);
    command.envs(doubles.iter().map(|double| (double.variable(), &double.file)));
    command.env("DOUBLE_BEHAVIOUR", behaviour).args(arguments);
    command
}

fn probe(doubles: &[&Built], behaviour: &str, arguments: &[&str]) -> Ran {
    run(&mut command(doubles, behaviour, arguments))
}

/// One key of each GPU.
fn column(line: &str, key: &str) -> Vec<Value> {
    let sample: Value = serde_json::from_str(line).unwrap();
    sample["gpus"].as_array().unwrap().iter().map(|gpu| gpu[key].clone()).collect()
}

#[test]
fn the_table_is_aligned_and_has_none_of_the_librarys_output() {
    let double = Double::amdsmi("7.2").build();
    let ran = run(command(&[&double], "", &[]).env("DOUBLE_TRACE", "1")).exits(0);
    let table = "\
PCI           NAME          BUSY  TEMP   POWER  LIMIT  GFX     MEM     FAN  PCIE  MEMORY
0000:03:00.0  product_name  94%   26 °C  39 W   0 W    73 MHz  13 MHz  39%  x51   0/0 MiB
0001:c4:01.2  product_name  94%   26 °C  39 W   0 W    73 MHz  13 MHz  39%  x51   0/0 MiB
";
    assert_eq!(ran.out, table);
    assert!(ran.err.contains("# amdsmi_init(2)") && ran.err.contains("# amdsmi_shut_down()"));
}

#[test]
fn an_address_must_fit_one_gpu() {
    let double = Double::amdsmi("6.4").build();
    let at = |behaviour, address| probe(&[&double], behaviour, &["--json", "--pci", address]);
    assert_eq!(column(&at("", "C4:01").exits(0).out, "pci_address"), ["0001:c4:01.2"]);
    at("", "05:00").exits(2).says("there is no GPU at 05:00, only at 0000:03:00.0, 0001:c4:01.2");
    at("two-domains", "03:00.0").exits(2).says("ambiguous: it fits 0000:03:00.0, 0001:03:00.0");
    assert_eq!(
        column(&at("two-domains", "1:03:00.0").exits(0).out, "pci_address"),
        ["0001:03:00.0"]
    );
    assert_eq!(column(&at("partitions", "03:00").exits(0).out, "pci_address"), ["0000:03:00.0"]);
    at("", "third").exits(2).says("is no PCI address");
}

#[test]
fn watching_prints_a_line_a_sample_and_ends_quietly_on_a_closed_pipe() {
    let double = Double::amdsmi("6.2").build();
    let mut command = command(&[&double], "", &["--json", "--watch", "0.01"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for line in BufReader::new(child.stdout.take().unwrap()).lines().take(3) {
        assert_eq!(column(&line.unwrap(), "power_kind"), ["socket"; 2]);
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
    for bad in ["0", "nan", "1e999"] {
        probe(&[&double], "", &["--watch", bad]).exits(2).says("a number above 0");
    }
}

#[test]
fn a_release_too_new_to_read_gives_way_to_a_known_one() {
    let too_new = Double::amdsmi("10.1").version("28.0").build();
    let known = Double::rocm_smi("6.3").build();
    let sample = |doubles: &[&Built]| probe(doubles, "", &["--json"]).exits(0).out;
    assert_eq!(column(&sample(&[&too_new, &known]), "source")[0], "rocm-smi");

    let limited = probe(&[&too_new], "", &["--json", "--source", "amd-smi"]).exits(0).out;
    assert_eq!(column(&limited, "utilization_percent")[0], 94);
    assert_eq!(column(&limited, "graphics_clock_mhz")[0], Value::Null);
}

#[test]
fn each_source_says_why_it_found_nothing() {
    let (amd, rocm) = (Double::amdsmi("7.0").build(), Double::rocm_smi("7.0").build());
    let ran = probe(&[&amd, &rocm], "no-driver", &["--json"])
        .exits(1)
        .says("amd-smi: amdsmi_init: the amdgpu driver is not loaded")
        .says("rocm-smi: rsmi_init: the amdgpu driver is not loaded")
        .says("Windows-only");
    assert_eq!(ran.out, "");
}

#[test]
fn the_doctor_reports_on_all_five_libraries_with_no_rocm_installed() {
    let (amd, rdc) = (Double::amdsmi("6.3").build(), Double::new("rdc", "6.1").build());
    let mut report = probe(&[&amd, &rdc], "", &["doctor"]).exits(0).out;
    for double in [amd, rdc] {
        report = report.replace(double.file.to_str().unwrap(), "[double]");
    }
    insta::assert_snapshot!(report.split_once('\n').unwrap().1);
}
