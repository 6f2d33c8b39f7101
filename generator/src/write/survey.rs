//! How the output folder differs from what was generated.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use similar::TextDiff;
use walkdir::{DirEntry, WalkDir};

use crate::emit::{Files, MARKER, is_from_library};
use crate::problem::Problem;

/// Which libraries the generated files are all the files of.
pub enum Scope<'a> {
    Everything,
    Libraries(&'a [String]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Changed,
    Missing,
    /// The generator wrote it once, and no longer does.
    Stale,
    /// Somebody else's file in a generated crate. It is reported and never touched.
    Foreign,
}

pub struct Difference<'a> {
    /// Relative to the output folder.
    pub path: PathBuf,
    pub change: Change,
    pub wanted: Option<&'a str>,
}

/// What cargo leaves in a crate that is built where it is.
const BUILD_PRODUCTS: &[&str] = &["target", "Cargo.lock"];

pub fn survey<'a>(
    folder: &Path,
    files: &'a Files,
    scope: &Scope,
) -> Result<Vec<Difference<'a>>, Problem> {
    if folder.exists() && !folder.is_dir() {
        return Err(Problem::new(format!("{} is not a folder", folder.display())));
    }
    let mut differences = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        let change = match fs::read(&path) {
            Ok(found) if found == text.as_bytes() => continue,
            Ok(_) => Change::Changed,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Change::Missing,
            Err(error) => return Err(Problem::io("read", &path, error)),
        };
        differences.push(Difference { path: name.into(), change, wanted: Some(text) });
    }

    let planned: BTreeSet<&Path> = files.keys().map(Path::new).collect();
    let crates: BTreeSet<&str> = files.keys().filter_map(|name| name.split('/').next()).collect();
    for crate_folder in
        folder.read_dir().into_iter().flatten().flatten().filter(|it| it.path().is_dir())
    {
        let is_planned =
            crate_folder.file_name().to_str().is_some_and(|name| crates.contains(name));
        // The output folder may be any folder, so only what is known to be a crate of ours is searched.
        if !is_planned && !is_generated_crate(&crate_folder.path()) {
            continue;
        }
        let is_source = |it: &DirEntry| {
            it.depth() != 1 || !BUILD_PRODUCTS.iter().any(|name| it.file_name() == *name)
        };
        for entry in WalkDir::new(crate_folder.path())
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_source)
        {
            let entry = entry.map_err(|error| Problem::io("read", &crate_folder.path(), error))?;
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            if entry.file_type().is_dir() || planned.contains(path) {
                continue;
            }
            let first_line =
                if entry.file_type().is_file() { first_line(entry.path()) } else { String::new() };
            // An editor's or a merge's backup has the marker too, but not the ending.
            let could_be_ours =
                path.extension().is_some_and(|it| it == "rs" || it == "toml" || it == "md");
            let change = match (could_be_ours && first_line.contains(MARKER), scope) {
                (true, Scope::Everything) => Change::Stale,
                (true, Scope::Libraries(names))
                    if is_planned || names.iter().any(|it| is_from_library(&first_line, it)) =>
                {
                    Change::Stale
                }
                (false, _) if is_planned => Change::Foreign,
                _ => continue,
            };
            differences.push(Difference { path: path.into(), change, wanted: None });
        }
    }
    differences.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(differences)
}

pub(super) fn is_generated_crate(folder: &Path) -> bool {
    ["Cargo.toml", "rustfmt.toml", "README.md", "src/lib.rs"]
        .iter()
        .any(|name| is_marked(&folder.join(name)))
}

pub(super) fn is_marked(path: &Path) -> bool {
    path.is_file() && first_line(path).contains(MARKER)
}

fn first_line(path: &Path) -> String {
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
        let (label, from, to) = match self.change {
            Change::Changed => ("changed", &*name, &*name),
            Change::Missing => ("missing", "/dev/null", &*name),
            Change::Stale => ("extra", &*name, "/dev/null"),
            Change::Foreign => ("extra, and not written by bindsmith", &*name, "/dev/null"),
        };
        let Ok(found) = String::from_utf8(found) else {
            return format!("{label}: {name} (not text)\n");
        };
        let diff = TextDiff::from_lines(&*found, self.wanted.unwrap_or_default());
        format!("{label}: {name}\n{}", diff.unified_diff().header(from, to))
    }
}
