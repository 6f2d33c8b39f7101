//! Finds the types that a safe crate defines: those that its wrappers reach, and those that a
//! rule names.

use std::collections::BTreeMap;

use super::context::{Context, TypeVersion};
use super::definition::{Case, Definition, SafeTypeDef, TaggedUnion};
use super::interface::Receiver;
use super::safe_type::{Class, Named, SafeType};
use super::storage::StorageKind;
use super::struct_history::StructHistory;
use super::wrapper::Wrapper;
use super::{enums, hooks, struct_inputs, structs, unions};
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
        problems.take(check_input(context, ty));
    }
    for ty in types.iter().filter(|ty| ty.is_copy) {
        problems.take(check_copy(ty, &types));
    }
    problems.or(types)
}

fn check_input(context: Context, ty: &SafeTypeDef) -> Result<(), Problem> {
    let is_null = |case: &Case| {
        matches!(case.ty, SafeType::Optional(_))
            && case.member.places.iter().any(|place| place.storage.kind == StorageKind::CString)
    };
    match &ty.definition {
        Definition::Struct(fields) => {
            let context =
                context.reviewing(context.versions(&ty.key).iter().map(|version| version.release));
            struct_inputs::check(&StructHistory::new(context, &ty.key, &ty.name), fields)
        }
        Definition::Tagged(union) if union.cases.iter().any(is_null) => Err(ty
            .name
            .problem(format!("`{}` is passed to C, and has a case that is a pointer", &*ty.name))),
        _ => Ok(()),
    }
}

fn wanted_by_wrapper(Wrapper { interface, name, .. }: &Wrapper) -> Vec<Wanted> {
    let wanted = |ty: &SafeType, is_input| Wanted { ty: ty.clone(), is_input, blamed: name.at };
    let mut all = Vec::new();
    for input in &interface.inputs {
        // C passes values to a closure, and gets only a number back.
        let is_input = !matches!(input.ty, SafeType::Closure { .. });
        all.extend(input.ty.leaves().into_iter().map(|leaf| wanted(leaf, is_input)));
    }
    all.extend(interface.outputs.iter().map(|output| wanted(&output.ty, false)));
    if let Receiver::Handle(handle) = &interface.receiver {
        all.push(wanted(&SafeType::Named(handle.clone()), false));
    }
    all
}

/// A rule that names an enum or struct asks for it, perhaps for a hand-written module.
fn wanted_by_rule(context: Context, rule: &TypeRule) -> Vec<Wanted> {
    let newest = context.versions(&rule.key).pop();
    let is_handle = newest.is_some_and(|version| {
        rule.ownership.is_set()
            && version.header.enum_named(version.c_name).is_none()
            && context.handle_named(version.header, version.c_name).is_some()
    });
    let class = match newest
        .filter(|_| !is_handle)
        .map(|version| &version.header.types[version.c_name].kind)
    {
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
    if let Class::TaggedParam(param) = &named.class {
        return Ok(define_tagged_param(context, named, param, blamed)?);
    }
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
        Class::Struct if rule.is_some_and(|rule| rule.transparent.apply_switch()) => {
            Definition::Tagged(only_field(&history)?)
        }
        Class::Struct => Definition::Struct(structs::fields(&history)?),
        Class::Query => Definition::Struct(structs::query_fields(&history)?),
        Class::Tagged(field) | Class::TaggedParam(field) => {
            Definition::Tagged(unions::of_field(&history, field)?)
        }
        Class::Handle | Class::Shared | Class::HandWritten => {
            handle(context, named, newest, &name)?
        }
    };
    let doc_of = |rule: Option<&TypeRule>| Some(rule?.doc.apply()?.value.clone());
    let doc = match (&named.class, rule.and_then(|rule| rule.name.peek())) {
        (Class::Tagged(field), _) => doc_of(unions::rule(&history, field)),
        (Class::Flags, Some(member)) => Some(format!("A set of `{}` values.", member.value)),
        (Class::Query, _) => {
            Some(format!("The fields of C's `{}` that the caller supplies.", named.key))
        }
        _ => doc_of(rule),
    };
    let (key, has_c_name) = match &named.class {
        Class::Tagged(field) => (format!("{}_{field}", named.key), false),
        _ => (named.key.clone(), !newest.header.types[newest.c_name].is_anonymous),
    };
    let c_name = has_c_name.then(|| newest.c_name.into());
    let is_public = !rule.is_some_and(|rule| rule.internal.apply_switch());
    let status = if named.class == Class::Struct { structs::status(&history)? } else { None };
    let is_query = named.class == Class::Query;
    let is_record = matches!(definition, Definition::Struct(_) | Definition::Tagged(_));
    let is_copy = is_record && rule.is_some_and(|rule| rule.copy.apply_switch());
    Ok(SafeTypeDef {
        is_copy,
        c_name,
        doc,
        is_public,
        status,
        is_query,
        ..SafeTypeDef::new(name, key, definition)
    })
}

