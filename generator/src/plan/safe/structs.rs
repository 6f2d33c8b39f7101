//! The fields of a safe struct.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use super::definition::{FieldSource, PlacedField, Provision, SafeField, StoredField, Variation};
use super::safe_type::SafeType;
use super::storage::{Place, Places, Pointee, Scalar, StorageKind};
use super::struct_history::{FieldMeaning, MergedField, StructHistory};
use super::{conditions, queries, unions};
use crate::names::{matches, rust_name};
use crate::problem::{Problem, Problems};
use crate::rules::{FieldRule, Text};

pub fn fields(history: &StructHistory) -> Result<Vec<SafeField>, Problems> {
    let mut problems = Problems::default();
    let names = shown_names(history);
    let each = names.iter().flat_map(|name| {
        [Some(field(history, name, FieldMeaning::Original)), successor(history, name)]
    });
    let fields: Vec<_> = each.flatten().filter_map(|field| problems.take(field)).collect();
    let mut taken = BTreeSet::new();
    for field in fields.iter().filter(|field| !taken.insert(&field.name)) {
        problems.add(
            history.problem(&field.c_name, &format!("another field is called `{}`", field.name)),
        );
    }
    let mut capacities = BTreeMap::new();
    for field in &fields {
        let Some(StoredField { provision: Some(provision), count: Some(count), .. }) =
            field.stored()
        else {
            continue;
        };
        let room = &provision.room.as_ref().unwrap_or(count).c_name;
        if *capacities.entry(room).or_insert(provision.capacity) != provision.capacity {
            let reason = format!("all arrays whose room is in `{room}` need the same `capacity`");
            problems.add(history.problem(&field.c_name, &reason));
        }
    }
    problems.or(fields)
}

/// The fields that the caller supplies where the struct goes both ways.
pub fn query_fields(history: &StructHistory) -> Result<Vec<SafeField>, Problems> {
    let mut fields = fields(history)?;
    fields.retain(|field| history.rule(&field.c_name).input.apply_switch());
    for field in &mut fields {
        field.ty = queries::supplied(history.context, &field.ty);
    }
    Ok(fields)
}

/// The field that the struct's `status` rule names.
pub fn status(history: &StructHistory) -> Result<Option<PlacedField>, Problem> {
    let rule = history.context.rules.types.get(history.key);
    let Some(name) = rule.and_then(|rule| rule.status.apply()) else { return Ok(None) };
    let places = history.field(name, FieldMeaning::Original)?.places;
    let is_status = |place: &Place| matches!(place.storage.scalar(), Some(Scalar::Int(int)) if int.bits() == 32);
    if history.context.rules.library.status.is_none() || !places.iter().all(is_status) {
        return Err(name.problem("`status` must name a field that holds the library's status"));
    }
    Ok(Some(PlacedField { c_name: name.value.clone(), places }))
}

