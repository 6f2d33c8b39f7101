//! Reads a C struct field by field, at the places on which the candidate releases agree.

use super::{Decode, Value, Verdict, verdict};
use crate::table::Span;
use crate::{Error, Release};

/// How a field, or each element of an array field, is stored.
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
    /// A struct of this size.
    Struct(usize),
}

impl Kind {
    fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
            Self::Text(size) | Self::Struct(size) => size,
        }
    }
}

/// Where some releases keep a field, and what its numbers mean.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    releases: Span,
    offset: usize,
    kind: Kind,
    length: Option<usize>,
    factor: u64,
    max_is_missing: bool,
}

/// In these `releases` the field is a `kind` at this byte `offset`.
pub const fn at(releases: Span, offset: usize, kind: Kind) -> Place {
    Place { releases, offset, kind, length: None, factor: 1, max_is_missing: false }
}

impl Place {
    /// The field is an array of this length.
    pub const fn array(mut self, length: usize) -> Self {
        self.length = Some(length);
        self
    }

    /// One of C's unit is this many of the Rust type's.
    pub const fn times(mut self, factor: u64) -> Self {
        self.factor = factor;
        self
    }

    /// The integer type's highest value means "no value".
    pub const fn max_is_missing(mut self) -> Self {
        self.max_is_missing = true;
        self
    }

    /// A place that is right for both, with `bound` choosing between array lengths.
    fn shared_with(self, other: Self, bound: fn(usize, usize) -> usize) -> Option<Self> {
        let meaning = |it: &Self| (it.offset, it.factor, it.max_is_missing, it.length.is_some());
        let kind = match (self.kind, other.kind, self.length) {
            (a, b, _) if a == b => a,
            // A lone struct or string may differ in size; as an element, its size is the stride.
            (Kind::Text(a), Kind::Text(b), None) => Kind::Text(a.max(b)),
            (Kind::Struct(a), Kind::Struct(b), None) => Kind::Struct(a.max(b)),
            _ => return None,
        };
        let length = self.length.zip(other.length).map(|(a, b)| bound(a, b));
        (meaning(&self) == meaning(&other)).then_some(Self { kind, length, ..self })
    }

    /// The element at the start of `bytes`.
    fn element(self, bytes: &[u8]) -> Value<'_> {
        macro_rules! number {
            ($type:ty) => {
                bytes.first_chunk().map(|bytes| <$type>::from_ne_bytes(*bytes))
            };
        }
        macro_rules! integer {
            ($type:ty) => {
                number!($type)
                    .filter(|number| !(self.max_is_missing && *number == <$type>::MAX))
                    .map(|number| {
                        Value::Integer(i128::from(number).saturating_mul(self.factor.into()))
                    })
            };
        }
        let value = match self.kind {
            Kind::U8 => integer!(u8),
            Kind::U16 => integer!(u16),
            Kind::U32 => integer!(u32),
            Kind::U64 => integer!(u64),
            Kind::I8 => integer!(i8),
            Kind::I16 => integer!(i16),
            Kind::I32 => integer!(i32),
            Kind::I64 => integer!(i64),
            Kind::F32 => number!(f32).map(Value::from),
            Kind::F64 => number!(f64).map(Value::from),
            Kind::Text(size) => bytes.get(..size).map(Value::Text),
            Kind::Struct(size) => bytes.get(..size).map(|bytes| Value::Record(Record(bytes))),
        };
        value.unwrap_or(Value::Missing)
    }
}

/// The bytes of a C struct.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub(super) &'a [u8]);

impl<'a> Record<'a> {
    /// The field that has this C `name` and, release by release, these `places`.
    pub fn field(self, release: &'a Release, name: &'static str, places: &'a [Place]) -> Field<'a> {
        Field { bytes: self.0, release, name, places, count: None }
    }
}

/// A field that is about to be read.
pub struct Field<'a> {
    bytes: &'a [u8],
    release: &'a Release,
    name: &'static str,
    places: &'a [Place],
    count: Option<Option<i128>>,
}

impl<'a> Field<'a> {
    /// Only as many elements as the field `count` says are valid.
    pub fn counted_by(mut self, count: Field<'_>) -> Self {
        self.count = Some(match count.value() {
            Some(Value::Integer(count)) => Some(count),
            Some(_) => Some(0),
            None => None,
        });
        self
    }

    /// `None` if a candidate release lacks the field or disputes it, or it has no value.
    pub fn optional<T: Decode>(self) -> Result<Option<T>, Error> {
        Decode::decode(self.value().unwrap_or(Value::Missing), self.release)
    }

    /// Refuses if the candidate releases dispute the field.
    pub fn required<T: Decode>(self) -> Result<T, Error> {
        let refusal = || self.release.refusal(format_args!("the place of `{}`", self.name));
        T::decode(self.value().ok_or_else(refusal)?, self.release)
    }

    fn value(&self) -> Option<Value<'a>> {
        // With no count, elements past the shorter bound could be another field.
        let bound = if self.count.is_some() { usize::max } else { usize::min };
        let places = self.places.iter().map(|place| (place.releases, *place));
        let Verdict::Agreed(place) = verdict(self.release, places, |a, b| a.shared_with(b, bound))
        else {
            return None;
        };
        let bytes = self.bytes.get(place.offset..)?;
        let Some(capacity) = place.length else { return Some(place.element(bytes)) };
        let length = match self.count {
            Some(count) => usize::try_from(count?.max(0)).map_or(capacity, |it| it.min(capacity)),
            None => capacity,
        };
        Some(Value::Array(Array { bytes, place, length }))
    }
}

/// The valid elements of an array field.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    bytes: &'a [u8],
    place: Place,
    length: usize,
}

impl<'a> Array<'a> {
    pub(super) fn elements(self) -> impl Iterator<Item = Value<'a>> {
        let elements = self.bytes.chunks_exact(self.place.kind.size().max(1));
        elements.take(self.length).map(move |bytes| self.place.element(bytes))
    }
}
