//! What a library's exports and names say about its release.

use super::{Position, Positions, Witness};
use crate::table::{Fingerprints, ReleaseIndex, Sign, covers};

/// Which known signs a library has, and which it lacks. A sign is an exported symbol, or a name
/// that the name probe recognises.
pub(super) struct Signs<'a> {
    known: &'a Fingerprints<'a>,
    present: Vec<&'a Sign<'a>>,
    missing: Vec<&'a Sign<'a>>,
    /// The first release that is new enough for every present sign. One past the newest release
    /// means an unknown later one.
    earliest: ReleaseIndex,
}

impl<'a> Signs<'a> {
    pub(super) fn observe(known: &'a Fingerprints<'a>, witness: &impl Witness) -> Self {
        let exports = known.exports.iter().map(|sign| (sign, Some(witness.exports(sign.text))));
        let names = known.names.iter().map(|sign| (sign, witness.knows_name(sign.text)));
        let (mut present, mut missing) = (Vec::new(), Vec::new());
        for (sign, answer) in exports.chain(names) {
            match answer {
                Some(true) => present.push(sign),
                Some(false) if sign.only_beside.is_none_or(|other| witness.exports(other)) => {
                    missing.push(sign)
                }
                _ => {}
            }
        }
        let earliest = present.iter().map(|sign| known.first_with(sign)).max().unwrap_or(0);
        Self { known, present, missing, earliest }
    }

    /// Whether no present sign is too new for this position, and no required sign is missing.
    pub(super) fn fit(&self, position: &Position) -> bool {
        self.are_old_enough_for(position) && !self.miss_any_required_at(position)
    }

    /// Whether no present sign was added after this position.
    pub(super) fn are_old_enough_for(&self, position: &Position) -> bool {
        position.rank() >= Position::Before(self.earliest).rank()
    }

    /// Whether a sign that this position requires is missing. A gap requires what the releases on
    /// both sides of it do.
    fn miss_any_required_at(&self, position: &Position) -> bool {
        let (older, newer) = match *position {
            Position::At(release) => (release, release),
            Position::Before(next) => (next.saturating_sub(1), next.min(self.known.count() - 1)),
        };
        self.missing.iter().any(|sign| sign.is_required_in(older) && sign.is_required_in(newer))
    }

    /// Whether a sign that `release` was the first to require is missing.
    fn miss_additions_of(&self, release: ReleaseIndex) -> bool {
        let is_new = |sign: &&Sign<'_>| {
            sign.is_required_in(release) && !(0..release).any(|older| sign.is_required_in(older))
        };
        release > 0 && self.missing.iter().any(is_new)
    }

    /// The positions from the newest present sign up to the next release whose additions are
    /// missing.
    pub(super) fn possible_range(&self) -> Positions {
        let mut later = self.earliest + 1..self.known.count();
        let end =
            later.find(|release| self.miss_additions_of(*release)).unwrap_or(self.known.count());
        let start =
            match self.earliest == self.known.count() || self.miss_additions_of(self.earliest) {
                true => Position::Before(self.earliest),
                false => Position::At(self.earliest),
            };
        Positions::between(start, Position::Before(end))
    }

    /// The candidates by the signs alone, for a library with no useful version. `None` if the signs
    /// match nothing.
    pub(super) fn candidates(&self) -> Option<Positions> {
        self.best_fit().or_else(|| self.widest_range())
    }

    /// The releases that fit, or the gaps that fit if no release does.
    fn best_fit(&self) -> Option<Positions> {
        let fitting = self.known.everywhere().filter(|position| self.fit(position));
        let releases = fitting.filter(|position| !position.is_gap());
        let best = match releases.is_empty() {
            true => fitting,
            false => releases.union(&self.open_gaps_beside(&releases)),
        };
        Some(best).filter(|positions| !positions.is_empty())
    }

    /// The gaps next to these matching releases that the signs do not rule out.
    pub(super) fn open_gaps_beside(&self, releases: &Positions) -> Positions {
        // A build from just before a release may have all its additions, and still have a symbol
        // that the release drops.
        let has_kept_something = |release: &ReleaseIndex| {
            let is_dropped = |sign: &&Sign<'_>| {
                covers(sign.releases, release - 1) && !covers(sign.releases, *release)
            };
            releases.contains(&Position::At(*release)) && self.present.iter().any(is_dropped)
        };
        let count = self.known.count();
        let rules_out_later = !self.known.lists_versions(count - 1)
            && self.missing.iter().any(|sign| self.known.first_with(sign) == count);
        let may_be_later = releases.contains(&Position::At(count - 1)) && !rules_out_later;
        let gaps = (1..count).filter(has_kept_something).chain(may_be_later.then_some(count));
        gaps.map(Position::Before).collect()
    }

    /// For a library that has newer signs but lacks older ones: the range that covers both
    /// explanations.
    fn widest_range(&self) -> Option<Positions> {
        if self.earliest == self.known.count() {
            return Some(self.possible_range());
        }
        let mut older = (0..self.earliest).map(Position::At);
        let complete = older.rfind(|position| !self.miss_any_required_at(position))?;
        Some(self.possible_range().union(&[complete].into_iter().collect()).filled())
    }
}
