//! This repository's tasks: the generator's commands, with their set-up, and the tests.

mod bench;
mod fuzz;
mod libclang;
mod machines;
mod simulate;
mod test;
mod windows;

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;

/// The tasks of the bindsmith repository. What they need is unpacked under target/.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = "Exit codes: 0 fine, 1 differences, 2 bad input.")]
enum Task {
    #[command(flatten)]
    Generator(bindsmith::Command),
    /// Run a program with one of AMD's real libraries, on simulated GPUs
    Simulate(simulate::Simulate),
    /// Record the fakes' ready-made machines anew, from real libraries on simulated GPUs
    Machines,
    /// Run the lints and all tests, with every real library that can be had
    Test(test::Test),
    /// Measure the generator and its crates beside their peers
    Bench(bench::Bench),
    /// Fuzz the rule file and the comment converter; this needs a C++ compiler
    Fuzz(fuzz::Fuzz),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Generator(command) => generate(command),
        Task::Simulate(task) => task.run(),
        Task::Machines => machines::run(),
        Task::Test(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Fuzz(task) => task.run(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn generate(mut command: bindsmith::Command) -> Result<ExitCode> {
    if let Some(status) = libclang::restart_if_missing()? {
        return Ok(status);
    }
    // Messages have short paths when this runs where it usually does.
    let is_at_root = env::current_dir().is_ok_and(|current| current == unpack::repository());
    let root = if is_at_root { Path::new("") } else { unpack::repository() };
    command.keep_stamps_in(unpack::target().join("regen-stamps"));
    // SAFETY: no thread has been started.
    Ok(unsafe { command.run(root, "cargo xtask") })
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    command
}

/// Replaces this process with `command` where the system can, so that signals and the exit status
/// pass straight through.
fn hand_over(command: &mut Command) -> Result<ExitCode> {
    #[cfg(unix)]
    let outcome = Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    let outcome = command.status().map(|status| ExitCode::from(status.code().unwrap_or(2) as u8));
    anyhow::Context::with_context(outcome, || format!("cannot run {:?}", command.get_program()))
}
