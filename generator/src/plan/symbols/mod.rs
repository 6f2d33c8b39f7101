//! Symbol versioning: the ordered symbols through which a function is reached, release by release.

mod reach;

use std::collections::BTreeMap;

use crate::history::History;
use crate::history::abi::Declaration;
use crate::release::{ReleaseId, ReleaseSet, group};
use crate::rules::Rules;
pub use reach::{Reach, Trust};

pub struct Candidate<'a> {
    pub symbol: &'a str,
    /// For each loaded release, the release whose header declares the signature, and that.
    pub signatures: BTreeMap<ReleaseId, (ReleaseId, Declaration<'a>)>,
}

/// One row of a crate's table of signatures.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Unique in the table.
    pub key: String,
    pub function: String,
    pub reach: Reach,
    pub exports: Vec<Export>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub symbol: String,
    pub fits: ReleaseSet,
    pub differs: ReleaseSet,
}

pub fn declaration<'a>(
    history: &'a History,
    name: &str,
    release: ReleaseId,
) -> Option<Declaration<'a>> {
    let header = &history.headers[release];
    Some(Declaration { header, function: header.functions.get(name)? })
}

/// Whether both releases have the function, and a caller of one's cannot use the other's.
pub fn changes_abi(history: &History, name: &str, a: ReleaseId, b: ReleaseId) -> bool {
    let both = declaration(history, name, a).zip(declaration(history, name, b));
    both.is_some_and(|(a, b)| !history.can_call(a, b) || !history.can_call(b, a))
}

pub fn candidates<'a>(history: &'a History, rules: &'a Rules, name: &str) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    let mut add = |symbol: Option<&'a str>,
                   declared_as: &str,
                   scope: &ReleaseSet,
                   pinned: Option<ReleaseId>| {
        let signatures: BTreeMap<_, _> =
            (scope.iter().map(|&release| (release, pinned.unwrap_or(release))))
                .filter_map(|(release, source)| {
                    Some((release, (source, declaration(history, declared_as, source)?)))
                })
                .collect();
        let symbols = signatures
            .iter()
            .map(|(release, (_, it))| (*release, symbol.unwrap_or(&it.function.symbol)));
        for (releases, symbol) in group(symbols).into_iter().rev() {
            candidates.push(Candidate {
                symbol,
                signatures: releases.iter().map(|it| (*it, signatures[it])).collect(),
            });
        }
    };
    let rule = rules.functions.get(name).filter(|rule| !rule.symbols.is_empty());
    for entry in rule.iter().flat_map(|rule| &rule.symbols) {
        let is_function = |name: &str| history.functions.0.contains_key(name);
        let own = if is_function(entry.base_name()) { entry.base_name() } else { name };
        let symbol =
            Some(&*entry.symbol).filter(|symbol| !is_function(symbol) || entry.signature.is_some());
        add(symbol, entry.signature.as_deref().unwrap_or(own), &entry.scope, entry.release);
    }
    let unlisted =
        rule.map_or(history.releases.all(), |rule| &history.releases.all() - &rule.scope);
    add(None, name, &unlisted, None);
    candidates
}

impl Candidate<'_> {
    pub fn export(&self, fits: impl Fn(ReleaseId) -> bool) -> Export {
        let (fits, differs) = self.signatures.keys().partition(|release| fits(**release));
        Export { symbol: self.symbol.into(), fits, differs }
    }
}

/// The row for a caller that has the declaration of `releases`, with all its layouts and values.
pub fn exact_signature(
    history: &History,
    rules: &Rules,
    name: &str,
    releases: &ReleaseSet,
    key: String,
) -> Signature {
    let callers: Vec<_> =
        releases.iter().filter_map(|it| declaration(history, name, *it)).collect();
    signature(history, rules, name, key, &callers, |callee| {
        callers.iter().all(|caller| history.can_call(*caller, callee))
    })
}

/// The row for a caller that is right for the declaration of any one of `releases`.
pub fn signature_for_any(
    history: &History,
    rules: &Rules,
    name: &str,
    releases: &[ReleaseId],
    key: String,
) -> Signature {
    let callers: Vec<_> =
        releases.iter().filter_map(|it| declaration(history, name, *it)).collect();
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
    let export =
        |candidate: &Candidate| candidate.export(|release| fits(candidate.signatures[&release].1));
    Signature {
        key,
        function: name.into(),
        reach: Reach::of(history, rules, name, callers),
        exports: candidates(history, rules, name).iter().map(export).collect(),
    }
}

impl Signature {
    /// The releases in which some symbol has it.
    pub fn fitting(&self) -> ReleaseSet {
        self.exports.iter().flat_map(|export| &export.fits).copied().collect()
    }
}
