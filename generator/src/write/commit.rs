//! Applies the differences that a survey found to the output folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::LockedFolder;
use super::staging::{NewFile, Replacement};
use super::survey::{Difference, FileState, is_marked};
use crate::problem::Problem;

/// Writes and removes the generator's own files, all or nothing. Foreign files are not touched.
pub fn commit(folder: &mut LockedFolder, differences: &[Difference]) -> Result<(), Problem> {
    let changes: Vec<&Difference> =
        differences.iter().filter(|difference| difference.state != FileState::Foreign).collect();
    if changes.is_empty() {
        return Ok(());
    }
    refuse_foreign_crates(folder.path(), &changes)?;
    let added = changes.iter().filter_map(|change| {
        Some(NewFile { path: change.path.clone(), contents: change.wanted?.as_bytes() })
    });
    let removed = changes.iter().map(|change| &*change.path);
    folder.apply(&Replacement { removed: removed.collect(), added: added.collect() })
}

/// A crate of the same name that somebody wrote by hand must not be overwritten.
fn refuse_foreign_crates(folder: &Path, changes: &[&Difference]) -> Result<(), Problem> {
    let overwritten = changes.iter().filter(|difference| difference.state == FileState::Changed);
    let crates: BTreeSet<PathBuf> = overwritten
        .filter_map(|difference| Some(folder.join(difference.path.iter().next()?)))
        .collect();
    let has_any_marker =
        |root: &Path| WalkDir::new(root).into_iter().flatten().any(|entry| is_marked(entry.path()));
    crates.iter().find(|root| !has_any_marker(root)).map_or(Ok(()), |foreign| {
        let problem = Problem::new(format!(
            "{} was not written by bindsmith, and would be overwritten",
            foreign.display()
        ));
        Err(problem.help("move it away, or choose another folder with --out"))
    })
}
