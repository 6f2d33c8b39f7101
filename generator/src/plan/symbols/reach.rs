//! Decides whether a function may be called in a release that has no header here.

use super::candidates::candidates;
use crate::history::History;
use crate::history::abi::{Declaration, has_same_signature};
use crate::model::{Type, TypeKind};
use crate::names::matches;
use crate::release::ReleaseSet;
use crate::rules::Rules;

#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub trust: Trust,
    /// The rules say that it may differ in an unknown release that comes directly after one of
    /// these, so it is refused there.
    pub unstable_after: ReleaseSet,
    /// It has another signature in some known release. It may then have changed, and changed back,
    /// between any two known releases, so it is refused in every unknown release between them.
    pub has_changed: bool,
}

/// The runtime's `Trust`, with one more case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trust {
    /// It takes only scalars and strings, and is not known to have changed.
    #[default]
    Plain,
    /// `[later.vouch]` says that its types hold after the newest release.
    Vouched,
    /// `[later.vouch]` lists it, but a newer header has been added since. It is called as `KnownOnly`.
    VouchLapsed,
    /// It depends on layouts, enum values or array bounds.
    KnownOnly,
}

impl Reach {
    /// The reach of the function `name`, for code that was built with the declarations in `callers`.
    pub fn of(history: &History, rules: &Rules, name: &str, callers: &[Declaration]) -> Self {
        let newest = history.releases.newest();
        let marked = rules.functions.get(name).map(|rule| rule.unstable_after.clone());
        let unstable_after = marked.unwrap_or_default();
        let has_changed = has_changed(history, rules, name);
        let is_stable = unstable_after.is_empty() && !has_changed;
        let vouch = rules.detection.later.as_ref().and_then(|later| later.vouch.as_ref());
        // A pattern is not enough for a function that is known to change: the vouch must name it.
        let is_vouched = vouch.is_some_and(|vouch| match is_stable {
            true => {
                vouch.functions.is_empty()
                    || vouch.functions.iter().any(|pattern| matches(pattern, name))
            }
            false => vouch.functions.iter().any(|listed| listed.value == name),
        });
        let trust = if is_stable && callers.iter().all(|caller| is_plain(rules, *caller)) {
            Trust::Plain
        } else if is_vouched && rules.detection.later_than(newest).is_some() {
            Trust::Vouched
        } else if is_vouched {
            Trust::VouchLapsed
        } else {
            Trust::KnownOnly
        };
        Self { trust, unstable_after, has_changed }
    }
}

/// Whether any of its symbols has one signature in one release, and another in another.
fn has_changed(history: &History, rules: &Rules, name: &str) -> bool {
    candidates(history, rules, name).iter().any(|candidate| {
        let declarations = candidate.signatures.values().map(|declared| declared.declaration);
        declarations.clone().zip(declarations.skip(1)).any(|(a, b)| !has_same_signature(a, b))
    })
}

/// Whether the function takes and returns only scalars, strings and opaque handles.
fn is_plain(rules: &Rules, declaration: Declaration) -> bool {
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
    function.params.iter().all(|param| param.bound.is_none() && is_flat(&param.ty))
        && header.reached_from(function.parts()).iter().all(is_plain_type)
}
