//! An account of loading a library, for a bug report.

use std::collections::BTreeMap;
use std::fmt;

use crate::safe::{Api, Session};
use crate::{Error, ErrorKind, Shim, detect, load, table};

/// Where a library was looked for, what was loaded, which release that is and on what evidence, and
/// which calls are unavailable and why. It displays as text for people, whose wording may change.
#[derive(Clone, Debug)]
pub struct Report {
    library: &'static str,
    lines: Vec<(&'static str, String)>,
}

/// Loads the library, and starts and ends a session.
///
/// # Safety
///
/// The file that is found must be a build of `library`, which `api` must describe.
#[inline] // So that only a program which asks for a report compiles this.
pub unsafe fn report(library: &'static table::Library, api: &'static Api) -> Report {
    let mut attempts = Vec::new();
    // SAFETY: the caller vouches for the file.
    let loaded = unsafe {
        load::find(library, &mut attempts)
            .and_then(|found| Shim::identify(library, api.signatures, found))
    };
    let mut lines: Vec<_> = attempts.into_iter().map(|attempt| ("tried", attempt)).collect();
    match loaded {
        Err(error) => {
            let text = error.to_string();
            let reason = text.lines().filter(|line| !line.starts_with(' ')).collect::<Vec<_>>();
            lines.push(("not loaded", reason.join(" ").replace(" Tried:", "")));
        }
        Ok(shim) => {
            let release = shim.release();
            lines.push((
                "loaded",
                shim.handle.file().unwrap_or(shim.path().into()).display().to_string(),
            ));
            lines.push(("release", release.to_string()));
            // SAFETY: as above.
            let (detected, evidence) = unsafe { detect::explain(library, shim.handle) };
            lines.extend(evidence.into_iter().map(|line| ("evidence", line)));
            if detected != *release {
                let variable = library.variable_stem;
                lines.push(("evidence", format!("{variable}_RELEASE narrows it from {detected}")));
            }
            // SAFETY: the caller vouches for the tables.
            let session = unsafe { Session::start(&shim, api) };
            lines.push(("session", session.map_or_else(|it| it.to_string(), |_| "starts".into())));
            lines.extend(unavailable(&shim, api).into_iter().map(|line| ("unavailable", line)));
        }
    }
    Report { library: library.name, lines }
}

/// A line for each reason, with the functions that none of their signatures can call.
#[inline]
fn unavailable(shim: &Shim, api: &Api) -> Vec<String> {
    let mut functions: BTreeMap<&str, Vec<Result<_, Error>>> = BTreeMap::new();
    for (index, signature) in api.signatures.iter().enumerate() {
        functions.entry(signature.function).or_default().push(shim.address(index));
    }
    let mut reasons: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (function, outcomes) in functions {
        let errors: Option<Vec<Error>> = outcomes.into_iter().map(Result::err).collect();
        let telling =
            errors.into_iter().flatten().max_by_key(|it| it.kind() != ErrorKind::NotInRelease);
        if let Some(error) = telling {
            reasons.entry(error.message().into()).or_default().push(function);
        }
    }
    let lines =
        reasons.into_iter().map(|(reason, names)| format!("{reason}: {}", names.join(", ")));
    Some(lines.collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(vec!["none".into()])
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.library)?;
        self.lines.iter().try_for_each(|(label, text)| write!(f, "\n  {label:<12} {text}"))
    }
}
