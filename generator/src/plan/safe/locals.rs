//! Names the locals and constants of a wrapper's body for what they hold.

use heck::ToSnakeCase;

use super::callee::{Callee, CalleeParam, RESERVED_LOCALS};
use super::interface::Interface;
use super::safe_type::{Class, SafeType};
use super::shapes::view::LengthUse;
use crate::names::rust_name;

/// A C name as short as `f` or `pct` says less than the wrapper's own.
const SHORTEST_TELLING_NAME: usize = 4;

/// One name for each parameter. Where a better name is taken, the parameter keeps its own.
pub fn of(callee: &Callee, interface: &Interface, method: &str) -> Vec<String> {
    let mut names: Vec<_> = callee.params.iter().map(|param| param.name.clone()).collect();
    let rename = |names: &mut [String], index: usize, better: &str| {
        let better = rust_name(better);
        let is_taken = names.contains(&better)
            || RESERVED_LOCALS.contains(&&*better)
            || interface.inputs.iter().any(|input| input.name == better);
        if !is_taken {
            names[index] = better;
        }
    };
    for (index, param) in callee.params.iter().enumerate() {
        if let Some(better) = of_only_result(param, interface, method) {
            rename(&mut names, index, &better);
        }
        if let Some(length) =
            param.length.filter(|length| !callee.params[length.0].rule.name.is_set())
        {
            let suffix = match param.found.length {
                Some(LengthUse::Written(_) | LengthUse::RetriedCount) => "count",
                Some(LengthUse::OfInput(..) | LengthUse::RetriedSize | LengthUse::Fixed(..))
                | None => "len",
                Some(LengthUse::Chosen(_)) => continue,
            };
            let is_shared =
                callee.params.iter().filter(|other| other.length == Some(length)).count() > 1;
            let better = if is_shared {
                suffix.into()
            } else {
                format!("{}_{suffix}", names[index].trim_end_matches('_'))
            };
            rename(&mut names, length.0, &better);
        }
    }
    names
}

/// For each local, a prefix for its constants that no other name in the wrapper starts with.
pub fn constant_prefixes(locals: &[String], interface: &Interface) -> Vec<String> {
    let mut prefixes: Vec<String> = Vec::new();
    for local in locals {
        let mut prefix = local.to_uppercase();
        let others = || locals.iter().chain(interface.inputs.iter().map(|input| &input.name));
        while prefixes.contains(&prefix)
            || others().any(|name| name.starts_with(&format!("{prefix}_")))
        {
            prefix.push('X');
        }
        prefixes.push(prefix);
    }
    prefixes
}

/// The name of a wrapper's only result is no part of its API, and so is free to choose.
fn of_only_result(param: &CalleeParam, interface: &Interface, method: &str) -> Option<String> {
    let [result] = &interface.outputs[..] else { return None };
    if result.name != param.name || param.found.input.is_some() || param.rule.name.is_set() {
        return None;
    }
    let type_name = |ty: &SafeType| match ty {
        SafeType::Named(named) if named.class != Class::HandWritten => {
            Some(named.rust.to_snake_case())
        }
        _ => None,
    };
    let after_type = match &result.ty {
        SafeType::List(element) => type_name(element).map(|name| name + "_list"),
        ty => type_name(ty),
    };
    after_type
        .or_else(|| (param.name.len() < SHORTEST_TELLING_NAME).then(|| method.to_snake_case()))
}
