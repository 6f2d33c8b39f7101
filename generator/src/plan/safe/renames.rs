//! Finds parameters that a release has renamed. Rules name their parameters, so a rename would
//! otherwise detach a rule unnoticed.

use super::context::Context;
use crate::history::abi::params_moved;
use crate::model::{Function, Param};
use crate::problem::Problem;
use crate::release::ReleaseId;
use crate::rules::{FunctionRule, Member, ParamRule, Text};

/// Whether each parameter is the one at its position in the other, whatever it is called.
/// Parameters get renamed far more often than they get moved.
pub fn are_aligned(a: &Function, b: &Function) -> bool {
    a.params.len() == b.params.len() && !params_moved(a, b)
}

/// The parameter of `new` that seems to be the one at `index` of `old`, under another name.
fn successor<'f>(old: &Function, index: usize, new: &'f Function) -> Option<&'f Param> {
    let lacks = |function: &Function, param: &Param| {
        function.params.iter().all(|own| own.name != param.name)
    };
    let was = Some(&old.params[index]).filter(|param| lacks(new, param))?;
    match are_aligned(old, new) {
        true => new.params.get(index),
        false => new.params.iter().find(|param| param.ty == was.ty && lacks(old, param)),
    }
}

/// Fails if the rules know a parameter of `old` only by a name that it has lost in `release`.
/// A rule is not carried over automatically, since a new name may come with a new unit.
pub fn check(
    Context { history, api, .. }: Context,
    rule: &FunctionRule,
    old: &Function,
    release: ReleaseId,
    new: &Function,
) -> Result<(), Problem> {
    for (index, param) in old.params.iter().enumerate() {
        let Some(successor) = successor(old, index, new) else { continue };
        let (was, is) = (&*param.name, &*successor.name);
        if rule.params.find(is).is_some() {
            continue;
        }
        let has = |list: &[Text], name: &str| list.iter().any(|listed| listed.value == name);
        let is_lost = |list: &[Text]| has(list, was) && !has(list, is);
        let has_rule = |member: &Member<ParamRule>| {
            member.entries.iter().any(|entry| entry.releases.contains(&release))
        };
        let is_referred_to = rule.params.0.values().any(|member| {
            let sibling = member.rule(release);
            let keys = [
                &sibling.count,
                &sibling.written,
                &sibling.user_data,
                &sibling.tag,
                &sibling.below,
            ];
            keys.iter().filter_map(|key| key.peek()).any(|named| named.value == was)
        });
        let (function, key) = (&*rule.key, rule.params.canonical(was));
        let remedy = if rule.params.find(was).is_some_and(has_rule) || is_referred_to {
            format!("in the rule `functions.{function}.params.{key}`, write `also = [{is:?}]`")
        } else if api.device.as_ref().is_some_and(|device| is_lost(&device.params)) {
            format!("add {is:?} to `params` under [api.device]")
        } else if is_lost(&api.lengths) {
            format!("add {is:?} to `lengths` under [api]")
        } else {
            continue;
        };
        let release = history.releases.name(release);
        let message = format!(
            "in {release}, the parameter `{was}` of `{function}` seems to be `{is}`, which no rule knows"
        );
        let help = format!("if it means the same, {remedy}; or else give `{is}` a rule of its own");
        return Err(rule.key.problem(message).help(help));
    }
    Ok(())
}
