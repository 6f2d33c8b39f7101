//! Describes the evidence for a library's release, for a report.

use super::{Version, Witness, weigh};
use crate::table::Library;

/// A library with its probes hidden, to see what its exports prove by themselves.
struct ExportsOnly<'a, W>(&'a W);

impl<W: Witness> Witness for ExportsOnly<'_, W> {
    fn exports(&self, symbol: &str) -> bool {
        self.0.exports(symbol)
    }

    fn version(&self) -> Option<Version> {
        None
    }

    fn knows_name(&self, _: &str) -> Option<bool> {
        None
    }
}

pub(crate) fn describe(library: &Library, witness: &impl Witness) -> Vec<String> {
    let known = &library.fingerprints;
    let exported = known.exports.iter().filter(|sign| witness.exports(sign.text));
    let fit = weigh(known, &ExportsOnly(witness));
    let fit = if fit.is_unknown(known) { "no release".into() } else { fit.describe(known) };
    let (count, all) = (exported.clone().count(), known.exports.len());
    let mut lines = vec![format!("it exports {count} of {all} known functions, which fits {fit}")];
    if let Some(probe) = &library.version_probe {
        let answer = witness.version().map_or("no version".into(), |version| {
            let remark = match known.listing(&version).is_empty() {
                _ if known.is_ignored(&version) => ", as any release may",
                true => ", which no known release does",
                false => "",
            };
            format!("{version}{remark}")
        });
        lines.push(format!("{} gives {answer}", probe.function));
    }
    for function in library.name_probe.iter() {
        for (verb, answer) in [("knows", true), ("does not know", false)] {
            let names = known.names.iter().map(|sign| sign.text);
            let names: Vec<_> =
                names.filter(|name| witness.knows_name(name) == Some(answer)).collect();
            let line = format!("{function} {verb} {}", names.join(", "));
            lines.extend((!names.is_empty()).then_some(line));
        }
    }
    let later = exported.filter(|sign| known.first_with(sign) == known.count());
    lines.extend(
        later.map(|sign| format!("it exports {}, which only later releases have", sign.text)),
    );
    lines
}
