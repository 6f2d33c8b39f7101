//! Where C keeps a value, release by release, and what its numbers mean.

use std::ffi::{CStr, c_char};

use super::array::Array;
use super::handle::GivenHandle;
use super::integers::Integers;
use super::value::{Filled, Origin, before_nul};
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
    /// C's `char`, whose sign depends on the target.
    pub const CHAR: Self = if c_char::MIN == 0 { Self::U8 } else { Self::I8 };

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

/// Whose memory a pointer field leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// The wrapper's.
    Provided,
    /// The library's, which is valid until its next call.
    Borrowed,
    /// It is from `malloc`, and the wrapper frees it.
    Allocated,
}

/// What a number is, if it is a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum HandleRole {
    Existing,
    New,
}

/// Where some releases keep a value.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    releases: Span,
    pub(super) offset: usize,
    pub(super) kind: Kind,
    pub(super) length: Option<usize>,
    /// Each element is itself an array of this length.
    pub(super) columns: Option<usize>,
    stride: Option<usize>,
    bits: Option<(usize, usize)>,
    pub(super) factor: u64,
    max_is_missing: bool,
    missing: Option<i64>,
    blanks: Option<&'static [&'static str]>,
    handle: Option<HandleRole>,
    /// At `offset` there is only a pointer to it.
    pub(super) pointee: Option<Pointee>,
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
        handle: None,
        pointee: None,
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

    /// The highest finite value of its type means "no value".
    pub const fn max_is_missing(self) -> Self {
        Self { max_is_missing: true, ..self }
    }

    /// This number means "no value". For an unsigned integer, a negative one wraps around.
    pub const fn missing(self, number: i64) -> Self {
        Self { missing: Some(number), ..self }
    }

    /// White space around the text is dropped, and an empty text or one of these means "no value".
    pub const fn blank(self, blanks: &'static [&'static str]) -> Self {
        Self { blanks: Some(blanks), ..self }
    }

    /// It is a handle, which the caller must not release.
    pub const fn handle(self) -> Self {
        Self { handle: Some(HandleRole::Existing), ..self }
    }

    /// It is a handle that the caller must release.
    pub const fn new_handle(self) -> Self {
        Self { handle: Some(HandleRole::New), ..self }
    }

    /// Its offset is that of a pointer to it.
    pub const fn pointer(self, pointee: Pointee) -> Self {
        Self { pointee: Some(pointee), ..self }
    }

    /// The place of the array that its pointer leads to.
    pub(super) fn behind_pointer(self, length: usize) -> Self {
        Self { offset: 0, pointee: None, ..self.array(length) }
    }

    /// The place that is right for every candidate release, with `bound` choosing between lengths.
    #[inline]
    pub(super) fn agreed<'p>(
        places: &'p [Self],
        release: &Release,
        bound: impl Fn(usize, usize) -> usize,
    ) -> Verdict<&'p Self> {
        if let Some(only) = release.candidates.only() {
            let own = places.iter().find(|place| place.releases.contains(only));
            return own.map_or(Verdict::Absent, Verdict::Agreed);
        }
        let answers = places.iter().map(|place| (place.releases, place));
        verdict(release, answers, |a, b| a.shared_with(b, &bound))
    }

    fn shared_with<'p>(
        &'p self,
        other: &'p Self,
        bound: impl Fn(usize, usize) -> usize,
    ) -> Option<&'p Self> {
        let meaning = |place: &Self| {
            (
                place.offset,
                place.columns,
                // One field of a lone struct is where it is, whatever that struct's size.
                place.stride.filter(|_| place.length.is_some()),
                place.bits,
                place.factor,
                place.markers(),
                place.length.is_some(),
                (place.handle, place.pointee),
            )
        };
        let is_own_chosen = match (self.kind, other.kind, self.length) {
            (a, b, length) if a == b => length
                .zip(other.length)
                .map_or(self.stride >= other.stride, |(a, b)| bound(a, b) == a),
            // A lone struct or string may differ in size; as an element, its size is the stride.
            (Kind::Text(a), Kind::Text(b), None) => bound(a, b) == a,
            (Kind::Struct(a), Kind::Struct(b), None) if self.pointee.is_none() => a >= b,
            _ => return None,
        };
        (meaning(self) == meaning(other)).then_some(if is_own_chosen { self } else { other })
    }

    /// The distance from one element to the next.
    #[inline]
    pub(super) fn step(&self) -> usize {
        self.stride.unwrap_or(self.kind.size() * self.columns.unwrap_or(1)).max(1)
    }

    /// An integer's first bit and width.
    pub(super) fn bit_range(&self) -> (usize, usize) {
        self.bits.unwrap_or((0, self.kind.size() * 8))
    }

    #[inline]
    pub(super) fn integer_range(&self) -> std::ops::RangeInclusive<i128> {
        let (is_signed, width) = (self.kind.is_signed(), self.bit_range().1.clamp(1, 64));
        let max = i128::from(u64::MAX >> (64 - width) >> u32::from(is_signed));
        (if is_signed { -max - 1 } else { 0 })..=max
    }

    /// The stored integers that mean "no value".
    #[inline]
    pub(super) fn markers(&self) -> [Option<i128>; 2] {
        let max = *self.integer_range().end();
        let wrap = |number| if self.kind.is_signed() { number } else { number & max };
        [self.max_is_missing.then_some(max), self.missing.map(i128::from).map(wrap)]
    }

    /// The stored floating-point numbers that mean "no value". An integer has none.
    pub(super) fn float_markers(&self) -> [Option<f64>; 2] {
        let (max, number) = match self.kind {
            Kind::F32 => (f32::MAX.into(), self.missing.map(|number| (number as f32).into())),
            Kind::F64 => (f64::MAX, self.missing.map(|number| number as f64)),
            _ => return [None, None],
        };
        [self.max_is_missing.then_some(max), number]
    }

    /// Whether `number` means "no value", once it is rounded to the stored precision.
    pub(super) fn is_float_marker(&self, number: f64) -> bool {
        let stored = if self.kind == Kind::F32 { (number as f32).into() } else { number };
        self.float_markers().contains(&Some(stored))
    }

    pub(super) fn is_handle(&self) -> bool {
        self.handle.is_some()
    }

    /// How to read it, if it is an integer and no bit-field.
    #[inline]
    pub(super) fn integers(&self) -> Option<Integers> {
        let is_other = matches!(
            self.kind,
            Kind::F32 | Kind::F64 | Kind::Text(_) | Kind::CString | Kind::Struct(_)
        );
        let (size, is_signed) = (self.kind.size(), self.kind.is_signed());
        (!is_other && self.bits.is_none())
            .then(|| Integers::new(size, is_signed, self.factor, self.markers()))
    }

    /// The element at the start of `bytes`, which the library has filled.
    pub(super) fn element<'a>(&'a self, bytes: &'a [u8], call: Origin<'a>) -> Option<Value<'a>> {
        match self.columns {
            Some(length) => Some(Value::Array(Array::row(bytes, self, length, call))),
            None => self.single(bytes, call),
        }
    }

    /// Like [`Self::element`], for one of a row's elements where there are rows.
    pub(super) fn single<'a>(&self, bytes: &'a [u8], call: Origin<'a>) -> Option<Value<'a>> {
        match (self.kind, self.bits) {
            (Kind::F32, _) => self.float(f32::from_ne_bytes(*bytes.first_chunk()?).into()),
            (Kind::F64, _) => self.float(f64::from_ne_bytes(*bytes.first_chunk()?)),
            (Kind::Text(size), _) => self.text(bytes.get(..size)?),
            (Kind::Struct(size), _) => {
                Some(Value::Struct(Filled { bytes: bytes.get(..size)?, call }))
            }
            (Kind::CString, _) => {
                let address = usize::from_ne_bytes(*bytes.first_chunk()?);
                let text: *const c_char = std::ptr::with_exposed_provenance(address);
                // SAFETY: every candidate release keeps a string's address here, and results are
                // decoded before the library's next call.
                (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.into())
            }
            (kind, Some((first, width))) => {
                let integer = bits::get(bytes, first, width, kind.is_signed());
                let scaled = Value::Integer(integer.saturating_mul(self.factor.into()));
                (!self.markers().contains(&Some(integer))).then_some(scaled)
            }
            (_, None) => {
                let number = self.integers()?.read(bytes)?;
                Some(self.handle.zip(call).map_or(Value::Integer(number), |(role, call)| {
                    Value::Handle(GivenHandle::new(call, number, role == HandleRole::New))
                }))
            }
        }
    }

    fn float<'a>(&self, number: f64) -> Option<Value<'a>> {
        (!self.is_float_marker(number)).then_some(Value::Float(number))
    }

    /// `None` if it is blank.
    pub(super) fn text<'a>(&self, bytes: &'a [u8]) -> Option<Value<'a>> {
        let Some(blanks) = self.blanks else { return Some(Value::Text(bytes)) };
        let text = before_nul(bytes).trim_ascii();
        let is_blank = text.is_empty() || blanks.iter().any(|blank| blank.as_bytes() == text);
        (!is_blank).then_some(Value::Text(text))
    }
}
