//! `coverage`: lists each function, and how the safe crate serves it.

use serde_json::{Value, json};

use super::{Outcome, say};
use crate::pipeline::Input;
use crate::plan::coverage::Coverage;
use crate::problem::Problems;
use crate::project::Project;

#[derive(Debug, clap::Args)]
pub struct CoverageCommand {
    /// Folders of headers/ [default: all]
    #[arg(value_name = "LIB")]
    libraries: Vec<String>,
    /// How to print the list
    #[arg(long, value_enum, default_value = "text")]
    format: ListFormat,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum ListFormat {
    Text,
    Json,
}

impl CoverageCommand {
    pub(super) fn run(&self, project: &Project) -> Result<Outcome, Problems> {
        let (mut problems, mut reports) = (Problems::default(), Vec::new());
        for library in project.libraries(&self.libraries)? {
            let Some(input) = problems.take(Input::read(library)) else { continue };
            let coverage = problems.take(input.plan()).map(|plan| plan.coverage);
            reports.extend(coverage.map(|coverage| LibraryCoverage { input, coverage }));
        }
        let reports = problems.or(reports)?;
        match self.format {
            ListFormat::Text => say(reports.iter().map(text).collect::<Vec<_>>().join("\n\n")),
            ListFormat::Json => {
                say(format!("{:#}", Value::from_iter(reports.iter().flat_map(json_rows))))
            }
        }
        Ok(Outcome::Fine)
    }
}

struct LibraryCoverage {
    input: Input,
    coverage: Coverage,
}

fn json_rows(LibraryCoverage { input, coverage }: &LibraryCoverage) -> impl Iterator<Item = Value> {
    coverage.0.iter().map(|(function, entry)| {
        json!({
            "library": input.library.name,
            "function": function,
            "status": entry.status.word(),
            "reason": entry.reason,
        })
    })
}

fn text(LibraryCoverage { input, coverage }: &LibraryCoverage) -> String {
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
