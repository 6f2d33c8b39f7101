//! Tagged values: a union or number that becomes an enum, by the field or parameter that tags it.

use heck::ToUpperCamelCase;

use super::context::Context;
use super::definition::{Case, PlacedField, TaggedUnion};
use super::enums;
use super::safe_type::{Class, Named, SafeType};
use super::storage::{self, StoredValue};
use super::struct_history::{FieldMeaning, MergedField, StructHistory, StructVersion};
use super::values::ValueTyper;
use crate::model::Type;
use crate::plan::symbols;
use crate::problem::Problem;
use crate::rules::{CaseRule, Text, TypeRule};

/// The rule for the type of the union in `field`.
pub fn rule<'a>(owner: &StructHistory<'a>, field: &str) -> Option<&'a TypeRule> {
    let (release, field) = owner
        .reviewed()
        .find_map(|version| Some((version.release, owner.find(version, field)?)))?;
    // Fields that share a number's type, or a union that the call tags, need a type each.
    let is_union = owner.context.history.headers[release].record(&field.ty).is_some();
    let is_own = is_union && !owner.rule(&field.name).tag_type.is_set();
    owner.context.rules.for_type(field.ty.names().pop().filter(|_| is_own)?)
}

/// The name that a rule gives the union's type, or else one made from the struct's and the field's.
pub fn named(owner: &StructHistory, field: &str, safe_field: &str) -> Result<Named, Problem> {
    let Named { rust, key, .. } = owner
        .context
        .named(owner.key, Class::Struct)
        .map_err(|reason| owner.problem(field, &reason))?;
    let chosen = rule(owner, field).and_then(|rule| rule.name.apply().or(rule.rename.as_ref()));
    let rust =
        chosen.map_or_else(|| rust + &safe_field.to_upper_camel_case(), |name| name.value.clone());
    Ok(Named { rust, class: Class::Tagged(field.into()), key })
}

pub fn of_field(owner: &StructHistory, field: &str) -> Result<TaggedUnion, Problem> {
    let (context, rule) = (owner.context, owner.rule(field));
    let cases = rule.cases.apply().ok_or_else(|| owner.problem(field, "`tag` needs `cases`"))?;
    let (tag, tag_type, blamed) = match rule.tag.apply() {
        Some(name) => {
            let MergedField { ty, places, .. } = owner.field(name, FieldMeaning::Original)?;
            (Some(PlacedField { c_name: name.value.clone(), places }), ty, name)
        }
        None => {
            let name = rule.tag_type.apply().expect("a tagged field has `tag` or `tag_type`");
            let named = context.named(name, Class::Enum).ok().filter(|_| context.is_enum(name));
            (
                None,
                SafeType::Named(named.ok_or_else(|| name.problem("`tag_type` must name an enum"))?),
                name,
            )
        }
    };
    let member = |case: &CaseRule| {
        let Some(member) = &case.member else {
            return owner.field_as(field, FieldMeaning::Original, &case.value);
        };
        let path = format!("{field}.{}", &**member);
        having_member(owner, field, member).field_as(&path, FieldMeaning::Original, &case.value)
    };
    Ok(TaggedUnion {
        cases: plan_cases(context, &tag_type, blamed, field, cases, member)?,
        tag,
        tag_type,
    })
}

/// The releases whose union in `field` has this member, since unions gain members. If none has, all
/// are kept, so that reading the member says what is wrong.
fn having_member<'a>(owner: &StructHistory<'a>, field: &str, member: &str) -> StructHistory<'a> {
    let has_member = |version: &StructVersion| {
        let (header, field) =
            (&owner.context.history.headers[version.release], owner.find(*version, field)?);
        let Type::Named(union) = header.resolve(&field.ty) else { return None };
        owner.context.find_field(version.release, union, header.record(&field.ty)?, member)
    };
    let mut versions = owner.versions.clone();
    if owner.reviewed().any(|version| has_member(&version).is_some()) {
        versions.retain(|version| has_member(version).is_some());
    }
    StructHistory { versions, ..*owner }
}

