//! Intervals of a library's history.

use crate::release::Standing;
use crate::table::ReleaseIndex;

/// Where in history a library may be. Release `n` is point `2n`; the odd points stand for whatever
/// was released between two known releases, or after the newest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    start: u32,
    end: u32,
}

fn point(release: ReleaseIndex) -> u32 {
    2 * u32::from(release)
}

impl Stretch {
    pub(super) fn between(first: ReleaseIndex, last: ReleaseIndex) -> Self {
        Self { start: point(first), end: point(last) }
    }

    pub(super) fn from(first: ReleaseIndex) -> Self {
        Self { start: point(first), end: u32::MAX }
    }

    pub(super) fn after(release: ReleaseIndex) -> Self {
        Self { start: point(release) + 1, end: u32::MAX }
    }

    pub(super) fn before(release: ReleaseIndex) -> Self {
        Self { start: 0, end: point(release).saturating_sub(1) }
    }

    pub(super) fn has_end(self) -> bool {
        self.end != u32::MAX
    }

    /// What both allow. Evidence that contradicts widens the stretch until it is reached instead,
    /// so that a doubt costs calls and never gives a wrong value.
    pub(super) fn narrowed(self, evidence: Self) -> Self {
        if evidence.end < self.start {
            Self { start: evidence.end, ..self }
        } else if evidence.start > self.end {
            Self { end: evidence.start, ..self }
        } else {
            Self { start: self.start.max(evidence.start), end: self.end.min(evidence.end) }
        }
    }

    /// The first and last known release that the stretch includes or borders on.
    pub(super) fn releases(self, newest: ReleaseIndex) -> (ReleaseIndex, ReleaseIndex) {
        let release =
            |index: u32| ReleaseIndex::try_from(index).map_or(newest, |it| it.min(newest));
        (release(self.start / 2), release(self.end.div_ceil(2)))
    }

    pub(super) fn standing(self, newest: ReleaseIndex) -> Standing {
        match (self.start > point(newest), self.end > point(newest)) {
            (true, _) => Standing::Later,
            (false, true) => Standing::MaybeLater,
            (false, false) => Standing::Known,
        }
    }
}
