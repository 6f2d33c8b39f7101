//! The safe crate on C doubles: every release, builds that no package has, and hostile libraries.

mod hostile;
mod probe;
mod quirks;
mod sessions;
mod smctrl;
mod wrappers;

use std::process::Command;

use bindsmith_tests::{Built, Transcript, run, valgrind};

use crate::SURVEY;

/// Calls every wrapper. An empty `behaviour` makes the double behave well, and trace its calls.
pub fn survey(double: &Built, behaviour: &str, under_valgrind: bool) -> Transcript {
    let mut command = if under_valgrind { valgrind(SURVEY) } else { Command::new(SURVEY) };
    command.args([double.library, "1", "all"]).env(double.variable(), &double.file);
    command.env("DOUBLE_BEHAVIOUR", behaviour);
    command.envs(behaviour.is_empty().then_some(("DOUBLE_TRACE", "1")));
    Transcript::parse(&run(&mut command).exits(0).out)
}
