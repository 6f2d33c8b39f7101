//! `vendor`: adds a release's header.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Outcome, diff, say};
use crate::model::Header;
use crate::pipeline;
use crate::problem::{Problem, Problems};
use crate::project::Project;
use crate::rules::Rules;
use crate::vendor::{self, Vendored};
use crate::write;

#[derive(Debug, clap::Args)]
pub struct Vendor {
    /// A folder of headers/
    #[arg(value_name = "LIB")]
    library: String,
    /// The new folder's name, such as 7.1
    release: String,
    /// An installation's prefix, a folder that has the header, or the header
    #[arg(long, value_name = "PATH")]
    from: PathBuf,
    /// Replace the release if it is there
    #[arg(long)]
    force: bool,
}

impl Vendor {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        let scratch = |error| Problem::io("write in", &std::env::temp_dir(), error);
        let staged = tempfile::tempdir().map_err(scratch)?;
        let (library, release) =
            project.library_with(&self.library, &self.release, staged.path())?;
        let folder = library.release_folder(release);
        let _lock = write::lock(&folder);
        if folder.symlink_metadata().is_ok() && !(self.force && folder.is_dir()) {
            let problem = Problem::new(format!("{} is there already", folder.display()));
            return Err(problem.help("add --force to replace a release").into());
        }

        let rules = pipeline::read_rules(&library)?;
        let vendored = vendor::prepare(&rules, &self.library, &self.release, &self.from)?;
        write::folder::fill(staged.path(), &vendored.files).map_err(scratch)?;
        let read_back = pipeline::headers(&library, &rules, &[release].into());
        let header = check(&rules, &vendored, read_back.map(|mut it| it.remove(0)))?;
        let others = &library.releases.all() - &[release].into();
        let headers = others.iter().copied().zip(pipeline::headers(&library, &rules, &others)?);
        let mut headers: BTreeMap<_, _> = headers.collect();
        write::folder::replace(&folder, &vendored.files)?;

        let names: Vec<_> = vendored.files.keys().map(|it| it.display().to_string()).collect();
        say(format!(
            "{}: wrote {}, from {}",
            folder.display(),
            names.join(", "),
            vendored.source.display()
        ));
        for (name, reason) in &vendored.model.left_out {
            say(format!("  left out {name}: {reason}"));
        }
        let equal =
            headers.iter().filter(|(_, other)| diff::changes(&rules, other, &header).is_empty());
        for (other, _) in equal {
            let other = library.releases.name(*other);
            say(format!(
                "{} has the same ABI as {other}, so its folder is not needed",
                self.release
            ));
        }
        headers.insert(release, header);
        // The oldest release has none before it, and is what the next one changes.
        let older = release.saturating_sub(1);
        if older < library.releases.newest() {
            say(format!(
                "\n{}",
                diff::report(library, rules, headers, (older, older + 1), program).text()
            ));
        }
        say(format!("\nNext, run: {program} regen {}", self.library));
        Ok(Outcome::Fine)
    }
}

/// The files that will be written must declare what the vendor's do.
fn check(
    rules: &Rules,
    vendored: &Vendored,
    read_back: Result<Header, Problems>,
) -> Result<Header, Problem> {
    let model = &vendored.model;
    let reason = match read_back {
        Ok(it)
            if (&it.types, &it.functions, &it.constants)
                == (&model.types, &model.functions, &model.constants) =>
        {
            return Ok(it);
        }
        Ok(it) => {
            let differing = model
                .types
                .iter()
                .find(|(name, own)| it.types.get(*name) != Some(own))
                .map(|it| it.0);
            let changed = diff::changes(rules, model, &it).into_iter().next().map(|it| it.name);
            format!(
                "`{}` would change",
                changed.as_ref().or(differing).map_or("a declaration", |it| it)
            )
        }
        Err(problems) => problems.sentences().next().unwrap_or_default(),
    };
    let problem = Problem::new(format!("it cannot be vendored faithfully: {reason}"))
        .in_file(&vendored.source);
    Err(problem.help(match rules.vendors_declarations {
        true => "turn `declarations_only` off in [vendor], or write the header by hand",
        false => "copy it by hand, with what it includes",
    }))
}
