use std::fmt;
use std::ops::{BitAnd, BitOr, Bound, RangeBounds, Sub};

use bindsmith_runtime::safe::rejection;

use crate::Error;

/// A set of a GPU's first 128 TPCs: those on which kernels **may** run.
///
/// `|`, `&` and `-` give the union, the intersection and the difference. It displays as `0-3,8`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TpcSet(pub(super) u128);

impl TpcSet {
    /// The most TPCs that a set can hold.
    pub const CAPACITY: u32 = u128::BITS;
    /// The empty set, which is not valid as a mask.
    pub const EMPTY: Self = Self(0);

    /// The TPCs with these numbers.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if a number is above 127.
    pub fn new(tpcs: impl IntoIterator<Item = u32>) -> Result<Self, Error> {
        tpcs.into_iter().try_fold(Self::EMPTY, |set, tpc| match 1_u128.checked_shl(tpc) {
            Some(bit) => Ok(Self(set.0 | bit)),
            None => Err(rejection(format!("there is no TPC {tpc}: a set has room for 0 to 127"))),
        })
    }

    /// The TPCs in a range, such as `0..8`. An open-ended range goes up to 127.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if the range has an end, and includes a number above 127.
    pub fn range(range: impl RangeBounds<u32>) -> Result<Self, Error> {
        let last = match range.end_bound() {
            Bound::Included(last) => Some(*last),
            Bound::Excluded(end) => end.checked_sub(1),
            Bound::Unbounded => Some(Self::CAPACITY - 1),
        };
        Self::new((0..Self::CAPACITY).chain(last).filter(|tpc| range.contains(tpc)))
    }

    /// The number of TPCs in the set.
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the set is empty.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set contains this TPC.
    pub fn contains(self, tpc: u32) -> bool {
        self.0.checked_shr(tpc).is_some_and(|rest| rest & 1 == 1)
    }

    /// The TPCs in ascending order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u32> {
        (0..Self::CAPACITY).filter(move |tpc| self.contains(*tpc))
    }

    /// Divides it into `parts` sets of neighbouring TPCs, whose sizes differ by one at most.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `parts` is 0, or more than the set has TPCs.
    ///
    /// # Examples
    ///
    /// ```
    /// let parts = smctrl::TpcSet::range(0..10)?.split(3)?;
    /// assert_eq!(Vec::from_iter(parts.iter().map(ToString::to_string)), ["0-3", "4-6", "7-9"]);
    /// # Ok::<(), smctrl::Error>(())
    /// ```
    pub fn split(self, parts: u32) -> Result<Vec<Self>, Error> {
        if !(1..=self.len()).contains(&parts) {
            return Err(rejection(format!("{} TPCs cannot make {parts} parts", self.len())));
        }
        let size = |part| self.len() / parts + u32::from(part < self.len() % parts);
        let mut tpcs = self.iter();
        (0..parts).map(|part| Self::new(tpcs.by_ref().take(size(part) as usize))).collect()
    }
}

impl BitOr for TpcSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for TpcSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for TpcSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Collects the union of the sets, for example of several GPCs.
impl FromIterator<Self> for TpcSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, BitOr::bitor)
    }
}

impl fmt::Display for TpcSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tpcs: Vec<u32> = self.iter().collect();
        let run = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        f.pad(&tpcs.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for TpcSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TpcSet({self})")
    }
}
