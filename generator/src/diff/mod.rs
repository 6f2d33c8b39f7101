//! Compares two releases' headers, and classes each change by what it does to an existing program.

mod details;
mod functions;
mod members;
pub mod report;
pub mod safe_api;
mod successors;

use std::collections::{BTreeMap, BTreeSet};

use crate::c;
use crate::model::{Constant, Header, Literal};
use details::{Description, Details};
pub use details::{Detail, Effect, HeaderPair};

/// An item that was added, removed or changed.
pub struct ItemChange {
    /// Such as `function`, `struct` or `constant`.
    pub kind: &'static str,
    pub name: String,
    /// `added`, `removed` or `changed`.
    pub action: &'static str,
    pub details: Vec<Detail>,
    /// The worst effect of its details.
    pub effect: Effect,
    /// The functions that use it, directly or through other types.
    pub reaches: BTreeSet<String>,
}

/// The changes with the worst effect come first. Within an effect, the order is functions, types
/// and constants.
pub fn compare(pair: HeaderPair) -> Vec<ItemChange> {
    let HeaderPair { old, new, .. } = pair;
    let mut functions = changed_items(
        &old.functions,
        &new.functions,
        |name, function| Description { kind: "function", text: c::prototype(name, function) },
        |a, b| functions::compare(pair, a, b),
    );
    for change in &mut functions {
        change.reaches.insert(change.name.clone());
    }
    let mut types = changed_items(
        &old.types,
        &new.types,
        |_, definition| members::describe(definition),
        |a, b| members::compare(pair, a, b),
    );
    let (old_users, new_users) = (users(old), users(new));
    for change in &mut types {
        let of = |users: &Users| users.get(&*change.name).cloned().unwrap_or_default();
        change.reaches = &of(&old_users) | &of(&new_users);
        if change.action == "changed" {
            change.reaches.retain(|function| {
                old.functions.contains_key(function) && new.functions.contains_key(function)
            });
        }
    }
    // An anonymous type is added and removed with its field, which is reported already.
    let is_anonymous = |name: &str| {
        old.types
            .get(name)
            .or(new.types.get(name))
            .is_some_and(|definition| definition.is_anonymous)
    };
    types.retain(|change| change.action == "changed" || !is_anonymous(&change.name));

    let mut changes: Vec<ItemChange> = functions.into_iter().chain(types).collect();
    let mut constants = changed_items(
        &old.constants,
        &new.constants,
        |_, constant| Description { kind: "constant", text: c::constant(constant) },
        compare_constants,
    );
    for change in &mut constants {
        change.reaches = sized_by(pair, &change.name, &changes);
    }
    changes.extend(constants);
    changes.sort_by_key(|change| change.effect);
    changes
}

/// The changes among the items of one kind.
fn changed_items<T>(
    old: &BTreeMap<String, T>,
    new: &BTreeMap<String, T>,
    describe: impl Fn(&str, &T) -> Description,
    compare: impl Fn(&T, &T) -> Details,
) -> Vec<ItemChange> {
    let change = |name: &String| {
        let Description { kind, text } = describe(name, new.get(name).or(old.get(name))?);
        let mut details = Details::default();
        let action = match (old.get(name), new.get(name)) {
            (Some(a), Some(b)) => {
                details = compare(a, b);
                "changed"
            }
            (None, _) => {
                details.added("", text, Effect::Compatible);
                "added"
            }
            (_, None) => {
                details.removed("", text, Effect::BreaksBuild);
                "removed"
            }
        };
        let effect = details.0.iter().map(|detail| detail.effect).min()?;
        Some(ItemChange {
            kind,
            name: name.clone(),
            action,
            details: details.0,
            effect,
            reaches: [].into(),
        })
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(change).collect()
}

fn compare_constants(old: &Constant, new: &Constant) -> Details {
    let value = |constant: &Constant| match constant.value {
        Literal::Int(value) => value.to_string(),
        _ => c::constant(constant),
    };
    let mut details = Details::default();
    details.compare("", "value", value(old), value(new), Effect::BreaksSilently);
    details.compare(
        "",
        "type",
        c::declare(&old.ty, ""),
        c::declare(&new.ty, ""),
        Effect::Compatible,
    );
    details
}

/// For each type, the functions that use it.
type Users<'a> = BTreeMap<&'a str, BTreeSet<String>>;

fn users(header: &Header) -> Users<'_> {
    let mut users = Users::new();
    for (name, function) in &header.functions {
        for ty in header.reached_from(function.parts()) {
            users.entry(ty).or_default().insert(name.clone());
        }
    }
    users
}

/// The functions that a constant reaches. The compiler has replaced constants in array bounds by
/// their values, so a bound counts as the constant's if it changed from and to the same numbers.
fn sized_by(pair: HeaderPair, constant: &str, changes: &[ItemChange]) -> BTreeSet<String> {
    let value = |header: &Header| match header.constants.get(constant)?.value {
        Literal::Int(value) => Some(value.to_string()),
        _ => None,
    };
    let (old, new) = (value(pair.old), value(pair.new));
    let follows =
        |detail: &Detail| detail.aspect == "bound" && detail.old == old && detail.new == new;
    let sized = changes.iter().filter(|change| change.details.iter().any(follows));
    sized.flat_map(|change| change.reaches.clone()).collect()
}
