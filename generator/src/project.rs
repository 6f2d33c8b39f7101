//! The folders that the generator reads.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::exports::{self, RecordedExports};
use crate::names::{is_free_crate_name, is_licence, is_package_name};
use crate::problem::Problem;
use crate::release::{ReleaseId, Releases};
use crate::{rules, text};

const RULES_FILE: &str = "rules.toml";

pub struct Project {
    root: PathBuf,
}

/// One folder of `headers/`.
#[derive(Clone)]
pub struct Library {
    pub name: String,
    pub releases: Releases,
    folder: PathBuf,
    root: PathBuf,
}

impl Project {
    /// The project in `root`. An empty path means the current folder.
    pub fn new(root: &Path) -> Self {
        Self { root: root.into() }
    }

    pub fn default_output(&self) -> PathBuf {
        self.root.join("generated")
    }

    pub fn headers_folder(&self) -> PathBuf {
        self.root.join("headers")
    }

    /// The folders that `init` and `vendor` write into: `headers/`, and that of each library.
    pub fn folders_of_headers(&self) -> Vec<PathBuf> {
        let headers = self.headers_folder();
        let libraries = entries(&headers, Path::is_dir).unwrap_or_default();
        [headers.clone()]
            .into_iter()
            .chain(libraries.iter().map(|name| headers.join(name)))
            .collect()
    }

    /// Whether `runtime/` is the runtime crate, as in bindsmith's own repository.
    pub fn has_runtime(&self) -> bool {
        let manifest = fs::read_to_string(self.root.join("runtime/Cargo.toml")).unwrap_or_default();
        let manifest: toml::Table = manifest.parse().unwrap_or_default();
        let name = manifest.get("package").and_then(|package| package.get("name"));
        name.and_then(|name| name.as_str()) == Some("bindsmith-runtime")
    }

    /// The libraries that are named, or all of them if `wanted` is empty.
    pub fn libraries(&self, wanted: &[String]) -> Result<Vec<Library>, Problem> {
        self.names(wanted)?.into_iter().map(|name| self.read(name, None)).collect()
    }

    pub fn library(&self, name: &str) -> Result<Library, Problem> {
        self.names(&[name.into()]).and_then(|_| self.read(name.into(), None))
    }

    /// The library as it will be once `release` is added.
    pub fn library_with(&self, name: &str, release: &str) -> Result<Library, Problem> {
        self.names(&[name.into()]).and_then(|_| self.read(name.into(), Some(release)))
    }

    /// A library that does not exist yet, with its first release.
    pub fn new_library(&self, name: &str, release: &str) -> Result<Library, Problem> {
        let folder = self.headers_folder().join(name);
        if is_package_name(name) && folder.symlink_metadata().is_ok() {
            let problem = Problem::new(format!("{} is there already", folder.display()));
            return Err(problem.help("add a release to it with `vendor`"));
        }
        if is_package_name(name) && !is_free_crate_name(name) {
            let problem =
                Problem::new(format!("Rust or the generated crates need the name `{name}`"));
            return Err(problem.help("choose another for the library"));
        }
        self.read(name.into(), Some(release))
    }

    fn names(&self, wanted: &[String]) -> Result<Vec<String>, Problem> {
        let headers = self.headers_folder();
        let hint = "run this in a folder that has headers/<lib>/rules.toml, name one with --root, or start one with `init`";
        let mut names = entries(&headers, Path::is_dir).map_err(|problem| problem.help(hint))?;
        if names.is_empty() {
            return Err(Problem::new(format!("{} has no library", headers.display())).help(hint));
        }
        if let Some(unknown) = wanted.iter().find(|name| !names.contains(name)) {
            let message = format!("there is no library `{unknown}` in {}", headers.display());
            return Err(Problem::new(message).suggest(unknown, &names));
        }
        names.retain(|name| wanted.is_empty() || wanted.contains(name));
        Ok(names)
    }

