//! Replaces files and folders, all or nothing. Every command writes to a project through this.
//!
//! The work is done in a hidden staging folder, inside the folder that is being changed:
//!
//! 1. The new files are written to `new/`.
//! 2. Everything that is replaced or removed is moved to `old/`.
//! 3. `old/` is renamed `discarded/`. This one step decides that the change takes effect.
//! 4. The contents of `new/` are moved into place, and the staging folder is removed.
//!
//! After an error, the moves are undone. Signals wait until the end. If the process is killed
//! outright, [`recover`] later moves `old/` back if it still exists, and otherwise repeats step 4.
//! No move ever overwrites anything, so recovery cannot destroy what a user has written since.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::signals;

/// The name is fixed, so that the next run finds what a killed one left.
const STAGING: &str = ".bindsmith-staging";
const NEW: &str = "new";
const OLD: &str = "old";
const DISCARDED: &str = "discarded";

/// A change to one folder. All paths are relative to that folder.
pub struct Replacement<'a> {
    /// The files or whole folders that go, if they exist.
    pub removed: Vec<&'a Path>,
    pub added: Vec<NewFile<'a>>,
}

pub struct NewFile<'a> {
    pub path: PathBuf,
    pub contents: &'a [u8],
}

struct Move {
    from: PathBuf,
    to: PathBuf,
}

/// Makes moves, and remembers them so that they can be undone.
struct Mover<'a> {
    /// This is `fs::rename`, except in tests that make it fail.
    rename: &'a mut dyn FnMut(&Path, &Path) -> io::Result<()>,
    done: Vec<Move>,
}

/// Applies `replacement` to `folder`, which the caller has locked.
pub fn apply(folder: &Path, replacement: &Replacement) -> io::Result<()> {
    apply_with(folder, replacement, &mut |from, to| fs::rename(from, to))
}

fn apply_with(
    folder: &Path,
    replacement: &Replacement,
    rename: &mut dyn FnMut(&Path, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let _signals = signals::hold();
    let staging = folder.join(STAGING);
    fs::create_dir(&staging)?;
    let mut mover = Mover { rename, done: Vec::new() };
    let outcome = stage_and_move(folder, replacement, &mut mover);
    // If even the undoing fails, the staging folder holds files that `recover` must put back.
    if outcome.is_ok() || mover.undo().is_ok() {
        _ = clean_up(folder);
    }
    outcome
}

fn stage_and_move(folder: &Path, replacement: &Replacement, mover: &mut Mover) -> io::Result<()> {
    let staging = folder.join(STAGING);
    let (old, new) = (staging.join(OLD), staging.join(NEW));
    // `old/` comes first: while it exists, recovery does not use a half-written `new/`.
    fs::create_dir(&old)?;
    fs::create_dir(&new)?;
    for file in &replacement.added {
        write_file(&new.join(&file.path), file.contents)?;
    }
    for path in replacement.removed.iter().filter(|path| is_occupied(&folder.join(path))) {
        create_parent(&old.join(path))?;
        mover.rename(folder.join(path), old.join(path))?;
    }
    mover.rename(old, staging.join(DISCARDED))?;
    match mover.merge(&new, folder)?.first() {
        Some(blocked) => Err(io::Error::other(format!("{} is in the way", blocked.display()))),
        None => Ok(()),
    }
}

/// Whether a run was killed while it was changing `folder`, or is changing it now.
pub fn is_pending(folder: &Path) -> bool {
    is_real_folder(&folder.join(STAGING))
}

/// Undoes or completes the change that a killed run was making. The caller has locked `folder`.
pub fn recover(folder: &Path) -> io::Result<()> {
    if !is_pending(folder) {
        return Ok(());
    }
    let _signals = signals::hold();
    let sources = [OLD, NEW].map(|name| folder.join(STAGING).join(name));
    if let Some(source) = sources.iter().find(|source| is_real_folder(source)) {
        let mut mover = Mover { rename: &mut |from, to| fs::rename(from, to), done: Vec::new() };
        mover.merge(source, folder)?;
    }
    clean_up(folder)
}

impl Mover<'_> {
    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        (self.rename)(&from, &to)?;
        self.done.push(Move { from, to });
        Ok(())
    }

    /// Moves the contents of `source` into `target`, and returns the paths that were already taken.
    fn merge(&mut self, source: &Path, target: &Path) -> io::Result<Vec<PathBuf>> {
        let mut taken = Vec::new();
        for entry in source.read_dir()?.collect::<io::Result<Vec<_>>>()? {
            let (from, to) = (entry.path(), target.join(entry.file_name()));
            if !is_occupied(&to) {
                self.rename(from, to)?;
            } else if is_real_folder(&from) && to.is_dir() {
                taken.extend(self.merge(&from, &to)?);
            } else {
                taken.push(to);
            }
        }
        Ok(taken)
    }

    fn undo(&mut self) -> io::Result<()> {
        self.done.iter().rev().try_for_each(|Move { from, to }| (self.rename)(to, from))
    }
}

