//! How the output folder differs from what was generated.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use similar::TextDiff;
use walkdir::{DirEntry, WalkDir};

use crate::emit::runtime::RUNTIME_CRATE;
use crate::emit::{Files, MARKER, library_of};
use crate::names::is_licence;
use crate::problem::Problem;

/// The part of the output folder that this run is responsible for.
pub enum OutputScope<'a> {
    /// The whole folder. This applies only to the project's own `generated/`.
    Everything,
    /// The files that were generated from these libraries.
    Libraries(&'a [String]),
}

/// How a file on disk differs from what was generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileState {
    Changed,
    Missing,
    /// The generator wrote this file earlier, and no longer does.
    Stale,
    /// Somebody else's file among the generated ones. It is reported and never touched.
    Foreign,
}

pub struct Difference<'a> {
    /// Relative to the output folder.
    pub path: PathBuf,
    pub state: FileState,
    /// The generated text, or `None` if the file should not exist.
    pub wanted: Option<&'a str>,
}

/// What cargo leaves in a crate that is built where it is.
const BUILD_PRODUCTS: &[&str] = &["target", "Cargo.lock"];

/// Compares `files` with the output folder, and lists the differences by path.
pub fn survey<'a>(
    folder: &Path,
    files: &'a Files,
    scope: &OutputScope,
) -> Result<Vec<Difference<'a>>, Problem> {
    if folder.exists() && !folder.is_dir() {
        return Err(Problem::new(format!("{} is not a folder", folder.display())));
    }
    let mut differences = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        let state = match fs::read(&path) {
            Ok(found) if found == text.as_bytes() => continue,
            Ok(_) => FileState::Changed,
            Err(error) if error.kind() == io::ErrorKind::NotFound => FileState::Missing,
            Err(error) => return Err(Problem::io("read", &path, error)),
        };
        differences.push(Difference { path: name.into(), state, wanted: Some(text) });
    }

    let planned: BTreeSet<&Path> = files.keys().map(Path::new).collect();
    let crates: BTreeSet<&str> = files.keys().filter_map(|name| name.split('/').next()).collect();
    let is_all_ours = matches!(scope, OutputScope::Everything);
    for top in folder.read_dir().into_iter().flatten().flatten() {
        let name = top.file_name().to_string_lossy().into_owned();
        let (is_planned, is_copy) = (crates.contains(&*name), is_copy(&top.path()));
        // `--out` may name any folder, so only crates known to be generated are searched there.
        let is_ours = is_planned || is_generated_crate(&top.path()) && !is_copy;
        if !is_ours && (!is_all_ours || name.starts_with('.')) {
            continue;
        }
        let is_source = |entry: &DirEntry| {
            entry.depth() != 1 || !BUILD_PRODUCTS.iter().any(|name| entry.file_name() == *name)
        };
        for entry in
            WalkDir::new(top.path()).sort_by_file_name().into_iter().filter_entry(is_source)
        {
            let entry = entry.map_err(|error| Problem::io("read", &top.path(), error))?;
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            if entry.file_type().is_dir() || planned.contains(path) {
                continue;
            }
            let first_line =
                if entry.file_type().is_file() { first_line(entry.path()) } else { String::new() };
            // A backup from an editor or a merge has the marker too, but has another file extension.
            let could_be_ours = path
                .extension()
                .is_some_and(|ending| ending == "rs" || ending == "toml" || ending == "md")
                || is_licence(&entry.file_name().to_string_lossy());
            let state = match (
                could_be_ours && first_line.contains(MARKER) && (is_planned || !is_copy),
                scope,
            ) {
                (true, OutputScope::Everything) => FileState::Stale,
                (true, OutputScope::Libraries(names))
                    if is_planned
                        || library_of(&first_line)
                            .is_some_and(|library| names.contains(&library)) =>
                {
                    FileState::Stale
                }
                (false, _) if is_planned || is_all_ours => FileState::Foreign,
                _ => continue,
            };
            differences.push(Difference { path: path.into(), state, wanted: None });
        }
    }
    differences.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(differences)
}

/// Whether a crate's folder is somebody's copy. The generator always names a folder after its
/// crate, except that the runtime's package may have a longer name.
pub fn is_copy(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let manifest: toml::Table = manifest.parse().unwrap_or_default();
    let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
    let is_runtime =
        |name: &str| name.starts_with(RUNTIME_CRATE) && folder.ends_with(RUNTIME_CRATE);
    name.is_some_and(|name| !folder.ends_with(name) && !is_runtime(name))
}

fn is_generated_crate(folder: &Path) -> bool {
    ["Cargo.toml", "rustfmt.toml", "README.md", "src/lib.rs"]
        .iter()
        .any(|name| is_marked(&folder.join(name)))
}

pub(super) fn is_marked(path: &Path) -> bool {
    path.is_file() && first_line(path).contains(MARKER)
}

pub fn first_line(path: &Path) -> String {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    String::from_utf8_lossy(&start).lines().next().unwrap_or_default().into()
}

impl Difference<'_> {
    /// A unified diff from what is on disk to what should be.
    pub fn diff(&self, folder: &Path) -> String {
        let path = folder.join(&self.path);
        let found = if path.is_file() { fs::read(&path).unwrap_or_default() } else { Vec::new() };
        let name = path.display().to_string();
        let (label, from, to) = match self.state {
            FileState::Changed => ("changed", &*name, &*name),
            FileState::Missing => ("missing", "/dev/null", &*name),
            FileState::Stale => ("extra", &*name, "/dev/null"),
            FileState::Foreign => ("extra, and not written by bindsmith", &*name, "/dev/null"),
        };
        let Ok(found) = String::from_utf8(found) else {
            return format!("{label}: {name} (not text)\n");
        };
        let diff = TextDiff::from_lines(&*found, self.wanted.unwrap_or_default());
        format!("{label}: {name}\n{}", diff.unified_diff().header(from, to))
    }
}
