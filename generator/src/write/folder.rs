//! Puts a folder in its place, all or nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::problem::Problem;
use crate::signals;

/// Contents, by path within the folder.
pub type Contents = BTreeMap<PathBuf, Vec<u8>>;

/// Files in a temporary folder, which is removed when this is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &Contents) -> Result<Self, Problem> {
        let filled = tempfile::tempdir()
            .and_then(|folder| fill(folder.path(), files).map(|()| Self(folder)));
        filled.map_err(|error| Problem::io("write in", &std::env::temp_dir(), error))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

fn fill(folder: &Path, files: &Contents) -> io::Result<()> {
    files.iter().try_for_each(|(place, bytes)| {
        let path = folder.join(place);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes))
    })
}

/// Replaces whatever is at `folder`.
pub fn replace(folder: &Path, files: &Contents) -> Result<(), Problem> {
    let _signals = signals::hold();
    let attempt = || {
        let parent = folder.parent().ok_or(io::ErrorKind::NotFound)?;
        fs::create_dir_all(parent)?;
        // Beside it, so that moving is one step, and hidden, so that it is no release.
        let staging = tempfile::Builder::new().prefix(".bindsmith-staging").tempdir_in(parent)?;
        let (new, old) = (staging.path().join("new"), staging.path().join("old"));
        fill(&new, files)?;
        if folder.exists() {
            fs::rename(folder, &old)?;
        }
        fs::rename(&new, folder).inspect_err(|_| _ = fs::rename(&old, folder))
    };
    attempt().map_err(|error| Problem::io("write", folder, error))
}
