//! Reads the elements of a C array.

use super::value::Origin;
use super::{Decode, Place, Value};
use crate::{Error, Release};

/// The valid elements of an array.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    bytes: &'a [u8],
    place: &'a Place,
    length: usize,
    /// Whether this array is one row of the two-dimensional array that `place` describes.
    is_row: bool,
    call: Origin<'a>,
}

impl<'a> Array<'a> {
    /// The offset of `place` is relative to the start of `bytes`.
    pub(super) fn new(bytes: &'a [u8], place: &'a Place, length: usize, call: Origin<'a>) -> Self {
        Self::starting(bytes.get(place.offset..).unwrap_or_default(), place, length, call)
    }

    /// The first element is at the start of `bytes`.
    pub(super) fn starting(
        bytes: &'a [u8],
        place: &'a Place,
        length: usize,
        call: Origin<'a>,
    ) -> Self {
        Self { bytes, place, length, is_row: false, call }
    }

    pub(super) fn row(bytes: &'a [u8], place: &'a Place, length: usize, call: Origin<'a>) -> Self {
        Self { is_row: true, ..Self::starting(bytes, place, length, call) }
    }

    pub(super) fn decode<T: Decode>(self, release: &Release) -> Result<Vec<T>, Error> {
        let Self { bytes, place, length, is_row, call } = self;
        let step = if is_row { place.kind.size() } else { place.step() };
        let start = |index: usize| bytes.get(index * step..).unwrap_or_default();
        // A metrics table has about a thousand integers, so their format is worked out only once.
        let integers =
            place.integers().filter(|_| (is_row || place.columns.is_none()) && !place.is_handle());
        // Fast path: most of that table is "no value" markers, for parts that the device lacks.
        let blank = integers
            .zip(bytes.get(..length * step))
            .filter(|(integers, bytes)| integers.are_all_missing(bytes));
        if let Some(all) = blank.and_then(|_| T::all_missing(length)) {
            return Ok(all);
        }
        let mut all = Vec::with_capacity(length);
        if let Some(integers) = integers {
            let words = (0..length).map_while(|index| bytes.get(index * step..)?.first_chunk());
            let values =
                words.map(|word| integers.in_word(*word).map_or(Value::Missing, Value::Integer));
            all.extend(values.map_while(|value| T::decode(value, release).ok()));
        }
        // The slow path reads all other elements: those that are not integers, integers in the last
        // 8 bytes, and an integer that failed to decode, whose error it returns.
        for index in all.len()..length {
            let value = if is_row {
                place.single(start(index), call)
            } else {
                place.element(start(index), call)
            };
            all.push(T::decode(value.unwrap_or(Value::Missing), release)?);
        }
        Ok(all)
    }
}
