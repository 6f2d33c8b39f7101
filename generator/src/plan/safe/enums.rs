//! The variants of a safe enum or flag set, and their numbers release by release.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::context::Context;
use crate::names::{is_identifier, matches, without_prefix};
use crate::problem::Problem;
use crate::release::{ReleaseId, ReleaseSet, group};
use crate::rules::{Text, TypeRule, VariantRule};

pub struct SafeVariant {
    pub name: String,
    pub c_name: String,
    /// Its C names in other releases.
    pub also: Vec<String>,
    /// What else a user may call it: every C name of its number, whole and as a variant's name.
    pub aliases: BTreeSet<String>,
    pub doc: Option<String>,
    /// Oldest first, and never empty.
    pub numbers: Vec<Numbered>,
}

/// The number that a variant has in some releases.
pub struct Numbered {
    pub releases: ReleaseSet,
    pub number: i128,
}

/// The variant that keeps a number with no name.
const CATCH_ALL: &str = "Unrecognized";

/// One value of an enum in one release, under the name by which the rules know it.
struct Occurrence {
    release: ReleaseId,
    c_name: String,
    number: i128,
    /// Its own name in that release, and the skipped names that have its number there.
    spellings: Vec<String>,
}

fn rule_of(rule: Option<&TypeRule>, c_name: &str, release: ReleaseId) -> VariantRule {
    rule.map(|rule| rule.variants.rule(c_name, release)).unwrap_or_default()
}

/// The values that are neither skipped nor markers of a range, oldest release first.
fn occurrences(context: Context, key: &str) -> Vec<Occurrence> {
    let (rule, mut all) = (context.rules.types.get(key), Vec::new());
    for version in context.versions(key) {
        let (release, first, mut skipped) = (version.release, all.len(), Vec::new());
        let definition = version.header.enum_named(version.c_name);
        for value in definition.iter().flat_map(|definition| &definition.variants) {
            let has_rule = rule.is_some_and(|rule| rule.variants.find(&value.name).is_some());
            if !has_rule && context.api.markers.iter().any(|marker| matches(marker, &value.name)) {
                continue;
            }
            let c_name = match rule {
                Some(rule) => {
                    rule.variants.canonical(&rule.with_own_prefix(&value.name)).to_owned()
                }
                None => value.name.clone(),
            };
            if rule_of(rule, &c_name, release).skip.apply().is_some() {
                skipped.push(value);
            } else {
                let spellings = vec![value.name.clone()];
                all.push(Occurrence { release, c_name, number: value.value, spellings });
            }
        }
        for kept in &mut all[first..] {
            let synonyms = skipped.iter().filter(|value| value.value == kept.number);
            kept.spellings.extend(synonyms.map(|value| value.name.clone()));
        }
    }
    all
}

/// What an enum's values start with. For a family of macros, its first pattern says that too.
fn prefix_of(rule: &TypeRule) -> Option<&str> {
    let of_pattern = || Some(rule.macros.first()?.split_once('*')?.0);
    rule.prefix.apply().map(|prefix| &**prefix).or_else(of_pattern)
}

pub fn variants(context: Context, key: &str, blamed: &Text) -> Result<Vec<SafeVariant>, Problem> {
    variants_where(context, key, blamed, |_| true)
}