/// The C fields that the safe struct shows, in the newest release's order and by the rules' names.
fn shown_names<'a>(history: &StructHistory<'a>) -> Vec<&'a str> {
    let (context, mut names) = (history.context, Vec::new());
    for version in history.reviewed() {
        for field in &version.record.fields {
            let rule = history.rule_in(version.release, &field.name);
            let is_hidden = rule.preset.apply().is_some()
                || rule.skip.apply().is_some()
                || context.api.unused.iter().any(|pattern| matches(pattern, &field.name));
            let name = context.field_key(history.key, &field.name);
            if !is_hidden && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    // A count, a tag or a status shows in what it describes.
    let rules: Vec<_> = names.iter().map(|name| history.rule(name)).collect();
    let is_supplied = |name: &&Text| history.rule(name).input.is_set();
    let describing = rules.iter().flat_map(|rule| {
        [
            rule.count.peek(),
            rule.capacity_field.peek(),
            rule.tag.peek().filter(|tag| !is_supplied(tag)),
        ]
    });
    let status = context.rules.types.get(history.key).and_then(|rule| rule.status.peek());
    let describing = describing.flatten().chain(status);
    let absorbed: BTreeSet<_> =
        describing.map(|name| context.field_key(history.key, name)).collect();
    names.retain(|name| !absorbed.contains(name));
    names
}

fn field(
    history: &StructHistory,
    c_name: &str,
    meaning: FieldMeaning,
) -> Result<SafeField, Problem> {
    let rule = history.rule(c_name);
    let chosen = rule.name.apply().or(rule.rename.peek());
    let name = chosen.map_or_else(|| rust_name(&c_name.to_snake_case()), |name| name.value.clone());
    let doc = rule.doc.apply().map(|doc| doc.value.clone());
    if rule.is_tagged() {
        let ty = SafeType::Named(unions::named(history, c_name, &name)?);
        return Ok(SafeField { name, c_name: c_name.into(), doc, ty, source: FieldSource::Tagged });
    }
    let MergedField { ty, places, is_everywhere } = history.field(c_name, meaning)?;
    let count = rule.count.apply().map(|count| {
        let counter = history.field(count, meaning)?;
        let fits = matches!((&ty, counter.ty.required()), (SafeType::List(_), SafeType::Int(_)));
        let placed = PlacedField { c_name: count.value.clone(), places: counter.places };
        fits.then_some(placed)
            .ok_or_else(|| history.problem(c_name, "`count` is for an array, and names an integer"))
    });
    let provision = provision(history, &rule, &places)?;
    let ty = queries::with_outcomes(history.context, &ty);
    let of_struct = history.context.rules.types.get(history.key);
    let decides_presence = of_struct
        .and_then(|rule| rule.missing_with.apply_if(|deciding| deciding.value == c_name))
        .is_some();
    let is_telemetry = of_struct.is_some_and(|rule| rule.telemetry.apply_switch());
    let ty = if decides_presence {
        ty.required().clone()
    } else if is_everywhere && !is_telemetry {
        ty
    } else {
        ty.optional()
    };
    let ty = ty.kept(&rule.keep)?;
    let variation = variation(history, c_name, &ty, &places)?;
    let source = FieldSource::Stored(StoredField {
        places,
        count: count.transpose()?,
        provision,
        variation,
        decides_presence,
    });
    Ok(SafeField { name, c_name: c_name.into(), doc, ty, source })
}

/// `None` unless the field points to an array that the wrapper must provide for a result.
fn provision(
    history: &StructHistory,
    rule: &FieldRule,
    places: &Places,
) -> Result<Option<Provision>, Problem> {
    let is_provided = places.iter().any(|place| place.storage.pointee == Some(Pointee::Provided));
    if !is_provided || rule.input.is_set() {
        return Ok(None);
    }
    let room = rule.capacity_field.apply().map(|name| {
        let MergedField { ty, places, .. } = history.field(name, FieldMeaning::Original)?;
        let placed = PlacedField { c_name: name.value.clone(), places };
        matches!(ty, SafeType::Int(_))
            .then_some(placed)
            .ok_or_else(|| name.problem("`capacity_field` must name an integer"))
    });
    let capacity = rule.capacity.apply_if(|capacity| *capacity > 0).copied();
    Ok(Some(Provision { room: room.transpose()?, capacity }))
}

/// What the field's `when` rule says, if it has one.
fn variation(
    history: &StructHistory,
    c_name: &str,
    ty: &SafeType,
    usual: &Places,
) -> Result<Option<Variation>, Problem> {
    let when = |release| history.rule_in(release, c_name).when.apply().cloned();
    let mut tests = history.versions.iter().filter_map(|version| Some(when(version.release)?.test));
    let Some(test) = tests.next() else { return Ok(None) };
    if let Some(other) =
        tests.find(|other| (&*other.field, &other.range) != (&*test.field, &test.range))
    {
        return Err(other.field.problem("each `when` of one field must make the same test"));
    }
    let sibling = history.field(&test.field, FieldMeaning::Original)?;
    let is_integer =
        |place: &Place| matches!(place.storage.kind, StorageKind::Number(Scalar::Int(_)));
    if !usual.iter().all(is_integer) || !matches!(sibling.ty.required(), SafeType::Int(_)) {
        return Err(test
            .field
            .problem("`when` is for integers, and its `field` must name one that has no `unit`"));
    }
    Ok(Some(Variation {
        sibling: PlacedField { c_name: test.field.value, places: sibling.places },
        range: test.range,
        places: conditions::places_when(usual, ty, when)?,
    }))
}

/// The field that `c_name` becomes in the releases where it has a new meaning.
fn successor(history: &StructHistory, c_name: &str) -> Option<Result<SafeField, Problem>> {
    let successor = history
        .reviewed()
        .find_map(|version| history.rule_in(version.release, c_name).successor.apply().cloned())?;
    let (name, doc) = (successor.name.value, successor.doc.map(|doc| doc.value));
    Some(field(history, c_name, FieldMeaning::Successor).map(|field| SafeField {
        name,
        doc,
        ..field
    }))
}
