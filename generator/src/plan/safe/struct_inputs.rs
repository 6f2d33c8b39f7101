//! Checks that a struct which is passed to C can be written, and that C can trust what it then holds.

use super::definition::{FieldSource, SafeField, StoredField};
use super::nested::{self, FieldNeeds};
use super::safe_type::SafeType;
use super::storage::{Place, StorageKind};
use super::struct_history::StructHistory;
use super::values::ValueTyper;
use crate::problem::Problem;
use crate::rules::Markers;

pub fn check(history: &StructHistory, fields: &[SafeField]) -> Result<(), Problem> {
    let name = history.blamed;
    if fields.is_empty() {
        let message = format!("`{}` is passed to C, and has no field", &**name);
        return Err(name.problem(message).help("make the function `manual`"));
    }
    for field in fields {
        let remedy = match &field.source {
            FieldSource::Stored(stored) => stored_obstacle(history, field, stored, fields),
            FieldSource::Tagged => tagged_obstacle(history, field, fields),
        };
        if let Some(remedy) = remedy {
            let message = format!(
                "`{}` is passed to C, and its field `{}` cannot be written",
                &**name, field.c_name
            );
            return Err(name.problem(message).help(remedy));
        }
    }
    Ok(())
}

const LEAVE_OUT: &str = "`skip` the field, or make the function `manual`";

/// What would make the field writable, if it is not.
fn stored_obstacle(
    history: &StructHistory,
    field: &SafeField,
    stored: &StoredField,
    all: &[SafeField],
) -> Option<&'static str> {
    let storages = || stored.places.iter().map(|place| place.storage);
    if stored.variation.is_some() {
        return Some(LEAVE_OUT);
    }
    let may_be_null =
        field.is_optional() && storages().any(|storage| storage.is_one(StorageKind::CString));
    if may_be_null && !history.rule(&field.c_name).nullable.apply_switch() {
        return Some(
            "write `nullable = true` if C accepts null for it, or else `keep = \"String\"`",
        );
    }
    let rule = history.rule(&field.c_name);
    if rule.allocated.is_set() && rule.input.is_set() {
        return Some("a field cannot be both an `input` and `allocated`");
    }
    if leaves_a_null(history, field, stored) {
        return Some(
            "C would get null for a handle or string that is absent: give an array a `count`, and a handle `missing = 0` if C accepts that",
        );
    }
    // C reads as many elements as the count says, so nothing else may write that.
    let count = stored.count.as_ref()?;
    let has_pointer = |other: &SafeField| {
        let places = other.stored().into_iter().flat_map(|stored| &stored.places);
        places.into_iter().any(|place| place.storage.pointee.is_some())
    };
    let key = |name| history.context.field_key(history.key, name);
    let sharing = all.iter().filter(|other| {
        let own = other.stored().and_then(|stored| stored.count.as_ref());
        own.is_some_and(|own| key(&own.c_name) == key(&count.c_name))
    });
    let is_overwritten = match count.c_name.split_once('.') {
        Some((outer, _)) => {
            let mut inner = all.iter().filter(|other| other.c_name == outer);
            has_pointer(field)
                || inner.any(|other| anywhere(history, &other.ty, |needs| needs.has_pointer))
        }
        None => has_pointer(field) && (sharing.count() > 1 || rule.capacity_field.is_set()),
    };
    is_overwritten
        .then_some("a pointer that goes in needs a `count` of its own, in the same struct, and no `capacity_field`")
}

/// Whether a `None` or a short array would leave zeros where C expects an address.
fn leaves_a_null(history: &StructHistory, field: &SafeField, stored: &StoredField) -> bool {
    let can_be_short = stored.count.is_none() && matches!(field.ty.required(), SafeType::List(_));
    let is_address = |place: &Place| {
        let is_handle = place.storage.handle.is_some() && place.storage.missing == Markers::NONE;
        is_handle || can_be_short && place.storage.kind == StorageKind::CString
    };
    let is_absent = can_be_short || field.is_optional() && stored.count.is_none();
    is_absent
        && (field.ty.innermost() != &SafeType::Text
            || !history.rule(&field.c_name).nullable.is_set())
        && (stored.places.iter().any(is_address)
            || anywhere(history, &field.ty, |needs| needs.has_required_address))
}

/// Whether `test` holds for the fields within `ty`, in any release.
fn anywhere(history: &StructHistory, ty: &SafeType, test: fn(FieldNeeds) -> bool) -> bool {
    let typer = |release| ValueTyper { context: history.context, release };
    history.versions.iter().any(|version| test(nested::needs(typer(version.release), ty)))
}

/// A tagged field writes its tag, so that must be a field which nothing else writes.
fn tagged_obstacle(
    history: &StructHistory,
    field: &SafeField,
    all: &[SafeField],
) -> Option<&'static str> {
    let tag_of =
        |field: &SafeField| history.rule(&field.c_name).tag.peek().map(|tag| tag.value.clone());
    let Some(tag) = tag_of(field) else { return Some(LEAVE_OUT) };
    let writers =
        all.iter().filter(|other| other.c_name == tag || tag_of(other).as_ref() == Some(&tag));
    (writers.count() > 1 || tag.contains('.')).then_some(LEAVE_OUT)
}
