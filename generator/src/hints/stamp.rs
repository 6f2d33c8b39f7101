//! The field in which a caller says which version of a struct it passes.

use super::remark::Remark;
use super::words::{is_among, last_word, words};
use crate::model::{Field, Header, Literal, Record, Type, TypeKind};
use crate::rules::OWN_SIZE;

pub struct VersionStamp<'h> {
    pub field: &'h Field,
    /// The `preset` that the header gives for it, if it gives one.
    pub preset: Option<&'h str>,
}

/// The fields of the struct `owner` that seem to be stamps, and for which `is_wanted` holds.
pub fn stamps<'h>(
    header: &'h Header,
    owner: &str,
    record: &'h Record,
    is_wanted: impl Fn(&Field) -> bool,
) -> Vec<VersionStamp<'h>> {
    let is_version = |name: &str| is_among(name, "version ver structversion apiversion stype");
    let is_size = |name: &str| is_among(name, "structsize cbsize sizeofstruct structlen dwsize");
    let is_after_size =
        record.fields.first().is_some_and(|first| is_size(&words(&first.name).concat()));
    let stamp = |(index, field): (usize, &'h Field)| {
        header.integer(&field.ty).filter(|_| field.bit_width.is_none() && is_wanted(field))?;
        let name = words(&field.name).concat();
        let preset = match index {
            0 | 1 if is_size(&name) => Some(OWN_SIZE),
            0 if is_among(&name, "size isize") => {
                let remark = Remark::of(&field.doc);
                let mut words = remark.names().map(str::to_lowercase);
                words.any(|word| is_among(&word, "sizeof struct structure")).then_some(OWN_SIZE)
            }
            0 if name == "type" && !matches!(header.resolve(&field.ty), Type::Int(_)) => {
                Some(from_names(header, owner, field)?)
            }
            _ if !is_version(&name) => return None,
            _ if index == usize::from(is_after_size) => {
                from_size(header, owner, record).or_else(|| from_names(header, owner, field))
            }
            // Further on, a version is the struct's own only if a constant is made for it.
            _ => Some(from_size(header, owner, record)?),
        };
        Some(VersionStamp { field, preset })
    };
    record.fields.iter().enumerate().filter_map(stamp).collect()
}

/// The constant that holds the struct's size and something more, if all such have one value.
fn from_size<'h>(header: &'h Header, owner: &str, record: &Record) -> Option<&'h str> {
    let own = Type::Named(owner.into());
    let is_own = |measured: &String| match header.types.get(measured).map(|ty| &ty.kind) {
        Some(TypeKind::Alias(target)) => *header.resolve(target) == own,
        _ => measured == owner,
    };
    let value = |name: &String| match header.constants.get(name)?.value {
        Literal::Int(value) if value >= record.layout.size.into() => Some(value),
        _ => None,
    };
    let made = header.sizes_in_constants.iter().filter(|(_, measured)| is_own(measured));
    let names: Vec<_> = (made.map(|(name, _)| name))
        .filter(|name| {
            value(name).is_some() && !is_among(&last_word(name), "size len length bytes")
        })
        .collect();
    // A shorter name tends to stand for the newest version, and so for another struct later on.
    let longest = *names.iter().max_by_key(|name| name.len())?;
    names.iter().all(|name| value(name) == value(longest)).then_some(longest)
}

/// The constant or enum value that is named after the struct, or that the field's comment names.
fn from_names<'h>(header: &'h Header, owner: &str, field: &Field) -> Option<&'h str> {
    let essence = |name: &str| {
        let name = name.to_lowercase();
        let parts =
            name.split('_').filter(|part| !is_among(part, "t st struct structure type version"));
        String::from_iter(parts).replace("version", "v")
    };
    let values =
        header.resolve(&field.ty).names().pop().and_then(|c_name| header.enum_named(c_name));
    let names: Vec<&String> = match values {
        Some(definition) => definition.variants.iter().map(|variant| &variant.name).collect(),
        None => header.constants.keys().collect(),
    };
    let (wanted, remark) = (essence(owner), Remark::of(&field.doc));
    let mut mentioned = names.iter().filter(|name| field.name != "type" && remark.mentions(name));
    let only_mentioned = mentioned.next().filter(|_| mentioned.next().is_none());
    let named = names.iter().find(|name| {
        essence(name) == wanted
            || essence(&name.to_lowercase().replace("_version_", "_v")) == wanted
    });
    named.or(only_mentioned).map(|name| &***name)
}
