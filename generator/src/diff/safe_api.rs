//! Says, in sentences, what going from one release to another does to a safe crate.

use super::successors;
use crate::pipeline::Input;
use crate::plan::coverage::Status;
use crate::problem::Problems;
use crate::release::ReleaseId;
use crate::surface::{self, ApiItem, Surface};

/// `program` is what a user types to run the generator.
pub fn describe(
    mut input: Input,
    old: ReleaseId,
    new: ReleaseId,
    program: &str,
) -> Result<Vec<String>, Problems> {
    let plan = input.plan()?;
    let Some(safe) = &plan.safe else { return Ok(Vec::new()) };
    let surface = Surface::of(safe, &input.history.releases);
    let (library, name) = (&input.library.name, input.history.releases.name(new).to_owned());
    let headers = &input.history.headers;

    let refused = safe.wrappers.iter().filter(|wrapper| wrapper.refused.contains(&new));
    let is_refused = |item: &ApiItem| {
        let function = item.rule.strip_prefix("functions.");
        refused.clone().any(|wrapper| Some(&*wrapper.function) == function)
    };
    let is_optional = |item: &ApiItem| item.form.starts_with("Option<");
    let is_raw = |function: &&String| plan.coverage.0[*function].status == Status::Raw;
    let lists = [
        listing(
            &format!("Refused in {name}, for another signature"),
            refused.clone().map(|wrapper| &wrapper.name.value),
        ),
        listing(
            &format!("An error in {name}, which lacks them"),
            lost_members(&surface, old, new, |item| !is_optional(item) && !is_refused(item)),
        ),
        listing(&format!("`None` in {name}"), lost_members(&surface, old, new, is_optional)),
        listing(
            &format!("Usable in {name}, and not before"),
            lost_members(&surface, new, old, |_| true),
        ),
        listing(
            &format!("With no wrapper yet, for which `{program} suggest {library}` drafts entries"),
            headers[new].functions.keys().filter(is_raw),
        ),
    ];

    // To lose a field that is no `Option` breaks the API, and a break comes with its own advice.
    let needs_hint = |item: &ApiItem| {
        (!item.rule.contains(".fields.") || is_optional(item)) && !is_refused(item)
    };
    let hint = |path: &String| {
        let hint = successors::hint(&surface.items[path].rule, &headers[old], &headers[new])?;
        Some(format!("If what `{path}` stands for {hint}."))
    };
    let hints: Vec<_> = lost_members(&surface, old, new, needs_hint).filter_map(hint).collect();

    drop(plan);
    let review = effects_of_reviewing(&mut input, &surface, new);
    let state = match review {
        Some(_) => format!("{name} is not reviewed, so no name or type changes yet."),
        None => format!("{name} is reviewed, so the API has its names and types."),
    };
    let lines = [state].into_iter().chain(lists.into_iter().flatten());
    Ok(lines.chain(review.unwrap_or_default()).chain(hints).collect())
}

/// A sentence that lists the names after `start`, or `None` if there are none.
fn listing<'a>(start: &str, names: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| format!("{start}: {}.", names.join(", ")))
}

/// The paths of the members that `from` has and `to` lacks, although `to` has their type.
fn lost_members(
    surface: &Surface,
    from: ReleaseId,
    to: ReleaseId,
    is_wanted: impl Fn(&ApiItem) -> bool,
) -> impl Iterator<Item = &String> {
    surface.items.iter().filter_map(move |(path, item)| {
        let (owner, _) = path.split_once("::")?;
        let is_lost = item.releases.contains(&from) && !item.releases.contains(&to);
        let has_owner = surface.items.get(owner)?.releases.contains(&to);
        (is_lost && has_owner && is_wanted(item)).then_some(path)
    })
}

/// Marks `release` as reviewed in `input`, and says how the API then differs from `before`.
/// `None` if it is reviewed already.
fn effects_of_reviewing(
    input: &mut Input,
    before: &Surface,
    release: ReleaseId,
) -> Option<Vec<String>> {
    let api = input.rules.api.as_mut().filter(|api| !api.reviewed.releases.contains(&release))?;
    api.reviewed.add(release);
    let is_listed = api.reviewed.is_listed;
    input.realign();
    let name = input.history.releases.name(release);
    let raising = match is_listed {
        true => format!("Adding \"{name}\" to `reviewed`"),
        false => format!("Raising `reviewed` to \"{name}\""),
    };
    let after = match input.plan() {
        Ok(plan) => plan.safe.map(|safe| Surface::of(&safe, &input.history.releases)),
        Err(problems) => {
            let needs = |sentence| format!("{raising} needs a rule: {sentence}");
            return Some(problems.sentences().map(needs).collect());
        }
    };
    let after = after.unwrap_or_default();
    let added = after.items.keys().filter(|path| !before.items.contains_key(*path));
    let mut lines = Vec::from_iter(listing(&format!("{raising} adds"), added));
    let breaks = surface::breaks(before, &after);
    for broken in &breaks {
        lines.push(format!("{raising} is refused, since {}: {}.", broken.what, broken.remedy));
    }
    lines.extend(breaks.is_empty().then(|| format!("{raising} breaks no program.")));
    Some(lines)
}
