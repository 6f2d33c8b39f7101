//! Runs detection on the known builds of each release, and warns where it is wrong or undecided.

use std::collections::BTreeSet;

use crate::pipeline::{Input, Plan};
use crate::plan::detection::in_macros;
use crate::plan::safe::Wrapper;
use crate::plan::symbols::changes_abi;
use crate::release::ReleaseId;

/// A warning may have several lines. Those after the first are indented.
pub fn warnings(input: &Input, plan: &Plan) -> Vec<String> {
    let (history, detection) = (&input.history, &plan.raw.detection);
    let releases = &history.releases;
    let (mut warnings, mut confused) = (Vec::new(), BTreeSet::new());
    for release in releases.all() {
        let builds = detection.builds_of(history, &input.recorded, release);
        let verdicts = detection.weigh(releases, &builds);
        let (right, wrong): (Vec<_>, Vec<_>) =
            verdicts.iter().partition(|verdict| verdict.may_be.contains(&release));
        warnings.extend(wrong.first().map(|verdict| {
            format!(
                "{}, by its own fingerprint, is taken for \"{}\"; check its signs under [releases], \
                 and whether it comes `before` another",
                releases.name(release),
                verdict.shown
            )
        }));
        for held in right.iter().map(|verdict| &verdict.held_to) {
            confused.extend(held.iter().copied().zip(held.iter().copied().skip(1)));
        }
    }
    let confusions =
        confused.into_iter().filter_map(|(older, newer)| confusion(input, plan, older, newer));
    warnings.extend(confusions);
    warnings.extend(coarse_macros(input, plan));
    if detection.trusts_later(releases) {
        let newest = releases.name(releases.newest());
        let remedy = match &detection.version_probe {
            Some(probe) => format!(
                "write what {} gives in {newest} as `versions = [\"...\"]` under [releases.{newest:?}]",
                probe.function
            ),
            None => {
                format!("give {newest} a version for [probes.version], or put a sign under [later]")
            }
        };
        warnings.push(format!(
            "nothing would show a release after {newest}, so it shows as \"{newest} or later\" and is called as {newest} is\
             \n    if it changes a struct, values are then wrong; to end that, {remedy}"
        ));
    }
    warnings
}

/// A warning with the calls that are refused because two releases cannot be told apart. `None` if
/// their ABIs agree.
fn confusion(input: &Input, plan: &Plan, older: ReleaseId, newer: ReleaseId) -> Option<String> {
    let (history, both) = (&input.history, [older, newer]);
    let raw = history.functions.0.keys().filter(|name| changes_abi(history, name, older, newer));
    let raw: Vec<&str> = raw.map(String::as_str).collect();
    let is_refused = |wrapper: &&Wrapper| {
        let exports = wrapper.arms.iter().flat_map(|arm| &arm.signature.exports);
        let mut in_both = exports
            .filter(|export| {
                both.iter().all(|release| {
                    export.fits.contains(release) || export.differs.contains(release)
                })
            })
            .peekable();
        in_both.peek().is_some()
            && in_both.all(|export| both.iter().any(|release| export.differs.contains(release)))
    };
    let safe = plan.safe.iter().flat_map(|safe| &safe.wrappers).filter(is_refused);
    let safe = safe.map(|wrapper| &*wrapper.function).collect::<Vec<_>>().join(", ");
    let [older, newer] = both.map(|release| history.releases.name(release));
    (!raw.is_empty()).then(|| {
        let wrappers = match (&plan.safe, &*safe) {
            (None, _) => String::new(),
            (_, "") => "\n    their wrappers refuse the fields and values that differ".into(),
            (_, all) => format!("\n    their wrappers refuse the fields and values that differ, and all of: {all}"),
        };
        format!(
            "nothing tells {older} from {newer} in some or all builds, and their ABIs differ; a sign of {newer} goes under [releases]\
             \n    on those, these raw calls are refused: {}{wrappers}",
            raw.join(", ")
        )
    })
}

/// A warning if the newest release is known by a macro with only a major number, which has stayed
/// the same across a change of ABI. The next such change would go unnoticed.
fn coarse_macros(input: &Input, plan: &Plan) -> Option<String> {
    let (history, rules) = (&input.history, &input.rules.detection);
    let (macros, newest) = (&rules.version_probe.as_ref()?.macros, history.releases.newest());
    let version = |release: ReleaseId| in_macros(&history.headers[release], macros);
    let mut listed = plan.raw.detection.versions.iter().filter(|entry| entry.release == newest);
    let major = version(newest).filter(|numbers| numbers.len() == 1)?;
    listed.find(|entry| entry.version == major)?;
    let hides_a_change = |newer: &ReleaseId| {
        version(*newer).is_some()
            && version(*newer) == version(newer - 1)
            && history.functions.0.keys().any(|name| changes_abi(history, name, newer - 1, *newer))
    };
    let newer = (1..=newest).rfind(hides_a_change)?;
    let [older, newer, newest] = [newer - 1, newer, newest].map(|id| history.releases.name(id));
    Some(format!(
        "the version's `macros` are the same in {older} and {newer}, whose ABIs differ, so a later release may be taken for {newest}\
         \n    if the library reports more numbers, remove `macros` and list `versions` under [releases]"
    ))
}
