//! `diff`: what changed between two releases.

use std::collections::BTreeMap;

use super::{Outcome, say};
use crate::diff::report::DiffReport;
use crate::diff::{self, HeaderPair, safe_api};
use crate::fix;
use crate::model::Header;
use crate::pipeline::{self, Input};
use crate::problem::Problems;
use crate::project::{Library, Project};
use crate::release::ReleaseId;
use crate::rules::Rules;

#[derive(Debug, clap::Args)]
pub struct Diff {
    /// A folder of headers/
    #[arg(value_name = "LIB")]
    library: String,
    /// The release that a program was built for
    old: String,
    /// The release that it meets
    new: String,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Exit with 1 if any change is breaking
    #[arg(long)]
    deny_breaking: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum ReportFormat {
    Text,
    Markdown,
    Json,
}

impl Diff {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        let library = project.library(&self.library)?;
        let (old, new) = (library.release(&self.old)?, library.release(&self.new)?);
        let rules = pipeline::read_rules(&library)?;
        // The safe API is made from every release.
        let releases = if rules.api.is_some() { library.releases.all() } else { [old, new].into() };
        let headers = releases.iter().copied().zip(pipeline::headers(&library, &rules, &releases)?);
        let report = report(library, rules, headers.collect(), old, new, program);
        say(match self.format {
            ReportFormat::Text => report.text(),
            ReportFormat::Markdown => report.markdown(),
            ReportFormat::Json => report.json(),
        });
        Ok(if self.deny_breaking && report.is_breaking() {
            Outcome::Differences
        } else {
            Outcome::Fine
        })
    }
}

/// The changes from one header to another, classed with the help of the rules' conventions.
pub(super) fn changes(rules: &Rules, old: &Header, new: &Header) -> Vec<diff::ItemChange> {
    let [old, new] = &[old, new].map(|header| {
        let mut header = header.clone();
        fix::enums::apply(rules, &mut header);
        header
    });
    let (markers, unused) =
        rules.api.as_ref().map_or((&[][..], &[][..]), |api| (&api.markers, &api.unused));
    diff::compare(HeaderPair { old, new, markers, unused })
}

/// `headers` must have both releases. If there is a safe crate, it must have all the others too.
pub(super) fn report(
    library: Library,
    rules: Rules,
    headers: BTreeMap<ReleaseId, Header>,
    old: ReleaseId,
    new: ReleaseId,
    program: &str,
) -> DiffReport {
    let (a, b) = (&headers[&old], &headers[&new]);
    let report = DiffReport {
        library: library.name.clone(),
        old: library.releases.name(old).into(),
        new: library.releases.name(new).into(),
        changes: changes(&rules, a, b),
        shared_functions: a.functions.keys().filter(|name| b.functions.contains_key(*name)).count(),
        safe_api: vec!["This library has no safe crate.".into()],
    };
    if rules.api.is_none() {
        return report;
    }
    // The report is most needed when the rules do not fit the new header yet, so their problems
    // go into it and do not stop it.
    let input = Input::new(library, rules, headers.into_values().collect());
    let safe_api = input
        .and_then(|input| safe_api::describe(input, old, new, program))
        .unwrap_or_else(|problems| {
            problems
                .sentences()
                .map(|sentence| {
                    format!("It cannot be generated until the rules are mended: {sentence}")
                })
                .collect()
        });
    DiffReport { safe_api, ..report }
}
