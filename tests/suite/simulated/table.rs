//! `expected.tsv`, and how it writes values.

use std::fmt::Display;

use rocm_smi::{Error, ErrorKind};
use simulated_gpu::EXPECTED;

/// Each call that does not abort this library, with the value that a C program read.
pub fn rows(library: &str) -> Vec<(&'static str, &'static str)> {
    let mut rows = EXPECTED.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let column = rows.next().unwrap().iter().position(|title| *title == library).unwrap();
    let cells = rows.map(|row| (row[0], row[column]));
    cells.filter(|(_, cell)| !["-", "SIGABRT"].contains(cell)).collect()
}

pub fn failure(error: Error) -> String {
    match (error.kind(), error.status()) {
        (ErrorKind::NotInRelease, _) => "ABSENT",
        (ErrorKind::NotSupported, _) => "NOT_SUPPORTED",
        (ErrorKind::InvalidArgument, _) => "INVALID_ARGS",
        (ErrorKind::Permission, _) => "NO_PERM",
        (ErrorKind::Vendor, Some(15)) => "UNEXPECTED_DATA",
        _ => return error.to_string(),
    }
    .into()
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn or_none(value: Option<impl Display>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}
