//! The page that shows which function is in which release, and what was left out.

use std::fmt::Write;

use super::{Crate, Package, markdown};
use crate::history::History;
use crate::plan::safe::SafeCrate;
use crate::plan::symbols::changes_abi;

pub fn page(package: &Package, history: &History, safe: Option<&SafeCrate>) -> Crate {
    let names: Vec<_> = history
        .releases
        .names()
        .iter()
        .map(|it| markdown::escape(it).replace("\\.", "."))
        .collect();
    let mut text = format!(
        "# Functions by release\n\n\
         ● is in that release. ▲ is too, with another ABI than in the release before: a signature,\n\
         layout or enum value has changed.\n\n\
         | Function | {} | Safe API |\n|---|{}---|\n",
        names.join(" | "),
        ":-:|".repeat(names.len())
    );
    for (name, entry) in &package.coverage.0 {
        let releases = history.functions.releases(name);
        let mark = |release: usize| match releases.contains(&release) {
            true if release > 0 && changes_abi(history, name, release - 1, release) => " ▲ |",
            true => " ● |",
            false => " |",
        };
        let method = safe.and_then(|safe| {
            let wrapper =
                safe.wrappers.iter().find(|it| it.is_public && it.c_names.contains(name))?;
            Some(format!(
                "`{}::{}`",
                safe.spell_receiver(&wrapper.interface.receiver),
                &*wrapper.name
            ))
        });
        let marks: String = history.releases.all().into_iter().map(mark).collect();
        _ = writeln!(
            text,
            "| `{name}` |{marks} {} |",
            method.as_deref().unwrap_or(entry.status.word())
        );
    }
    for (index, ((reason, releases), names)) in history.left_out().into_iter().enumerate() {
        text += if index == 0 {
            "\n## Left out\n\n| Why | Releases | What |\n|---|---|---|\n"
        } else {
            ""
        };
        let cells = [reason, &history.releases.describe(&releases), &names.join(", ")];
        _ = writeln!(text, "| {} |", cells.map(markdown::escape).join(" | "));
    }
    let mut output =
        Crate::new(&package.rules.library.raw_crate, format!("headers/{}/", package.library));
    output.add("FUNCTIONS.md", &text);
    output
}
