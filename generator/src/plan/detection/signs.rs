//! Collects the signs of each release: the symbols that it exports, and the names that it knows.

use std::collections::{BTreeMap, BTreeSet};

use crate::exports::RecordedExports;
use crate::history::History;
use crate::model::Header;
use crate::names::matches;
use crate::release::{ReleaseId, ReleaseSet};
use crate::rules::Rules;

/// The releases that have one symbol or name. This mirrors the runtime's `table::Sign`.
#[derive(Default)]
pub struct Sign {
    /// This is empty if only releases after the newest have it.
    pub releases: ReleaseSet,
    /// Some builds of these releases lack it.
    pub optional: ReleaseSet,
    /// If this is set, only the builds that export this other symbol have it.
    pub beside: Option<String>,
}

impl Sign {
    pub fn is_required_in(&self, release: ReleaseId) -> bool {
        self.releases.contains(&release) && !self.optional.contains(&release)
    }

    /// Makes it optional in `release`, unless that release is already known to have it.
    fn allow_in(&mut self, release: ReleaseId) {
        if self.releases.insert(release) {
            self.optional.insert(release);
        }
    }
}

pub(super) fn exports(
    history: &History,
    rules: &Rules,
    recorded: &RecordedExports,
) -> BTreeMap<String, Sign> {
    let mut signs = declared(history, rules, recorded);
    for (release, own) in &rules.detection.releases {
        for undeclared in &own.symbols {
            let sign = signs.entry(undeclared.symbol.value.clone()).or_default();
            sign.releases.insert(*release);
            sign.beside = undeclared.beside.as_ref().map(|other| other.value.clone());
        }
    }
    for (release, header) in history.headers.iter().enumerate() {
        let (exported, stems) = (recorded.get(&release), current_stems(header, rules));
        for (symbol, sign) in &mut signs {
            let is_older = sign.releases.first().is_some_and(|first| *first < release);
            if exported.is_some_and(|all| all.contains(symbol))
                || is_older && stems.contains(stem(symbol))
            {
                sign.allow_in(release);
            }
        }
    }
    let later = rules.detection.later_than(history.releases.newest());
    for symbol in later.iter().flat_map(|later| &later.symbols) {
        signs.entry(symbol.clone()).or_default();
    }
    signs
}

fn declared(
    history: &History,
    rules: &Rules,
    recorded: &RecordedExports,
) -> BTreeMap<String, Sign> {
    let mut signs: BTreeMap<String, Sign> = BTreeMap::new();
    for (release, header) in history.headers.iter().enumerate() {
        let optional =
            rules.detection.releases.get(&release).map_or(&[][..], |signs| &signs.optional);
        let is_evidence =
            |name| !rules.detection.ignored_exports.iter().any(|pattern| matches(pattern, name));
        for (name, function) in header.functions.iter().filter(|(name, _)| is_evidence(name)) {
            // If a rule reaches the function by a mangled or versioned symbol, a build may lack
            // the plain one.
            let mut symbols = rules.functions.get(name).into_iter().flat_map(|rule| &rule.symbols);
            let has_stand_in = symbols.any(|candidate| {
                candidate.scope.contains(&release)
                    && !history.functions.0.contains_key(&candidate.symbol.value)
            });
            let is_unexported =
                recorded.get(&release).is_some_and(|all| !all.contains(&function.symbol));
            let sign = signs.entry(function.symbol.clone()).or_default();
            sign.releases.insert(release);
            if has_stand_in
                || is_unexported
                || optional.iter().any(|pattern| matches(pattern, name))
            {
                sign.optional.insert(release);
            }
        }
    }
    signs
}

/// The stems of all the symbols that a release uses. A library that has `f_v2` may keep `f` for
/// old programs, so an older symbol with one of these stems is no sign of an older release.
fn current_stems<'a>(header: &'a Header, rules: &'a Rules) -> BTreeSet<&'a str> {
    let stems = header.functions.iter().flat_map(|(name, function)| {
        let listed = rules.functions.get(name).into_iter().flat_map(|rule| &rule.symbols);
        listed.map(|candidate| candidate.base_name()).chain([&**name, &*function.symbol])
    });
    stems.map(stem).collect()
}

/// The symbols of `older` that `newer` lacks, and that have no successor there.
pub fn dropped_symbols<'a>(older: &'a Header, newer: &Header) -> Vec<&'a str> {
    let names = newer.functions.iter().flat_map(|(name, function)| [name, &function.symbol]);
    let stems: BTreeSet<_> = names.map(|name| stem(name)).collect();
    let symbols = older.functions.values().map(|function| &*function.symbol);
    Vec::from_iter(symbols.filter(|symbol| !stems.contains(stem(symbol))).collect::<BTreeSet<_>>())
}

/// A symbol without the ending that marks a successor, such as `_v2`, `V2`, `2` or `_ex`.
fn stem(symbol: &str) -> &str {
    let unnumbered = symbol.trim_end_matches(|c: char| c.is_ascii_digit());
    let without = |endings: &[&str]| endings.iter().find_map(|end| unnumbered.strip_suffix(end));
    let extended = without(&["_ex", "_ext", "_EX", "_Ex", "Ex", "Ext"]);
    match symbol.len() - unnumbered.len() {
        0 => extended.unwrap_or(symbol),
        1 => extended.or(without(&["_v", "_V", "V", "_"])).unwrap_or(unnumbered),
        // A longer number is more often a width, as in `read32` and `read64`.
        _ => without(&["_v", "_V"]).unwrap_or(symbol),
    }
}

/// The name probe knows a name in the release whose rule lists it, and in each later release whose
/// header has it.
pub(super) fn names(history: &History, rules: &Rules) -> Vec<(String, Sign)> {
    let own = rules.detection.releases.iter().flat_map(|(first, signs)| {
        signs.names.iter().map(|name| {
            let releases = history.constants.releases(name).split_off(first);
            (name.value.clone(), Sign { releases, ..Sign::default() })
        })
    });
    let later = rules.detection.later_than(history.releases.newest());
    let later = later.into_iter().flat_map(|later| &later.names);
    own.chain(later.map(|name| (name.value.clone(), Sign::default()))).collect()
}