/// The enum for the parameter `param` of `function`, which has `cases`.
pub fn of_param(
    context: Context,
    function: &str,
    param: &str,
    blamed: &Text,
) -> Result<TaggedUnion, Problem> {
    let params = &context.rules.functions[function].params;
    let declared = context.history.functions.releases(function);
    let context = context.reviewing(declared.iter().copied());
    let is_tagged = |release: &usize| params.rule(param, *release).cases.is_set();
    let releases: Vec<_> = declared.into_iter().filter(is_tagged).collect();
    let problem =
        |reason: &str| blamed.problem(format!("the `cases` of `{param}` cannot be read: {reason}"));
    let newest = releases.iter().copied().rfind(|release| context.is_reviewed(*release));
    let newest = newest.ok_or_else(|| problem("no reviewed release has them"))?;
    let type_of = |release, key: &str| {
        let own = &symbols::declaration(context.history, function, release)?.function.params;
        own.iter().find(|own| params.canonical(&own.name) == key).map(|own| &own.ty)
    };
    let target = |release: usize, key: &str| {
        let (header, ty) = (&context.history.headers[release], type_of(release, key)?);
        Some(header.pointee(ty).map_or(ty, |(to, _)| to))
    };
    let rule = params.rule(param, newest);
    let (tag, cases) =
        rule.tag.peek().zip(rule.cases.apply()).ok_or_else(|| problem("they need a `tag`"))?;
    let tag_c_type = target(newest, tag).ok_or_else(|| problem("their `tag` is no parameter"))?;
    let tag_rule = params.rule(tag, newest).value;
    let tag_type = ValueTyper { context, release: newest }
        .value(tag_c_type, &tag_rule)
        .map_err(|reason| problem(&reason))?
        .ty;
    let member = |case: &CaseRule| {
        let read = |release: usize| {
            let own = params.rule(param, release);
            let case = own
                .cases
                .apply()
                .into_iter()
                .flatten()
                .find(|own| own.tag_value.value == case.tag_value.value);
            let (case, ty) = case.zip(target(release, param)).ok_or("a release lacks one")?;
            read_case(ValueTyper { context, release }, ty, case)
        };
        let ty = read(newest).map_err(|reason| problem(&reason))?.ty;
        // With no place in a release, reading the case there is refused.
        let fitting = releases.iter().filter_map(|&release| {
            let value = read(release).ok().filter(|value| value.ty.widened(&ty).is_some())?;
            Some((release, value.storage))
        });
        let places = storage::places(fitting);
        Ok(MergedField { ty, places, is_everywhere: true })
    };
    Ok(TaggedUnion {
        cases: plan_cases(context, &tag_type, tag, param, cases, member)?,
        tag: None,
        tag_type,
    })
}

fn read_case(typer: ValueTyper, ty: &Type, case: &CaseRule) -> Result<StoredValue, String> {
    match &case.member {
        Some(member) => typer.named_field(ty, member, &case.value),
        None => typer.value(ty, &case.value).map(StoredValue::never_new),
    }
}

/// `subject` is the C name of the tagged value.
fn plan_cases(
    context: Context,
    tag_type: &SafeType,
    tag: &Text,
    subject: &str,
    cases: &[CaseRule],
    member: impl Fn(&CaseRule) -> Result<MergedField, Problem>,
) -> Result<Vec<Case>, Problem> {
    let SafeType::Named(Named { class: Class::Enum, key, .. }) = tag_type else {
        return Err(tag.problem("a `tag` must be an enum").help("give it one with `type`"));
    };
    let variants = enums::variants(context, key, tag)?;
    let plan = |case: &CaseRule| {
        let variant = enums::find(&variants, &case.tag_value)?;
        let MergedField { ty, places, .. } = member(case)?;
        if places.iter().any(|place| place.storage.pointee.is_some()) {
            return Err(case.tag_value.problem("a case that points to an array has no shape"));
        }
        let c_name = case.member.as_ref().map_or(subject, |member| member).into();
        let (name, doc, ty) = (variant.name.clone(), variant.doc.clone(), ty.kept(&case.keep)?);
        Ok(Case { name, doc, ty, member: PlacedField { c_name, places } })
    };
    cases.iter().map(plan).collect()
}
