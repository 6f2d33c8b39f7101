//! `regen`, and its `--check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compatibility::{self, Previous};
use super::{Outcome, complain, counted, quoted, say, summary};
use crate::emit::{self, Files};
use crate::parallel;
use crate::pipeline::Input;
use crate::problem::{Problem, Problems};
use crate::project::{Library, Project};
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
    /// Write the crates even if that alters or removes something in their API
    #[arg(long)]
    allow_breaking: bool,
}

impl Regen {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        let libraries = project.libraries(&self.libraries)?;
        let names: Vec<_> = libraries.iter().map(|it| it.name.clone()).collect();
        let folder = self.out.clone().unwrap_or_else(|| project.default_output());
        let previous = compatibility::previous_crates(&folder);
        let Generated { files, summaries, warnings, mut breaks } =
            generate(project, &libraries, &previous)?;
        warnings.iter().for_each(super::output::warn);
        let is_whole = self.libraries.is_empty() && self.out.is_none();
        if is_whole {
            breaks.take(compatibility::check_libraries(&names, &previous));
        }
        let scope = if is_whole { Scope::Everything } else { Scope::Libraries(&names) };

        crate::progress::step(format!("Comparing with {}", folder.display()));
        let _lock = write::lock(&folder);
        let differences = write::survey(&folder, &files, &scope)?;
        if self.check {
            return Ok(self.report(&folder, &differences, &breaks, program));
        }
        if !self.allow_breaking && !breaks.is_empty() {
            let refusal = Problem::new("nothing was written, since that would break programs");
            return Err(breaks.concluded_by(refusal.help("if that is meant, add --allow-breaking")));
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

    fn report(
        &self,
        folder: &Path,
        differences: &[Difference],
        breaks: &Problems,
        program: &str,
    ) -> Outcome {
        if differences.is_empty() {
            say(format!("{} is up to date", folder.display()));
            return Outcome::Fine;
        }
        differences.iter().for_each(|it| say(it.diff(folder)));
        let (foreign, own): (Vec<_>, Vec<_>) =
            differences.iter().partition(|it| it.change == Change::Foreign);
        complain(breaks);
        let mut commands = Vec::new();
        if !own.is_empty() {
            let out = self.out.iter().flat_map(|out| ["--out".into(), quoted(out)]);
            let words = [program.into(), "regen".into()]
                .into_iter()
                .chain(self.libraries.iter().cloned())
                .chain(out)
                .chain((!breaks.is_empty()).then(|| "--allow-breaking".into()));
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

#[derive(Default)]
struct Generated {
    files: Files,
    summaries: Vec<String>,
    warnings: Vec<String>,
    /// What the files would take from the crates that are in the output folder.
    breaks: Problems,
}

fn generate(
    project: &Project,
    libraries: &[Library],
    previous: &[Previous],
) -> Result<Generated, Problems> {
    let has_runtime = project.has_runtime();
    let each = parallel::map(libraries, |library| {
        let input = Input::read(library.clone())?;
        Ok::<_, Problems>((generate_library(&input, has_runtime, previous), input))
    });
    let (mut all, mut problems) = (Generated::default(), Problems::default());
    if !has_runtime {
        all.files = emit::runtime().files;
    }
    let mut crates = BTreeMap::from([("bindsmith_runtime".to_owned(), "the runtime".to_owned())]);
    for outcome in each {
        let Some((generated, input)) = problems.take(outcome) else { continue };
        problems.take(claim_crate_names(&input, &mut crates));
        let Some(Generated { files, summaries, warnings, breaks }) = problems.take(generated)
        else {
            continue;
        };
        all.files.extend(files);
        all.summaries.extend(summaries);
        all.warnings.extend(warnings);
        all.breaks.take(breaks.or(()));
    }
    problems.or(all)
}

fn generate_library(
    input: &Input,
    has_runtime: bool,
    previous: &[Previous],
) -> Result<Generated, Problems> {
    let plan = input.plan()?;
    Ok(Generated {
        warnings: input.check_unused_keys(&plan)?,
        files: input.emit(&plan, has_runtime)?,
        summaries: vec![summary::of(input, &plan)],
        breaks: compatibility::check(input, &plan, previous).err().unwrap_or_default(),
    })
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
