//! Checks that a struct which is passed to C can be written, and that C can trust what it then holds.

use super::definition::{FieldSource, SafeField, StoredField};
use super::storage::StorageKind;
use super::struct_history::StructHistory;
use crate::problem::Problem;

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
    // C reads as many elements as the count says, so nothing else may write that.
    let count =
        stored.count.as_ref().filter(|_| storages().any(|storage| storage.pointee.is_some()))?;
    let key = |name| history.context.field_key(history.key, name);
    let counts = all.iter().filter_map(|other| other.stored()?.count.as_ref());
    let is_shared = counts.filter(|other| key(&other.c_name) == key(&count.c_name)).count() > 1;
    let has_room_field = history.rule(&field.c_name).capacity_field.is_set();
    (is_shared || has_room_field || count.c_name.contains('.'))
        .then_some("a pointer that goes in needs a `count` of its own, in the same struct, and no `capacity_field`")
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
