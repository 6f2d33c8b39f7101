//! Structs whose fields have different roles: those that the caller supplies, and a status.

use super::context::Context;
use super::safe_type::{Class, Named, SafeType};

/// What the caller supplies of `ty`. A struct that has `input` fields becomes a struct of only those.
pub fn supplied(context: Context, ty: &SafeType) -> SafeType {
    let query = |ty: &SafeType| {
        let SafeType::Named(Named { rust, class: Class::Struct, key }) = ty else { return None };
        let rule = context.rules.types.get(key)?;
        rule.fields.entries().any(|entry| entry.rule.input.is_set()).then(|| {
            let rust =
                rule.query_name.apply().map_or(format!("{rust}Query"), |name| name.value.clone());
            SafeType::Named(Named { rust, class: Class::Query, key: key.clone() })
        })
    };
    match ty {
        SafeType::List(element) => match &**element {
            SafeType::Outcome(inner) => SafeType::List(supplied(context, inner).into()),
            other => SafeType::List(supplied(context, other).into()),
        },
        _ => ty.map_innermost(|inner| query(inner).unwrap_or_else(|| inner.clone())),
    }
}

/// In a list, each struct that has a `status` becomes a `Result`.
pub fn with_outcomes(context: Context, ty: &SafeType) -> SafeType {
    let SafeType::List(element) = ty else { return ty.clone() };
    let has_status = match element.required() {
        SafeType::Named(Named { class: Class::Struct, key, .. }) => {
            context.rules.types.get(key).is_some_and(|rule| rule.status.is_set())
        }
        _ => false,
    };
    let element = if has_status {
        SafeType::Outcome(element.clone())
    } else {
        with_outcomes(context, element)
    };
    SafeType::List(element.into())
}
