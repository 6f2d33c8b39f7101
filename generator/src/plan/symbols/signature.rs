//! The rows of a crate's table of signatures.

use super::candidates::{Candidate, Export, candidates, declaration};
use super::reach::Reach;
use crate::history::History;
use crate::history::abi::Declaration;
use crate::release::{ReleaseId, ReleaseSet};
use crate::rules::Rules;

/// One way to call a function, and so one row of a crate's table of signatures.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Its variant in the crate's `Function` enum, which is unique in the table.
    pub key: String,
    pub function: String,
    pub reach: Reach,
    /// The symbols, in the order in which they are tried.
    pub exports: Vec<Export>,
}

/// The row for a raw method that `releases` share. A symbol fits if it suits all their declarations.
pub fn exact_signature(
    history: &History,
    rules: &Rules,
    name: &str,
    releases: &ReleaseSet,
    key: String,
) -> Signature {
    let callers: Vec<_> =
        releases.iter().filter_map(|release| declaration(history, name, *release)).collect();
    signature(history, rules, name, key, &callers, |callee| {
        callers.iter().all(|caller| history.can_call(*caller, callee))
    })
}

/// The row for code that was checked against each of `releases`. A symbol fits if it suits any one
/// of their declarations.
pub fn signature_for_any(
    history: &History,
    rules: &Rules,
    name: &str,
    releases: &[ReleaseId],
    key: String,
) -> Signature {
    let callers: Vec<_> =
        releases.iter().filter_map(|release| declaration(history, name, *release)).collect();
    signature(history, rules, name, key, &callers, |callee| {
        callers.iter().any(|caller| history.can_call(*caller, callee))
    })
}

fn signature(
    history: &History,
    rules: &Rules,
    name: &str,
    key: String,
    callers: &[Declaration],
    fits: impl Fn(Declaration) -> bool,
) -> Signature {
    let export = |candidate: &Candidate| {
        candidate.export(|release| {
            let callee = candidate.signatures[&release].declaration;
            fits(callee)
        })
    };
    Signature {
        key,
        function: name.into(),
        reach: Reach::of(history, rules, name, callers),
        exports: candidates(history, rules, name).iter().map(export).collect(),
    }
}

impl Signature {
    /// The releases in which some symbol has this signature.
    pub fn fitting(&self) -> ReleaseSet {
        self.exports.iter().flat_map(|export| &export.fits).copied().collect()
    }
}
