//! `regen`, and its `--check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Outcome, quoted, say};
use crate::emit::{self, Files};
use crate::pipeline::{Input, Plan};
use crate::problem::{Problem, Problems};
use crate::project::{Library, Project};
use crate::release::ReleaseSet;
use crate::rules::FunctionRule;
use crate::write::{self, Change, Difference, Scope};

#[derive(Debug, clap::Args)]
pub struct Regen {
    /// Folders of headers/ [default: all]
    #[arg(value_name = "LIB")]
    libraries: Vec<String>,
    /// Where the crates go [default: generated/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing; show how the crates differ from what would be generated
    #[arg(long)]
    check: bool,
}

impl Regen {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        let libraries = project.libraries(&self.libraries)?;
        let names: Vec<_> = libraries.iter().map(|it| it.name.clone()).collect();
        let (files, summaries) = generate(project, libraries)?;
        let folder = self.out.clone().unwrap_or_else(|| project.default_output());
        let is_whole = self.libraries.is_empty() && self.out.is_none();
        let scope = if is_whole { Scope::Everything } else { Scope::Libraries(&names) };

        let _lock = write::lock(&folder);
        let differences = write::survey(&folder, &files, &scope)?;
        if self.check {
            return Ok(self.report(&folder, &differences, program));
        }
        write::commit(&folder, &differences)?;
        summaries.iter().for_each(say);
        let count = |changes: &[Change]| {
            differences.iter().filter(|it| changes.contains(&it.change)).count()
        };
        let (written, removed) =
            (count(&[Change::Changed, Change::Missing]), count(&[Change::Stale]));
        say(format!(
            "{}: {written} written, {removed} removed, {} unchanged",
            folder.display(),
            files.len() - written
        ));
        for Difference { path, change, .. } in &differences {
            let path = folder.join(path);
            match change {
                Change::Stale => say(format!("removed {}", path.display())),
                Change::Foreign => {
                    say(format!("kept {}, which bindsmith did not write", path.display()))
                }
                _ => {}
            }
        }
        if project.has_runtime() && !folder.join("../runtime").is_dir() {
            say("these crates build only beside this project's runtime/, as in generated/");
        }
        Ok(Outcome::Fine)
    }

    fn report(&self, folder: &Path, differences: &[Difference], program: &str) -> Outcome {
        if differences.is_empty() {
            say(format!("{} is up to date", folder.display()));
            return Outcome::Fine;
        }
        differences.iter().for_each(|it| say(it.diff(folder)));
        let (foreign, own): (Vec<_>, Vec<_>) =
            differences.iter().partition(|it| it.change == Change::Foreign);
        let mut commands = Vec::new();
        if !own.is_empty() {
            let out = self.out.iter().flat_map(|out| ["--out".into(), quoted(out)]);
            let words = [program.into(), "regen".into()]
                .into_iter()
                .chain(self.libraries.iter().cloned())
                .chain(out);
            commands.push(words.collect::<Vec<String>>().join(" "));
        }
        commands.extend(foreign.iter().map(|it| format!("rm {}", quoted(&folder.join(&it.path)))));
        say(format!(
            "{} is out of date in {}. To mend it, run:",
            folder.display(),
            counted(differences.len(), "file")
        ));
        commands.iter().for_each(|command| say(format!("  {command}")));
        Outcome::Differences
    }
}

/// The files of all the libraries, and a summary of each.
fn generate(project: &Project, libraries: Vec<Library>) -> Result<(Files, Vec<String>), Problems> {
    let has_runtime = project.has_runtime();
    let mut files = if has_runtime { Files::new() } else { emit::runtime().files };
    let mut crates = BTreeMap::from([("bindsmith_runtime".to_owned(), "the runtime".to_owned())]);
    let (mut summaries, mut problems) = (Vec::new(), Problems::default());
    for library in libraries {
        let Some(input) = problems.take(Input::read(library)) else { continue };
        problems.take(claim_crate_names(&input, &mut crates));
        let Some(plan) = problems.take(input.plan()) else { continue };
        files.extend(problems.take(input.emit(&plan, has_runtime)).unwrap_or_default());
        summaries.push(summary(&input, &plan) + &unwritten(&input));
    }
    problems.or((files, summaries))
}

fn claim_crate_names(input: &Input, owners: &mut BTreeMap<String, String>) -> Result<(), Problem> {
    let names = [&input.rules.library.raw_crate]
        .into_iter()
        .chain(input.rules.api.as_ref().map(|it| &it.safe_crate));
    for name in names {
        if let Some(owner) =
            owners.insert(name.to_lowercase().replace('-', "_"), input.library.name.clone())
        {
            let problem = name.problem(format!("{owner} has a crate called `{}` already", &**name));
            return Err(problem.in_file(input.library.rules_file()).help("choose another `crate`"));
        }
    }
    Ok(())
}

/// A line for each `manual` function that no hand-written module names.
fn unwritten(Input { library, rules, .. }: &Input) -> String {
    let modules = library.hand_written().map(|it| it.modules).unwrap_or_default();
    let manual = rules.functions.values().filter(|it| it.manual.is_some());
    let absent = manual.filter(|rule| !modules.values().any(|text| text.contains(&*rule.key)));
    let line = |rule: &FunctionRule| {
        format!(
            "\n  warning: {} is `manual`, and nothing in templates/{}/ names it",
            &*rule.key, library.name
        )
    };
    absent.map(line).collect()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn summary(input: &Input, plan: &Plan) -> String {
    let Input { library, rules, history } = input;
    let releases = &history.releases;
    let changing = history.functions.0.values().filter(|definitions| definitions.len() > 1).count();
    let mut lines = vec![
        format!("{}: {}", library.name, releases.names().join(", ")),
        format!(
            "{}: {} ({changing} with several definitions), {}, {}",
            &*rules.library.raw_crate,
            counted(history.functions.0.len(), "function"),
            counted(history.types.0.len(), "type"),
            counted(history.constants.0.len(), "constant"),
        ),
    ];
    if let Some(safe) = &plan.safe {
        lines.push(format!("{}: {}", &*safe.api.safe_crate, plan.coverage.totals()));
        for wrapper in safe.wrappers.iter().filter(|it| !it.refused.is_empty()) {
            let refused = releases.describe(&wrapper.refused);
            lines.push(format!(
                "`{}` refuses {refused}: {} has another signature there",
                &*wrapper.name, wrapper.function
            ));
        }
    }
    let mut left_out: BTreeMap<_, ReleaseSet> = BTreeMap::new();
    for (release, header) in history.headers.iter().enumerate() {
        header
            .left_out
            .iter()
            .for_each(|item| _ = left_out.entry(item).or_default().insert(release));
    }
    lines.extend(left_out.iter().map(|((name, reason), set)| {
        format!("left out {name} (releases: {}): {reason}", releases.describe(set))
    }));
    if let Some(later) = rules.detection.later.as_ref().filter(|it| it.after != releases.newest()) {
        let (after, newest) = (releases.name(later.after), releases.name(releases.newest()));
        lines.push(format!("[later] is not applied: it is about what follows {after}, and {newest} is the newest release"));
    }
    lines.join("\n  ")
}
