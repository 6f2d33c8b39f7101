//! Reads input files as people save them, and refuses what is too large or no text.

use std::fs;
use std::path::Path;

use crate::problem::{Position, Problem};

/// In MiB, far above what is in use.
pub const LARGEST_HEADER: u64 = 32;
pub const LARGEST_TEXT: u64 = 4;

/// As UTF-8, or else as Latin-1, in which any bytes are text.
pub fn decode(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Into::into)
}

/// Without the byte-order mark and carriage returns that an editor may have added.
pub fn read(path: &Path, most_mebibytes: u64) -> Result<String, Problem> {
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
    if let Some(at) = bytes.iter().position(|it| *it == 0) {
        let line = 1 + bytes[..at].iter().filter(|it| **it == b'\n').count();
        let problem = match bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                refuse("it is in UTF-16").help("save it as UTF-8")
            }
            _ => refuse("it is binary: this line has a zero byte").help("name a text file"),
        };
        return Err(problem.at(Position { line, column: 1 }));
    }
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
    // Line by line, since a file that two editors have touched may have both encodings.
    let text: String = bytes.split_inclusive(|it| *it == b'\n').map(decode).collect();
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
