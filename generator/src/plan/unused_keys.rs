//! Finds the keys of the rule file that neither the fixes nor the plan applied.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::coverage::{Coverage, Status};
use super::safe::SafeCrate;
use super::safe::definition::SafeTypeDef;
use crate::history::History;
use crate::model::Type;
use crate::problem::Problem;
use crate::rules::{FunctionRule, Key, Rules, TypeRule};

/// The keys of a type that have an effect only once some wrapper passes it to C.
const FOR_INPUTS: [&str; 2] = ["input", "nullable"];

/// The types that the functions with no entry reach.
///
/// Several drafts may need one type's rule, and can be accepted one by one. So that rule may come
/// before its first wrapper.
pub fn awaited_types<'h>(history: &'h History, coverage: &Coverage) -> BTreeSet<&'h str> {
    let is_raw =
        |name: &String| coverage.0.get(name).is_some_and(|covered| covered.status == Status::Raw);
    let each = history.headers.iter().flat_map(|header| {
        let raw = header.functions.iter().filter(|(name, _)| is_raw(name));
        let reached = header.reached_from(raw.flat_map(|(_, function)| function.parts()).collect());
        // A plain integer gets no safe type, whichever function uses it.
        let is_integer =
            |name: &str| matches!(header.resolve(&Type::Named(name.into())), Type::Int(_));
        reached.into_iter().filter(move |name| !is_integer(name))
    });
    each.collect()
}

/// A problem for each. Planning must have succeeded, since it is what applies the keys.
pub fn find(rules: &Rules, safe: Option<&SafeCrate>, awaited: &BTreeSet<&str>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |keys: &[Arc<Key>], cause: Option<&str>| {
        let cause = if safe.is_some() {
            cause
        } else {
            Some("it is about the safe crate, which needs an [api] section")
        };
        problems.extend(keys.iter().filter_map(|key| key.report(cause)));
    };
    report(&rules.keys, None);
    for wrapper in safe.iter().flat_map(|safe| &safe.wrappers).filter(|wrapper| wrapper.is_public) {
        // It records a review, which stays true whether or not anything hints at a hazard.
        rules.functions.get(&wrapper.function).map(|rule| rule.checked.apply());
    }
    for rule in rules.functions.values() {
        report(&rule.keys, safe.and_then(|safe| function_cause(safe, rule)));
    }
    for rule in rules.types.values() {
        let cause = safe.and_then(|safe| type_cause(safe, rule));
        let can_wait = |key: &&Arc<Key>| {
            safe.is_some_and(|safe| !is_defined(safe, rule) || FOR_INPUTS.contains(&key.name))
                && awaited.contains(&*rule.key)
        };
        report(&Vec::from_iter(rule.keys.iter().filter(|key| !can_wait(key)).cloned()), cause);
    }
    problems.sort();
    problems
}

fn function_cause(safe: &SafeCrate, rule: &FunctionRule) -> Option<&'static str> {
    let mut wrappers =
        safe.wrappers.iter().chain(safe.types.iter().filter_map(SafeTypeDef::destructor));
    let mut hooks = safe.hooks.init.iter().chain(&safe.hooks.shutdown);
    if wrappers.any(|wrapper| wrapper.function == rule.key.value) {
        None
    } else if hooks.any(|hook| hook.c_names.contains(&rule.key.value)) {
        Some("the crate itself calls this function to start or end the library, with no wrapper")
    } else {
        Some("the function has no wrapper: give it a `name`, or remove this key")
    }
}

/// The types whose rules wait for their first wrapper.
pub fn waiting_types<'r>(
    rules: &'r Rules,
    safe: &SafeCrate,
    awaited: &BTreeSet<&str>,
) -> Vec<&'r str> {
    let waits = |rule: &&TypeRule| {
        awaited.contains(&*rule.key)
            && rule.keys.iter().any(|key| !key.is_applied())
            && !is_defined(safe, rule)
    };
    rules.types.values().filter(waits).map(|rule| &*rule.key).collect()
}

fn is_defined(safe: &SafeCrate, rule: &TypeRule) -> bool {
    safe.types.iter().any(|ty| ty.key == rule.key.value)
}

fn type_cause(safe: &SafeCrate, rule: &TypeRule) -> Option<&'static str> {
    let is_in_use = is_defined(safe, rule) || rule.keys.iter().any(|key| key.is_applied());
    (!is_in_use).then_some("the safe crate does not define this type: use it in a wrapper, or give the enum or struct a `name`")
}
