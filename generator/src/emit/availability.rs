//! Prints `FUNCTIONS.md`, which shows which function is in which release, and what was left out.
//!
//! A row gives ranges of releases, so a new release changes only the rows of what it changes.

use std::fmt::Write;

use super::{Crate, Package, markdown};
use crate::history::History;
use crate::plan::safe::SafeCrate;
use crate::plan::symbols::changes_abi;
use crate::release::ReleaseId;

pub fn page(package: &Package, history: &History, safe: Option<&SafeCrate>) -> Crate {
    let text = functions(package, history, safe) + &left_out(history);
    let mut output =
        Crate::new(&package.rules.library.raw_crate, format!("headers/{}/", package.library));
    output.add("FUNCTIONS.md", &text);
    output
}

fn functions(package: &Package, history: &History, safe: Option<&SafeCrate>) -> String {
    let releases = &history.releases;
    let mut text = format!(
        "# Functions by release\n\n\
         The releases, in the order of their ABIs: {}.\n\n\
         An ABI change is a signature, layout or enum value that differs from the release before.\n\n\
         | Function | Releases | ABI changes in | Safe API |\n|---|---|---|---|\n",
        markdown::escape(&releases.names().join(", "))
    );
    for (name, entry) in &package.coverage.0 {
        let declaring = history.functions.releases(name);
        let is_changed =
            |release: &ReleaseId| *release > 0 && changes_abi(history, name, release - 1, *release);
        let changes = declaring.iter().copied().filter(is_changed);
        let changes: Vec<_> = changes.map(|release| releases.name(release)).collect();
        let method = safe.and_then(|safe| {
            let wrapper = safe
                .wrappers
                .iter()
                .find(|wrapper| wrapper.is_public && wrapper.c_names.contains(name))?;
            Some(format!(
                "`{}::{}`",
                safe.spell_receiver(&wrapper.interface.receiver),
                &*wrapper.name
            ))
        });
        _ = writeln!(
            text,
            "| `{name}` | {} | {} | {} |",
            markdown::escape(&releases.describe(&declaring)),
            markdown::escape(&changes.join(", ")),
            method.as_deref().unwrap_or(entry.status.word())
        );
    }
    text
}

/// The section on what could not be bound. It is empty if everything was.
fn left_out(history: &History) -> String {
    let mut rows = String::new();
    for ((reason, releases), names) in history.left_out() {
        let cells = [reason, &history.releases.describe(&releases), &names.join(", ")];
        _ = writeln!(rows, "| {} |", cells.map(markdown::escape).join(" | "));
    }
    match rows.is_empty() {
        true => rows,
        false => format!("\n## Left out\n\n| Why | Releases | What |\n|---|---|---|\n{rows}"),
    }
}
