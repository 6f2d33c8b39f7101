//! `coverage`: what the safe crates make of each function.

use serde_json::{Value, json};

use super::{Outcome, say};
use crate::pipeline::Input;
use crate::plan;
use crate::problem::Problems;
use crate::project::Project;

#[derive(Debug, clap::Args)]
pub struct Coverage {
    /// Folders of headers/ [default: all]
    #[arg(value_name = "LIB")]
    libraries: Vec<String>,
    /// How to print the list
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Coverage {
    pub(super) fn run(&self, project: &Project) -> Result<Outcome, Problems> {
        let (mut problems, mut reports) = (Problems::default(), Vec::new());
        for library in project.libraries(&self.libraries)? {
            let Some(input) = problems.take(Input::read(library)) else { continue };
            let coverage = problems.take(input.plan()).map(|plan| plan.coverage);
            reports.extend(coverage.map(|coverage| (input, coverage)));
        }
        let reports = problems.or(reports)?;
        match self.format {
            Format::Text => say(reports.iter().map(text).collect::<Vec<_>>().join("\n\n")),
            Format::Json => say(format!("{:#}", Value::from_iter(reports.iter().flat_map(rows)))),
        }
        Ok(Outcome::Fine)
    }
}

type Report = (Input, plan::coverage::Coverage);

fn rows((input, coverage): &Report) -> impl Iterator<Item = Value> {
    coverage.0.iter().map(|(function, entry)| {
        json!({
            "library": input.library.name,
            "function": function,
            "status": entry.status.word(),
            "reason": entry.reason,
        })
    })
}

fn text((input, coverage): &Report) -> String {
    let history = &input.history;
    let releases = |name| history.releases.describe(&history.functions.releases(name));
    let name_width = coverage.0.keys().map(String::len).max().unwrap_or(0);
    let releases_width = coverage.0.keys().map(|name| releases(name).len()).max().unwrap_or(0);
    let lines = coverage.0.iter().map(|(name, entry)| {
        let (status, reason) = (entry.status.word(), entry.reason.as_deref().unwrap_or_default());
        let releases = releases(name);
        let line =
            format!("  {name:name_width$}  {releases:releases_width$}  {status:9}  {reason}");
        line.trim_end().to_owned()
    });
    let head = format!("{}: {}", input.library.name, coverage.totals());
    [head].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}
