//! The functions through which every command prints.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use clap::builder::styling::AnsiColor;

use crate::problem::Problems;
use crate::progress;

/// Prints a line. A closed pipe, as after `| head`, is ignored so that it cannot change the outcome.
pub fn say(line: impl Display) {
    progress::pause();
    _ = writeln!(std::io::stdout(), "{line}");
}

/// Prints to standard error, which keeps the text out of JSON and of drafted rules.
pub fn warn(text: impl Display) {
    progress::pause();
    _ = writeln!(std::io::stderr(), "{text}");
}

/// In colour on a terminal, unless `NO_COLOR` is set.
pub fn complain(problems: &Problems) {
    progress::pause();
    let labels = [("error:", AnsiColor::Red), ("  help:", AnsiColor::Cyan)];
    for line in problems.to_string().lines() {
        let labelled = labels.iter().find_map(|(label, colour)| {
            let style = colour.on_default().bold();
            Some(format!("{style}{label}{style:#}{}", line.strip_prefix(label)?))
        });
        _ = writeln!(anstream::stderr(), "{}", labelled.as_deref().unwrap_or(line));
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Quotes a path for a shell.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or(text.to_string(), String::from)
}
