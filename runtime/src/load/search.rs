//! The places in which a library is looked for, in order.

use std::path::PathBuf;

use super::environment::variable;
use crate::paths::expand;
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
        Ok(all) => all.into_iter().fold(Vec::new(), |mut places, prefix| {
            places.append(&mut under(source, Ok(prefix), search));
            places
        }),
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
    let mut found = Vec::new();
    for folder in search.folders {
        for soname in search.sonames {
            let file = prefix.join(folder).join(soname);
            if file.exists() {
                found.push(place(Ok(file)));
            }
        }
    }
    if found.is_empty() {
        let (prefix, folders) = (prefix.display(), search.folders.join(", "));
        return vec![place(Err(format!("{prefix}: not in {folders}")))];
    }
    found
}
