//! What a library says about its release, in words.

use super::{Witness, exports};
use crate::Release;
use crate::release::Standing;
use crate::table::{Library, ReleaseIndex};

pub(super) fn describe(library: &'static Library, witness: &impl Witness) -> Vec<String> {
    let newest = (library.releases.len() - 1) as ReleaseIndex;
    let exported = library.declared.iter().filter(|it| witness.exports(it.function)).count();
    let fit = exports::stretch(library, witness).map_or("no release".into(), |stretch| {
        let (first, last) = stretch.releases(newest);
        let standing = if last == newest { Standing::Known } else { stretch.standing(newest) };
        Release { library, first, last, standing }.to_string()
    });
    let known = library.declared.len();
    let mut lines =
        vec![format!("it exports {exported} of {known} known functions, which fits {fit}")];
    if let Some(probe) = &library.version_probe {
        let answer = witness.version().map_or("no version before a session".into(), |version| {
            let remark = if probe.ignored.contains(&version) { ", as any release may" } else { "" };
            format!("{}.{}{remark}", version.0, version.1)
        });
        lines.push(format!("{} gives {answer}", probe.function));
    }
    for probe in library.name_probe.iter() {
        for name in probe.names.iter().map(|it| &it.1).chain(probe.later_names) {
            let verb =
                if witness.knows_name(name) == Some(true) { "knows" } else { "does not know" };
            lines.push(format!("{} {verb} {name}", probe.function));
        }
    }
    let later = library.later_symbols.iter().filter(|it| witness.exports(it));
    lines
        .extend(later.map(|symbol| format!("it exports {symbol}, which only later releases have")));
    lines
}
