//! The `confirm` and `when` rules of results that the library gets wrong at times.

use super::conditions::OneOf;
use super::served::ServedCallees;
use super::shapes::param_shape::Memory;
use super::storage::Scalar;
use crate::problem::Problem;
use crate::rules::{Confirm, Member, ParamRule};

pub struct ResultCheck<'a> {
    /// A position among the wrapper's outputs.
    pub output: usize,
    pub member: &'a Member<ParamRule>,
    pub confirm: Option<Confirm>,
    /// While this holds, the result is read as the member's `when` says.
    pub condition: Option<OneOf>,
}

pub fn plan<'a>(served: &ServedCallees<'a>) -> Result<Vec<ResultCheck<'a>>, Problem> {
    let members = served.rule.iter().flat_map(|rule| rule.params.0.values());
    members.filter_map(|member| of_member(served, member).transpose()).collect()
}

fn of_member<'a>(
    served: &ServedCallees,
    member: &'a Member<ParamRule>,
) -> Result<Option<ResultCheck<'a>>, Problem> {
    let rules = || member.entries.iter().map(|entry| &entry.rule);
    // It costs a healthy device little, so it is made on every release.
    let confirm = rules().find_map(|rule| rule.confirm.apply().cloned());
    let whens: Vec<_> = rules().filter_map(|rule| rule.when.apply()).collect();
    let key = match (&confirm, whens.is_empty()) {
        (Some(_), _) => "confirm",
        (None, false) => "when",
        (None, true) => return Ok(None),
    };
    let outputs = &served.interface.outputs;
    let output = outputs
        .iter()
        .position(|output| output.key == member.key.value && is_integer(served, &output.name));
    let output = output.ok_or_else(|| {
        member.key.problem(format!("`{key}` is for a result that is one integer"))
    })?;
    let mut condition = None;
    for when in whens {
        let tested = OneOf::of_test(served.context, &served.interface, &when.test)?;
        if *condition.get_or_insert_with(|| tested.clone()) != tested {
            return Err(when
                .test
                .param
                .problem("each `when` of one result must make the same test"));
        }
    }
    Ok(Some(ResultCheck { output, member, confirm, condition }))
}

fn is_integer(served: &ServedCallees, name: &str) -> bool {
    served.callees.iter().all(|callee| {
        let memory = callee.param(name).map(|param| param.found.shape.memory());
        matches!(memory, Some(Memory::Number(Scalar::Int(_))))
    })
}
