//! The checks of a wrapper's inputs that keep from C what would make it abort.

use super::callee::{Callee, CalleeParam};
use super::conditions::OneOf;
use super::interface::InputIndex;
use super::safe_type::SafeType;
use super::served::ServedCallees;
use crate::problem::Problem;

#[derive(PartialEq)]
pub enum Guard {
    NonZero(InputIndex),
    OneOf(OneOf),
    Below { input: InputIndex, limit: InputIndex },
}

/// What any release needs is checked on all, so that a wrapper takes the same arguments everywhere.
pub fn plan(served: &ServedCallees) -> Result<Vec<Guard>, Problem> {
    let mut guards = Vec::new();
    for callee in served.callees.iter().rev() {
        for param in &callee.params {
            let mut own = of_param(served, callee, param)?;
            own.retain(|guard| !guards.contains(guard));
            guards.extend(own);
        }
    }
    Ok(guards)
}

fn of_param(
    served: &ServedCallees,
    callee: &Callee,
    param: &CalleeParam,
) -> Result<Vec<Guard>, Problem> {
    let interface = &served.interface;
    let input_of = |param: &CalleeParam| interface.find_input(|input| input.name == param.name);
    let type_of = |input: &InputIndex| &interface.input(*input).ty;
    let (input, mut guards) = (input_of(param), Vec::new());
    if let Some(allowed) = param.rule.allowed.apply() {
        let condition = OneOf::new(served.context, interface, input, allowed)?;
        let problem = || allowed[0].problem("`allowed` is for an input that is an enum");
        guards.push(Guard::OneOf(condition.ok_or_else(problem)?));
    }
    if param.rule.nonzero.apply_switch() {
        let integer = input.filter(|input| matches!(type_of(input), SafeType::Int(_)));
        let message = format!("`nonzero` is for an integer input, and `{}` is none", param.key);
        guards.push(Guard::NonZero(integer.ok_or_else(|| served.function.problem(message))?));
    }
    if let Some(name) = param.rule.below.apply() {
        let limit = callee.params.iter().find(|other| other.key == name.value).and_then(input_of);
        let numbers = input.zip(limit).filter(|(input, limit)| {
            type_of(input) == type_of(limit)
                && matches!(type_of(input), SafeType::Int(_) | SafeType::Unit(_))
        });
        let (input, limit) = numbers
            .ok_or_else(|| name.problem("`below` compares two inputs of one numeric type"))?;
        guards.push(Guard::Below { input, limit });
    }
    Ok(guards)
}
