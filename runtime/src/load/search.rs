//! The places in which a library is looked for, in order.

use std::path::{Path, PathBuf};

use super::environment::variable;
use crate::table::{Library, Search};

/// One attempt: where the idea came from, and the file to open or why there is none.
pub(super) struct Place {
    pub(super) source: String,
    pub(super) file: Result<PathBuf, String>,
    /// The user named this exact file, so the search ends if it does not load.
    pub(super) is_required: bool,
}

impl Place {
    fn new(source: &str, file: Result<PathBuf, String>) -> Self {
        Self { source: source.into(), file, is_required: false }
    }
}

/// The places to try. The iterator is lazy, so no folder is read after the library has been found.
pub(super) fn places(library: &Library) -> impl Iterator<Item = Place> {
    let search = &library.search;
    // On Windows nothing but System32 is trusted.
    let named_file = (!search.is_for_windows).then(|| {
        let source = format!("{}_LIBRARY", library.variable_stem);
        let file = variable(&source).map(PathBuf::from).map_err(String::from);
        Place { is_required: file.is_ok(), source, file }
    });
    let named_prefix =
        (search.prefix_variable.into_iter()).flat_map(|name| under(name, folder_in(name), search));
    let loader = if search.is_for_windows { "System32" } else { "system loader" };
    let by_loader = search.sonames.iter().map(move |soname| Place::new(loader, Ok(soname.into())));
    let usual = search.prefixes.iter().flat_map(|pattern| usual(pattern, search));
    named_file.into_iter().chain(named_prefix).chain(by_loader).chain(usual)
}

/// The folder in a variable. A relative path is refused, since it would depend on the working directory.
fn folder_in(name: &str) -> Result<PathBuf, String> {
    let folder = PathBuf::from(variable(name)?);
    match folder.is_absolute() {
        true => Ok(folder),
        false => Err(format!("{} is not an absolute path", folder.display())),
    }
}

/// The library's files in the usual installation prefixes that match `pattern`.
fn usual(pattern: &str, search: &Search) -> Vec<Place> {
    let (start, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let (source, root) = match start.strip_prefix('$') {
        Some(name) => (name, folder_in(name)),
        None => ("usual folder", Ok("/".into())),
    };
    let prefixes = root.and_then(|root| match expand(&root, rest) {
        none if none.is_empty() => Err(format!("{}: no such folder", root.join(rest).display())),
        prefixes => Ok(prefixes),
    });
    match prefixes {
        Ok(all) => all.into_iter().flat_map(|prefix| under(source, Ok(prefix), search)).collect(),
        Err(reason) => vec![Place::new(source, Err(reason))],
    }
}

/// The library's files in one installation prefix.
fn under(source: &str, prefix: Result<PathBuf, String>, search: &Search) -> Vec<Place> {
    let place = |file| Place::new(source, file);
    let prefix = match prefix {
        Ok(prefix) => prefix,
        Err(reason) => return vec![place(Err(reason))],
    };
    let files = (search.folders.iter().map(|folder| prefix.join(folder)))
        .flat_map(|folder| search.sonames.iter().map(move |soname| folder.join(soname)));
    let found: Vec<_> = files.filter(|file| file.exists()).map(|file| place(Ok(file))).collect();
    if found.is_empty() {
        let (prefix, folders) = (prefix.display(), search.folders.join(", "));
        return vec![place(Err(format!("{prefix}: not in {folders}")))];
    }
    found
}

/// The folders under `root` that a pattern stands for, highest version first.
fn expand(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let parts = pattern.split('/').filter(|part| !part.is_empty());
    parts.fold(vec![root.into()], |parents, part| {
        let children = |parent: PathBuf| match part.strip_suffix('*') {
            Some(stem) => starting_with(&parent, stem),
            None => vec![parent.join(part)],
        };
        parents.into_iter().flat_map(children).collect()
    })
}

fn starting_with(parent: &Path, stem: &str) -> Vec<PathBuf> {
    let entries = parent.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = (entries.filter_map(|entry| entry.file_name().into_string().ok()))
        .filter(|name| name.starts_with(stem))
        .collect();
    names.sort_by_cached_key(|name| (numbers_in(name), name.clone()));
    names.iter().rev().map(|name| parent.join(name)).collect()
}

fn numbers_in(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
