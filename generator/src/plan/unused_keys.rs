//! Finds the keys of the rule file that neither the fixes nor the plan applied.

use std::sync::Arc;

use super::safe::SafeCrate;
use super::safe::definition::SafeTypeDef;
use crate::problem::Problem;
use crate::rules::{FunctionRule, Key, Rules, TypeRule};

/// A problem for each. Planning must have succeeded, since it is what applies the keys.
pub fn find(rules: &Rules, safe: Option<&SafeCrate>) -> Vec<Problem> {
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
    for rule in rules.functions.values() {
        report(&rule.keys, safe.and_then(|safe| function_cause(safe, rule)));
    }
    for rule in rules.types.values() {
        report(&rule.keys, safe.and_then(|safe| type_cause(safe, rule)));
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

fn type_cause(safe: &SafeCrate, rule: &TypeRule) -> Option<&'static str> {
    let is_in_use = safe.types.iter().any(|ty| ty.key == rule.key.value)
        || rule.keys.iter().any(|key| key.is_applied());
    (!is_in_use).then_some("the safe crate does not define this type: use it in a wrapper, or give the enum or struct a `name`")
}
