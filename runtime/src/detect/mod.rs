//! Combines exports and probes into a [`Release`].

mod evidence;
mod exports;
mod probes;
mod stretch;

use crate::Release;
use crate::load::Handle;
use crate::release::Standing;
use crate::table::{Library, ReleaseIndex, Version};
use stretch::Stretch;

/// What a loaded library can be asked.
trait Witness {
    fn exports(&self, symbol: &str) -> bool;
    fn version(&self) -> Option<Version>;
    /// `None` if the library cannot say.
    fn knows_name(&self, name: &str) -> Option<bool>;
}

/// # Safety
///
/// The probe functions, where `handle` exports them, must have the signatures in `library`.
pub(crate) unsafe fn release(library: &'static Library, handle: Handle) -> Release {
    // SAFETY: the caller vouches for the signatures.
    weigh(library, &unsafe { probes::Probes::new(library, handle) })
}

/// The release, and in words what it was concluded from.
///
/// # Safety
///
/// As for [`release`].
pub(crate) unsafe fn explain(library: &'static Library, handle: Handle) -> (Release, Vec<String>) {
    // SAFETY: the caller vouches for the signatures.
    let witness = unsafe { probes::Probes::new(library, handle) };
    (weigh(library, &witness), evidence::describe(library, &witness))
}

fn weigh(library: &'static Library, witness: &impl Witness) -> Release {
    let newest = (library.releases.len() - 1) as ReleaseIndex;
    let by_exports = exports::stretch(library, witness);
    let mut matched = by_exports.is_some();
    let mut stretch = by_exports.unwrap_or(Stretch::from(0));

    if let (Some(probe), Some(version)) = (&library.version_probe, witness.version()) {
        if !probe.ignored.contains(&version) {
            matched |= probe.versions.iter().any(|(_, known)| *known == version);
            stretch = stretch.narrowed(by_version(probe.versions, version, newest));
        }
    }
    let mut later_signs: Vec<bool> =
        library.later_symbols.iter().map(|symbol| witness.exports(symbol)).collect();
    if let Some(probe) = &library.name_probe {
        for (first, name) in probe.names {
            stretch = match witness.knows_name(name) {
                Some(true) => stretch.narrowed(Stretch::from(*first)),
                // Exports that a known release explains in full leave no sign of one in between.
                Some(false) if by_exports.is_some_and(Stretch::has_end) => {
                    stretch.narrowed(Stretch::between(0, first.saturating_sub(1)))
                }
                Some(false) => stretch.narrowed(Stretch::before(*first)),
                None => stretch,
            };
        }
        later_signs.extend(probe.later_names.iter().filter_map(|name| witness.knows_name(name)));
    }

    let newest_has_version =
        library.version_probe.iter().flat_map(|it| it.versions).any(|(it, _)| *it == newest);
    if later_signs.contains(&true) {
        stretch = stretch.narrowed(Stretch::after(newest));
    } else if !newest_has_version {
        // Nothing could show a later release, so doubting the newest would refuse it for ever.
        stretch = stretch.narrowed(Stretch::between(0, newest));
    }

    let (first, last) = stretch.releases(newest);
    let standing = if matched { stretch.standing(newest) } else { Standing::Unmatched };
    Release { library, first, last, standing }
}

/// Versions rise with releases, so one that is not listed lies between its listed neighbours.
fn by_version(known: &[(ReleaseIndex, Version)], seen: Version, newest: ReleaseIndex) -> Stretch {
    let releases = |keep: fn(&Version, &Version) -> bool| {
        known.iter().filter(move |(_, version)| keep(version, &seen)).map(|(release, _)| *release)
    };
    let (lower, higher) = (releases(Version::lt).max(), releases(Version::gt).min());
    if let (Some(first), Some(last)) = (releases(Version::eq).min(), releases(Version::eq).max()) {
        // A release with no listed version may share its neighbour's.
        let first = first.min(lower.map_or(0, |lower| lower + 1));
        let last = last.max(higher.map_or(newest, |higher| higher.saturating_sub(1)));
        return Stretch::between(first, last);
    }
    match (lower, higher) {
        (lower, Some(higher)) => Stretch::between(lower.unwrap_or(0), higher),
        (Some(lower), None) => Stretch::after(lower),
        (None, None) => Stretch::from(0),
    }
}

#[cfg(test)]
mod tests;
