//! A library's own version, and what it says about the release.

use std::cmp::Ordering;
use std::fmt;

use super::{Position, Positions};
use crate::table::{Fingerprints, ReleaseIndex};

/// How many of a version's numbers are compared.
pub const MOST_NUMBERS: usize = 6;

/// The numbers that a library reports, most significant first.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    numbers: [u64; MOST_NUMBERS],
    length: usize,
}

impl Version {
    /// A version made of the first six numbers. `None` if there are no numbers.
    pub fn new(numbers: impl IntoIterator<Item = u64>) -> Option<Self> {
        let mut version = Self { numbers: [0; MOST_NUMBERS], length: 0 };
        for number in numbers.into_iter().take(MOST_NUMBERS) {
            version.numbers[version.length] = number;
            version.length += 1;
        }
        (version.length > 0).then_some(version)
    }

    /// Parses a version in which each run of digits is a number.
    pub fn in_text(text: &str) -> Option<Self> {
        Self::new(crate::paths::numbers_in(text))
    }

    /// The numbers, most significant first.
    pub fn numbers(&self) -> &[u64] {
        &self.numbers[..self.length]
    }

    /// A listed version equals every version that starts with its numbers.
    fn compare_with(&self, listed: &[u64]) -> Ordering {
        compare(&self.numbers, listed)
    }
}

/// Compares only as many numbers as both versions have.
fn compare(a: &[u64], b: &[u64]) -> Ordering {
    let shared = a.len().min(b.len());
    a[..shared].cmp(&b[..shared])
}

/// Trailing zeros make no difference.
impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.numbers == other.numbers
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.numbers().iter().map(u64::to_string).collect();
        f.write_str(&numbers.join("."))
    }
}

impl Fingerprints<'_> {
    pub(crate) fn is_ignored(&self, version: &Version) -> bool {
        self.ignored_versions.iter().any(|ignored| version.compare_with(ignored).is_eq())
    }

    pub(super) fn lists_versions(&self, release: ReleaseIndex) -> bool {
        self.versions.iter().any(|(listed_release, _)| *listed_release == release)
    }

    /// Each listed version for which `version.compare_with(listed)` is `order`, with its release.
    fn listed(
        &self,
        version: &Version,
        order: Ordering,
    ) -> impl Iterator<Item = (ReleaseIndex, &[u64])> + Clone {
        self.versions
            .iter()
            .copied()
            .filter(move |(_, listed)| version.compare_with(listed) == order)
    }

    /// The releases that are known to report `version`.
    pub(super) fn listing(&self, version: &Version) -> Positions {
        self.listed(version, Ordering::Equal).map(|(release, _)| Position::At(release)).collect()
    }

    /// Whether no release lists a lower version than an earlier release does.
    fn versions_rise(&self) -> bool {
        self.versions.iter().all(|(older, low)| {
            self.versions.iter().all(|(newer, high)| older >= newer || compare(low, high).is_le())
        })
    }

    /// The positions at which a library that reports `version` may be. This excludes every release
    /// that lists only other versions.
    pub(super) fn possible_positions(&self, version: &Version) -> Positions {
        let listing = self.listing(version);
        let range = match self.versions_rise() {
            true => self.range_by_order(version, &listing),
            false => self.everywhere(),
        };
        range.filter(|position| match *position {
            Position::At(release) => listing.contains(position) || !self.lists_versions(release),
            // If the oldest release lists no version, then none is too low for it.
            Position::Before(0) => listing.is_empty() && self.lists_versions(0),
            Position::Before(_) => true,
        })
    }

    /// The range between the nearest lower and higher listed versions, where versions rise.
    fn range_by_order(&self, version: &Version, listing: &Positions) -> Positions {
        let lower = self.listed(version, Ordering::Greater);
        let older = match listing.is_empty() {
            // It may be a patch of any release that lists the next lower version.
            true => (lower.clone())
                .filter(|(_, own)| lower.clone().all(|(_, other)| compare(own, other).is_ge()))
                .map(|(release, _)| release)
                .min(),
            false => lower.map(|(release, _)| release).max(),
        };
        let newer = self.listed(version, Ordering::Less).map(|(release, _)| release).min();
        let ends = [older.map_or(0, |release| release + 1), newer.unwrap_or(self.count())];
        let gaps_beside = listing.iter().flat_map(|position| match position {
            Position::At(release) | Position::Before(release) => [release, release + 1],
        });
        ends.into_iter().chain(gaps_beside).map(Position::Before).collect::<Positions>().filled()
    }
}
