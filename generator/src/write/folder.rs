//! Writes a whole folder, either in a project or as a temporary copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::LockedFolder;
use super::staging::{NewFile, Replacement, write_file};
use crate::problem::Problem;

/// The bytes of each file, by its path within the folder.
pub type Contents = BTreeMap<PathBuf, Vec<u8>>;

/// Files in a temporary folder, which is removed when this is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &Contents) -> Result<Self, Problem> {
        let filled = tempfile::tempdir().and_then(|folder| {
            files
                .iter()
                .try_for_each(|(path, bytes)| write_file(&folder.path().join(path), bytes))?;
            Ok(Self(folder))
        });
        filled.map_err(|error| Problem::io("write in", &std::env::temp_dir(), error))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Puts a folder called `name` with these files into `parent`, in place of any that is there.
pub fn replace(parent: &mut LockedFolder, name: &str, files: &Contents) -> Result<(), Problem> {
    let folder = Path::new(name);
    let added = files.iter().map(|(path, contents)| NewFile { path: folder.join(path), contents });
    parent.apply(&Replacement { removed: vec![folder], added: added.collect() })
}
