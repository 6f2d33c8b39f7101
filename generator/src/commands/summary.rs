//! What `regen` says of each library.

use std::collections::BTreeSet;

use super::{counted, detection_warnings};
use crate::pipeline::{Input, Plan};
use crate::plan::unused_keys;

pub fn of(input: &Input, plan: &Plan) -> String {
    let of_headers: BTreeSet<_> =
        input.history.headers.iter().flat_map(|header| header.warnings.clone()).collect();
    let warnings = of_headers.into_iter().chain(detection_warnings::warnings(input, plan));
    let warnings: String = warnings.map(|warning| format!("\n  warning: {warning}")).collect();
    totals(input, plan) + &warnings
}

fn totals(input: &Input, plan: &Plan) -> String {
    let Input { library, rules, history, .. } = input;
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
        if !safe.idle_handles.is_empty() {
            lines.push(format!(
                "no wrapper uses these handles yet: {}",
                safe.idle_handles.join(", ")
            ));
        }
        let awaited = unused_keys::awaited_types(history, &plan.coverage);
        let waiting = unused_keys::waiting_types(rules, safe, &awaited);
        if !waiting.is_empty() {
            lines.push(format!(
                "no wrapper uses the rules of these types yet: {}",
                waiting.join(", ")
            ));
        }
        for wrapper in safe.wrappers.iter().filter(|wrapper| !wrapper.refused.is_empty()) {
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
    if let Some(later) =
        rules.detection.later.as_ref().filter(|later| later.after != releases.newest())
    {
        let (after, newest) = (releases.name(later.after), releases.name(releases.newest()));
        lines.push(format!("[later] is not applied: it is about what follows {after}, and {newest} is the newest release"));
    }
    lines.join("\n  ")
}
