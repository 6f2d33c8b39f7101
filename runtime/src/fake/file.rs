//! The file format of recordings.

use std::io;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::Catalog;
use crate::detect::Candidates;
use crate::{Error, ErrorKind};

const FORMAT: u64 = 1;

/// What every format starts with.
#[derive(Deserialize)]
struct Header {
    format: u64,
    #[serde(rename = "crate")]
    crate_name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(dead_code, reason = "the header has been read, and the note is for people")]
struct File {
    format: u64,
    #[serde(rename = "crate")]
    crate_name: String,
    #[serde(default)]
    note: String,
    release: Vec<String>,
    calls: Vec<Line>,
}

/// One outcome of a call, which came so many `times` in a row.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Line {
    pub(super) on: String,
    pub(super) call: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) with: Vec<Box<RawValue>>,
    #[serde(default, deserialize_with = "even_if_null", skip_serializing_if = "Option::is_none")]
    pub(super) gives: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fails: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) times: Option<std::num::NonZeroU64>,
}

fn even_if_null<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<RawValue>>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

pub(super) fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidData, format!("the recording is damaged: {reason}"))
}

pub(super) fn io_error(verb: &str, path: &Path, error: &io::Error) -> Error {
    let kind = match error.kind() {
        io::ErrorKind::NotFound => ErrorKind::NotFound,
        io::ErrorKind::PermissionDenied => ErrorKind::Permission,
        io::ErrorKind::InvalidData => ErrorKind::InvalidData,
        _ => ErrorKind::InvalidArgument,
    };
    Error::new(kind, format!("cannot {verb} {}: {error}", path.display()))
}

pub(super) fn parse(catalog: &Catalog, text: &str) -> Result<(Candidates, Vec<Line>), Error> {
    let (text, own) = (text.trim_start_matches('\u{feff}'), catalog.crate_name);
    let refuse = |message| Error::new(ErrorKind::InvalidData, message);
    let Header { format, crate_name } = serde_json::from_str(text)
        .map_err(|error| refuse(format!("this is no recording, or a damaged one: {error}")))?;
    if format != FORMAT {
        return Err(refuse(format!(
            "the recording has format {format}, and this version of {own} reads format {FORMAT}"
        )));
    }
    if crate_name != own {
        return Err(refuse(format!(
            "the recording was made with the crate {crate_name:?}, and this is {own:?}"
        )));
    }
    let File { release, calls, .. } = serde_json::from_str(text).map_err(damaged)?;
    let candidates =
        Candidates::from_names(&catalog.library.fingerprints, &release).ok_or_else(|| {
            refuse(format!(
                "the recording is of release {release:?}, which this version of {own} does not know"
            ))
        })?;
    Ok((candidates, calls))
}

/// JSON with a line for each call, so that people can read, edit and compare it.
pub(super) fn print(
    catalog: &Catalog,
    note: &str,
    candidates: Candidates,
    calls: &[Line],
) -> String {
    fn json(value: impl Serialize) -> String {
        serde_json::to_string(&value).expect("texts, lists and errors are always JSON")
    }
    let (name, note) = (json(catalog.crate_name), json(note));
    let release = json(candidates.to_names(&catalog.library.fingerprints));
    let calls: Vec<_> = calls.iter().map(|line| format!("\n    {}", json(line))).collect();
    format!(
        "{{\n  \"format\": {FORMAT},\n  \"crate\": {name},\n  \"note\": {note},\n  \
         \"release\": {release},\n  \"calls\": [{}\n  ]\n}}\n",
        calls.join(",")
    )
}
