//! Makes an enum of a family of integer macros, so that later stages translate it like any other.

use crate::model::{Doc, Enum, Header, Int, Literal, TypeDef, TypeKind, Variant};
use crate::names::{is_c_identifier, matches};
use crate::problem::{Problem, Problems};
use crate::rules::{Rules, Text, TypeRule};

/// This comes before the rules are checked, since they name these enums.
pub fn apply(rules: &Rules, headers: &mut [Header]) -> Result<(), Problems> {
    let mut problems = Problems::default();
    for rule in rules.types.values().filter(|rule| !rule.macros.is_empty()) {
        problems.take(add_enum(rule, headers));
    }
    problems.or(())
}

fn add_enum(rule: &TypeRule, headers: &mut [Header]) -> Result<(), Problem> {
    let name = &rule.key.value;
    let is_taken = |header: &Header| {
        header.types.contains_key(name)
            || header.functions.contains_key(name)
            || header.constants.contains_key(name)
    };
    if !is_c_identifier(name) || headers.iter().any(is_taken) {
        let problem = rule.key.problem(format!("`macros` cannot make an enum called `{name}`"));
        return Err(problem.help("choose an identifier that no header declares"));
    }
    let values: Vec<_> = headers.iter_mut().map(|header| take_values(rule, header)).collect();
    let all = || values.iter().flatten();
    let unmatched = |pattern: &&Text| !all().any(|value| matches(pattern, &value.name));
    let unmatched = rule.macros.iter().find(unmatched).map(|pattern| {
        pattern
            .problem(format!("`{}` matches no integer macro that is in no other enum", &**pattern))
    });
    // One integer serves every release, so that a new value cannot change the enum's ABI unseen.
    let stated = rule.ty.as_ref().and_then(|wanted| Int::named(wanted));
    let narrowest = [(false, 32), (true, 32), (false, 64), (true, 64)]
        .map(|(is_signed, bits)| Int::new(is_signed, bits))
        .into_iter()
        .find(|int| all().all(|value| int.holds(value.value)));
    let repr =
        stated.or(narrowest).ok_or_else(|| rule.key.problem("no integer holds all its values"))?;
    for (header, variants) in headers.iter_mut().zip(values) {
        let kind = TypeKind::Enum(Enum { repr, variants, is_flags: false, is_status: false });
        let definition = TypeDef {
            kind,
            is_anonymous: true,
            rename: None,
            raised_alignment: None,
            doc: Doc::default(),
        };
        header.types.insert(name.clone(), definition);
    }
    unmatched.map_or(Ok(()), Err)
}

/// Removes the rule's macros from the header's constants, and gives them in the order of their numbers.
fn take_values(rule: &TypeRule, header: &mut Header) -> Vec<Variant> {
    let mut values = Vec::new();
    header.constants.retain(|name, constant| match constant.value {
        Literal::Int(value) if rule.macros.iter().any(|pattern| matches(pattern, name)) => {
            values.push(Variant {
                name: name.clone(),
                same_as: None,
                value,
                doc: constant.doc.clone(),
            });
            false
        }
        _ => true,
    });
    values.sort_by_key(|variant| variant.value);
    values
}
