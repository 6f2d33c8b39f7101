//! The field in which a caller says which version of a struct it passes.

use super::remark::Remark;
use super::words::{is_among, words};
use crate::model::{Field, Header, Record, Type};
use crate::rules::OWN_SIZE;

pub struct VersionStamp<'h> {
    pub field: &'h Field,
    /// The `preset` that the header gives for it, if it gives one.
    pub preset: Option<&'h str>,
}

/// The fields at the start of the struct `owner` that seem to be stamps.
pub fn stamps<'h>(header: &'h Header, owner: &str, record: &'h Record) -> Vec<VersionStamp<'h>> {
    let stamp = |field: &'h Field| {
        header.integer(&field.ty).filter(|_| field.bit_width.is_none())?;
        let name = words(&field.name).concat();
        let preset = if is_among(&name, "structsize cbsize sizeofstruct structlen dwsize") {
            Some(OWN_SIZE)
        } else if is_among(&name, "version ver structversion apiversion stype") {
            from_size(header, owner).or_else(|| from_names(header, owner, field))
        } else if is_among(&name, "size isize") && field.bit_offset == 0 {
            let remark = Remark::of(&field.doc);
            let mut words = remark.names().map(str::to_lowercase);
            let is_own = words.any(|word| is_among(&word, "sizeof struct structure"));
            is_own.then_some(OWN_SIZE)
        } else if name == "type" && field.bit_offset == 0 {
            Some(from_names(header, owner, field)?)
        } else {
            return None;
        };
        Some(VersionStamp { field, preset })
    };
    let first: Vec<_> = record.fields.iter().take(2).map_while(stamp).collect();
    if !first.is_empty() {
        return first;
    }
    // Further on, a version is the struct's own only if a constant is made for it.
    let field = record
        .fields
        .iter()
        .find(|field| field.name == "version" && header.integer(&field.ty).is_some());
    let later = field
        .and_then(|field| Some(VersionStamp { field, preset: Some(from_size(header, owner)?) }));
    Vec::from_iter(later)
}

/// The constant that is made from the struct's size, if all such constants have one value.
fn from_size<'h>(header: &'h Header, owner: &str) -> Option<&'h str> {
    let own = Type::Named(owner.into());
    let made = header.sizes_in_constants.iter().filter(|(name, measured)| {
        *header.resolve(&Type::Named(measured.to_string())) == own
            && header.constants.contains_key(*name)
    });
    let mut names: Vec<_> = made.map(|(name, _)| name).collect();
    if names.len() > 1 {
        names.retain(|name| !name.to_lowercase().ends_with("size"));
    }
    let value = |name: &String| &header.constants[name].value;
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
