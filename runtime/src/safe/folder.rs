//! A device's folder in sysfs, which is used to check what a library reports about the device.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::Folders;
use crate::paths::{entries_named, expand};
use crate::{Error, ErrorKind};

/// How often calls check that the device is still present. A driver takes longer than this to reuse
/// a lost device's number.
const RECHECK_AFTER: Duration = Duration::from_millis(100);
/// Linux's `ENODEV`.
const NO_SUCH_DEVICE: i32 = 19;

pub(super) struct DeviceFolder {
    rules: &'static Folders,
    path: PathBuf,
    /// A device that is bound to its driver again has the same path, but a new inode.
    inode: u64,
    /// The files that matched each pattern at startup, so that a file which disappears is noticed.
    files: Vec<DeviceFile>,
    is_lost: AtomicBool,
    opened_at: Instant,
    /// When the next presence check is due, in milliseconds since `opened_at`.
    next_check: AtomicU64,
}

struct DeviceFile {
    pattern: &'static str,
    path: PathBuf,
    may_be_empty: bool,
    has_been_read: AtomicBool,
}

#[cfg(unix)]
fn inode(entry: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(entry)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}

/// The path and inode of each entry of a folder, in no order.
pub(super) struct Listing(Vec<(PathBuf, u64)>);

impl Listing {
    pub(super) fn of(folder: &str) -> Option<Self> {
        let mut entries = Vec::new();
        for path in entries_named(Path::new(folder), "", "")? {
            let inode = inode(&path.symlink_metadata().ok()?);
            entries.push((path, inode));
        }
        Some(Self(entries))
    }
}

impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|entry| other.0.contains(entry))
    }
}

/// The files under `folder` that match `pattern`, each part of which may have one `*`.
fn matching_files(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = expand(folder, pattern);
    paths.retain(|path| path.metadata().is_ok_and(|entry| !entry.is_dir()));
    paths
}

impl DeviceFolder {
    pub(super) fn open(path: PathBuf, rules: &'static Folders) -> Option<Self> {
        let mut files = Vec::new();
        for &pattern in rules.files {
            let may_be_empty = rules.may_be_empty.contains(&pattern);
            for path in matching_files(&path, pattern) {
                files.push(DeviceFile { pattern, path, may_be_empty, has_been_read: false.into() });
            }
        }
        Some(Self {
            rules,
            inode: inode(&path.symlink_metadata().ok()?),
            files,
            path,
            is_lost: false.into(),
            opened_at: Instant::now(),
            next_check: 0.into(),
        })
    }

    /// Fails if the device is gone, and keeps failing even if it comes back.
    pub(super) fn check_presence(&self) -> Result<(), Error> {
        let is_same = |entry: Metadata| inode(&entry) == self.inode && self.path.exists();
        if !self.is_lost.load(Ordering::Relaxed) && self.path.symlink_metadata().is_ok_and(is_same)
        {
            return Ok(());
        }
        self.is_lost.store(true, Ordering::Relaxed);
        self.next_check.store(0, Ordering::Relaxed);
        let message = format!("the device was removed from {}", self.path.display());
        Err(Error::new(ErrorKind::DeviceLost, message))
    }

    /// Like [`Self::check_presence`], but rate-limited, so it is cheap enough for every call.
    #[inline]
    pub(super) fn check_presence_if_due(&self) -> Result<(), Error> {
        let now = self.opened_at.elapsed();
        if (now.as_millis() as u64) < self.next_check.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.next_check.store((now + RECHECK_AFTER).as_millis() as u64, Ordering::Relaxed);
        self.check_presence()
    }

    /// Fails unless each file that matched one of `patterns` at startup can be read now.
    pub(super) fn check_files(&self, patterns: &[&str]) -> Result<(), Error> {
        let mut files = self.files.iter().filter(|file| patterns.contains(&file.pattern));
        files.try_for_each(|file| {
            file.read().map_err(|failure| {
                let kind = match failure.raw_os_error() {
                    Some(NO_SUCH_DEVICE) => ErrorKind::DeviceLost,
                    Some(number) if self.means_busy(number) => ErrorKind::Busy,
                    _ => ErrorKind::InvalidData,
                };
                Error::new(kind, format!("cannot read {}: {failure}", file.path.display()))
            })
        })
    }

    pub(super) fn means_busy(&self, errno: i32) -> bool {
        self.rules.busy_errno.contains(&errno)
    }
}

impl DeviceFile {
    fn read(&self) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        /// Linux's `EPERM`, which comes from the driver and not from the file's permissions.
        const NOT_PERMITTED: i32 = 1;
        // A driver produces its whole answer at the first read, so a short read is enough.
        match File::open(&self.path).and_then(|mut file| file.read(&mut [0; 64])) {
            Ok(0) if self.may_be_empty && !self.has_been_read.load(Ordering::Relaxed) => Ok(()),
            Ok(0) => Err(io::Error::other("it is empty")),
            Ok(_) => {
                self.has_been_read.store(true, Ordering::Relaxed);
                Ok(())
            }
            // Drivers list some files that are never readable on this GPU model or for this user.
            Err(failure)
                if matches!(failure.kind(), Unsupported | InvalidInput | PermissionDenied)
                    && failure.raw_os_error() != Some(NOT_PERMITTED)
                    && !self.has_been_read.load(Ordering::Relaxed) =>
            {
                Ok(())
            }
            Err(failure) => Err(failure),
        }
    }
}
