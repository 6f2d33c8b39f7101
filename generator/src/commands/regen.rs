//! `regen`, and its `--check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compatibility::{self, PreviousCrate};
use super::{Outcome, complain, counted, quoted, runtime_copy, say, summary};
use crate::emit::Files;
use crate::emit::runtime::{self, RuntimeSource};
use crate::parallel;
use crate::pipeline::Input;
use crate::problem::{Problem, Problems};
use crate::project::{Library, Project};
use crate::stamps::{Stamp, Stamps, Unchanged};
use crate::write::{self, Difference, FileState, OutputScope};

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
    /// Keep stamps here, and skip the libraries that they show to be unchanged
    #[arg(long, value_name = "DIR", hide = true)]
    pub(super) stamps: Option<PathBuf>,
}

impl Regen {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        if !self.check {
            super::recover_headers(project)?;
        }
        let libraries = project.libraries(&self.libraries)?;
        let names: Vec<_> = libraries.iter().map(|library| library.name.clone()).collect();
        let folder = self.out.clone().unwrap_or_else(|| project.default_output());
        let mut output = match self.check {
            true => write::LockedFolder::for_reading(&folder),
            false => write::LockedFolder::for_writing(&folder)?,
        };
        let previous = compatibility::previous_crates(&folder);
        let is_whole = self.libraries.is_empty() && self.out.is_none();
        let is_untouched = |old: &&PreviousCrate| {
            !is_whole && names.iter().all(|library| old.name_in(library).is_none())
        };
        let untouched: Vec<_> = previous.iter().filter(is_untouched).collect();
        let runtime = runtime_copy::source(project, &libraries, &folder, &untouched);
        // A check always generates everything, so that it rests on nothing but the inputs.
        let stamps = self.stamps.as_deref().filter(|_| !self.check);
        let stamps = stamps.and_then(|stamps| Stamps::new(stamps, &runtime));
        let Generated { mut files, summaries, warnings, mut breaks } =
            generate(&runtime, &libraries, &previous, &folder, stamps.as_ref())?;
        if let RuntimeSource::Copy { package } = &runtime {
            files.extend(runtime::copy(package, &runtime_copy::users(&files, &untouched)).files);
        }
        warnings.iter().for_each(super::output::warn);
        if is_whole {
            breaks.take(compatibility::check_libraries(&names, &previous));
        }
        let scope = if is_whole { OutputScope::Everything } else { OutputScope::Libraries(&names) };

        crate::progress::step(format!("Comparing with {}", folder.display()));
        if !self.check {
            output.create()?;
        }
        let differences = write::survey(&folder, &files, &scope)?;
        if self.check {
            return Ok(self.report(&folder, &differences, &breaks, program));
        }
        if !self.allow_breaking && !breaks.is_empty() {
            let refusal = Problem::new("nothing was written, since that would break programs");
            return Err(breaks.concluded_by(refusal.help("if that is meant, add --allow-breaking")));
        }
        write::commit(&mut output, &differences)?;
        summaries.iter().for_each(say);
        let count = |changes: &[FileState]| {
            differences.iter().filter(|difference| changes.contains(&difference.state)).count()
        };
        let (written, removed) =
            (count(&[FileState::Changed, FileState::Missing]), count(&[FileState::Stale]));
        say(format!(
            "{}: {written} written, {removed} removed, {} unchanged",
            folder.display(),
            files.len() - written
        ));
        for Difference { path, state, .. } in &differences {
            let path = folder.join(path);
            match state {
                FileState::Stale => say(format!("removed {}", path.display())),
                FileState::Foreign => {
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
        differences.iter().for_each(|difference| say(difference.diff(folder)));
        let (foreign, own): (Vec<_>, Vec<_>) =
            differences.iter().partition(|difference| difference.state == FileState::Foreign);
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
        commands
            .extend(foreign.iter().map(|file| format!("rm {}", quoted(&folder.join(&file.path)))));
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

enum LibraryRun {
    /// Its stamp shows that its crates are up to date.
    Skipped(Unchanged),
    Generated {
        input: Box<Input>,
        generated: Result<Generated, Problems>,
    },
}

fn generate(
    runtime: &RuntimeSource,
    libraries: &[Library],
    previous: &[PreviousCrate],
    output: &Path,
    stamps: Option<&Stamps>,
) -> Result<Generated, Problems> {
    let each = parallel::map(libraries, |library| {
        let stamp = stamps.and_then(|stamps| stamps.of(library));
        if let Some(unchanged) = stamp.as_ref().and_then(|stamp| stamp.unchanged(output)) {
            // Any other crate of this library would be removed, and that has to be checked.
            let crates = unchanged.crates();
            let mut on_disk = previous.iter().filter_map(|old| old.name_in(&library.name));
            if on_disk.all(|name| crates.contains(name)) {
                return Ok(LibraryRun::Skipped(unchanged));
            }
        }
        let input = Box::new(Input::read(library.clone())?);
        let generated = generate_library(&input, runtime, previous, stamp);
        Ok::<_, Problems>(LibraryRun::Generated { input, generated })
    });
    let (mut all, mut problems) = (Generated::default(), Problems::default());
    let mut crates = BTreeMap::from([("bindsmith_runtime".to_owned(), "the runtime".to_owned())]);
    for (library, outcome) in libraries.iter().zip(each) {
        let generated = match problems.take(outcome) {
            None => continue,
            Some(LibraryRun::Generated { input, generated }) => {
                problems.take(claim_crate_names(&input, &mut crates));
                generated
            }
            Some(LibraryRun::Skipped(unchanged)) => {
                for name in unchanged.crates() {
                    if crates.insert(crate_key(name), library.name.clone()).is_some() {
                        // Only the library's rules can say where the clashing name is written.
                        return generate(runtime, libraries, previous, output, None);
                    }
                }
                let Unchanged { files, summary } = unchanged;
                Ok(Generated { files, summaries: vec![summary], ..Generated::default() })
            }
        };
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
    runtime: &RuntimeSource,
    previous: &[PreviousCrate],
    stamp: Option<Stamp>,
) -> Result<Generated, Problems> {
    let plan = input.plan()?;
    let breaks = compatibility::check(input, &plan, previous).err().unwrap_or_default();
    // A bump that breaks the API often leaves keys unused too, and the break's advice mends both.
    let warnings = match input.check_unused_keys(&plan) {
        Ok(warnings) => [warnings, input.hazards(&plan)].concat(),
        Err(mut unused) => {
            unused.take(breaks.or(()));
            return Err(unused);
        }
    };
    let (files, summary) = (input.emit(&plan, runtime)?, summary::of(input, &plan));
    // A library that has warnings is never skipped, so that each run repeats them.
    if let Some(stamp) = stamp.filter(|_| warnings.is_empty()) {
        stamp.save(&input.history.headers, &files, &summary);
    }
    Ok(Generated { files, summaries: vec![summary], warnings, breaks })
}

/// Cargo takes names that differ only in case, or in `-` and `_`, for the same crate.
fn crate_key(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

fn claim_crate_names(input: &Input, owners: &mut BTreeMap<String, String>) -> Result<(), Problem> {
    let names = [&input.rules.library.raw_crate]
        .into_iter()
        .chain(input.rules.api.as_ref().map(|api| &api.safe_crate));
    for name in names {
        if let Some(owner) = owners.insert(crate_key(name), input.library.name.clone()) {
            let problem = name.problem(format!("{owner} has a crate called `{}` already", &**name));
            return Err(problem.in_file(input.library.rules_file()).help("choose another `crate`"));
        }
    }
    Ok(())
}
