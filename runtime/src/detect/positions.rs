//! Positions in a library's release history, and sets of them.

use crate::table::{Fingerprints, MOST_RELEASES, ReleaseIndex};

/// A known release, or a gap: the unknown releases between two known ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    /// The gap before this release. The index one past the newest release is the gap after the
    /// newest.
    Before(ReleaseIndex),
    At(ReleaseIndex),
}

impl Position {
    /// The position's index in the history, with gaps and releases alternating.
    pub(super) fn rank(self) -> usize {
        match self {
            Self::Before(release) => 2 * usize::from(release),
            Self::At(release) => 2 * usize::from(release) + 1,
        }
    }

    fn from_rank(rank: usize) -> Self {
        let release = (rank / 2) as ReleaseIndex;
        if rank % 2 == 0 { Self::Before(release) } else { Self::At(release) }
    }

    pub(super) fn is_gap(self) -> bool {
        matches!(self, Self::Before(_))
    }
}

const WORDS: usize = (2 * MOST_RELEASES + 1).div_ceil(64);

/// A set with one bit for each position. It has a fixed size, since a `Release` must be `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Positions([u64; WORDS]);

impl Positions {
    /// The positions from `first` to `last`, both included.
    pub(super) fn between(first: Position, last: Position) -> Self {
        (first.rank()..=last.rank()).map(Position::from_rank).collect()
    }

    #[inline]
    pub(super) fn contains(&self, position: &Position) -> bool {
        let rank = position.rank();
        self.0[rank / 64] >> (rank % 64) & 1 == 1
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Oldest first.
    pub(super) fn iter(&self) -> std::vec::IntoIter<Position> {
        let mut positions = Vec::new();
        for (index, &(mut word)) in self.0.iter().enumerate() {
            while word != 0 {
                positions.push(Position::from_rank(index * 64 + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
        positions.into_iter()
    }

    pub(super) fn filter(&self, keep: impl Fn(&Position) -> bool) -> Self {
        let mut kept = Self::default();
        for position in self.iter() {
            if keep(&position) {
                kept.insert(position);
            }
        }
        kept
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        let mut union = *self;
        other.iter().for_each(|position| union.insert(position));
        union
    }

    fn insert(&mut self, position: Position) {
        let rank = position.rank();
        self.0[rank / 64] |= 1 << (rank % 64);
    }

    /// This set, plus every position between its first and its last.
    pub(super) fn filled(&self) -> Self {
        let ends = self.iter().next().zip(self.iter().next_back());
        ends.map_or(*self, |(first, last)| Self::between(first, last))
    }
}

impl FromIterator<Position> for Positions {
    fn from_iter<I: IntoIterator<Item = Position>>(positions: I) -> Self {
        let mut set = Self::default();
        for position in positions {
            set.insert(position);
        }
        set
    }
}

impl Fingerprints<'_> {
    /// Every release and every gap.
    pub(super) fn everywhere(&self) -> Positions {
        Positions::between(Position::Before(0), Position::Before(self.count()))
    }
}
