//! Reads a C struct field by field, at the places on which the candidate releases agree.

use std::ops::RangeInclusive;

use super::array::Array;
use super::value::Origin;
use super::{Decode, Kind, Place, Value, Verdict};
use crate::{Error, Release};

/// The bytes of a C struct, and the release that wrote them.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) release: &'a Release,
    pub(super) call: Origin<'a>,
}

impl<'a> Record<'a> {
    /// The field that has this C `name` and, release by release, these `places`.
    #[inline]
    pub fn field(self, name: &'static str, places: &'a [Place]) -> Field<'a> {
        Field { record: self, name, places, count: None }
    }

    /// The parameter of the call that says how this struct's unions are read.
    pub fn tag_of_call<T: Decode>(self) -> Result<T, Error> {
        let tag = self.call.and_then(|call| call.tag());
        T::decode(tag.unwrap_or(Value::Invalid("a union with no tag")), self.release)
    }
}

/// A field that is about to be read.
pub struct Field<'a> {
    record: Record<'a>,
    name: &'static str,
    places: &'a [Place],
    /// The inner `None` is a count whose own place is uncertain.
    count: Option<Option<i128>>,
}

impl<'a> Field<'a> {
    /// Only as many elements as the field `count` says are valid.
    pub fn counted_by(self, count: Field<'_>) -> Self {
        Self { count: Some(count.value().map(|number| number.integer().unwrap_or(0))), ..self }
    }

    /// It is at `places` instead if the field `sibling` is in `range`.
    pub fn when(
        self,
        sibling: Field<'_>,
        range: RangeInclusive<i128>,
        places: &'a [Place],
    ) -> Self {
        match sibling.value().and_then(|value| value.integer().ok()) {
            Some(number) if range.contains(&number) => Self { places, ..self },
            Some(_) => self,
            None => Self { places: &[], ..self },
        }
    }

    /// Fails if this field is a status that means failure.
    pub fn check_status(self) -> Result<(), Error> {
        let Record { call, release, .. } = self.record;
        if matches!(Place::agreed(self.places, release, usize::min), Verdict::Absent) {
            return Ok(());
        }
        let bits = self.required::<i64>()? as u32;
        call.map_or(Ok(()), |call| call.check_status(bits))
    }

    pub fn is_missing(self) -> bool {
        matches!(self.value(), Some(Value::Missing))
    }

    /// `None` if a candidate release lacks the field or disputes it, or it has no value.
    pub fn optional<T: Decode>(self) -> Result<Option<T>, Error> {
        Decode::decode(self.value().unwrap_or(Value::Missing), self.record.release)
    }

    /// Refuses if the candidate releases dispute the field.
    pub fn required<T: Decode>(self) -> Result<T, Error> {
        let release = self.record.release;
        let refusal = || match Place::agreed(self.places, release, usize::min) {
            Verdict::Absent if release.is_settled() => {
                release.lacks(format_args!("`{}`", self.name))
            }
            _ => release.refusal(format_args!("the place of `{}`", self.name)),
        };
        T::decode(self.value().ok_or_else(refusal)?, release)
    }

    fn value(&self) -> Option<Value<'a>> {
        // Past the shorter bound could be another field, unless a count or a NUL ends the value.
        let is_text = |place: &Place| matches!(place.kind, Kind::Text(_)) && place.length.is_none();
        let has_end = || self.count.is_some() || self.places.iter().all(is_text);
        let bound = |a: usize, b| if has_end() { a.max(b) } else { a.min(b) };
        let Verdict::Agreed(place) = Place::agreed(self.places, self.record.release, bound) else {
            return None;
        };
        let Record { bytes, call, .. } = self.record;
        if let Some(pointee) = place.pointee {
            let count = self.count.unwrap_or(Some(1))?;
            return Some(call?.follow(bytes.get(place.offset..)?, place, pointee, count));
        }
        let Some(capacity) = place.length else {
            return Some(place.element(bytes.get(place.offset..)?, call).unwrap_or(Value::Missing));
        };
        let length = match self.count {
            Some(count) => clamped(count?, capacity),
            None => capacity,
        };
        Some(Value::Array(Array::new(bytes, place, length, call)))
    }
}

/// A count that C reported, within what there is room for.
pub(super) fn clamped(count: i128, capacity: usize) -> usize {
    usize::try_from(count.max(0)).map_or(capacity, |count| count.min(capacity))
}
