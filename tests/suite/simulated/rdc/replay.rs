//! The doubles do what the real library was seen to do.

use std::fs;
use std::process::Command;

use bindsmith_tests::{Declared, repository, run};

use super::{double, machine, on};

pub const OBSERVED: &str = include_str!("../../../doubles/rdc-observed.tsv");
/// The columns of `OBSERVED`.
pub const COLUMNS: [Column; 3] = [
    Column { release: "5.5", is_remote: false },
    Column { release: "7.0", is_remote: false },
    Column { release: "7.0", is_remote: true },
];

pub struct Column {
    /// The release whose header the observed library has.
    pub release: &'static str,
    /// Whether the calls went through a daemon.
    is_remote: bool,
}

pub struct Row {
    step: &'static str,
    pub cells: [&'static str; 3],
}

pub fn observed() -> Vec<(&'static str, Vec<Row>)> {
    let mut scenarios: Vec<(_, Vec<_>)> = Vec::new();
    for line in OBSERVED.lines().filter(|line| !line.starts_with('#')).skip(1) {
        let [scenario, step, a, b, c] = line.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        match scenarios.last_mut() {
            Some((_, rows)) if !step.starts_with("(setup)") => {
                rows.push(Row { step, cells: [a, b, c] })
            }
            _ => scenarios.push((scenario, Vec::new())),
        }
    }
    scenarios
}

/// Removes the numbers that depend on timing, which follow a `~`.
fn without_timings(text: &str) -> String {
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut parts = text.split('~');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |all, part| all + "~" + part.trim_start_matches(is_number))
}

fn replay(column: usize) {
    let Column { release, is_remote } = COLUMNS[column];
    let double = double(release);
    let program = double.file.with_file_name("replay");
    let mut cc = Command::new("cc");
    cc.arg(repository().join("tests/doubles/rdc-replay.c")).arg(&double.file).arg("-I");
    cc.arg(Declared::new("rdc", release).path.parent().unwrap());
    run(cc.arg(format!("-DRELEASE={}", release.replace('.', ""))).arg("-o").arg(&program)).exits(0);

    let mut wrong = Vec::new();
    for (scenario, rows) in observed() {
        if rows.iter().all(|row| row.cells[column] == "-") {
            continue;
        }
        let (name, missing) = match scenario {
            "watch" => ("watches".into(), None),
            "auto" => ("automatic".into(), None),
            "no-librdc" => ("no_librdc".into(), Some("librdc.so")),
            "no-client-lib" => ("no_client_lib".into(), Some("librdc_client.so")),
            _ => (scenario.replace('-', "_"), None),
        };
        let moved =
            missing.map(|library| [library, "moved"].map(|name| double.file.with_file_name(name)));
        moved.iter().for_each(|[from, to]| fs::rename(from, to).unwrap());
        let mut command = Command::new(&program);
        command.arg(name).args(is_remote.then_some("remote")).env("DOUBLE_BEHAVIOUR", "lenient");
        let ran = run(&mut on(&machine(scenario), &double, &command));
        moved.iter().for_each(|[to, from]| fs::rename(from, to).unwrap());

        let end = if ran.code.is_none_or(|code| code > 128) { "process dies" } else { "nothing" };
        for (Row { step, cells }, line) in rows.iter().zip(ran.out.lines().chain([end; 99])) {
            let is_right = match cells[column] {
                "-" => true,
                "0 or 1" => line == "0" || line == "1",
                cell if cell.starts_with("process dies") => line == "process dies",
                cell => without_timings(cell) == without_timings(line),
            };
            if !is_right {
                wrong.push(format!("{scenario}: {step}: {line}, and not {}", cells[column]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn as_5_7_1_embedded() {
    replay(0);
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn as_7_0_embedded() {
    replay(1);
}

#[test]
#[ignore = "needs bubblewrap: run `cargo xtask test`"]
fn as_7_0_through_a_daemon() {
    replay(2);
}
