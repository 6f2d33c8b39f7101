//! Gives a constant, enum, field or parameter another integer type, without changing the ABI.

use std::collections::BTreeMap;

use crate::model::{Header, Int, Literal, Type, TypeKind};
use crate::names::matches;
use crate::problem::{Problem, Problems};
use crate::release::ReleaseId;
use crate::rules::{Rules, Setting, Text};

pub fn apply(rules: &Rules, release: ReleaseId, header: &mut Header, problems: &mut Problems) {
    // Types come first, since the other rules may name them.
    types(rules, release, header, problems);
    let original = header.clone();
    constants(rules, release, &original, header, problems);

    let mut retype = |ty: &mut Type, rule: Setting<Text>| {
        if let Some(new) =
            rule.apply().and_then(|wanted| problems.take(replaced(&original, ty, wanted)))
        {
            *ty = new;
        }
    };
    for (name, definition) in &mut header.types {
        if let (Some(rule), TypeKind::Record(record)) = (rules.for_type(name), &mut definition.kind)
        {
            for field in &mut record.fields {
                retype(&mut field.ty, rule.fields.rule(&field.name, release).ty);
            }
        }
    }
    for (name, function) in &mut header.functions {
        if let Some(rule) = rules.functions.get(name) {
            for param in &mut function.params {
                retype(&mut param.ty, rule.params.rule(&param.name, release).ty);
            }
        }
    }
}

fn types(rules: &Rules, release: ReleaseId, header: &mut Header, problems: &mut Problems) {
    let original = header.clone();
    for (name, definition) in &mut header.types {
        let Some(rule) = rules.for_type(name).filter(|rule| rule.scope.contains(&release)) else {
            continue;
        };
        match &mut definition.kind {
            TypeKind::Enum(values) => values.is_flags = rule.is_flags,
            _ if rule.is_flags => problems.add(rule.key.problem("only an enum can have `flags`")),
            _ => {}
        }
        let Some(wanted) = &rule.ty else { continue };
        let outcome = Int::named(wanted)
            .ok_or_else(|| {
                wanted.problem("a type can only become an integer").help("write one such as `u64`")
            })
            .and_then(|int| {
                replaced(&original, &Type::Named(name.clone()), wanted)?;
                match &mut definition.kind {
                    TypeKind::Enum(values) => {
                        values.variants.iter().try_for_each(|variant| {
                            check_value(&variant.name, variant.value, int, wanted)
                        })?;
                        values.repr = int;
                    }
                    kind => *kind = TypeKind::Alias(Type::Int(int)),
                }
                Ok(())
            });
        problems.take(outcome);
    }
}

fn constants(
    rules: &Rules,
    release: ReleaseId,
    original: &Header,
    header: &mut Header,
    problems: &mut Problems,
) {
    let mut chosen: BTreeMap<String, Text> = BTreeMap::new();
    for member in rules.constants.0.values() {
        let Some(wanted) = member.rule(release).ty else { continue };
        let is_meant = |name: &String| member.is_named(name) || matches(&member.key, name);
        for (name, constant) in header.constants.iter_mut().filter(|(name, _)| is_meant(name)) {
            if let Some(other) = chosen
                .insert(name.clone(), wanted.clone())
                .filter(|earlier| earlier.value != wanted.value)
            {
                let message =
                    format!("`{name}` is also made a `{}` on line {}", other.value, other.at.line);
                problems.add(wanted.problem(message).help("narrow one of the two rules"));
            }
            let outcome =
                integer_type(original, &wanted).and_then(|(ty, int)| match constant.value {
                    Literal::Int(value) => {
                        check_value(name, value, int, &wanted).map(|()| constant.ty = ty)
                    }
                    _ => Err(wanted.problem(format!("`{name}` is no integer"))),
                });
            problems.take(outcome);
        }
    }
}

fn check_value(name: &str, value: i128, int: Int, wanted: &Text) -> Result<(), Problem> {
    let message = || format!("`{name}` is {value}, which `{}` cannot hold", wanted.value);
    int.holds(value)
        .then_some(())
        .ok_or_else(|| wanted.problem(message()).help("choose a wider or signed type"))
}

/// The integer, enum or integer typedef that a rule names.
fn integer_type(header: &Header, name: &Text) -> Result<(Type, Int), Problem> {
    let ty = Int::named(name).map_or_else(|| Type::Named(name.value.clone()), Type::Int);
    // `bool` is excluded, since most byte values are invalid for it.
    let int = |ty: &Type| header.integer(ty).filter(|_| *header.resolve(ty) != Type::Bool);
    match int(&ty) {
        Some(int) => Ok((ty, int)),
        None => {
            let named = header
                .types
                .keys()
                .filter(|candidate| int(&Type::Named(candidate.to_string())).is_some());
            let choices = named
                .map(String::as_str)
                .chain(["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"]);
            let message = format!(
                "`{}` is no integer or enum in every release that this rule covers",
                name.value
            );
            Err(name.problem(message).suggest(name, choices))
        }
    }
}

/// `ty` with its innermost integer replaced, behind any pointers and arrays.
fn replaced(header: &Header, ty: &Type, wanted: &Text) -> Result<Type, Problem> {
    match ty {
        Type::Pointer { to, is_const } => {
            Ok(Type::Pointer { to: Box::new(replaced(header, to, wanted)?), is_const: *is_const })
        }
        Type::Array { of, length } => {
            Ok(Type::Array { of: Box::new(replaced(header, of, wanted)?), length: *length })
        }
        _ => {
            let (new_type, new) = integer_type(header, wanted)?;
            let old = header
                .integer(ty)
                .ok_or_else(|| wanted.problem("only an integer or enum can be retyped"))?;
            if old.bits() != new.bits() {
                let (name, old, new) = (&wanted.value, old.bits(), new.bits());
                let message = format!(
                    "`{name}` would change the ABI: it has {new} bits, and the header's type {old}"
                );
                return Err(wanted
                    .problem(message)
                    .help(format!("choose a type of {old} bits, such as `u{old}`")));
            }
            Ok(new_type)
        }
    }
}
