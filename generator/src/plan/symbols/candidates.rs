//! The symbols through which a function can be reached, in the order in which they are tried.

use std::collections::BTreeMap;

use crate::history::History;
use crate::history::abi::Declaration;
use crate::release::{ReleaseId, ReleaseSet, group};
use crate::rules::Rules;

/// One symbol through which a function can be reached.
pub struct Candidate<'a> {
    pub symbol: &'a str,
    /// For each release that has the symbol.
    pub signatures: BTreeMap<ReleaseId, SymbolDeclaration<'a>>,
}

/// The true declaration of a symbol.
#[derive(Clone, Copy)]
pub struct SymbolDeclaration<'a> {
    /// The release whose header has it. A rule may pin a symbol to another release's header.
    pub source: ReleaseId,
    pub declaration: Declaration<'a>,
}

/// A symbol, and the releases in which it does and does not fit one signature.
#[derive(Clone, Debug)]
pub struct Export {
    pub symbol: String,
    pub fits: ReleaseSet,
    pub differs: ReleaseSet,
}

/// The declaration of the function `name` in a release, if that has one.
pub fn declaration<'a>(
    history: &'a History,
    name: &str,
    release: ReleaseId,
) -> Option<Declaration<'a>> {
    let header = &history.headers[release];
    Some(Declaration { header, function: header.functions.get(name)? })
}

/// Whether both releases have the function, and code that was built for one cannot call it in
/// the other.
pub fn changes_abi(history: &History, name: &str, a: ReleaseId, b: ReleaseId) -> bool {
    let both = declaration(history, name, a).zip(declaration(history, name, b));
    both.is_some_and(|(a, b)| !history.can_call(a, b) || !history.can_call(b, a))
}

/// The symbols that the function's rule lists come first. Its own symbol serves the releases that
/// the rule does not cover.
pub fn candidates<'a>(history: &'a History, rules: &'a Rules, name: &str) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    // With no `symbol`, each release uses the one that its header gives the function `declared_as`.
    let mut add = |symbol: Option<&'a str>,
                   declared_as: &str,
                   scope: &ReleaseSet,
                   pinned: Option<ReleaseId>| {
        let signatures: BTreeMap<_, _> =
            (scope.iter().map(|&release| (release, pinned.unwrap_or(release))))
                .filter_map(|(release, source)| {
                    let declaration = declaration(history, declared_as, source)?;
                    Some((release, SymbolDeclaration { source, declaration }))
                })
                .collect();
        let symbols = signatures.iter().map(|(release, declared)| {
            (*release, symbol.unwrap_or(&declared.declaration.function.symbol))
        });
        for (releases, symbol) in group(symbols).into_iter().rev() {
            candidates.push(Candidate {
                symbol,
                signatures: releases
                    .iter()
                    .map(|release| (*release, signatures[release]))
                    .collect(),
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
    /// Divides the symbol's releases into those that `fits` accepts and the others.
    pub fn export(&self, fits: impl Fn(ReleaseId) -> bool) -> Export {
        let (fits, differs) = self.signatures.keys().partition(|release| fits(**release));
        Export { symbol: self.symbol.into(), fits, differs }
    }
}
