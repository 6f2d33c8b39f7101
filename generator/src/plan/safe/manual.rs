//! The C calls that hand-written modules make. Each is allowed only on the ABIs that its module
//! was written for.

use super::context::Context;
use super::hand_written::HandWrittenNames;
use crate::history::abi::{Declaration, can_use};
use crate::model::{Int, Param};
use crate::names::rust_name;
use crate::plan::symbols::{self, Signature};
use crate::release::ReleaseId;
use crate::rules::{FunctionRule, Text};

/// A function that a hand-written module calls with the raw crate's own types.
pub struct TypedCall<'a> {
    pub function: &'a str,
    pub signature: Signature,
    /// The release whose types it takes, and its declaration there.
    pub release: ReleaseId,
    pub declaration: Declaration<'a>,
    /// For each parameter that is a handle, the integer in which the safe crate keeps it.
    pub handles: Vec<Option<Int>>,
    pub returns_status: bool,
}

/// The releases whose declarations the hand-written code was checked against. The code uses the
/// types of the first.
fn written_for(context: Context, rule: &FunctionRule) -> Vec<ReleaseId> {
    if let Some(code) = rule.hand_written().filter(|code| !code.written_for.is_empty()) {
        return code.written_for.iter().map(|release| release.value).collect();
    }
    // `reviewed` plays no part, since raising it changes no hand-written line.
    let (declaring, root) =
        (context.history.functions.releases(&rule.key), context.rules.library.root);
    declaring.range(root..).next().or(declaring.last()).into_iter().copied().collect()
}

/// Whether the function is `manual`, and code calls it or its private wrapper.
pub(super) fn is_implemented(
    context: Context,
    rule: &FunctionRule,
    modules: &HandWrittenNames,
) -> bool {
    let Some(code) = rule.hand_written() else { return false };
    let counter = context.api.device.as_ref().and_then(|device| device.count.as_ref());
    let required = context.rules.functions.values().filter_map(|other| other.requires.as_ref());
    let is_called = |wrapper: &Text| {
        modules.mentions(wrapper)
            || modules.mentions(&format!("uncorrected_{}", &**wrapper))
            || required.clone().chain(counter).any(|function| function.value == rule.key.value)
    };
    let is_named = modules.mentions(&rule.key)
        || modules.mentions(&rust_name(&rule.key))
        || code.wrapper.as_ref().is_some_and(is_called);
    code.reason.explain("no module in the library's folder of templates/ calls this function: write one, or use `skip`");
    code.reason.apply_if(|_| is_named).is_some()
}

/// A `manual` function has one if it has no private wrapper, or if it has `written_for`.
pub(super) fn typed_call<'a>(
    context: Context<'a>,
    rule: &'a FunctionRule,
) -> Option<TypedCall<'a>> {
    rule.hand_written().filter(|code| code.wrapper.is_none() || !code.written_for.is_empty())?;
    let (Context { history, rules, .. }, releases) = (context, written_for(context, rule));
    let release = *releases.first()?;
    let declaration = symbols::declaration(history, &rule.key, release)?;
    let Declaration { header, function } = declaration;
    // A private wrapper has the plain key, and serves other releases.
    let key = rust_name(&rule.key) + if rule.name().is_some() { "__typed" } else { "" };
    let holder = |param: &Param| Some(context.handle(header, &param.ty)?.holder);
    Some(TypedCall {
        function: &rule.key,
        signature: symbols::signature_for_any(history, rules, &rule.key, &releases, key),
        release,
        declaration,
        handles: function.params.iter().map(holder).collect(),
        returns_status: rules.is_status(header, &function.returns)
            && !rule.returns_value.apply_switch(),
    })
}

/// Whether a pointer that hand-written code gives to a private wrapper is right for this declaration.
pub(super) fn can_take_address(
    context: Context,
    rule: &FunctionRule,
    declaration: Declaration,
    param: &Param,
) -> bool {
    let key = rule.params.canonical(&param.name);
    let written = written_for(context, rule).into_iter();
    let mut written =
        written.filter_map(|release| symbols::declaration(context.history, &rule.key, release));
    written.any(|Declaration { header, function }| {
        let own = function.params.iter().find(|own| rule.params.canonical(&own.name) == key);
        own.is_some_and(|own| can_use((header, &own.ty), (declaration.header, &param.ty)))
    })
}
