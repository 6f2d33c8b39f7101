//! What may have taken the place of a function, field or enum value that a release lacks.

use crate::model::{Header, Type};
use crate::surface::advice;

/// For what has the rule `rule`, its likely new name and the setting that would follow it there.
pub fn hint(rule: &str, old: &Header, new: &Header) -> Option<String> {
    let also = |name: &str| (name.to_owned(), advice(rule, "also", &format!("[{name:?}]")));
    let (name, remedy) = match rule.split('.').collect::<Vec<_>>()[..] {
        ["functions", was] => {
            let name = function(was, old, new)?;
            (name.to_owned(), advice(rule, "symbols", &format!("[{name:?}, {was:?}]")))
        }
        ["types", owner, "variants", was] => also(value(owner, was, old, new)?),
        ["types", owner, "fields", was] => also(&field(owner, was, old, new)?),
        _ => return None,
    };
    Some(format!("is now `{name}`, {remedy}"))
}

/// Many functions have one signature, so the names must be alike too.
fn function<'h>(name: &str, old: &Header, new: &'h Header) -> Option<&'h str> {
    let was = old.functions.get(name)?;
    let fresh = new.functions.iter().filter(|it| !old.functions.contains_key(it.0));
    let fitting = fresh.filter(|it| it.1.parts() == was.parts()).map(|it| &**it.0);
    let distance = |it: &&str| strsim::levenshtein(name, it);
    fitting.min_by_key(distance).filter(|it| distance(it) <= name.len() / 3)
}

fn value<'h>(owner: &str, name: &str, old: &Header, new: &'h Header) -> Option<&'h str> {
    let (before, after) = (&old.enum_named(owner)?.variants, &new.enum_named(owner)?.variants);
    let number = before.iter().find(|it| it.name == name)?.value;
    let mut fresh = after.iter().filter(|it| before.iter().all(|known| known.name != it.name));
    fresh.find(|it| it.value == number).map(|it| &*it.name)
}

fn field(owner: &str, name: &str, old: &Header, new: &Header) -> Option<String> {
    let ty = Type::Named(owner.into());
    let (before, after) = (&old.record(&ty)?.fields, &new.record(&ty)?.fields);
    let was = before.iter().find(|it| it.name == name)?;
    let mut fresh = after.iter().filter(|it| before.iter().all(|known| known.name != it.name));
    fresh.find(|it| (it.bit_offset, &it.ty) == (was.bit_offset, &was.ty)).map(|it| it.name.clone())
}
