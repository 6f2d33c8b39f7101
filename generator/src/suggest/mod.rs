//! Drafts rule entries, and tries them, so that what it prints can be appended to the rules.
//!
//! A draft is ready if the header shows all that its soundness depends on. Any other has questions,
//! and is printed as a comment.

mod conventions;
mod draft;
mod fields;
pub mod first;
mod function;
mod handles;
mod lengths;
mod naming;
mod params;
mod probe;
mod report;
mod trial;
mod types;
mod unions;

use std::collections::BTreeSet;

use crate::hints::prototype::Prototype;
use crate::pipeline::{self, Input, Plan};
use crate::plan::coverage::Status;
use crate::problem::Problems;
use crate::project::{Library, read_text};
use naming::Naming;
use trial::Trial;
use types::TypeDrafter;

/// The functions to draft entries for, each in its newest release.
fn without_entry<'a>(input: &'a Input, plan: &Plan, types: &TypeDrafter) -> Vec<Prototype<'a>> {
    let Input { rules, history, .. } = input;
    let raw = plan.coverage.0.iter().filter(|(_, covered)| covered.status == Status::Raw);
    // A `manual` function whose module is still to be written needs no draft.
    let is_manual = |name: &&String| {
        rules.functions.get(*name).is_some_and(|rule| rule.hand_written().is_some())
    };
    let mut all: Vec<_> = (raw.map(|(name, _)| name).filter(|name| !is_manual(name)))
        .filter_map(|name| Prototype::new(history, name, *history.functions.releases(name).last()?))
        .collect();
    // After `#define f f_v2`, the entry of `f` serves both names.
    let of_macros = all.iter().filter(|prototype| prototype.function.symbol != prototype.name);
    let served: BTreeSet<_> = of_macros.map(|prototype| &*prototype.function.symbol).collect();
    let destructors = types.handles.all().filter_map(|handle| handle.destructor);
    let destructors = destructors.flat_map(|name| {
        history.headers.iter().filter_map(move |header| header.functions.get(name))
    });
    let freeing: BTreeSet<_> = destructors.map(|function| &function.symbol).collect();
    all.retain(|prototype| {
        !served.contains(prototype.name) && !freeing.contains(&prototype.function.symbol)
    });
    all
}

/// TOML for the end of the rule file.
pub fn entries(library: &Library) -> Result<String, Problems> {
    let rules = pipeline::read_rules(library)?;
    let headers = pipeline::headers(library, &rules, &library.releases.all())?;
    let mut trial = Trial { library, headers, text: read_text(&library.rules_file())? };
    // The file may lack its last line ending.
    trial.text += "\n";
    let api =
        rules.api.is_none().then(|| conventions::api(&trial)).transpose()?.unwrap_or_default();
    trial.text += &api;
    let input = trial.read("")?;
    let plan = input.plan()?;
    let (types, mut naming) = (TypeDrafter::new(&input, &plan), Naming::new(&input, &plan));
    let mut drafts: Vec<_> = (without_entry(&input, &plan, &types).iter())
        .map(|prototype| function::draft(&input, &types, &mut naming, prototype))
        .collect();
    if drafts.is_empty() {
        return Ok(format!("\n{api}## Every function of {} has an entry.", library.name));
    }
    for draft in drafts.iter_mut().filter(|draft| rules.functions.contains_key(&draft.function)) {
        let reason = "it has an entry with no `name`, to which these lines can be added";
        draft.obstacle = Some(reason.into());
    }
    trial.sift(&mut drafts);
    trial.review(&mut drafts)?;
    Ok(format!("\n{api}{}", report::print(&rules, &drafts).trim_end()))
}
