//! Applies differences so that a failure or an interruption leaves the output folder as it was.
//!
//! The new tree is built beside the old one, from hard links to what stays, and the two change
//! places in one system call. Where that is impossible or unwelcome, files are moved one by one,
//! with signals held back, and moved back on a failure.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

use super::survey::{Change, Difference, is_generated_crate};
use crate::problem::Problem;
use crate::signals;

pub fn commit(folder: &Path, differences: &[Difference]) -> Result<(), Problem> {
    let changes: Vec<&Difference> =
        differences.iter().filter(|it| it.change != Change::Foreign).collect();
    if changes.is_empty() {
        return Ok(());
    }
    refuse_foreign_crates(folder, &changes)?;
    let _signals = signals::hold();
    let blame = |error| Problem::io("write", folder, error);
    let folder = if folder.exists() { folder.canonicalize() } else { std::path::absolute(folder) }
        .map_err(blame)?;
    if is_replaceable(&folder) && replace_whole(&folder, &changes).is_ok() {
        return Ok(());
    }
    move_each(&folder, &changes).map_err(blame)
}

/// A crate of the same name that somebody wrote by hand must not be overwritten.
fn refuse_foreign_crates(folder: &Path, changes: &[&Difference]) -> Result<(), Problem> {
    let overwritten = changes.iter().filter(|it| it.change == Change::Changed);
    let crates: BTreeSet<PathBuf> =
        overwritten.filter_map(|it| Some(folder.join(it.path.iter().next()?))).collect();
    let has_any_marker = |it: &Path| {
        WalkDir::new(it).into_iter().flatten().any(|it| super::survey::is_marked(it.path()))
    };
    crates.iter().find(|it| !has_any_marker(it)).map_or(Ok(()), |foreign| {
        let problem = Problem::new(format!(
            "{} was not written by bindsmith, and would be overwritten",
            foreign.display()
        ));
        Err(problem.help("move it away, or choose another folder with --out"))
    })
}

/// Not a folder that holds other people's folders, nor one that a shell is probably in.
fn is_replaceable(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    entries.all(|it| it.is_file() || (!it.is_symlink() && is_generated_crate(&it)))
        && !env::current_dir().is_ok_and(|current| current.starts_with(folder))
}

fn replace_whole(folder: &Path, changes: &[&Difference]) -> io::Result<()> {
    let (parent, name) =
        folder.parent().zip(folder.file_name()).ok_or(io::ErrorKind::Unsupported)?;
    // A fixed name, so that the next run clears away what a killed one left.
    let staging = parent.join(format!(".{}.bindsmith-staging", name.to_string_lossy()));
    _ = fs::remove_dir_all(&staging);
    let outcome = fs::create_dir_all(&staging).and_then(|()| {
        if folder.exists() {
            mirror(folder, &staging)?;
        }
        for change in changes {
            let path = staging.join(&change.path);
            if change.change != Change::Missing {
                fs::remove_file(&path)?;
            }
            match change.wanted {
                Some(text) => write_new(&path, text)?,
                None => prune(&staging, &change.path),
            }
        }
        if folder.exists() { exchange(&staging, folder) } else { fs::rename(&staging, folder) }
    });
    _ = fs::remove_dir_all(&staging);
    outcome
}

fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.path_is_symlink() && entry.path().is_dir() {
            // Writing through the link would change the real output at once.
            return Err(io::ErrorKind::Unsupported.into());
        } else if entry.file_type().is_dir() {
            fs::create_dir_all(&copy)?;
            fs::set_permissions(&copy, entry.metadata()?.permissions())?;
        } else {
            fs::hard_link(entry.path(), &copy)?;
        }
    }
    Ok(())
}

fn move_each(folder: &Path, changes: &[&Difference]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let staging = tempfile::Builder::new().prefix(".bindsmith-staging").tempdir_in(folder)?;
    let mut moves = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let path = folder.join(&change.path);
        if change.change != Change::Missing {
            moves.push((path.clone(), staging.path().join(format!("{index}.old"))));
        }
        if let Some(text) = change.wanted {
            let staged = staging.path().join(format!("{index}.new"));
            write_new(&staged, text)?;
            moves.push((staged, path));
        }
    }
    let mut outcome = Ok(());
    for (done, (from, to)) in moves.iter().enumerate() {
        outcome = create_parent(to).and_then(|()| fs::rename(from, to));
        if outcome.is_err() {
            moves[..done].iter().rev().for_each(|(from, to)| _ = fs::rename(to, from));
            break;
        }
    }
    changes.iter().for_each(|change| prune(folder, &change.path));
    outcome
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    create_parent(path).and_then(|()| fs::write(path, text))
}

/// Removes the folders above `file` that are empty.
fn prune(folder: &Path, file: &Path) {
    for parent in file.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty()) {
        _ = fs::remove_dir(folder.join(parent));
    }
}

#[cfg(target_os = "linux")]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use std::os::unix::ffi::OsStrExt;
    let c_path = |path: &Path| std::ffi::CString::new(path.as_os_str().as_bytes());
    let (a, b, here) = (c_path(a)?, c_path(b)?, libc::AT_FDCWD);
    // SAFETY: both paths end in NUL.
    let status = unsafe {
        libc::syscall(
            libc::SYS_renameat2,
            here,
            a.as_ptr(),
            here,
            b.as_ptr(),
            libc::RENAME_EXCHANGE,
        )
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
