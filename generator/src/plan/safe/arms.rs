//! Groups the callees of a wrapper by how they are called. Each group becomes an arm.

use super::arm;
use super::call::Arm;
use super::callee::{Callee, CalleeId};
use super::result_checks::ResultCheck;
use super::served::ServedCallees;
use super::storage::Storage;
use crate::names::rust_name;
use crate::plan::symbols::{Candidate, Reach, Signature};
use crate::problem::Problem;

/// In the order in which they are tried. `method` is the wrapper's name.
pub fn plan(
    served: &ServedCallees,
    checks: &[ResultCheck],
    method: &str,
) -> Result<Vec<Arm>, Problem> {
    let arm = |(index, callees): (usize, Vec<&Callee>)| {
        arm::plan(served, &callees, signature(served, &callees, index), checks, method)
    };
    groups(&served.callees).into_iter().enumerate().map(arm).collect()
}

fn groups<'c>(callees: &'c [Callee<'c>]) -> Vec<Vec<&'c Callee<'c>>> {
    let mut groups: Vec<Vec<&Callee>> = Vec::new();
    for callee in callees {
        // Arms are tried in order. If this symbol joined one before the last arm of the previous
        // symbol, it would be tried ahead of a symbol that the rules prefer.
        let of_other_symbol = |group: &Vec<&Callee>| group[0].id.candidate != callee.id.candidate;
        let first_open = groups.iter().rposition(of_other_symbol).unwrap_or(0);
        let fits = |group: &&mut Vec<&Callee>| {
            group[0].is_called_like(callee)
                && !group.iter().any(|member| layouts_conflict(member, callee))
        };
        match groups[first_open..].iter_mut().find(fits) {
            Some(group) => group.push(callee),
            None => groups.push(vec![callee]),
        }
    }
    groups
}

/// An arm has one layout for each release, so two symbols with different ones cannot share it.
fn layouts_conflict(a: &Callee, b: &Callee) -> bool {
    let storage = |callee: &Callee| -> Vec<Storage> {
        let values =
            callee.params.iter().flat_map(|param| [&param.found.input, &param.found.output]);
        values.flatten().map(|value| value.storage).collect()
    };
    let presets_differ = || a.params.iter().zip(&b.params).any(|(a, b)| a.presets != b.presets);
    a.id.release == b.id.release && (storage(a) != storage(b) || presets_differ())
}

/// The row of the crate's table of signatures for the arm at `index`.
fn signature(served: &ServedCallees, callees: &[&Callee], index: usize) -> Signature {
    let (context, function) = (served.context, &*served.function);
    let export = |(candidate, symbol): (usize, &Candidate)| {
        let export = symbol.export(|release| {
            callees.iter().any(|callee| callee.id == CalleeId { candidate, release })
        });
        (!export.fits.is_empty()).then_some(export)
    };
    let declarations: Vec<_> = callees.iter().map(|callee| callee.declaration).collect();
    let suffix = if index == 0 { String::new() } else { format!("__{}", index + 1) };
    Signature {
        key: rust_name(function) + &suffix,
        function: function.into(),
        reach: Reach::of(context.history, context.rules, function, &declarations),
        exports: served.candidates.iter().enumerate().filter_map(export).collect(),
    }
}
