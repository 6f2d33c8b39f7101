//! The differences within a type: its fields, or its values.

use super::{Details, Effect, Pair, describe_type};
use crate::c;
use crate::model::{Enum, Field, Layout, Record, Type, TypeDef, TypeKind, Variant};
use crate::names::matches;

pub(super) fn compare(pair: Pair, old: &TypeDef, new: &TypeDef) -> Details {
    let mut details = Details::default();
    match (&old.kind, &new.kind) {
        (TypeKind::Alias(a), TypeKind::Alias(b)) => pair.types(&mut details, "", a, b),
        (TypeKind::Enum(a), TypeKind::Enum(b)) => values(pair, &mut details, a, b),
        (TypeKind::Record(a), TypeKind::Record(b)) if a.is_union == b.is_union => {
            layouts(&mut details, a.layout, b.layout);
            fields(pair, &mut details, a, b);
        }
        (TypeKind::Blob(a), TypeKind::Blob(b)) => layouts(&mut details, *a, *b),
        (a, b) if a != b => {
            let [was, is] = [old, new]
                .map(|it| describe_type("", it))
                .map(|(kind, text)| format!("{kind}, {text}"));
            // Only pointers to an opaque type were ever passed.
            let effect = Effect::silent_unless(*a == TypeKind::Incomplete);
            details.push("", "definition", (Some(was), Some(is)), effect);
        }
        _ => {}
    }
    details
}

fn layouts(details: &mut Details, old: Layout, new: Layout) {
    details.compare("", "size", old.size, new.size, Effect::Silent);
    details.compare(
        "",
        "alignment",
        old.align,
        new.align,
        Effect::silent_unless(new.align < old.align),
    );
}

/// In bytes, or for a bit-field as `byte.bit`.
fn offset(field: &Field) -> String {
    match field.bit_width {
        Some(_) => format!("{}.{}", field.offset(), field.bit_offset % 8),
        None => field.offset().to_string(),
    }
}

fn placed(field: &Field) -> String {
    format!("{} at {}", c::declare(&field.ty, ""), offset(field))
}

fn find<'a>(record: &'a Record, name: &str) -> Option<&'a Field> {
    record.fields.iter().find(|it| it.name == name)
}

fn fields(pair: Pair, details: &mut Details, old: &Record, new: &Record) {
    let is_unused = |it: &Field| pair.unused.iter().any(|pattern| matches(pattern, &it.name));
    let mut gone: Vec<_> = old.fields.iter().filter(|it| find(new, &it.name).is_none()).collect();
    for b in &new.fields {
        let is_in_its_place = |a: &&Field| {
            (a.bit_offset, a.bit_width) == (b.bit_offset, b.bit_width) && pair.fits(&a.ty, &b.ty)
        };
        let renamed = || Some(gone.remove(gone.iter().position(is_in_its_place)?));
        let Some(a) = find(old, &b.name).or_else(renamed) else {
            // What it displaces, and any growth, is reported as that.
            details.added(&b.name, placed(b), Effect::Compatible);
            continue;
        };
        let mut own = Details::default();
        own.compare(&a.name, "name", &a.name, &b.name, Effect::Loud);
        own.compare(&a.name, "offset", offset(a), offset(b), Effect::Silent);
        let width = |it: &Field| it.bit_width.map_or("whole".into(), |it| it.to_string());
        own.compare(&a.name, "bits", width(a), width(b), Effect::Silent);
        pair.types(&mut own, &a.name, &a.ty, &b.ty);
        if is_unused(a) {
            own.0.iter_mut().for_each(|it| it.effect = Effect::Compatible);
        }
        details.0.extend(own.0);
    }
    for a in gone {
        details.removed(&a.name, placed(a), Effect::silent_unless(is_unused(a)));
    }
}

fn values(pair: Pair, details: &mut Details, old: &Enum, new: &Enum) {
    let [a, b] = [old, new].map(|it| c::declare(&Type::Int(it.repr), ""));
    details.compare("", "type", a, b, Effect::silent_unless(old.repr.bits() == new.repr.bits()));
    let named = |it: &'_ Enum, name: &str| it.variants.iter().find(|it| it.name == name).cloned();
    let listed = |it: &Variant| it.same_as.clone().unwrap_or(it.name.clone());
    let is_marker = |it: &Variant| pair.markers.iter().any(|pattern| matches(pattern, &it.name));
    let mut fresh: Vec<_> =
        new.variants.iter().filter(|it| named(old, &it.name).is_none()).collect();
    for a in &old.variants {
        let renamed =
            || Some(fresh.remove(fresh.iter().position(|b| listed(b) == listed(a))?).clone());
        match named(new, &a.name).or_else(renamed) {
            Some(b) => {
                details.compare(&a.name, "name", &a.name, &b.name, Effect::Loud);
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
                        && named(old, &b.name).is_none_or(|it| it.value != a.value)
                };
                let is_reused = !is_marker(a) && new.variants.iter().any(has_another_meaning);
                details.removed(
                    &a.name,
                    a.value.to_string(),
                    if is_reused { Effect::Silent } else { Effect::Loud },
                );
            }
        }
    }
    fresh.iter().for_each(|b| details.added(&b.name, b.value.to_string(), Effect::Compatible));
}
