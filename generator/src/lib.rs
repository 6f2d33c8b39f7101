//! Generates Rust bindings that are right on every known release of a vendor's C library.
//!
//! The product is the `bindsmith` command. This library lets a project's own task runner offer the
//! same commands, and has no stable interface.

mod c;
mod commands;
mod diff;
mod emit;
mod exports;
mod fix;
mod hand_written;
mod hints;
mod history;
mod layout;
#[doc(hidden)]
pub mod model;
mod names;
mod parallel;
mod parse;
mod pipeline;
mod plan;
mod problem;
mod progress;
mod project;
mod release;
mod rules;
mod rust_text;
mod signals;
mod stamps;
mod suggest;
mod surface;
#[doc(hidden)]
pub mod system;
#[doc(hidden)]
pub mod testing;
mod text;
mod units;
mod vendor;
mod write;

use std::process::ExitCode;

#[doc(hidden)]
pub use commands::Command;

/// The `bindsmith` command, on this process's arguments.
///
/// # Safety
///
/// No other thread may be running, since this changes the environment.
#[doc(hidden)]
pub unsafe fn main() -> ExitCode {
    let commands::Cli { root, command } = clap::Parser::parse();
    let command = match command {
        commands::Own::Shared(command) => command,
        commands::Own::Completions { shell } => return commands::completions(shell),
    };
    let program = root
        .as_ref()
        .map_or("bindsmith".into(), |root| format!("bindsmith --root {}", commands::quoted(root)));
    // SAFETY: the caller has no other thread.
    unsafe { command.run(&root.unwrap_or_default(), &program) }
}

/// Whether a libclang that the generator can use is installed.
#[doc(hidden)]
pub fn has_libclang() -> bool {
    parse::libclang::load().is_ok()
}
