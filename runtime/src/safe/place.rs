//! Where C keeps a value, release by release, and what its numbers mean.

use std::ffi::{CStr, c_char};

use super::record::Array;
use super::value::{Filled, before_nul};
use super::{Value, Verdict, verdict};
use crate::table::Span;
use crate::{Release, bits};

/// How a value, or each element of an array, is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// A character array of this size.
    Text(usize),
    /// A pointer to a string that the library owns.
    CString,
    /// A struct of this size.
    Struct(usize),
}

impl Kind {
    pub(super) fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 | Self::CString => 8,
            Self::Text(size) | Self::Struct(size) => size,
        }
    }

    fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

/// Where some releases keep a value.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    releases: Span,
    pub(super) offset: usize,
    pub(super) kind: Kind,
    pub(super) length: Option<usize>,
    /// Each element is itself an array of this length.
    columns: Option<usize>,
    stride: Option<usize>,
    bits: Option<(usize, usize)>,
    pub(super) factor: u64,
    max_is_missing: bool,
    missing: Option<i64>,
    blanks: Option<&'static [&'static str]>,
}

/// In these `releases` the value is a `kind` at this byte `offset`.
pub const fn at(releases: Span, offset: usize, kind: Kind) -> Place {
    Place {
        releases,
        offset,
        kind,
        length: None,
        columns: None,
        stride: None,
        bits: None,
        factor: 1,
        max_is_missing: false,
        missing: None,
        blanks: None,
    }
}

impl Place {
    /// It is an array of this length.
    pub const fn array(self, length: usize) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Its elements are arrays of this length.
    pub const fn of_arrays(self, columns: usize) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Its elements are this far apart, being fields of larger ones.
    pub const fn stride(self, stride: usize) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// It is a bit-field.
    pub const fn bits(self, first: usize, width: usize) -> Self {
        Self { bits: Some((first, width)), ..self }
    }

    /// One of C's unit is this many of the Rust type's.
    pub const fn times(self, factor: u64) -> Self {
        Self { factor, ..self }
    }

    /// The integer's highest value means "no value".
    pub const fn max_is_missing(self) -> Self {
        Self { max_is_missing: true, ..self }
    }

    /// This number means "no value". For an unsigned integer a negative one wraps round.
    pub const fn missing(self, number: i64) -> Self {
        Self { missing: Some(number), ..self }
    }

    /// White space round the text is dropped, and an empty text or one of these means "no value".
    pub const fn blank(self, blanks: &'static [&'static str]) -> Self {
        Self { blanks: Some(blanks), ..self }
    }

    /// The place that is right for every candidate release, with `bound` choosing between lengths.
    pub(super) fn agreed(
        places: &[Self],
        release: &Release,
        bound: fn(usize, usize) -> usize,
    ) -> Verdict<Self> {
        let answers = places.iter().map(|place| (place.releases, *place));
        verdict(release, answers, |a, b| a.shared_with(b, bound))
    }

    fn shared_with(self, other: Self, bound: fn(usize, usize) -> usize) -> Option<Self> {
        let meaning = |it: &Self| {
            (
                it.offset,
                it.columns,
                it.stride,
                it.bits,
                it.factor,
                it.markers(),
                it.length.is_some(),
            )
        };
        let kind = match (self.kind, other.kind, self.length) {
            (a, b, _) if a == b => a,
            // A lone struct or string may differ in size; as an element, its size is the stride.
            (Kind::Text(a), Kind::Text(b), None) => Kind::Text(bound(a, b)),
            (Kind::Struct(a), Kind::Struct(b), None) => Kind::Struct(a.max(b)),
            _ => return None,
        };
        let length = self.length.zip(other.length).map(|(a, b)| bound(a, b));
        (meaning(&self) == meaning(&other)).then_some(Self { kind, length, ..self })
    }

    /// The distance from one element to the next.
    pub(super) fn step(self) -> usize {
        self.stride.unwrap_or(self.kind.size() * self.columns.unwrap_or(1)).max(1)
    }

    /// An integer's first bit and width.
    pub(super) fn bit_range(self) -> (usize, usize) {
        self.bits.unwrap_or((0, self.kind.size() * 8))
    }

    pub(super) fn integer_range(self) -> std::ops::RangeInclusive<i128> {
        let (is_signed, width) = (self.kind.is_signed(), self.bit_range().1.clamp(1, 64));
        let max = (1_i128 << (width - usize::from(is_signed))) - 1;
        (if is_signed { -max - 1 } else { 0 })..=max
    }

    /// The stored integers that mean "no value".
    pub(super) fn markers(self) -> [Option<i128>; 2] {
        let max = *self.integer_range().end();
        let wrap = |number| if self.kind.is_signed() { number } else { number & max };
        [self.max_is_missing.then_some(max), self.missing.map(i128::from).map(wrap)]
    }

    /// The element at the start of `bytes`, which the library has filled.
    pub(super) fn element(self, bytes: &[u8]) -> Option<Value<'_>> {
        macro_rules! number {
            ($type:ty) => {
                <$type>::from_ne_bytes(*bytes.first_chunk()?)
            };
        }
        if let Some(length) = self.columns {
            let place = Self { offset: 0, columns: None, stride: None, ..self };
            return Some(Value::Array(Array { bytes, place, length }));
        }
        let integer = match (self.kind, self.bits) {
            (Kind::F32, _) => return Some(number!(f32).into()),
            (Kind::F64, _) => return Some(number!(f64).into()),
            (Kind::Text(size), _) => return self.text(bytes.get(..size)?),
            (Kind::Struct(size), _) => return bytes.get(..size).map(Filled).map(Value::Struct),
            (Kind::CString, _) => {
                let text: *const c_char = std::ptr::with_exposed_provenance(number!(usize));
                // SAFETY: every candidate release keeps a string's address here, and results are
                // decoded before the library's next call.
                return (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.into());
            }
            (kind, Some((first, width))) => bits::get(bytes, first, width, kind.is_signed()),
            (Kind::U8, None) => number!(u8).into(),
            (Kind::U16, None) => number!(u16).into(),
            (Kind::U32, None) => number!(u32).into(),
            (Kind::U64, None) => number!(u64).into(),
            (Kind::I8, None) => number!(i8).into(),
            (Kind::I16, None) => number!(i16).into(),
            (Kind::I32, None) => number!(i32).into(),
            (Kind::I64, None) => number!(i64).into(),
        };
        let scaled = Value::Integer(integer.saturating_mul(self.factor.into()));
        (!self.markers().contains(&Some(integer))).then_some(scaled)
    }

    fn text(self, bytes: &[u8]) -> Option<Value<'_>> {
        let Some(blanks) = self.blanks else { return Some(Value::Text(bytes)) };
        let text = before_nul(bytes).trim_ascii();
        let is_blank = text.is_empty() || blanks.iter().any(|it| it.as_bytes() == text);
        (!is_blank).then_some(Value::Text(text))
    }
}
