//! Tagged unions: a union field of a struct, which becomes an enum by the field that tags it.

use heck::ToUpperCamelCase;

use super::definition::{Case, PlacedField, TaggedUnion};
use super::enums;
use super::safe_type::{Class, Named, SafeType};
use super::struct_history::{FieldMeaning, MergedField, StructHistory};
use crate::problem::Problem;
use crate::rules::{CaseRule, TypeRule};

/// The rule for the type of the union in `field`.
pub fn rule<'a>(owner: &StructHistory<'a>, field: &str) -> Option<&'a TypeRule> {
    let field = owner.reviewed().find_map(|version| owner.find(version, field))?;
    owner.context.rules.for_type(field.ty.names().pop()?)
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

pub fn plan(owner: &StructHistory, field: &str) -> Result<TaggedUnion, Problem> {
    let rule = owner.rule(field);
    let (tag_name, cases) = rule
        .tag
        .apply()
        .zip(rule.cases.apply())
        .ok_or_else(|| owner.problem(field, "`tag` needs `cases`"))?;
    let tag = owner.field(tag_name, FieldMeaning::Original)?;
    let SafeType::Named(Named { class: Class::Enum, key: tag_key, .. }) = &tag.ty else {
        return Err(tag_name
            .problem("a `tag` must be an enum")
            .help("give that field one with `type`"));
    };
    let variants = enums::variants(owner.context, tag_key, owner.blamed)?;
    let case = |CaseRule { tag_value, member }: &CaseRule| {
        let name = enums::find(&variants, tag_value)?.name.clone();
        let path = format!("{field}.{}", &**member);
        let MergedField { ty, places, .. } = owner.field(&path, FieldMeaning::Original)?;
        Ok(Case { name, ty, member: PlacedField { c_name: member.value.clone(), places } })
    };
    Ok(TaggedUnion {
        cases: cases.iter().map(case).collect::<Result<_, Problem>>()?,
        tag: PlacedField { c_name: tag_name.value.clone(), places: tag.places },
        tag_type: tag.ty,
    })
}
