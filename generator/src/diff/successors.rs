//! Guesses the new name of a function, field or enum value that a release lacks.

use crate::model::{Header, Type};
use crate::surface::advice;

/// The end of a sentence that gives the likely new name of the item with this `rule`, and the rule
/// key that would make the safe API follow it.
pub fn hint(rule: &str, old: &Header, new: &Header) -> Option<String> {
    let sentence =
        |name: &str, key, value: String| format!("is now `{name}`, {}", advice(rule, key, &value));
    let also = |name: &str| sentence(name, "also", format!("[{name:?}]"));
    Some(match rule.split('.').collect::<Vec<_>>()[..] {
        ["functions", was] => {
            let name = renamed_function(was, old, new)?;
            sentence(name, "symbols", format!("[{name:?}, {was:?}]"))
        }
        ["types", owner, "variants", was] => also(renamed_value(owner, was, old, new)?),
        ["types", owner, "fields", was] => also(&renamed_field(owner, was, old, new)?),
        _ => return None,
    })
}

/// A new function with the same signature. Many functions share one, so its name must be close too.
fn renamed_function<'h>(name: &str, old: &Header, new: &'h Header) -> Option<&'h str> {
    let was = old.functions.get(name)?;
    let candidates = new.functions.iter().filter(|(candidate, function)| {
        !old.functions.contains_key(*candidate) && function.parts() == was.parts()
    });
    let distance = |candidate: &&str| strsim::levenshtein(name, candidate);
    let nearest = candidates.map(|(candidate, _)| candidate.as_str()).min_by_key(distance);
    nearest.filter(|candidate| distance(candidate) <= name.len() / 3)
}

/// A new value of the enum `owner` that has the same number.
fn renamed_value<'h>(owner: &str, name: &str, old: &Header, new: &'h Header) -> Option<&'h str> {
    let (before, after) = (&old.enum_named(owner)?.variants, &new.enum_named(owner)?.variants);
    let number = before.iter().find(|variant| variant.name == name)?.value;
    let mut added =
        after.iter().filter(|variant| before.iter().all(|known| known.name != variant.name));
    added.find(|variant| variant.value == number).map(|variant| &*variant.name)
}

/// A new field of the record `owner` that has the same place and type.
fn renamed_field(owner: &str, name: &str, old: &Header, new: &Header) -> Option<String> {
    let ty = Type::Named(owner.into());
    let (before, after) = (&old.record(&ty)?.fields, &new.record(&ty)?.fields);
    let was = before.iter().find(|field| field.name == name)?;
    let mut added =
        after.iter().filter(|field| before.iter().all(|known| known.name != field.name));
    let twin = added.find(|field| field.bit_offset == was.bit_offset && field.ty == was.ty)?;
    Some(twin.name.clone())
}
