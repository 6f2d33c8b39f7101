//! A report on loading a library, to paste into a bug report.

use std::collections::BTreeMap;
use std::fmt;

use crate::safe::{Api, Session};
use crate::{Error, ErrorKind, Shim, detect, load, table};

/// Where a library was looked for, which file was loaded, which release it is and on what evidence,
/// and which calls are unavailable and why.
///
/// Its `Display` text is meant for people, and the wording may change. With `serde` it is a
/// struct of `library` and `lines`, each of which has a `label` and a `text`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Report {
    library: &'static str,
    lines: Vec<Line>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
struct Line {
    label: &'static str,
    text: String,
}

/// Loads the library, starts and ends a session, and reports what happened.
///
/// # Safety
///
/// The file that is found must be a build of `library`, which `api` must describe.
#[inline] // So that only a program which asks for a report compiles this.
pub unsafe fn report(library: &'static table::Library, api: &'static Api) -> Report {
    let mut attempts = Vec::new();
    // SAFETY: the caller guarantees that the file is a build of this library.
    let loaded = unsafe {
        load::find(library, &mut attempts)
            .and_then(|found| Shim::identify(library, api.signatures, found))
    };
    let mut lines = Vec::new();
    let mut add = |label, text| lines.push(Line { label, text });
    attempts.into_iter().for_each(|attempt| add("tried", attempt));
    match loaded {
        Err(error) => {
            let text = error.to_string();
            let reason = text.lines().filter(|line| !line.starts_with(' ')).collect::<Vec<_>>();
            add("not loaded", reason.join(" ").replace(" Tried:", ""));
        }
        Ok(loaded) => {
            let file = loaded.handle().file().unwrap_or(loaded.path().into());
            add("loaded", file.display().to_string());
            // SAFETY: the caller guarantees that `api` describes this library.
            let session = unsafe { Session::start(&loaded, api, None, &[0_u64; 0]) };
            // Some libraries give their version only in a session.
            let shim = session.as_ref().map_or(&loaded, Session::shim);
            add("release", shim.release().to_string());
            // SAFETY: the session, if there is one, outlives the witness.
            let witness = unsafe { shim.witness(session.is_ok()) };
            for line in detect::describe(library, &witness) {
                add("evidence", line);
            }
            let detected = detect::weigh(&library.fingerprints, &witness);
            if detected != shim.release().candidates {
                let (variable, detected) =
                    (library.variable_stem, detected.describe(&library.fingerprints));
                add("evidence", format!("{variable}_RELEASE narrows it from {detected}"));
            }
            let outcome = session.as_ref().map_or_else(Error::to_string, |_| "starts".into());
            add("session", outcome);
            for line in unavailable(shim, api) {
                add("unavailable", line);
            }
        }
    }
    Report { library: library.name, lines }
}

/// Lists the functions that have no callable signature, with one line for each reason.
#[inline]
fn unavailable(shim: &Shim, api: &Api) -> Vec<String> {
    let mut functions: BTreeMap<&str, Vec<Result<_, Error>>> = BTreeMap::new();
    for (index, signature) in api.signatures.iter().enumerate() {
        functions.entry(signature.function).or_default().push(shim.address(index));
    }
    let mut reasons: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (function, outcomes) in functions {
        let errors: Option<Vec<Error>> = outcomes.into_iter().map(Result::err).collect();
        let most_specific = errors
            .into_iter()
            .flatten()
            .max_by_key(|error| error.kind() != ErrorKind::NotInRelease);
        if let Some(error) = most_specific {
            reasons.entry(error.message().into()).or_default().push(function);
        }
    }
    let lines =
        reasons.into_iter().map(|(reason, names)| format!("{reason}: {}", names.join(", ")));
    Some(lines.collect::<Vec<_>>()).filter(|lines| !lines.is_empty()).unwrap_or(vec!["none".into()])
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.library)?;
        self.lines.iter().try_for_each(|Line { label, text }| write!(f, "\n  {label:<12} {text}"))
    }
}
