//! `vendor`: adds a release's header.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Outcome, diff, say};
use crate::model::Header;
use crate::plan::detection::{dropped_symbols, in_macros};
use crate::problem::{Problem, Problems};
use crate::project::{Library, Project};
use crate::release::ReleaseId;
use crate::rules::Rules;
use crate::vendor::{self, VendorRequest, Vendored};
use crate::{exports, pipeline, write};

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
    /// The shared library whose exports are recorded [default: the one in the prefix]
    #[arg(long = "library", value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Another folder in which the header's includes are
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Replace the release if it is there
    #[arg(long)]
    force: bool,
}

impl Vendor {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        super::recover_headers(project)?;
        let library = project.library_with(&self.library, &self.release)?;
        let release = library.release(&self.release)?;
        let folder = library.release_folder(release);
        let mut library_folder = write::LockedFolder::for_writing(library.folder())?;
        if folder.symlink_metadata().is_ok() && !(self.force && folder.is_dir()) {
            let problem = Problem::new(format!("{} is there already", folder.display()));
            return Err(problem.help("add --force to replace a release").into());
        }

        let rules = pipeline::read_rules(&library)?;
        let source = vendor::locate::header(&self.from, &rules.library.header)?;
        let order = VendorRequest {
            library: &self.library,
            release: &self.release,
            place: &rules.library.header,
            options: &rules.parse,
            searched: &self.include,
            is_rewritten: rules.vendors_declarations,
        };
        let Vendored { model: header, mut files } = vendor::prepare(&source, &order)?;
        let binary =
            self.binary.clone().or_else(|| vendor::locate::library(&self.from, &rules.load));
        let exports = match binary.as_deref().map(|file| record(file, &header)).transpose() {
            Ok(record) => record.ok_or("no library was found; name one with --library".into()),
            // The file that the search found may be a linker script or a broken link. The user did
            // not name it, so that is no error.
            Err(problem) if self.binary.is_none() => {
                Err(problem.to_string().replacen("error: ", "", 1))
            }
            Err(problem) => return Err(problem.into()),
        };
        files.extend(exports.clone().map(|record| (exports::RECORD_FILE.into(), record.into())));
        let others = &library.releases.all() - &[release].into();
        let headers = others.iter().copied().zip(pipeline::headers(&library, &rules, &others)?);
        let mut headers: BTreeMap<_, _> = headers.collect();
        write::folder::replace(&mut library_folder, &self.release, &files)?;

        let names: Vec<_> = files.keys().map(|path| path.display().to_string()).collect();
        say(format!("{}: wrote {}, from {}", folder.display(), names.join(", "), source.display()));
        let has_record = exports.is_ok();
        match (binary, exports) {
            (_, Err(reason)) => say(format!("  no exports are recorded: {reason}")),
            (file, Ok(_)) => file
                .iter()
                .for_each(|file| say(format!("  the exports are those of {}", file.display()))),
        }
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
        order_hint(&library, &rules, &headers, release).iter().for_each(say);
        dropped_hint(&library, &headers, release).filter(|_| !has_record).iter().for_each(say);
        // The diff is against the release before. The oldest has none, and is compared with the next.
        let older = release.saturating_sub(1);
        if older < library.releases.newest() {
            say(format!(
                "\n{}",
                diff::report(library, rules, headers, older, older + 1, program).text()
            ));
        }
        say(format!("\nNext, run: {program} regen {}", self.library));
        Ok(Outcome::Fine)
    }
}

/// The text that records the exports of the library in `file`.
fn record(file: &Path, header: &Header) -> Result<String, Problem> {
    let exports = exports::read(file)?;
    if !header.functions.values().any(|function| exports.names.contains(&function.symbol)) {
        let problem = Problem::new("it exports no function that the header declares");
        return Err(problem.in_file(file));
    }
    Ok(exports.record(header.functions.values().map(|function| &function.symbol)))
}

/// A line of advice, if an earlier release's header has a higher version than the new one's.
fn order_hint(
    library: &Library,
    rules: &Rules,
    headers: &BTreeMap<ReleaseId, Header>,
    release: ReleaseId,
) -> Option<String> {
    let macros = &rules.detection.version_probe.as_ref()?.macros;
    let own = in_macros(&headers[&release], macros)?;
    let mut earlier = headers.range(..release);
    let (higher, _) = earlier
        .find(|(_, header)| in_macros(header, macros).is_some_and(|version| version > own))?;
    let [name, higher] = [release, *higher].map(|release| library.releases.name(release));
    Some(format!(
        "{name} has a lower version than {higher}. If its ABI is the older, write `{name:?}.before = {higher:?}` under [releases]"
    ))
}

/// A line of advice, if the release no longer declares symbols that its library may still export.
fn dropped_hint(
    library: &Library,
    headers: &BTreeMap<ReleaseId, Header>,
    release: ReleaseId,
) -> Option<String> {
    let dropped = dropped_symbols(headers.get(&release.checked_sub(1)?)?, &headers[&release]);
    let name = library.releases.name(release);
    (!dropped.is_empty()).then(|| format!(
        "{name} no longer declares {}. A build that still exports one is taken for a release before {name}, \
         unless you record its exports with --library or list the symbol as `ignore` under [probes.exports]",
        dropped.join(", ")
    ))
}