/// The enum of a `transparent` struct.
fn only_field(history: &StructHistory) -> Result<TaggedUnion, Problems> {
    match &structs::fields(history)?[..] {
        [only] if only.stored().is_none() => Ok(unions::of_field(history, &only.c_name)?),
        _ => {
            let message = "a `transparent` struct must show one field, which has `tag` and `cases`";
            Err(history.blamed.problem(message).into())
        }
    }
}

/// A `copy` type can hold only numbers, enums, flags and other such types.
fn check_copy(ty: &SafeTypeDef, all: &[SafeTypeDef]) -> Result<(), Problem> {
    let is_copy = |part: &&SafeType| match part.required() {
        SafeType::Int(_) | SafeType::Bool | SafeType::Unit(_) => true,
        SafeType::Named(Named { class: Class::Enum | Class::Flags, .. }) => true,
        SafeType::Named(named) => {
            all.iter().any(|other| other.is_copy && other.name.value == named.rust)
        }
        _ => false,
    };
    ty.parts().into_iter().find(|part| !is_copy(part)).map_or(Ok(()), |part| {
        Err(ty.name.problem(format!(
            "`{}` cannot be `copy`, since it holds a `{}`",
            &*ty.name,
            part.spell("device")
        )))
    })
}

fn define_tagged_param(
    context: Context,
    named: &Named,
    param: &str,
    blamed: Position,
) -> Result<SafeTypeDef, Problem> {
    let name = Text { value: named.rust.clone(), at: blamed };
    let definition = Definition::Tagged(unions::of_param(context, &named.key, param, &name)?);
    let doc = Some(format!("The `{param}` that C's `{}` gives, by its tag.", named.key));
    Ok(SafeTypeDef { doc, ..SafeTypeDef::new(name, format!("{}_{param}", named.key), definition) })
}

fn handle(
    context: Context,
    named: &Named,
    newest: TypeVersion,
    name: &Text,
) -> Result<Definition, Problem> {
    let handle = context.handle_named(newest.header, newest.c_name).ok_or_else(|| {
        name.problem("only a struct, or a typedef of a pointer or an integer, can be a handle")
    })?;
    let function = context.rules.types.get(&named.key).and_then(TypeRule::destructor);
    let destructor =
        function.map(|function| hooks::destructor(context, function, named)).transpose()?;
    Ok(Definition::Handle {
        holder: handle.holder,
        has_resource: named.class == Class::Handle,
        destructor: destructor.map(Box::new),
    })
}

/// The handles that the rules declare and no wrapper uses yet.
///
/// `init` declares every handle before any function has a wrapper, and no wrapper could be drafted
/// without that. So the keys of these rules count as applied, and `regen` lists the handles.
pub fn idle_handles(context: Context, types: &[SafeTypeDef]) -> Vec<String> {
    let is_idle = |rule: &&TypeRule| {
        let is_generated = matches!(
            rule.ownership.peek(),
            Some(Ownership::Destructor(_) | Ownership::Shared | Ownership::Borrowed)
        );
        let is_unused = is_generated && types.iter().all(|ty| ty.key != rule.key.value);
        let newest =
            context.versions(&rule.key).pop().filter(|_| is_unused && !context.is_enum(&rule.key));
        let handle = newest.and_then(|newest| context.handle_named(newest.header, newest.c_name));
        // Planning it applies its keys. Its problems can wait until a wrapper needs it.
        handle.map(|handle| drop(define(context, &handle.named, rule.key.at))).is_some()
    };
    context.rules.types.values().filter(is_idle).map(|rule| rule.key.value.clone()).collect()
}
