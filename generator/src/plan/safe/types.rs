//! Finds the types that a safe crate defines: those that its wrappers reach, and those that a
//! rule names.

use std::collections::BTreeMap;

use super::context::{Context, TypeVersion};
use super::definition::{Definition, SafeTypeDef};
use super::interface::Receiver;
use super::safe_type::{Class, Named, SafeType};
use super::struct_history::StructHistory;
use super::wrapper::Wrapper;
use super::{enums, hooks, structs, unions};
use crate::model::TypeKind;
use crate::problem::{Position, Problem, Problems};
use crate::rules::{Ownership, Text, TypeRule};

/// A type that the crate needs, and may not have defined yet.
struct Wanted {
    ty: SafeType,
    /// It is passed to C.
    is_input: bool,
    /// The rule at which its problems are reported, if it has none of its own.
    blamed: Position,
}

pub fn plan(context: Context, wrappers: &[Wrapper]) -> Result<Vec<SafeTypeDef>, Problems> {
    let mut pending: Vec<_> = wrappers.iter().flat_map(wanted_by_wrapper).collect();
    pending.extend(context.rules.types.values().flat_map(|rule| wanted_by_rule(context, rule)));

    let mut problems = Problems::default();
    // A type that could not be defined is `None`, so that it is reported once.
    let mut defined: BTreeMap<Named, Option<SafeTypeDef>> = BTreeMap::new();
    while let Some(Wanted { ty, is_input, blamed }) = pending.pop() {
        let SafeType::Named(named) = ty.innermost() else { continue };
        if named.class == Class::HandWritten {
            continue;
        }
        let is_new = !defined.contains_key(named);
        let entry = defined
            .entry(named.clone())
            .or_insert_with(|| problems.take(define(context, named, blamed)));
        if let Some(ty) = entry.as_mut().filter(|ty| is_new || (is_input && !ty.is_input)) {
            ty.is_input = is_input;
            let parts = ty.parts().into_iter();
            pending.extend(parts.map(|part| Wanted {
                ty: part.clone(),
                is_input,
                blamed: ty.name.at,
            }));
        }
    }
    let types: Vec<_> = defined.into_values().flatten().collect();
    for ty in types.iter().filter(|ty| ty.is_input) {
        if let Definition::Struct(fields) = &ty.definition {
            problems.take(structs::check_input(&ty.name, fields));
        }
    }
    problems.or(types)
}

fn wanted_by_wrapper(Wrapper { interface, name, .. }: &Wrapper) -> Vec<Wanted> {
    let wanted = |ty: &SafeType, is_input| Wanted { ty: ty.clone(), is_input, blamed: name.at };
    let mut all: Vec<_> = interface.inputs.iter().map(|input| wanted(&input.ty, true)).collect();
    all.extend(interface.outputs.iter().map(|output| wanted(&output.ty, false)));
    if let Receiver::Handle(handle) = &interface.receiver {
        all.push(wanted(&SafeType::Named(handle.clone()), false));
    }
    all
}

/// A rule that names an enum or struct asks for it, perhaps for a hand-written module.
fn wanted_by_rule(context: Context, rule: &TypeRule) -> Vec<Wanted> {
    let newest = context.versions(&rule.key).pop();
    let class = match newest.map(|version| &version.header.types[version.c_name].kind) {
        Some(TypeKind::Enum(_)) => Class::Enum,
        Some(TypeKind::Record(record)) if !record.is_union => Class::Struct,
        _ => return Vec::new(),
    };
    let classes =
        [rule.name.is_set().then_some(class), rule.set_name.is_set().then_some(Class::Flags)];
    let named =
        classes.into_iter().flatten().filter_map(|class| context.named(&rule.key, class).ok());
    named
        .map(|named| Wanted { ty: SafeType::Named(named), is_input: false, blamed: rule.key.at })
        .collect()
}

