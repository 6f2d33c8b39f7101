//! Ties the handles that a call gives to those that it was given, so that a parent outlives its child.

use super::call::{Operand, Step, runtime};
use super::callee::Callee;
use super::interface::{InputIndex, Receiver};
use super::returned::Returns;
use super::safe_type::{Class, Named, SafeType};
use super::served::ServedCallees;
use super::storage::HandleRole;
use crate::problem::Problem;

/// A handle or device that the wrapper has a reference to.
struct Held {
    ty: SafeType,
    operand: Operand,
}

/// The steps that come before the arguments are made. Handles inside slices and structs tell the
/// runtime of themselves when they are written.
pub fn steps(served: &ServedCallees, callees: &[&Callee]) -> Result<Vec<Step>, Problem> {
    let (held, mut steps) = (held(served), Vec::new());
    if may_give_handles(served) {
        let sources = held.iter().filter(|held| held.ty.has_resource());
        let resources = sources.map(|held| held.operand.clone().field("resource").reference());
        steps.extend(resources.map(|resource| Step::Note(runtime("derive_from", [resource]))));
    }
    for child in new_handles(callees[0]) {
        let parent =
            callees.iter().find_map(|callee| served.context.parent_of(child, callee.id.release));
        let Some(parent) = parent else { continue };
        let mut candidates = held.iter().filter(|held| held.ty == parent);
        let only = candidates.next().filter(|_| candidates.next().is_none()).ok_or_else(|| {
            let message = format!("gives a `{}`, whose destructor needs a parent", child.rust);
            let help = format!(
                "it must take exactly one `{}`, or its result must be `borrowed`",
                parent.spell("device")
            );
            served.problem(&message, &help)
        })?;
        steps.push(Step::Note(runtime("keep_as_parent", [only.operand.clone()])));
    }
    Ok(steps)
}

fn held(served: &ServedCallees) -> Vec<Held> {
    let own = match &served.interface.receiver {
        Receiver::Session => None,
        Receiver::Device => Some(SafeType::Device),
        Receiver::Handle(handle) => Some(SafeType::Named(handle.clone())),
    };
    let inputs = served.interface.inputs.iter().enumerate().filter_map(|(index, input)| {
        let SafeType::Borrowed(ty) = &input.ty else { return None };
        Some(Held { ty: (**ty).clone(), operand: Operand::Input(InputIndex(index)) })
    });
    own.map(|ty| Held { ty, operand: Operand::Receiver }).into_iter().chain(inputs).collect()
}

/// Whether a result, or a closure's argument, can hold a handle that keeps others alive.
fn may_give_handles(served: &ServedCallees) -> bool {
    let interface = &served.interface;
    let closures =
        interface.inputs.iter().filter(|input| matches!(input.ty, SafeType::Closure { .. }));
    let mut given = interface.outputs.iter().chain(closures).flat_map(|value| value.ty.leaves());
    given.any(|ty| match ty {
        SafeType::Named(Named { class, .. }) => {
            !matches!(class, Class::Enum | Class::Flags | Class::Shared)
        }
        _ => false,
    })
}

/// The types of the handles that the caller will own.
fn new_handles<'c>(callee: &'c Callee) -> Vec<&'c Named> {
    let written = callee.params.iter().filter_map(|param| param.found.output.as_ref());
    let written = written
        .filter(|value| value.storage.handle == Some(HandleRole::New))
        .map(|value| &value.ty);
    let is_new = matches!(callee.returned.how, Returns::Handle(_, HandleRole::New));
    let types = written.chain(callee.returned.ty.iter().filter(|_| is_new));
    types
        .filter_map(
            |ty| if let SafeType::Named(named) = ty.innermost() { Some(named) } else { None },
        )
        .collect()
}
