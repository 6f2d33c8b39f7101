//! Temporary folders and their contents.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tempfile::TempDir;
use walkdir::WalkDir;

/// An empty folder outside the checkout.
pub fn scratch() -> TempDir {
    tempfile::Builder::new().prefix("bindsmith-test-").tempdir().unwrap()
}

/// Writes a file, and the folders above it.
pub fn write(path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Every file under `root`, by relative path.
pub fn read_tree(root: impl AsRef<Path>) -> BTreeMap<String, String> {
    let files =
        WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file());
    let entry = |file: walkdir::DirEntry| {
        let name = file.path().strip_prefix(&root).unwrap().to_string_lossy().into_owned();
        (name, fs::read_to_string(file.path()).unwrap())
    };
    files.map(entry).collect()
}

/// Copies every file under `from`.
pub fn copy_tree(from: impl AsRef<Path>, to: impl AsRef<Path>) {
    read_tree(from).into_iter().for_each(|(name, text)| write(to.as_ref().join(name), text));
}

/// Adds to the end of a file.
pub fn append(path: impl AsRef<Path>, text: &str) {
    write(&path, fs::read_to_string(&path).unwrap() + text);
}
