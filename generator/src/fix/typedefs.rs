//! Makes one safe type of a name that stands for different structs or enums in different releases.
//!
//! `job_t` may be a struct in one release, and a typedef of `job_v2_t` in the next. The safe crate
//! knows a type by the name of its definition, so it is planned from headers in which `job_t` leads
//! to one name throughout. The raw crate keeps the headers as they are.

use std::collections::{BTreeMap, BTreeSet};

use crate::history::History;
use crate::history::abi::can_use;
use crate::model::{Header, Type, TypeKind};
use crate::release::ReleaseId;
use crate::rules::{Api, Format, Rules};

/// For each release that has a name, the struct, union or enum that the name leads to.
type Targets<'a> = BTreeMap<ReleaseId, &'a str>;

/// The history for the safe crate. `None` if it needs no other than the raw crate's.
pub fn aligned(history: &History, rules: &Rules) -> Option<History> {
    let (api, mut changed) = (rules.api.as_ref()?, None);
    for name in history.types.0.keys() {
        let targets = targets(&history.headers, name);
        let is_reviewed = |release: &ReleaseId| api.reviewed.releases.contains(release);
        let Some(shared) = shared_name(rules, api, name, &targets) else { continue };
        let newest = targets.keys().copied().rfind(is_reviewed);
        for (&release, &target) in targets.iter().filter(|(_, target)| **target != shared) {
            // Another reviewed layout would change the fields of a type that format 1 has given out.
            let (own, named) = (&history.headers[release], Type::Named(name.clone()));
            let differs =
                |newest: ReleaseId| !is_same((own, &named), (&history.headers[newest], &named));
            if rules.format == Format::One && is_reviewed(&release) && newest.is_some_and(differs) {
                continue;
            }
            let headers: &mut Vec<Header> = changed.get_or_insert_with(|| history.headers.clone());
            redirect(own, &mut headers[release], name, target, shared);
            super::enums::apply(rules, &mut headers[release]);
        }
    }
    changed.map(|headers| History::merge(history.releases.clone(), headers))
}

fn targets<'a>(headers: &'a [Header], name: &str) -> Targets<'a> {
    let target = |(release, header): (ReleaseId, &'a Header)| {
        let (mut name, mut definition) = header.types.get_key_value(name)?;
        while let TypeKind::Alias(Type::Named(next)) = &definition.kind {
            (name, definition) = header.types.get_key_value(next)?;
        }
        matches!(definition.kind, TypeKind::Record(_) | TypeKind::Enum(_))
            .then_some((release, &**name))
    };
    headers.iter().enumerate().filter_map(target).collect()
}

/// The name that `name` should lead to in every release. `None` if it needs no change.
fn shared_name<'a>(
    rules: &Rules,
    api: &Api,
    name: &'a str,
    targets: &Targets<'a>,
) -> Option<&'a str> {
    let key = |name: &str| rules.for_type(name).map(|rule| rule.key.value.clone());
    let keys: BTreeSet<_> = targets.values().map(|target| key(target)).collect();
    if BTreeSet::from_iter(targets.values()).len() < 2 {
        return None;
    }
    if keys.len() == 1 && !keys.contains(&None) {
        // `also` joins them already, but its rule must be under a name that has a definition.
        return keys.contains(&Some(name.into())).then_some(name);
    }
    let reviewed = targets.iter().filter(|(release, _)| api.reviewed.releases.contains(release));
    let reviewed: Vec<_> = reviewed.map(|(_, target)| *target).collect();
    let newest = *reviewed.last().or(targets.values().next())?;
    // Format 1 names the type after the newest definition, and programs use that name.
    let is_own_type = rules.format != Format::One
        && (rules.types.contains_key(name)
            || key(newest).is_none() && reviewed.iter().any(|target| *target != newest));
    Some(if is_own_type { name } else { newest })
}

/// Makes `name`, which leads to `target` in `original`, lead to `shared` in `header`. Nothing
/// changes if `shared` is another type there, and wrappers then refuse this release.
fn redirect(original: &Header, header: &mut Header, name: &str, target: &str, shared: &str) {
    let [old, new] = [target, shared].map(|name| Type::Named(name.into()));
    let is_defined = |kind: &TypeKind| !matches!(kind, TypeKind::Alias(_));
    if name != shared && header.kind_of(&new).is_some() {
        if !is_same((header, &old), (header, &new)) || !header.kind_of(&new).is_some_and(is_defined)
        {
            return;
        }
    } else {
        copy(original, header, target, shared);
    }
    if let Some(definition) = header.types.get_mut(name).filter(|_| name != shared) {
        definition.kind = TypeKind::Alias(new);
    }
}

fn is_same(a: (&Header, &Type), b: (&Header, &Type)) -> bool {
    can_use(a, b) && can_use(b, a)
}

/// Defines `to` as `from` is defined. Anonymous types are named after their parent, so they are
/// copied too.
fn copy(original: &Header, header: &mut Header, from: &str, to: &str) {
    let mut definition = original.types[from].clone();
    if let TypeKind::Record(record) = &mut definition.kind {
        for field in &mut record.fields {
            let mut ty = &mut field.ty;
            while let Type::Array { of: inner, .. } | Type::Pointer { to: inner, .. } = ty {
                ty = inner;
            }
            let Type::Named(inner) = ty else { continue };
            let ending = inner.strip_prefix(from).filter(|_| original.types[inner].is_anonymous);
            let renamed = ending.map(|ending| format!("{to}{ending}"));
            if let Some(renamed) = renamed.filter(|name| !header.types.contains_key(name)) {
                copy(original, header, inner, &renamed);
                *inner = renamed;
            }
        }
    }
    header.types.insert(to.into(), definition);
}
