//! Every getter, on every machine, under every fault, must give an error, `None` or the right
//! value.

pub mod faults;
pub mod getters;
mod healthy;
pub mod values;

use std::env;

use bindsmith_tests::run;
use simulated_gpu::{MACHINES, Machine, node_named};

use super::{Case, INSIDE};

/// Lists the trials that have crashed the process, one on each line, for the next run to skip.
const FATAL: &str = "BINDSMITH_TEST_FATAL";

/// One call under one fault.
struct Trial {
    getter: &'static str,
    fault: String,
}

impl Trial {
    fn healthy(getter: &'static str) -> Self {
        Self { getter, fault: "no fault".into() }
    }
}

/// Prints each trial before it is made, so that a crash can be blamed on it.
pub struct Log {
    fatal: String,
}

impl Log {
    fn run<T>(&self, Trial { getter, fault }: Trial, work: impl FnOnce() -> T) -> Option<T> {
        let name = format!("{getter}, {fault}");
        println!("\nTRIAL {name}");
        self.fatal.lines().all(|line| line != name).then(work)
    }

    fn check(&self, trial: Trial, find: impl FnOnce() -> Option<String>) {
        if let Some(Some(finding)) = self.run(trial, find) {
            println!("\nFOUND {finding}");
        }
    }
}

fn findings_on(case: Case, machine: &str) -> Vec<String> {
    let node =
        if machine == "two-gpus" { super::with_more_files() } else { node_named(machine).unwrap() };
    let mut fatal = Vec::new();
    loop {
        let fresh = Machine::new(&node).unwrap();
        let ran = run(case.rerun_command(&fresh).env(FATAL, fatal.join("\n")));
        let (mut trial, mut findings) = ("the start", Vec::new());
        for line in ran.out.lines() {
            trial = line.strip_prefix("TRIAL ").unwrap_or(trial);
            findings
                .extend(line.strip_prefix("FOUND ").map(|finding| format!("{trial}: {finding}")));
        }
        if ran.code == Some(0) {
            ran.says("1 passed");
            findings.extend(fatal.iter().map(|trial| format!("{trial}: the process ends")));
            return findings;
        }
        assert!(
            fatal.len() < 60 && !fatal.iter().any(|known| known == trial),
            "{machine}: {trial}: {}",
            ran.err
        );
        fatal.push(trial.to_owned());
    }
}

pub fn every_getter_is_right_or_fails_on_every_machine_under_every_fault(case: Case) {
    if env::var_os(INSIDE).is_some() {
        let log = &Log { fatal: env::var(FATAL).unwrap() };
        healthy::check(case, log);
        faults::in_files(case, log);
        return faults::of_the_whole_gpu(case, log);
    }
    let mut findings = Vec::new();
    for (machine, _) in MACHINES.iter().filter(|(name, _)| case.can_start_on(name)) {
        findings.extend(
            findings_on(case, machine)
                .iter()
                .map(|finding| format!("{} {machine}: {finding}", case.library)),
        );
    }
    assert!(findings.is_empty(), "\n{}", findings.join("\n"));
}
