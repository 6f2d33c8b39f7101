//! Compares a library's fingerprint (its version, exports and names) with those of the known
//! releases.
//!
//! The generator runs this too, on a file's exports and on each release's own fingerprint.

mod candidates;
mod evidence;
#[cfg(feature = "fake")]
mod named;
mod positions;
mod probes;
mod signs;
mod version;

pub use candidates::Candidates;
pub(crate) use evidence::describe;
pub(crate) use probes::Probes;
pub use version::{MOST_NUMBERS, Version};

use crate::table::Fingerprints;
use positions::{Position, Positions};
use signs::Signs;

/// A source of evidence about a library: the loaded library itself, or a list of its exports.
pub trait Witness {
    /// Whether it exports this symbol.
    fn exports(&self, symbol: &str) -> bool;
    /// The version that it reports, or `None` if it cannot be asked.
    fn version(&self) -> Option<Version>;
    /// Whether its name probe recognises this name, or `None` if it cannot be asked.
    fn knows_name(&self, name: &str) -> Option<bool>;
}

/// Finds every release and gap that the library may be. Contradictory evidence adds candidates, so
/// uncertainty makes more calls fail and never gives a wrong value.
pub fn weigh(known: &Fingerprints<'_>, witness: &impl Witness) -> Candidates {
    let signs = Signs::observe(known, witness);
    // The version probe is not called if no release lists a version to compare with.
    let version = if known.versions.is_empty() { None } else { witness.version() };
    let positions = match version.filter(|version| !known.is_ignored(version)) {
        Some(version) => by_version_and_signs(known, &version, &signs),
        None => signs.candidates(),
    };
    Candidates::new(known, positions.unwrap_or_else(|| known.everywhere()), version)
}

/// Combines the reported version with the exports and names. `None` if they match nothing.
fn by_version_and_signs(
    known: &Fingerprints<'_>,
    version: &Version,
    signs: &Signs<'_>,
) -> Option<Positions> {
    let (listing, near) = (known.listing(version), known.possible_positions(version));
    let fitting = near.filter(|position| signs.fit(position));
    if fitting.iter().any(|position| listing.contains(&position)) {
        // A release that lists no version may share this one, so it stays a candidate.
        let releases = fitting.filter(|position| matches!(position, Position::At(_)));
        let open_gaps = signs.open_gaps_beside(&releases).filter(|gap| match gap {
            Position::Before(next) if *next == known.count() => {
                !listing.contains(&Position::At(next - 1))
            }
            // A symbol that is kept from the previous release leaves the gap open only if that
            // release may report this version too.
            Position::Before(next) | Position::At(next) => near.contains(&Position::At(next - 1)),
        });
        return Some(releases.union(&open_gaps));
    }
    // From here on the version proves no release, so the result always has a gap in it.
    let has_gap = |positions: &Positions| positions.iter().any(Position::is_gap);
    // A build may also have dropped older functions.
    let possible_range = signs.possible_range();
    let reachable = near.filter(|position| possible_range.contains(position));
    // It may be a release that lists the version, with functions left out of the build.
    let trimmed = listing.filter(|position| signs.are_old_enough_for(position));
    let nearby = [fitting, reachable].into_iter().find(has_gap);
    nearby.map(|positions| positions.union(&trimmed)).or_else(|| {
        let by_version = if listing.is_empty() { near } else { listing };
        let by_signs = signs.candidates().or((!listing.is_empty()).then_some(possible_range))?;
        Some(by_signs.union(&by_version).filled())
    })
}

#[cfg(test)]
mod tests;
