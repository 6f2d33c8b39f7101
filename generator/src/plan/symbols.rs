//! Symbol versioning: the ordered symbols through which a function is reached, release by release.

use std::collections::BTreeMap;

use crate::history::History;
use crate::history::abi::{Declaration, can_call};
use crate::model::{Type, TypeKind};
use crate::release::{ReleaseId, ReleaseSet, group};
use crate::rules::Rules;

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
    pub trust: Trust,
    pub exports: Vec<Export>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub symbol: String,
    pub fits: ReleaseSet,
    pub differs: ReleaseSet,
}

/// As in the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Plain,
    Vouched,
    KnownOnly,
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
    both.is_some_and(|(a, b)| !can_call(a, b) || !can_call(b, a))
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
    let export = |candidate: &Candidate| {
        candidate.export(|release| {
            callers.iter().all(|caller| can_call(*caller, candidate.signatures[&release].1))
        })
    };
    Signature {
        key,
        function: name.into(),
        trust: callers
            .last()
            .map_or(Trust::KnownOnly, |caller| trust(history, rules, name, *caller)),
        exports: candidates(history, rules, name).iter().map(export).collect(),
    }
}

pub fn trust(history: &History, rules: &Rules, name: &str, declaration: Declaration) -> Trust {
    let Declaration { header, function } = declaration;
    let is_flat = |ty: &Type| {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Array { .. } | Type::Callback { .. } => return false,
                _ => pending.extend(ty.parts()),
            }
        }
        true
    };
    let is_plain_type = |name: &&str| match &header.types[*name].kind {
        TypeKind::Alias(target) => is_flat(target),
        TypeKind::Incomplete => true,
        _ => rules.library.status.as_deref() == Some(*name),
    };
    if function.params.iter().all(|param| param.bound.is_none() && is_flat(&param.ty))
        && header.reached_from(function.parts()).iter().all(is_plain_type)
    {
        return Trust::Plain;
    }
    match rules.detection.later_than(history.releases.newest()).and_then(|it| it.vouch.as_ref()) {
        Some(vouch)
            if vouch.functions.is_empty() || vouch.functions.iter().any(|it| it.value == name) =>
        {
            Trust::Vouched
        }
        _ => Trust::KnownOnly,
    }
}
