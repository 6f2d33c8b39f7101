//! Reads input files as text, and refuses those that are too large or binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::problem::{Position, Problem};

/// The size limit of a header, in MiB. It is far above that of any real one.
pub const LARGEST_HEADER: u64 = 32;
/// The size limit of any other input file, in MiB.
pub const LARGEST_TEXT: u64 = 4;

/// A file's text, without a byte-order mark or carriage returns.
pub struct Decoded {
    pub text: String,
    /// Whether some bytes were not UTF-8. The text has U+FFFD in their place.
    has_invalid_bytes: bool,
}

/// Reads a file, and notes a warning for [`take_warnings`] if it is not UTF-8.
pub fn read(path: &Path, most_mebibytes: u64) -> Result<String, Problem> {
    let Decoded { text, has_invalid_bytes } = read_without_warning(path, most_mebibytes)?;
    if has_invalid_bytes && let Some(line) = first_line_with(&text, char::REPLACEMENT_CHARACTER) {
        invalid_files().insert(path.into(), line);
    }
    Ok(text)
}

/// Like [`read`], for a file that may be a temporary copy, whose name would not help the user.
pub fn read_without_warning(path: &Path, most_mebibytes: u64) -> Result<Decoded, Problem> {
    let metadata = fs::metadata(path).map_err(|error| Problem::io("read", path, error))?;
    let refuse = |reason: &str| Problem::new(reason).in_file(path);
    if !metadata.is_file() {
        return Err(refuse("it is a folder or a device, and no file"));
    }
    if metadata.len() > most_mebibytes << 20 {
        let problem = refuse(&format!("it is larger than the limit of {most_mebibytes} MiB"));
        return Err(problem.help("check that it is the file that is meant"));
    }
    let bytes = fs::read(path).map_err(|error| Problem::io("read", path, error))?;
    let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(line) = first_line_with(&text, '\0') {
        let problem = refuse("it is binary: this line has a zero byte");
        return Err(problem.help("name a text file in UTF-8").at(Position { line, column: 1 }));
    }
    Ok(Decoded { text: text.replace("\r\n", "\n").replace('\r', "\n"), has_invalid_bytes })
}

fn first_line_with(text: &str, character: char) -> Option<usize> {
    text.find(character).map(|index| 1 + text[..index].matches('\n').count())
}

/// The files read so far that are not UTF-8, each with its first such line. Several stages and
/// threads read the same file, so the warnings are gathered here and printed once, in order.
fn invalid_files() -> MutexGuard<'static, BTreeMap<PathBuf, usize>> {
    static FILES: Mutex<BTreeMap<PathBuf, usize>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One warning for each file that was not UTF-8, since the last call.
pub fn take_warnings() -> Vec<String> {
    let warning = |(file, line): (PathBuf, usize)| {
        format!(
            "warning: {}:{line}: bytes that are not UTF-8 are read as U+FFFD\n  help: save the file as UTF-8",
            file.display()
        )
    };
    std::mem::take(&mut *invalid_files()).into_iter().map(warning).collect()
}
