//! Faults that a test injects into a simulated GPU while a program reads it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::fs::{CWD, Mode, OFlags, mkfifoat, open};
use unpack::entries;

use crate::symlink;

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A read gives nothing.
    Empty,
    /// A read fails with `EIO`.
    Unreadable,
    /// Opening it does not return.
    Blocking,
    /// It does not exist.
    Gone,
}

/// One GPU of a simulated machine.
pub struct SimulatedGpu {
    sys: PathBuf,
    folder: PathBuf,
}

/// An active fault. Dropping it ends the fault.
#[must_use]
pub struct Injected {
    path: PathBuf,
    /// Where the real file or folder is kept during the fault.
    aside: PathBuf,
}

/// A GPU that is gone. Dropping this brings it back.
#[must_use]
pub struct Removed(Vec<Injected>);

impl Drop for Removed {
    fn drop(&mut self) {
        self.0.drain(..).rev().for_each(drop);
    }
}

/// Sees which files of a GPU are opened.
pub struct Watch {
    events: OwnedFd,
    folders: BTreeMap<i32, PathBuf>,
}

impl Watch {
    /// The files that were opened since the last call, as paths relative to the GPU's folder.
    pub fn opened(&self) -> BTreeSet<String> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let (mut reader, mut files) =
            (inotify::Reader::new(&self.events, &mut buffer), BTreeSet::new());
        while let Ok(event) = reader.next() {
            let name = event.file_name().filter(|_| !event.events().contains(ReadFlags::ISDIR));
            let path = name.map(|name| self.folders[&event.wd()].join(&*name.to_string_lossy()));
            files.extend(path.map(|path| path.display().to_string()));
        }
        files
    }
}

impl SimulatedGpu {
    /// The GPUs of the machine whose `/sys` is at `sys`, in the order of their addresses.
    pub fn all(sys: impl AsRef<Path>) -> Result<Vec<Self>> {
        let sys = sys.as_ref();
        let mut links = entries(&sys.join("bus/pci/drivers/amdgpu"));
        links.sort();
        links
            .iter()
            .map(|link| Ok(Self { sys: sys.into(), folder: link.canonicalize()? }))
            .collect()
    }

    /// Its PCI address, as Linux writes it.
    pub fn address(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Starts to note which of its files are opened.
    pub fn watch(&self) -> Result<Watch> {
        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let (mut folders, mut pending) = (BTreeMap::new(), vec![self.folder.clone()]);
        while let Some(folder) = pending.pop() {
            pending.extend(
                entries(&folder).into_iter().filter(|entry| entry.is_dir() && !entry.is_symlink()),
            );
            let number = inotify::add_watch(&events, &folder, WatchFlags::OPEN)?;
            folders.insert(number, folder.strip_prefix(&self.folder)?.to_owned());
        }
        Ok(Watch { events, folders })
    }

    /// The text of a file, by its path from the GPU's folder. `hwmon/*/` stands for its one monitor.
    pub fn read(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.path(file)).ok().map(|text| text.trim().into())
    }

    fn path(&self, file: &str) -> PathBuf {
        match (file.strip_prefix("hwmon/*/"), entries(&self.folder.join("hwmon")).first()) {
            (Some(name), Some(monitor)) => monitor.join(name),
            _ => self.folder.join(file),
        }
    }

    /// Injects a fault into a file, which is named as for [`read`](Self::read). `Gone` also works
    /// on a folder.
    pub fn inject(&self, file: &str, fault: Fault) -> Result<Injected> {
        let injected = self.put_aside(self.path(file))?;
        match fault {
            Fault::Empty => fs::write(&injected.path, "")?,
            // No process has the address 0 mapped.
            Fault::Unreadable => symlink("/proc/self/mem", &injected.path)?,
            Fault::Blocking => mkfifoat(CWD, &injected.path, Mode::RUSR | Mode::WUSR)?,
            Fault::Gone => {}
        }
        Ok(injected)
    }

    /// Removes the whole GPU, with the links to it and its compute nodes. As in the kernel, the
    /// later nodes are renumbered.
    pub fn remove(&self) -> Result<Removed> {
        let mut removed = Removed(Vec::new());
        let lists = ["class/drm", "class/hwmon", "bus/pci/devices", "bus/pci/drivers/amdgpu"];
        for link in lists.iter().flat_map(|list| entries(&self.sys.join(list))) {
            if link.canonicalize()?.starts_with(&self.folder) {
                removed.0.push(self.put_aside(link)?);
            }
        }
        removed.0.push(self.put_aside(self.folder.clone())?);
        let bus = u64::from_str_radix(self.address().split(':').nth(1).unwrap_or_default(), 16)?;
        let (nodes, mut gone) = (self.sys.join("class/kfd/kfd/topology/nodes"), 0);
        for number in 1..entries(&nodes).len() {
            let path = nodes.join(number.to_string());
            let properties = fs::read_to_string(path.join("properties"))?;
            let location = properties.lines().find_map(|line| line.strip_prefix("location_id "));
            if location.unwrap_or_default().parse::<u64>()? >> 8 == bus {
                removed.0.push(self.put_aside(path)?);
                gone += 1;
            } else if gone > 0 {
                let aside = nodes.join((number - gone).to_string());
                fs::rename(&path, &aside)?;
                removed.0.push(Injected { path, aside });
            }
        }
        Ok(removed)
    }

    fn put_aside(&self, path: PathBuf) -> Result<Injected> {
        let aside = self.sys.join(path.to_string_lossy().replace('/', "_"));
        fs::rename(&path, &aside)?;
        Ok(Injected { path, aside })
    }
}

impl Injected {
    /// Waits until a thread opens the file, and keeps it blocked until the result is dropped. It
    /// gives up once `is_over` is true.
    pub fn hold_reader_unless(&self, is_over: impl Fn() -> bool) -> Option<File> {
        loop {
            match writer(&self.path) {
                None if !is_over() => thread::sleep(Duration::from_micros(100)),
                held => return held,
            }
        }
    }
}

/// Opens the pipe for writing, which succeeds only if a reader is waiting. That reader gets
/// end-of-file once the result is dropped.
fn writer(pipe: &Path) -> Option<File> {
    open(pipe, OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())
        .ok()
        .map(File::from)
}

impl Drop for Injected {
    fn drop(&mut self) {
        // A hard link keeps the pipe reachable, to release a thread that has just opened it.
        let pipe = self.aside.with_extension("pipe");
        let is_pipe = self.path.metadata().is_ok_and(|entry| entry.file_type().is_fifo());
        _ = is_pipe.then(|| fs::hard_link(&self.path, &pipe));
        // The machine may have been removed already.
        _ = fs::rename(&self.aside, &self.path);
        if is_pipe {
            drop(writer(&pipe));
            _ = fs::remove_file(pipe);
        }
    }
}