/// The variants whose number passes `is_wanted` in every release.
fn variants_where(
    context: Context,
    key: &str,
    blamed: &Text,
    is_wanted: fn(i128) -> bool,
) -> Result<Vec<SafeVariant>, Problem> {
    let (rule, all) = (context.rules.types.get(key), occurrences(context, key));
    let is_reviewed = |value: &&Occurrence| context.is_reviewed(value.release);
    let mut by_name: BTreeMap<&str, Vec<&Occurrence>> = BTreeMap::new();
    all.iter().for_each(|value| by_name.entry(&value.c_name).or_default().push(value));

    let (mut variants, mut taken) = (Vec::new(), BTreeSet::from([CATCH_ALL.to_owned()]));
    let shortened = |c_name: &str| {
        let short = rule.and_then(|rule| c_name.strip_prefix(prefix_of(rule)?));
        short.unwrap_or(without_prefix(&context.api.prefix, c_name)).to_upper_camel_case()
    };
    // Going by first occurrence, a variant keeps its position when a later release adds others.
    for Occurrence { c_name, release, .. } in all.iter().filter(is_reviewed) {
        let own =
            by_name.remove(&**c_name).filter(|own| own.iter().all(|value| is_wanted(value.number)));
        let Some(own) = own else { continue };
        let newest = own.iter().copied().rfind(is_reviewed).map_or(*release, |value| value.release);
        let of_variant = rule_of(rule, c_name, newest);
        let name =
            of_variant.name.apply().map_or_else(|| shortened(c_name), |name| name.value.clone());
        if !is_identifier(&name) || !taken.insert(name.clone()) {
            let message = format!(
                "`{c_name}` cannot be the variant `{name}`, which is taken or no identifier"
            );
            let help = format!("give the rule `types.{key}.variants.{c_name}` a `name`");
            return Err(blamed.problem(message).help(help));
        }
        let member = rule.and_then(|rule| rule.variants.find(c_name));
        let numbers = group(own.iter().map(|value| (value.release, value.number))).into_iter();
        let spellings = own.iter().copied().filter(is_reviewed).flat_map(|value| &value.spellings);
        let aliases = spellings.flat_map(|spelling| {
            let own_form = rule.map_or(spelling.clone(), |rule| rule.with_own_prefix(spelling));
            [spelling.clone(), shortened(&own_form)]
        });
        variants.push(SafeVariant {
            aliases: aliases.filter(|alias| !alias.is_empty() && *alias != name).collect(),
            name,
            c_name: c_name.into(),
            also: member
                .iter()
                .flat_map(|member| &member.also)
                .map(|name| name.value.clone())
                .collect(),
            doc: of_variant.doc.apply().map(|doc| doc.value.clone()),
            numbers: numbers.map(|(releases, number)| Numbered { releases, number }).collect(),
        });
    }
    Ok(variants)
}

/// The variant that a rule names.
pub fn find<'a>(variants: &'a [SafeVariant], c_name: &Text) -> Result<&'a SafeVariant, Problem> {
    variants.iter().find(|variant| variant.c_name == c_name.value).ok_or_else(|| {
        let problem = c_name.problem(format!("`{}` is no value of this enum", c_name.value));
        problem.suggest(c_name, variants.iter().map(|variant| &variant.c_name))
    })
}

/// A variant that is one bit, and the bit that it has in Rust.
pub struct Flag {
    pub variant: SafeVariant,
    pub bit: u64,
}

/// The variants that are single bits. In Rust each has the bit that it had first in C, or a free
/// one if an older flag has that.
pub fn flags(context: Context, key: &str, blamed: &Text) -> Result<Vec<Flag>, Problem> {
    let is_bit = |number: i128| number > 0 && number.count_ones() == 1;
    let (mut flags, mut taken) = (Vec::<Flag>::new(), 0_u64);
    for mut variant in variants_where(context, key, blamed, is_bit)? {
        let clashes = |Numbered { releases, number }: &Numbered| {
            variant
                .numbers
                .iter()
                .any(|own| own.number == *number && !own.releases.is_disjoint(releases))
        };
        if taken == u64::MAX || flags.iter().flat_map(|flag| &flag.variant.numbers).any(clashes) {
            let problem =
                blamed.problem(format!("`{}` has the bit of another flag", variant.c_name));
            return Err(problem.help("`skip` one, or list it under the other's `also`"));
        }
        let first = variant.numbers[0].number as u64;
        let bit = if taken & first == 0 { first } else { 1 << taken.trailing_ones() };
        taken |= bit;
        variant.name = variant.name.to_shouty_snake_case();
        flags.push(Flag { variant, bit });
    }
    Ok(flags)
}
