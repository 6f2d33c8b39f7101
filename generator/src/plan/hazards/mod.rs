//! Holds each wrapper against what its header hints at, and finds the entries that may be unsound.

mod reach;
mod wrapper;

use super::safe::SafeCrate;
use crate::history::History;
use crate::problem::Problem;
use crate::rules::{Concern, Rules};
pub use reach::{Unreachable, unreachable};

/// A reason to doubt one entry.
pub struct Hazard {
    pub function: String,
    pub concern: Concern,
    /// What may be wrong, as a sentence without its full stop.
    pub text: String,
    /// What mends the entry if that is so.
    pub remedy: &'static str,
}

/// The hazards of public wrappers, other than those that their entries list under `checked`.
pub fn find(history: &History, rules: &Rules, safe: &SafeCrate) -> Vec<Hazard> {
    let public = safe.wrappers.iter().filter(|wrapper| wrapper.is_public);
    public.flat_map(|wrapper| wrapper::hazards(history, rules, wrapper)).collect()
}

/// A warning for each hazard, and for each wrapper that nothing can call.
pub fn warnings(history: &History, rules: &Rules, safe: &SafeCrate) -> Vec<Problem> {
    let hazards = find(history, rules, safe).into_iter().map(|hazard| {
        let Hazard { function, concern, text, remedy } = hazard;
        let problem =
            rules.functions[&function].key.problem(format!("`{function}` may be unsound: {text}"));
        problem.help(format!(
            "{remedy}; or if the entry is right, add \"{}\" to its `checked`",
            concern.word()
        ))
    });
    let unreachable = unreachable(safe).into_iter().map(|Unreachable { function, handle }| {
        let message = format!("nothing can call the wrapper of `{function}`: no wrapper that can be called gives a `{handle}`");
        let problem = rules.functions[&function].key.problem(message);
        problem.help("wrap a function that gives one; if it is a typedef of another handle, remove its rule")
    });
    let mut all: Vec<_> = hazards.chain(unreachable).collect();
    all.sort();
    all
}
