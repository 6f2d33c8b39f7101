//! The variants of a safe enum or flag set, and their numbers release by release.

use std::collections::BTreeSet;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::Context;
use crate::names::{is_identifier, matches, without_prefix};
use crate::problem::Problem;
use crate::release::{ReleaseId, ReleaseSet, group};
use crate::rules::Text;

pub struct Variant {
    pub name: String,
    pub c_name: String,
    /// Its C names in other releases.
    pub also: Vec<String>,
    pub doc: Option<String>,
    /// Oldest first, and never empty.
    pub numbers: Vec<(ReleaseSet, i128)>,
}

/// The variant that keeps a number with no name.
const CATCH_ALL: &str = "Unrecognized";

pub fn variants(context: Context, key: &str, blamed: &Text) -> Result<Vec<Variant>, Problem> {
    let rule = context.rules.types.get(key);
    let canonical = |name: &str| match rule {
        Some(rule) => rule.variants.canonical(&rule.with_own_prefix(name)).to_owned(),
        None => name.to_owned(),
    };
    let facts =
        |name: &str, release| rule.map(|it| it.variants.facts(name, release)).unwrap_or_default();
    let is_marker = |name: &str| {
        rule.is_none_or(|it| it.variants.find(name).is_none())
            && context.api.markers.iter().any(|it| matches(it, name))
    };

    let mut each: Vec<(ReleaseId, String, i128)> = Vec::new();
    for (release, header, name) in context.versions(key) {
        let values = header.enum_named(name).into_iter().flat_map(|it| &it.variants);
        let wanted = values.filter(|it| {
            !is_marker(&it.name) && facts(&canonical(&it.name), release).skip.is_none()
        });
        each.extend(wanted.map(|it| (release, canonical(&it.name), it.value)));
    }

    // A variant keeps its position when a later release adds others.
    let mut seen = BTreeSet::new();
    let mut taken = BTreeSet::from([CATCH_ALL.to_owned()]);
    let mut variants = Vec::new();
    for (_, c_name, _) in each.iter().filter(|it| context.is_reviewed(it.0) && seen.insert(&it.1)) {
        let own = || each.iter().filter(|it| it.1 == *c_name);
        let facts = facts(
            c_name,
            own().map(|it| it.0).rfind(|it| context.is_reviewed(*it)).unwrap_or_default(),
        );
        let short = rule
            .and_then(|it| c_name.strip_prefix(&**it.prefix.as_ref()?))
            .unwrap_or(without_prefix(&context.api.prefix, c_name));
        let name = facts.name.map_or_else(|| short.to_upper_camel_case(), |it| it.value);
        if !is_identifier(&name) || !taken.insert(name.clone()) {
            let problem = blamed.problem(format!(
                "`{c_name}` cannot be the variant `{name}`, which is taken or no identifier"
            ));
            return Err(
                problem.help(format!("give the rule `types.{key}.variants.{c_name}` a `name`"))
            );
        }
        let member = rule.and_then(|it| it.variants.find(c_name));
        let also = member.iter().flat_map(|it| &it.also).map(|it| it.value.clone()).collect();
        let numbers = group(own().map(|it| (it.0, it.2)));
        variants.push(Variant {
            name,
            c_name: c_name.into(),
            also,
            doc: facts.doc.map(|it| it.value),
            numbers,
        });
    }
    Ok(variants)
}

/// The variant that a rule names.
pub fn find<'a>(variants: &'a [Variant], c_name: &Text) -> Result<&'a Variant, Problem> {
    variants.iter().find(|it| it.c_name == c_name.value).ok_or_else(|| {
        let problem = c_name.problem(format!("`{}` is no value of this enum", c_name.value));
        problem.suggest(c_name, variants.iter().map(|it| &it.c_name))
    })
}

/// A variant that is one bit, and the bit that it has in Rust.
pub struct Flag {
    pub variant: Variant,
    pub bit: u64,
}

/// Each keeps the bit that it had first, or takes a free one if an older flag has that.
pub fn flags(context: Context, key: &str, blamed: &Text) -> Result<Vec<Flag>, Problem> {
    let is_bit = |(_, number): &(ReleaseSet, i128)| *number > 0 && number.count_ones() == 1;
    let (mut flags, mut taken) = (Vec::<Flag>::new(), 0_u64);
    for mut variant in variants(context, key, blamed)? {
        if !variant.numbers.iter().all(is_bit) {
            continue;
        }
        let clashes = |(releases, number): &(ReleaseSet, i128)| {
            variant.numbers.iter().any(|own| own.1 == *number && !own.0.is_disjoint(releases))
        };
        if taken == u64::MAX || flags.iter().flat_map(|it| &it.variant.numbers).any(clashes) {
            let problem =
                blamed.problem(format!("`{}` has the bit of another flag", variant.c_name));
            return Err(problem.help("`skip` one, or list it under the other's `also`"));
        }
        let first = variant.numbers[0].1 as u64;
        let bit = if taken & first == 0 { first } else { 1 << taken.trailing_ones() };
        taken |= bit;
        variant.name = variant.name.to_shouty_snake_case();
        flags.push(Flag { variant, bit });
    }
    Ok(flags)
}
