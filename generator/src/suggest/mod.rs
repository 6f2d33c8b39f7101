//! Drafts rule entries, and tries them, so that what it prints can be appended to the rules.

mod conventions;
mod draft;
pub mod first;
mod function;
mod naming;
mod probe;
mod trial;
mod types;
mod words;

use std::collections::BTreeMap;

use crate::pipeline::{self, Input, Plan};
use crate::plan::coverage::Status;
use crate::problem::Problems;
use crate::project::{Library, read_text};
use crate::release::ReleaseId;
use naming::Naming;
use trial::{Rejected, Sifted, Trial};

/// The functions to draft entries for, each with its newest release.
fn without_entry(input: &Input, plan: &Plan) -> BTreeMap<String, ReleaseId> {
    let raw = plan.coverage.0.iter().filter(|(_, covered)| covered.status == Status::Raw);
    // A `manual` function whose module is still to be written needs no draft.
    let is_manual = |name: &String| {
        input.rules.functions.get(name).is_some_and(|rule| rule.hand_written().is_some())
    };
    raw.filter(|(name, _)| !is_manual(name))
        .filter_map(|(name, _)| {
            Some((name.clone(), *input.history.functions.releases(name).last()?))
        })
        .collect()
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
    let mut text = format!("\n{api}");
    let input = trial.read("")?;
    let plan = input.plan()?;
    let raw = without_entry(&input, &plan);
    let (types, mut naming) =
        (types::TypeDrafter::new(&input, &plan, &raw), Naming::new(&input, &plan));
    let wanted = raw.iter().filter(|(name, _)| !types.is_destructor(name));
    let drafts: Vec<_> = wanted
        .map(|(name, release)| function::draft(&input, &types, &mut naming, name, *release))
        .collect();
    if drafts.is_empty() {
        return Ok(format!("{text}# Every function of {} has an entry.", library.name));
    }

    let (doubted, drafts): (Vec<_>, Vec<_>) =
        drafts.into_iter().partition(|draft| draft.doubt.is_some());
    let Sifted { accepted, rejected } = trial.sift(&drafts);
    let doubted =
        doubted.iter().filter_map(|draft| Some(Rejected { draft, reason: draft.doubt.clone()? }));
    text += "# ---- Drafts. Check each guess against the vendor's documentation: a wrong one can be unsound.\n";
    text += &trial.render(&accepted)?;
    for Rejected { draft, reason } in doubted.chain(rejected) {
        let reason = match input.rules.functions.contains_key(&draft.function) {
            true => "it has an entry with no `name`, to which these lines can be added".into(),
            false => reason,
        };
        text += &format!("\n# {}\n# This stays raw: {reason}\n", draft.comment);
        text.extend(draft.entry.to_string().lines().map(|line| format!("# {line}\n")));
    }
    Ok(text.trim_end().into())
}
