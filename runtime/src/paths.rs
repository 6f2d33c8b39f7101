//! Finds the paths that fit a pattern.
//!
//! These are plain loops, since every program that uses a crate compiles them, and chains of iterators
//! take several times as long to compile.

use std::path::{Path, PathBuf};

/// The paths under `root` that `pattern` stands for, highest version first. Each of its parts may
/// have one `*`. A part without one is taken as it is, whether or not it exists.
pub(crate) fn expand(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![root.to_owned()];
    for part in pattern.split('/') {
        for parent in std::mem::take(&mut paths) {
            match part.split_once('*') {
                Some((start, end)) => {
                    paths.append(&mut entries_named(&parent, start, end).unwrap_or_default())
                }
                None if part.is_empty() => paths.push(parent),
                None => paths.push(parent.join(part)),
            }
        }
    }
    paths
}

/// The entries whose names start and end so, highest version first. `None` if `folder` cannot be read.
pub(crate) fn entries_named(folder: &Path, start: &str, end: &str) -> Option<Vec<PathBuf>> {
    let (mut keys, mut paths) = (Vec::<(Vec<u64>, String)>::new(), Vec::new());
    for entry in folder.read_dir().ok()? {
        let Ok(entry) = entry else { continue };
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)) {
            let key = (numbers_in(&name), name);
            let place = keys.partition_point(|other| *other > key);
            keys.insert(place, key);
            paths.insert(place, entry.path());
        }
    }
    Some(paths)
}

/// Each run of digits, as a number.
pub(crate) fn numbers_in(text: &str) -> Vec<u64> {
    let mut numbers = Vec::new();
    for digits in text.split(|c: char| !c.is_ascii_digit()) {
        if !digits.is_empty() {
            numbers.push(digits.parse().unwrap_or(u64::MAX));
        }
    }
    numbers
}
