//! What `regen` says of each library.

use super::counted;
use crate::pipeline::{Input, Plan};
use crate::plan::safe::Wrapper;
use crate::plan::symbols::changes_abi;
use crate::release::ReleaseId;
use crate::rules::FunctionRule;

pub fn of(input: &Input, plan: &Plan) -> String {
    let doubts = (0..input.history.releases.newest()).filter_map(|older| doubt(input, plan, older));
    totals(input, plan) + &unwritten(input) + &doubts.collect::<String>()
}

/// A warning, if a release and the next differ in ABI and nothing tells them apart.
fn doubt(Input { history, .. }: &Input, plan: &Plan, older: ReleaseId) -> Option<String> {
    let (releases, detection, both) = (&history.releases, &plan.raw.detection, [older, older + 1]);
    if detection.probe_between(older).is_some()
        || !detection.exports_confuse(&releases.all(), older)
    {
        return None;
    }
    let raw =
        history.functions.0.keys().filter(|name| changes_abi(history, name, older, older + 1));
    let raw: Vec<&str> = raw.map(|it| &**it).collect();
    let is_refused = |wrapper: &&Wrapper| {
        let exports = wrapper.arms.iter().flat_map(|it| &it.signature.exports);
        let mut in_both = exports
            .filter(|it| {
                both.iter().all(|release| it.fits.contains(release) || it.differs.contains(release))
            })
            .peekable();
        in_both.peek().is_some()
            && in_both.all(|it| both.iter().any(|release| it.differs.contains(release)))
    };
    let safe =
        plan.safe.iter().flat_map(|it| &it.wrappers).filter(is_refused).map(|it| &*it.function);
    let safe = safe.collect::<Vec<_>>().join(", ");
    let [older, newer] = both.map(|it| releases.name(it));
    (!raw.is_empty()).then(|| {
        let wrappers = match (&plan.safe, &*safe) {
            (None, _) => String::new(),
            (_, "") => "\n    their wrappers refuse the fields and values that differ".into(),
            (_, all) => format!("\n    their wrappers refuse the fields and values that differ, and all of: {all}"),
        };
        format!(
            "\n  warning: nothing tells {older} from {newer}, whose ABIs differ; a sign of {newer} goes under [releases]\
             \n    on both, these raw calls are refused: {}{wrappers}",
            raw.join(", ")
        )
    })
}

/// A line for each `manual` function that no hand-written module names.
fn unwritten(Input { library, rules, .. }: &Input) -> String {
    let modules = library.hand_written().map(|it| it.modules).unwrap_or_default();
    let manual = rules.functions.values().filter(|it| it.manual.is_some());
    let absent = manual.filter(|rule| !modules.values().any(|text| text.contains(&*rule.key)));
    let line = |rule: &FunctionRule| {
        format!(
            "\n  warning: {} is `manual`, and nothing in templates/{}/ names it",
            &*rule.key, library.name
        )
    };
    absent.map(line).collect()
}

fn totals(input: &Input, plan: &Plan) -> String {
    let Input { library, rules, history } = input;
    let releases = &history.releases;
    let changing = history.functions.0.values().filter(|definitions| definitions.len() > 1).count();
    let mut lines = vec![
        format!("{}: {}", library.name, releases.names().join(", ")),
        format!(
            "{}: {} ({changing} with several definitions), {}, {}",
            &*rules.library.raw_crate,
            counted(history.functions.0.len(), "function"),
            counted(history.types.0.len(), "type"),
            counted(history.constants.0.len(), "constant"),
        ),
    ];
    if let Some(safe) = &plan.safe {
        lines.push(format!("{}: {}", &*safe.api.safe_crate, plan.coverage.totals()));
        for wrapper in safe.wrappers.iter().filter(|it| !it.refused.is_empty()) {
            let refused = releases.describe(&wrapper.refused);
            lines.push(format!(
                "`{}` refuses {refused}: {} has another signature there",
                &*wrapper.name, wrapper.function
            ));
        }
    }
    lines.extend(history.left_out().iter().map(|((reason, set), names)| {
        format!("left out {} (releases: {}): {reason}", names.join(", "), releases.describe(set))
    }));
    if let Some(later) = rules.detection.later.as_ref().filter(|it| it.after != releases.newest()) {
        let (after, newest) = (releases.name(later.after), releases.name(releases.newest()));
        lines.push(format!("[later] is not applied: it is about what follows {after}, and {newest} is the newest release"));
    }
    lines.join("\n  ")
}
