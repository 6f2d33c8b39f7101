//! Keeps two runs from using one folder at the same time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::staging::{self, Replacement};
use crate::problem::Problem;
use crate::progress;

/// A folder that no other run changes while this value lives. The folder need not exist yet.
pub struct LockedFolder {
    path: PathBuf,
    /// This is `None` if the folder is missing, or if its file system has no locks.
    lock: Option<File>,
}

impl LockedFolder {
    /// Waits for any writer to finish. Other readers may hold the folder too.
    pub fn for_reading(path: &Path) -> Self {
        Self { path: path.into(), lock: open(path).filter(|file| file.lock_shared().is_ok()) }
    }

    /// Waits for every other run to finish with the folder, then clears up after a killed one.
    pub fn for_writing(path: &Path) -> Result<Self, Problem> {
        let lock = open(path).filter(|file| file.lock().is_ok());
        staging::recover(path)
            .map_err(|error| Problem::io("recover from an interrupted write in", path, error))?;
        Ok(Self { path: path.into(), lock })
    }

    /// Creates and locks the folder, if it was missing when this value was made.
    pub fn create(&mut self) -> Result<(), Problem> {
        if self.lock.is_none() && !self.path.is_file() {
            fs::create_dir_all(&self.path)
                .map_err(|error| Problem::io("write", &self.path, error))?;
            *self = Self::for_writing(&self.path)?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn apply(&mut self, replacement: &Replacement) -> Result<(), Problem> {
        self.create()?;
        staging::apply(&self.path, replacement)
            .map_err(|error| Problem::io("write", &self.path, error))
    }
}

/// Opens the folder in order to lock it, which may mean a wait.
fn open(folder: &Path) -> Option<File> {
    progress::step(format!("Waiting for other runs in {}", folder.display()));
    folder.is_dir().then(|| File::open(folder).ok())?
}

/// Clears up after a run that was killed while it wrote to `folder`, if there was one.
pub fn recover(folder: &Path) -> Result<(), Problem> {
    if staging::is_pending(folder) { LockedFolder::for_writing(folder).map(drop) } else { Ok(()) }
}
