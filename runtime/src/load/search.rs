//! The places in which a library is looked for, in order.

use std::env;
use std::path::{Path, PathBuf};

use crate::table::{Library, Search};

/// One attempt: where the idea came from, and the file to open or why there is none.
pub(super) struct Place {
    pub(super) source: String,
    pub(super) file: Result<PathBuf, String>,
}

/// Lazy, so that no folder is read once the system loader has found the library.
pub(super) fn places(library: &Library) -> impl Iterator<Item = Place> {
    let search = &library.search;
    let variable = format!("{}_LIBRARY", library.variable_stem);
    // On Windows nothing but System32 is trusted.
    let stated =
        (!search.is_for_windows).then(|| Place { file: path_in(&variable), source: variable });
    let loader = if search.is_for_windows { "System32" } else { "system loader" };
    let by_loader = (search.sonames.iter())
        .map(move |soname| Place { source: loader.into(), file: Ok(soname.into()) });
    let by_variable = search.prefix_variable.into_iter().flat_map(|variable| {
        let prefix = path_in(variable).and_then(|prefix| match prefix.is_absolute() {
            true => Ok(prefix),
            false => Err(format!("{} is not an absolute path", prefix.display())),
        });
        under(variable, prefix, search)
    });
    let usual = (search.prefixes.iter().flat_map(|pattern| expand(pattern)))
        .flat_map(|prefix| under("usual folder", prefix, search));
    stated.into_iter().chain(by_loader).chain(by_variable).chain(usual)
}

fn path_in(variable: &str) -> Result<PathBuf, String> {
    let value = env::var_os(variable).filter(|value| !value.is_empty());
    value.map(PathBuf::from).ok_or_else(|| "not set".into())
}

fn under(source: &str, prefix: Result<PathBuf, String>, search: &Search) -> Vec<Place> {
    let place = |file| Place { source: source.into(), file };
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

/// The folders that a pattern with a final `*` stands for, highest version first.
fn expand(pattern: &str) -> Vec<Result<PathBuf, String>> {
    let Some((parent, stem)) = pattern.strip_suffix('*').and_then(|it| it.rsplit_once('/')) else {
        return vec![Ok(pattern.into())];
    };
    let parent = Path::new("/").join(parent);
    let entries = parent.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = (entries.filter_map(|entry| entry.file_name().into_string().ok()))
        .filter(|name| name.starts_with(stem))
        .collect();
    if names.is_empty() {
        return vec![Err(format!("{pattern}: no such folder"))];
    }
    names.sort_by_cached_key(|name| (numbers_in(name), name.clone()));
    names.iter().rev().map(|name| Ok(parent.join(name))).collect()
}

fn numbers_in(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
