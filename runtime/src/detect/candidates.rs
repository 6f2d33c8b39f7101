//! The result of detection, and its description in words.

use super::{Position, Positions, Version};
use crate::table::{Fingerprints, ReleaseIndex, Span, Trust, covers};

/// The known releases that a library may be, and the gaps between them in which it may lie.
#[derive(Clone, Copy, Debug)]
pub struct Candidates {
    pub(super) positions: Positions,
    /// The first and the last release of [`Self::held_to`].
    first: ReleaseIndex,
    last: ReleaseIndex,
    /// The version that the library reported, unless the rules ignore it.
    pub(crate) version: Option<Version>,
    /// Whether the library reported a version, even an ignored one.
    pub(crate) has_answered: bool,
}

impl Candidates {
    pub(super) fn new(
        known: &Fingerprints<'_>,
        positions: Positions,
        reported: Option<Version>,
    ) -> Self {
        let (version, has_answered) =
            (reported.filter(|version| !known.is_ignored(version)), reported.is_some());
        let all = Self { positions, first: 0, last: known.count() - 1, version, has_answered };
        let (first, last) = (all.held_to().next(), all.held_to().next_back());
        Self { first: first.unwrap_or(all.first), last: last.unwrap_or(all.last), ..all }
    }

    /// The same library, taken to be `release`.
    pub(crate) fn narrowed_to(self, release: ReleaseIndex) -> Self {
        let positions = [Position::At(release)].into_iter().collect();
        Self { positions, first: release, last: release, ..self }
    }

    /// Whether the library may be exactly this release.
    pub fn may_be(&self, release: ReleaseIndex) -> bool {
        self.positions.contains(&Position::At(release))
    }

    /// Whether it may be an unknown release between this one and the next, or after the newest.
    pub fn may_follow(&self, release: ReleaseIndex) -> bool {
        self.positions.contains(&Position::Before(release + 1))
    }

    fn may_precede_all(&self) -> bool {
        self.positions.contains(&Position::Before(0))
    }

    /// The releases whose ABIs must agree for a call to be made: each candidate release, and the
    /// releases on both sides of each candidate gap.
    pub fn held_to(&self) -> impl DoubleEndedIterator<Item = ReleaseIndex> + Clone {
        (self.first..=self.last).filter(|release| {
            self.positions.contains(&Position::Before(*release))
                || self.may_be(*release)
                || self.may_follow(*release)
        })
    }

    /// The release of [`Self::held_to`], if there is only one.
    #[inline]
    pub(crate) fn only(&self) -> Option<ReleaseIndex> {
        (self.first == self.last).then_some(self.first)
    }

    /// The release that the library is proven to be. A development state does not count.
    pub fn exact(&self, known: &Fingerprints<'_>) -> Option<ReleaseIndex> {
        let has_gap = self.positions.iter().any(Position::is_gap);
        self.only().filter(|release| !has_gap && !covers(known.development, *release))
    }

    /// Whether the evidence rules out no release and no gap.
    pub fn is_unknown(&self, known: &Fingerprints<'_>) -> bool {
        self.positions == known.everywhere()
    }

    /// Whether a signature with this level of trust may be called.
    pub(crate) fn trusts(&self, known: &Fingerprints<'_>, trust: Trust) -> bool {
        // If a later release cannot be detected, the newest can never be proven either. It is
        // trusted then, or its calls would always be refused.
        let is_doubted = self.may_follow(known.count() - 1) && !known.trusts_later();
        match trust {
            Trust::Plain => true,
            Trust::Vouched => !self.may_precede_all(),
            Trust::KnownOnly => !self.may_precede_all() && !is_doubted,
        }
    }

    /// Whether it may lie in the gap after any of these releases.
    pub(crate) fn may_follow_any(&self, releases: &[Span]) -> bool {
        self.held_to().any(|release| self.may_follow(release) && covers(releases, release))
    }

    /// Whether the library reported a version that `release` is known not to report.
    pub(crate) fn version_contradicts(
        &self,
        known: &Fingerprints<'_>,
        release: ReleaseIndex,
    ) -> bool {
        let is_listed = |version: Version| known.listing(&version).contains(&Position::At(release));
        known.lists_versions(release) && self.version.is_some_and(|version| !is_listed(version))
    }

    /// The version that the library reported, if no release lists it.
    pub(crate) fn unlisted_version(&self, known: &Fingerprints<'_>) -> Option<Version> {
        self.version.filter(|version| known.listing(version).is_empty())
    }

    /// Describes the candidates in words, such as `6.0 to 6.1`.
    pub fn describe(&self, known: &Fingerprints<'_>) -> String {
        // A development state is shown as the range of the releases around it.
        let is_named = |position: &Position| match *position {
            Position::At(release) => !covers(known.development, release),
            Position::Before(_) => false,
        };
        let name = |position: Position| match position {
            Position::At(release) | Position::Before(release) => {
                known.releases[usize::from(release)]
            }
        };
        let named = known.everywhere().filter(is_named);
        let describe_run = |run: &[Position]| {
            let (start, end) = (run[0], run[run.len() - 1]);
            let first = named.iter().rfind(|position| position.rank() <= start.rank()).map(name);
            let last = named.iter().find(|position| position.rank() >= end.rank()).map(name);
            match (first, last, run.iter().any(is_named)) {
                (Some(first), Some(last), _) if first == last => first.into(),
                (Some(first), Some(last), _) => format!("{first} to {last}"),
                (Some(first), None, true) => format!("{first} or later"),
                (Some(first), None, false) => format!("later than {first}"),
                (None, Some(last), true) => format!("{last} or earlier"),
                (None, Some(last), false) => format!("earlier than {last}"),
                (None, None, _) => String::from("unknown"),
            }
        };
        // A release between two candidate gaps is shown as part of their range, since its ABI
        // limits the calls too.
        let is_enclosed = |position: &Position| match *position {
            Position::At(release) => {
                self.positions.contains(&Position::Before(release)) && self.may_follow(release)
            }
            Position::Before(_) => false,
        };
        let shown = self.positions.union(&known.everywhere().filter(is_enclosed));
        let shown: Vec<_> = shown.iter().collect();
        let runs = shown.chunk_by(|a, b| b.rank() - a.rank() <= 2);
        runs.map(describe_run).collect::<Vec<_>>().join(" or ")
    }
}

/// Compares the candidates only, and not the reported version.
impl PartialEq for Candidates {
    fn eq(&self, other: &Self) -> bool {
        self.positions == other.positions
    }
}
