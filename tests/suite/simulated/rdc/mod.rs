//! `rocm-rdc` on its doubles, which read the simulated GPUs.

mod replay;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use bindsmith_tests::{Built, Double, Ran, run, valgrind};
use simulated_gpu::{Machine, TWO_GPUS};

use crate::fakes::replay::assert_tour_replays;

const WORKFLOWS: &str = env!("CARGO_BIN_EXE_rdc-workflows");
const EVERYDAY: [&str; 8] = [
    "sessions",
    "groups",
    "monitoring",
    "jobs",
    "diagnostics",
    "management",
    "collector",
    "defects",
];
/// It ends the process.
const LAST: &str = "hazards::exit_with_an_automatic_engine";

/// A release that has no header is simulated by the nearest header, with that release's
/// fingerprint.
fn double(release: &str) -> Built {
    let on = |header| Double::new("rdc", header);
    let double = match release {
        "6.3" => on("6.2").with_undeclared(["rdc_device_get_component_version"]),
        "6.4" => on("dev-2025-01-24"),
        "6.4.1" => {
            on("dev-2025-01-24").with_undeclared(["get_rocm_path", "rdc_instance_profile_get"])
        }
        "7.1" => on("dev-2025-10-01"),
        "later" => on("dev-2026-06-24"),
        _ => on(release),
    };
    double.build()
}

/// The machine that a scenario or hazard needs.
fn machine(name: &str) -> Machine {
    let parts: Vec<&str> = TWO_GPUS.split("[[gpu]]").collect();
    let copy = |bus| format!("[[gpu]]{}", parts[2].replace("0001:c4", &format!("0001:{bus:02x}")));
    let node = match &*name.replace('_', "-") {
        "no-driver" => String::new(),
        "no-gpu" => parts[0].into(),
        "many-gpus" => parts[0].to_owned() + &(1..=17).map(copy).collect::<String>(),
        _ => TWO_GPUS.into(),
    };
    Machine::new(&node).unwrap()
}