    fn read(&self, name: String, extra_release: Option<&str>) -> Result<Library, Problem> {
        let folder = self.headers_folder().join(&name);
        if !is_package_name(&name) {
            let message = "a library's name is a letter, then letters, digits, `-` and `_`";
            return Err(Problem::new(message).in_file(folder));
        }
        let mut names = if folder.exists() { entries(&folder, Path::is_dir)? } else { Vec::new() };
        names.retain(|release| Some(&**release) != extra_release);
        names.extend(extra_release.map(String::from));
        let releases =
            Releases::new(names).map_err(|message| Problem::new(message).in_file(&folder))?;
        // Only the order of releases is needed here. Errors are reported when the whole file is read.
        let rule_file = read_text(&folder.join(RULES_FILE)).unwrap_or_default();
        let releases = releases.reordered(&rules::stated_order(&rule_file));
        Ok(Library { root: self.root.clone(), name, releases, folder })
    }
}

impl Library {
    pub fn rules_file(&self) -> PathBuf {
        self.folder.join(RULES_FILE)
    }

    pub fn release(&self, name: &str) -> Result<ReleaseId, Problem> {
        self.releases.find(name).ok_or_else(|| {
            let problem = Problem::new(format!("{} has no release `{name}`", self.name));
            problem.help(format!("it has {}", self.releases.names().join(", ")))
        })
    }

    /// The folder of what is written by hand for the safe crate.
    pub fn templates_folder(&self) -> PathBuf {
        self.root.join("templates").join(&self.name)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn release_folder(&self, release: ReleaseId) -> PathBuf {
        self.folder.join(self.releases.name(release))
    }

    pub fn recorded_exports(&self) -> Result<RecordedExports, Problem> {
        let files = (self.releases.all().into_iter())
            .map(|release| (release, self.release_folder(release).join(exports::RECORD_FILE)));
        let read = |(release, file): (ReleaseId, PathBuf)| {
            let symbols = exports::parse_record(&read_text(&file)?);
            Ok((release, symbols.map_err(|problem| problem.in_file(file))?))
        };
        files.filter(|(_, file)| file.exists()).map(read).collect()
    }

    /// Every file and folder of the project that generating this library may read. [Stamps](crate::stamps)
    /// rely on this being complete. Returns `None` if a folder cannot be listed.
    pub fn input_paths(&self) -> Option<Vec<PathBuf>> {
        let folders = [self.folder.clone(), self.templates_folder()];
        let contents = (folders.into_iter().filter(|folder| folder.exists()))
            .flat_map(|folder| WalkDir::new(folder).follow_links(true).sort_by_file_name())
            .map(|entry| Some(entry.ok()?.into_path()));
        let licences =
            self.licence_names().ok()?.into_iter().map(|name| Some(self.root.join(name)));
        contents.chain(licences).collect()
    }

    fn licence_names(&self) -> Result<Vec<String>, Problem> {
        let mut names = entries(&Path::new(".").join(&self.root), Path::is_file)?;
        names.retain(|name| is_licence(name));
        Ok(names)
    }

    /// The project's licence files, by name.
    pub fn licences(&self) -> Result<BTreeMap<String, String>, Problem> {
        self.licence_names()?
            .into_iter()
            .map(|name| Ok((name.clone(), read_text(&self.root.join(name))?)))
            .collect()
    }
}

pub fn read_text(path: &Path) -> Result<String, Problem> {
    text::read(path, text::LARGEST_TEXT)
}

/// The sorted names of the entries that `keep` accepts, without hidden ones.
pub fn entries(folder: &Path, keep: fn(&Path) -> bool) -> Result<Vec<String>, Problem> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| Problem::io("read", folder, error))?;
    let mut names: Vec<String> = (entries.iter().filter(|entry| keep(&entry.path())))
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| !name.starts_with('.'))
        .collect();
    names.sort();
    Ok(names)
}
