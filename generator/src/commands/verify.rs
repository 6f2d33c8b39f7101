//! `verify`: compares a shared library's exports with the headers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Outcome, counted, say};
use crate::exports;
use crate::pipeline::Input;
use crate::plan::detection::{self, DetectionPlan, LibraryBuild};
use crate::problem::{Problem, Problems};
use crate::project::Project;
use crate::release::{ReleaseId, ReleaseSet, Releases};

#[derive(Debug, clap::Args)]
pub struct Verify {
    /// A folder of headers/
    #[arg(value_name = "LIB")]
    name: String,
    /// The shared library
    #[arg(long, value_name = "FILE")]
    library: PathBuf,
}

impl Verify {
    pub(super) fn run(&self, project: &Project) -> Result<Outcome, Problems> {
        let (library, exported) =
            (project.library(&self.name)?, exports::read(&self.library)?.names);
        let input = Input::read(library)?;
        let detection = &detection::plan(&input.history, &input.rules, &input.recorded)
            .map_err(|problems| problems.in_file(&input.library.rules_file()))?;
        let releases = &input.history.releases;
        if !detection.exports.keys().any(|symbol| exported.contains(symbol)) {
            let problem = Problem::new(format!("it exports no function of {}", self.name));
            return Err(problem
                .in_file(&self.library)
                .help("name another library, or another file")
                .into());
        }

        // The file is not loaded, so its probes cannot be called.
        let build = LibraryBuild { exports: exported.clone(), ..LibraryBuild::default() };
        let found = &detection.weigh(releases, &[build])[0];
        let matches = if found.is_unknown { ReleaseSet::new() } else { found.held_to.clone() };
        let lacking = |release: &ReleaseId| missing(&input, &exported, *release).count();
        let nearest = releases.all().into_iter().rev().min_by_key(|release| {
            lacking(release) + undeclared(&input, &exported, &[*release].into()).count()
        });
        let shown =
            if matches.is_empty() { nearest.into_iter().collect() } else { matches.clone() };
        let (file, names) = (self.library.display(), listed(releases, &shown));
        say(match matches.is_empty() {
            true => format!("{file} matches no release of {}; the nearest is {names}", self.name),
            false if found.may_be.is_empty() => format!(
                "{file} is a release of {} that has no header here ({}), and is held to {names}",
                self.name, found.shown
            ),
            false => format!("{file} matches {} {names}", self.name),
        });
        undecided_pairs(detection, releases, &matches).iter().for_each(say);
        if found.may_be_later && !found.is_unknown {
            say(format!(
                "Exports cannot rule out a release after {}.",
                releases.name(releases.newest())
            ));
        }
        section("Declared, and not exported", missing_lines(&input, &exported, &shown));
        section("Exported, and not declared", undeclared_lines(&input, &exported, &shown));
        Ok(if matches.is_empty() { Outcome::Differences } else { Outcome::Fine })
    }
}

fn listed(releases: &Releases, set: &ReleaseSet) -> String {
    set.iter().map(|release| releases.name(*release)).collect::<Vec<_>>().join(", ")
}

fn section(title: &str, lines: Vec<String>) {
    say(format!("\n{title}:{}", if lines.is_empty() { " nothing" } else { "" }));
    lines.iter().for_each(|line| say(format!("  {line}")));
}

/// A sentence for each pair of matching releases, which the exports cannot tell apart.
fn undecided_pairs(
    detection: &DetectionPlan,
    releases: &Releases,
    matches: &ReleaseSet,
) -> Vec<String> {
    let pair = |(older, newer): (&ReleaseId, &ReleaseId)| {
        let probe = detection.probe_between(*older, *newer);
        let outcome = probe.map_or("and no probe does either".into(), |function| {
            format!("but {function} does at run time")
        });
        format!(
            "Exports cannot settle whether it is {} or {}, {outcome}.",
            releases.name(*older),
            releases.name(*newer)
        )
    };
    matches.iter().zip(matches.iter().skip(1)).map(pair).collect()
}

/// The symbols that a release declares and the library does not export.
fn missing<'a>(
    input: &'a Input,
    exported: &'a BTreeSet<String>,
    release: ReleaseId,
) -> impl Iterator<Item = &'a String> {
    let declared =
        input.history.headers[release].functions.values().map(|function| &function.symbol);
    declared.filter(|symbol| !exported.contains(*symbol))
}

/// The exported C functions that none of these releases declares.
fn undeclared<'a>(
    input: &'a Input,
    exported: &'a BTreeSet<String>,
    releases: &ReleaseSet,
) -> impl Iterator<Item = &'a String> + use<'a> {
    let functions =
        releases.iter().flat_map(|release| input.history.headers[*release].functions.values());
    let declared: BTreeSet<_> =
        functions.map(|function| &function.symbol).chain(left_out(input, releases)).collect();
    exported.iter().filter(move |symbol| {
        !declared.contains(symbol) && !exports::is_mangled(symbol) && !symbol.contains('@')
    })
}

fn left_out<'a>(input: &'a Input, releases: &ReleaseSet) -> impl Iterator<Item = &'a String> {
    releases.iter().flat_map(|release| input.history.headers[*release].left_out.keys())
}

fn missing_lines(input: &Input, exported: &BTreeSet<String>, shown: &ReleaseSet) -> Vec<String> {
    let symbols: BTreeSet<_> =
        shown.iter().flat_map(|release| missing(input, exported, *release)).collect();
    let line = |symbol: &String| {
        let declaring = shown
            .iter()
            .copied()
            .filter(|release| missing(input, exported, *release).any(|absent| absent == symbol));
        let releases = listed(&input.history.releases, &declaring.collect());
        let stands_in = |export: &&String| {
            exports::is_mangled_from(export, symbol) || export.split('@').next() == Some(symbol)
        };
        let Some(other) = exported.iter().find(stands_in) else {
            return format!("{symbol} ({releases})");
        };
        let mut rules =
            input.rules.functions.get(symbol).into_iter().flat_map(|rule| &rule.symbols);
        let outcome = match rules.any(|candidate| candidate.symbol.value == *other) {
            true => "which the rules use",
            false => "which needs a `symbols` rule",
        };
        let how = if exports::is_mangled(other) { "mangled" } else { "versioned" };
        format!("{symbol} ({releases}): only {how}, as {other}, {outcome}")
    };
    symbols.into_iter().map(line).collect()
}

fn undeclared_lines(input: &Input, exported: &BTreeSet<String>, shown: &ReleaseSet) -> Vec<String> {
    let history = &input.history;
    let line = |symbol: &String| match history.functions.releases(symbol) {
        none if none.is_empty() => symbol.clone(),
        others => format!("{symbol} (declared in {})", history.releases.describe(&others)),
    };
    let mangled = exported
        .iter()
        .filter(|symbol| exports::is_mangled(symbol) && !symbol.contains('@'))
        .count();
    let summary = (mangled > 0).then(|| counted(mangled, "C++ symbol"));
    undeclared(input, exported, shown).map(line).chain(summary).collect()
}
