//! `vendor`: adds a release's header.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Outcome, diff, say};
use crate::pipeline;
use crate::problem::{Problem, Problems};
use crate::project::Project;
use crate::vendor::{self, Order, Vendored};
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
    /// Another folder in which the header's includes are
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Replace the release if it is there
    #[arg(long)]
    force: bool,
}

impl Vendor {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        let library = project.library_with(&self.library, &self.release)?;
        let release = library.release(&self.release)?;
        let folder = library.release_folder(release);
        let _lock = write::lock(&folder);
        if folder.symlink_metadata().is_ok() && !(self.force && folder.is_dir()) {
            let problem = Problem::new(format!("{} is there already", folder.display()));
            return Err(problem.help("add --force to replace a release").into());
        }

        let rules = pipeline::read_rules(&library)?;
        let source = vendor::locate::header(&self.from, &rules.library.header)?;
        let order = Order {
            library: &self.library,
            release: &self.release,
            place: &rules.library.header,
            options: &rules.parse,
            searched: &self.include,
            is_rewritten: rules.vendors_declarations,
        };
        let Vendored { model: header, files } = vendor::prepare(&source, &order)?;
        let others = &library.releases.all() - &[release].into();
        let headers = others.iter().copied().zip(pipeline::headers(&library, &rules, &others)?);
        let mut headers: BTreeMap<_, _> = headers.collect();
        write::folder::replace(&folder, &files)?;

        let names: Vec<_> = files.keys().map(|it| it.display().to_string()).collect();
        say(format!("{}: wrote {}, from {}", folder.display(), names.join(", "), source.display()));
        for (name, reason) in &header.left_out {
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
