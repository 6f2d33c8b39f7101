//! Compares two definitions of a type: their fields, or their values.

use super::details::{Description, Details, Effect, HeaderPair};
use crate::c;
use crate::model::{Enum, Field, Layout, Record, Type, TypeDef, TypeKind, Variant};
use crate::names::matches;

pub(super) fn compare(pair: HeaderPair, old: &TypeDef, new: &TypeDef) -> Details {
    let mut details = Details::default();
    match (&old.kind, &new.kind) {
        (TypeKind::Alias(a), TypeKind::Alias(b)) => pair.compare_types(&mut details, "", a, b),
        (TypeKind::Enum(a), TypeKind::Enum(b)) => compare_values(pair, &mut details, a, b),
        (TypeKind::Record(a), TypeKind::Record(b)) if a.is_union == b.is_union => {
            compare_layouts(&mut details, a.layout, b.layout);
            compare_fields(pair, &mut details, a, b);
        }
        (TypeKind::Blob(a), TypeKind::Blob(b)) => compare_layouts(&mut details, *a, *b),
        (a, b) if a != b => {
            let [was, is] = [old, new]
                .map(describe)
                .map(|Description { kind, text }| format!("{kind}, {text}"));
            // If the type was opaque, programs only ever passed pointers to it.
            let effect = Effect::silent_unless(*a == TypeKind::Incomplete);
            details.push("", "definition", Some(was), Some(is), effect);
        }
        _ => {}
    }
    details
}

pub(super) fn describe(definition: &TypeDef) -> Description {
    let (kind, text) = match &definition.kind {
        TypeKind::Alias(target) => ("typedef", c::declare(target, "")),
        TypeKind::Enum(definition) => ("enum", format!("{} values", definition.variants.len())),
        TypeKind::Record(record) => (
            if record.is_union { "union" } else { "struct" },
            format!("{} bytes", record.layout.size),
        ),
        TypeKind::Blob(layout) => ("struct", format!("{} bytes", layout.size)),
        TypeKind::Incomplete => ("struct", "opaque".into()),
    };
    Description { kind, text }
}

fn compare_layouts(details: &mut Details, old: Layout, new: Layout) {
    details.compare("", "size", old.size, new.size, Effect::BreaksSilently);
    details.compare(
        "",
        "alignment",
        old.align,
        new.align,
        Effect::silent_unless(new.align < old.align),
    );
}

/// A field's offset in bytes, or a bit-field's as `byte.bit`.
fn offset(field: &Field) -> String {
    match field.bit_width {
        Some(_) => format!("{}.{}", field.offset(), field.bit_offset % 8),
        None => field.offset().to_string(),
    }
}

fn type_and_offset(field: &Field) -> String {
    format!("{} at {}", c::declare(&field.ty, ""), offset(field))
}

fn find_field<'a>(record: &'a Record, name: &str) -> Option<&'a Field> {
    record.fields.iter().find(|field| field.name == name)
}

fn compare_fields(pair: HeaderPair, details: &mut Details, old: &Record, new: &Record) {
    let is_unused = |field: &Field| pair.unused.iter().any(|pattern| matches(pattern, &field.name));
    let mut gone: Vec<_> =
        old.fields.iter().filter(|field| find_field(new, &field.name).is_none()).collect();
    for b in &new.fields {
        let is_in_its_place = |a: &&Field| {
            (a.bit_offset, a.bit_width) == (b.bit_offset, b.bit_width) && pair.fits(&a.ty, &b.ty)
        };
        let renamed = || Some(gone.remove(gone.iter().position(is_in_its_place)?));
        let Some(a) = find_field(old, &b.name).or_else(renamed) else {
            // If it moves other fields or grows the record, those changes are reported too.
            details.added(&b.name, type_and_offset(b), Effect::Compatible);
            continue;
        };
        let mut own = Details::default();
        own.compare(&a.name, "name", &a.name, &b.name, Effect::BreaksBuild);
        own.compare(&a.name, "offset", offset(a), offset(b), Effect::BreaksSilently);
        let width = |field: &Field| field.bit_width.map_or("whole".into(), |bits| bits.to_string());
        own.compare(&a.name, "bits", width(a), width(b), Effect::BreaksSilently);
        pair.compare_types(&mut own, &a.name, &a.ty, &b.ty);
        if is_unused(a) {
            own.0.iter_mut().for_each(|detail| detail.effect = Effect::Compatible);
        }
        details.0.extend(own.0);
    }
    for a in gone {
        details.removed(&a.name, type_and_offset(a), Effect::silent_unless(is_unused(a)));
    }
}

fn compare_values(pair: HeaderPair, details: &mut Details, old: &Enum, new: &Enum) {
    let [a, b] = [old, new].map(|definition| c::declare(&Type::Int(definition.repr), ""));
    details.compare("", "type", a, b, Effect::silent_unless(old.repr.bits() == new.repr.bits()));
    let named = |definition: &'_ Enum, name: &str| {
        definition.variants.iter().find(|variant| variant.name == name).cloned()
    };
    let listed = |variant: &Variant| variant.same_as.clone().unwrap_or(variant.name.clone());
    let is_marker =
        |variant: &Variant| pair.markers.iter().any(|pattern| matches(pattern, &variant.name));
    let mut added: Vec<_> =
        new.variants.iter().filter(|variant| named(old, &variant.name).is_none()).collect();
    for a in &old.variants {
        let renamed =
            || Some(added.remove(added.iter().position(|b| listed(b) == listed(a))?).clone());
        match named(new, &a.name).or_else(renamed) {
            Some(b) => {
                details.compare(&a.name, "name", &a.name, &b.name, Effect::BreaksBuild);
                details.compare(
                    &a.name,
                    "value",
                    a.value,
                    b.value,
                    Effect::silent_unless(is_marker(a)),
                );
            }
            None => {
                let has_another_meaning = |b: &Variant| {
                    b.value == a.value
                        && !is_marker(b)
                        && named(old, &b.name).is_none_or(|before| before.value != a.value)
                };
                let is_reused = !is_marker(a) && new.variants.iter().any(has_another_meaning);
                details.removed(
                    &a.name,
                    a.value.to_string(),
                    if is_reused { Effect::BreaksSilently } else { Effect::BreaksBuild },
                );
            }
        }
    }
    added.iter().for_each(|b| details.added(&b.name, b.value.to_string(), Effect::Compatible));
}