fn on(machine: &Machine, double: &Built, program: &Command) -> Command {
    let mut command = machine.command(None, program.get_program()).unwrap();
    command.args(program.get_args()).env("BINDSMITH_RDC_LIBRARY", &double.file);
    command.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

fn workflows(release: &str, mut program: Command) {
    let (machine, double) = (machine(""), double(release));
    let ran = run(&mut on(&machine, &double, program.arg(release).args(EVERYDAY).arg(LAST)));
    let ran = ran.exits(0).says(LAST);
    assert!(!ran.out.contains("ERROR"), "the library has printed something:\n{}", ran.out);
}

macro_rules! on_each_release {
    ($($name:ident $release:literal)*) => {$(
        mod $name {
            #[test]
            #[ignore = "needs bubblewrap: run `cargo xtask test`"]
            fn every_workflow_works() {
                super::workflows($release, super::Command::new(super::WORKFLOWS));
            }

            #[test]
            #[ignore = "needs valgrind: run `cargo xtask test`"]
            fn every_workflow_is_clean_under_valgrind() {
                super::workflows($release, super::valgrind(super::WORKFLOWS));
            }
        }
    )*};
}

on_each_release!(
    v5_0 "5.0" v5_5 "5.5" v6_1 "6.1" v6_2 "6.2" v6_3 "6.3" v6_4 "6.4" v6_4_1 "6.4.1"
    v7_0 "7.0" v7_1 "7.1" v7_11 "7.11" v7_12 "7.12" later "later"
);

fn hazard(name: &str, release: &str, double: &Built, adjust: impl FnOnce(&mut Command)) -> Ran {
    let mut program = Command::new(WORKFLOWS);
    adjust(program.args([release, &format!("hazards::{name}")]));
    run(&mut on(&machine(name), double, &program))
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn the_safe_api_reaches_no_row_in_which_the_process_dies() {
    let doubles = replay::COLUMNS.map(|column| double(column.release));
    let mut deaths = 0;
    for (scenario, rows) in replay::observed() {
        let name = match scenario {
            "diag" => "remote_config".into(),
            "entity" => "huge_partition".into(),
            _ => scenario.trim_start_matches("fatal-").replace('-', "_"),
        };
        for (column, (replay::Column { release, .. }, double)) in
            replay::COLUMNS.iter().zip(&doubles).enumerate()
        {
            if rows.iter().any(|row| row.cells[column].starts_with("process dies")) {
                hazard(&name, release, double, |_| ()).exits(0);
                deaths += 1;
            }
        }
    }
    assert_eq!(deaths, replay::OBSERVED.matches("process dies").count());
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn the_safe_api_avoids_the_hazards_that_have_no_row() {
    let (double, smi) = (double("7.0"), Double::rocm_smi("7.0").build());
    hazard("many_gpus", "7.0", &double, |_| ()).exits(0);
    hazard("many_gpus", "5.5", &self::double("5.5"), |_| ()).exits(0);
    let libraries = [smi, Double::amdsmi("7.0").build()];
    let variables = || libraries.iter().map(|library| (library.variable(), &library.file));
    hazard("live_smi", "7.0", &double, |command| _ = command.envs(variables())).exits(0);
    for (release, is_shut_down) in [("6.2", false), ("7.0", true)] {
        let ran = hazard("amd_smi_after_rdc", release, &self::double(release), |command| {
            _ = command.envs(variables()).env("DOUBLE_TRACE", "1")
        });
        assert_eq!(ran.exits(0).says("amdsmi_init").out.contains("amdsmi_shut_down"), is_shut_down);
    }
    for name in ["librdc.so", "librdc_client.so"] {
        fs::remove_file(double.file.with_file_name(name)).unwrap();
    }
    hazard("no_back_end", "7.0", &double, |_| ()).exits(0);
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn a_tour_of_both_kinds_of_session_is_replayed() {
    for release in ["5.5", "7.0"] {
        let (machine, double) = (machine(""), double(release));
        assert_tour_replays(
            on(&machine, &double, &Command::new(env!("CARGO_BIN_EXE_tour"))),
            "rdc",
        );
    }
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn the_examples_print_a_table_and_an_account() {
    let (machine, double) = (machine(""), double("7.12"));
    let mut job = on(&machine, &double, &Command::new(env!("CARGO_BIN_EXE_rdc-job")));
    run(job.args(["sleep", "1"])).exits(0).says("GPU 1: 12 % busy, 24 W").says("GPU 0: 73 % busy");

    let mut monitor = on(&machine, &double, &Command::new(env!("CARGO_BIN_EXE_rdc-monitor")));
    monitor.args(["gpu_temp", "memory_temp"]).stdout(Stdio::piped());
    let mut monitor = monitor.spawn().unwrap();
    let lines = BufReader::new(monitor.stdout.take().unwrap()).lines().take(5);
    let words = |line: String| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = lines.map(Result::unwrap).map(words).collect();
    let head = "GPU RDC_FI_GPU_TEMP RDC_FI_MEMORY_TEMP";
    assert_eq!(lines, [head, "0 45000 m°C 48000 m°C", "1 33000 m°C -", "", head]);
    assert!(monitor.wait().unwrap().success());
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn the_monitor_prints_prometheus_text_across_a_restart() {
    let mut monitor = Command::new(env!("CARGO_BIN_EXE_rdc-monitor"));
    monitor.args(["--connect", "daemon.test:50051", "--prometheus", "--rounds", "3", "gpu_temp"]);
    monitor.env("DOUBLE_BEHAVIOUR", "restarting-daemon");
    let ran = run(&mut on(&machine(""), &double("7.0"), &monitor));
    let ran = ran.exits(0).says("the watch has been set up again");
    let full = "# TYPE rdc_up gauge\nrdc_up 1\n# TYPE rdc_gpu_temp_celsius gauge\n\
                rdc_gpu_temp_celsius{gpu=\"0\"} 45\nrdc_gpu_temp_celsius{gpu=\"1\"} 33";
    let rounds = Vec::from_iter(ran.out.trim_end().split("\n\n"));
    assert_eq!(rounds, [full, "# TYPE rdc_up gauge\nrdc_up 1", full]);
}