fn define(context: Context, named: &Named, blamed: Position) -> Result<SafeTypeDef, Problems> {
    let rule = context.rules.types.get(&named.key);
    let name = Text { value: named.rust.clone(), at: rule.map_or(blamed, |rule| rule.key.at) };
    let versions = context.versions(&named.key);
    let context = context.reviewing(versions.iter().map(|version| version.release));
    let newest = *versions
        .iter()
        .rfind(|version| context.is_reviewed(version.release))
        .ok_or_else(|| name.problem(format!("`{}` is in no release", named.key)))?;
    let history = StructHistory::new(context, &named.key, &name);
    let definition = match &named.class {
        Class::Enum => Definition::Enum {
            variants: enums::variants(context, &named.key, &name)?,
            text_prefix: rule.filter(|rule| rule.text.apply_switch()).map(|rule| {
                rule.prefix.apply().map(|prefix| prefix.value.clone()).unwrap_or_default()
            }),
        },
        Class::Flags => Definition::Flags(enums::flags(context, &named.key, &name)?),
        Class::Struct => Definition::Struct(structs::fields(&history)?),
        Class::Tagged(field) => Definition::Tagged(unions::plan(&history, field)?),
        Class::Handle | Class::Shared | Class::HandWritten => {
            handle(context, named, newest, &name)?
        }
    };
    let doc_of = |rule: Option<&TypeRule>| Some(rule?.doc.apply()?.value.clone());
    let doc = match (&named.class, rule.and_then(|rule| rule.name.peek())) {
        (Class::Tagged(field), _) => doc_of(unions::rule(&history, field)),
        (Class::Flags, Some(member)) => Some(format!("A set of `{}` values.", member.value)),
        _ => doc_of(rule),
    };
    let (key, has_c_name) = match &named.class {
        Class::Tagged(field) => (format!("{}_{field}", named.key), false),
        _ => (named.key.clone(), !newest.header.types[newest.c_name].is_anonymous),
    };
    let c_name = has_c_name.then(|| newest.c_name.into());
    let is_public = !rule.is_some_and(|rule| rule.internal.apply_switch());
    Ok(SafeTypeDef { name, key, c_name, doc, is_public, definition, is_input: false })
}

fn handle(
    context: Context,
    named: &Named,
    newest: TypeVersion,
    name: &Text,
) -> Result<Definition, Problem> {
    let handle = context.handle_named(newest.header, newest.c_name).ok_or_else(|| {
        name.problem(
            "only an opaque struct, or a typedef of a pointer or an integer, can be a handle",
        )
    })?;
    let function = context.rules.types.get(&named.key).and_then(TypeRule::destructor);
    let destructor =
        function.map(|function| hooks::destructor(context, function, named)).transpose()?;
    Ok(Definition::Handle { holder: handle.holder, destructor: destructor.map(Box::new) })
}

/// The handles that the rules declare and no wrapper uses yet.
///
/// `init` declares every handle before any function has a wrapper, and no wrapper could be drafted
/// without that. So the keys of these rules count as applied, and `regen` lists the handles.
pub fn idle_handles(context: Context, types: &[SafeTypeDef]) -> Vec<String> {
    let is_idle = |rule: &&TypeRule| {
        let is_generated =
            matches!(rule.ownership.peek(), Some(Ownership::Destructor(_) | Ownership::Shared));
        let is_unused = is_generated && types.iter().all(|ty| ty.key != rule.key.value);
        let newest =
            context.versions(&rule.key).pop().filter(|_| is_unused && !context.is_enum(&rule.key));
        let handle = newest.and_then(|newest| context.handle_named(newest.header, newest.c_name));
        // Planning it applies its keys. Its problems can wait until a wrapper needs it.
        handle.map(|handle| drop(define(context, &handle.named, rule.key.at))).is_some()
    };
    context.rules.types.values().filter(is_idle).map(|rule| rule.key.value.clone()).collect()
}