/// Removes the staging folder, and the folders that the discarded files have left empty.
fn clean_up(folder: &Path) -> io::Result<()> {
    let staging = folder.join(STAGING);
    let discarded = staging.join(DISCARDED);
    for entry in WalkDir::new(&discarded).min_depth(1).contents_first(true).into_iter().flatten() {
        if entry.file_type().is_dir()
            && let Ok(path) = entry.path().strip_prefix(&discarded)
        {
            _ = fs::remove_dir(folder.join(path));
        }
    }
    // `new/` goes first: left without `old/`, it would look like a change to be completed.
    if is_occupied(&staging.join(NEW)) {
        fs::remove_dir_all(staging.join(NEW))?;
    }
    fs::remove_dir_all(staging)
}

/// Unlike `Path::exists`, this counts a dangling symbolic link.
fn is_occupied(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Unlike `Path::is_dir`, this does not count a symbolic link to a folder.
fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Writes a file, and creates the folders above it.
pub(super) fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    create_parent(path).and_then(|()| fs::write(path, contents))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: [&str; 7] =
        ["a/", "a/changed=1", "a/mine=1", "release/", "release/old=1", "stale/", "stale/file=1"];
    const AFTER: [&str; 7] =
        ["a/", "a/changed=2", "a/mine=1", "fresh/", "fresh/file=2", "release/", "release/new=2"];
    /// Three paths move out, `old/` is renamed, and three paths move in.
    const MOVES: usize = 7;

    fn listing(folder: &Path) -> Vec<String> {
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().flatten();
        let describe = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(folder).unwrap().display().to_string();
            let text = fs::read_to_string(entry.path());
            name.replace('\\', "/") + &text.map_or("/".into(), |text| format!("={text}"))
        };
        entries.map(describe).collect()
    }

    /// Tries to change `BEFORE` into `AFTER`, while the moves whose numbers are in `failing` fail.
    fn attempt(failing: impl std::ops::RangeBounds<usize>) -> (tempfile::TempDir, bool) {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in BEFORE.iter().filter_map(|entry| entry.split_once('=')) {
            write_file(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let new_file = |path: &str| NewFile { path: path.into(), contents: b"2" };
        let replacement = Replacement {
            removed: ["a/changed", "fresh/file", "release", "stale/file"].map(Path::new).into(),
            added: ["a/changed", "fresh/file", "release/new"].map(new_file).into(),
        };
        let mut count = 0;
        let outcome = apply_with(folder.path(), &replacement, &mut |from, to| {
            count += 1;
            if failing.contains(&count) {
                Err(io::Error::other("failed"))
            } else {
                fs::rename(from, to)
            }
        });
        (folder, outcome.is_ok())
    }

    #[test]
    fn an_error_at_any_move_leaves_the_folder_as_it_was() {
        for step in 1..=MOVES + 1 {
            let (folder, is_ok) = attempt(step..=step);
            assert_eq!(is_ok, step > MOVES);
            assert_eq!(listing(folder.path()), if is_ok { AFTER } else { BEFORE }, "{step}");
        }
    }

    /// When every move from some step on fails, the disk is as a kill at that step would leave it.
    #[test]
    fn recovery_from_a_kill_at_any_move_gives_the_old_contents_or_the_new() {
        for step in 2..=MOVES {
            let (folder, _) = attempt(step..);
            assert!(is_pending(folder.path()));
            recover(folder.path()).unwrap();
            assert_eq!(listing(folder.path()), if step > 4 { AFTER } else { BEFORE }, "{step}");
        }
    }

    #[test]
    fn recovery_keeps_what_was_written_after_the_kill() {
        for step in 2..=MOVES {
            let (folder, _) = attempt(step..);
            write_file(&folder.path().join("a/changed"), b"edited").unwrap();
            recover(folder.path()).unwrap();
            assert!(listing(folder.path()).contains(&"a/changed=edited".into()), "{step}");
        }
    }
}
