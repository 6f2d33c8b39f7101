//! Candidates as names, which stay right when releases are added.

use super::{Candidates, Position};
use crate::table::{Fingerprints, ReleaseIndex, covers};

impl Candidates {
    /// Exactly the newest release that is no state of development.
    pub(crate) fn newest(known: &Fingerprints<'_>) -> Self {
        let newest = (0..known.count()).rfind(|release| !covers(known.development, *release));
        Self::new(known, [Position::At(newest.unwrap_or(0))].into_iter().collect(), None)
    }

    /// A name for each release, and `after 7.0` or `before 5.2` for each gap.
    pub(crate) fn to_names(self, known: &Fingerprints<'_>) -> Vec<String> {
        let name = |release: ReleaseIndex| known.releases[usize::from(release)];
        let spell = |position| match position {
            Position::At(release) => name(release).into(),
            Position::Before(0) => format!("before {}", name(0)),
            Position::Before(next) => format!("after {}", name(next - 1)),
        };
        self.positions.iter().map(spell).collect()
    }

    /// `None` if there is no name, or one is unknown.
    pub(crate) fn from_names(known: &Fingerprints<'_>, names: &[String]) -> Option<Self> {
        let index =
            |name| Some(known.releases.iter().position(|known| *known == name)? as ReleaseIndex);
        let positions = names.iter().map(|text| match text.split_once(' ') {
            Some(("before", name)) => Some(Position::Before(index(name)?)),
            Some(("after", name)) => Some(Position::Before(index(name)? + 1)),
            _ => Some(Position::At(index(text)?)),
        });
        let positions = positions.collect::<Option<_>>().filter(|_| !names.is_empty())?;
        Some(Self::new(known, positions, None))
    }
}
