//! Writes Rust values into the memory that C will read.

use std::fmt::Display;

use super::{Buffer, Call, Encode, Kind, Place, Resource, Session, Verdict};
use crate::{Error, ErrorKind, Release, bits};

pub(super) const OTHER_LIBRARY: &str = "the devices come from different libraries";

/// A type that C reads from memory.
pub trait Store {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error>;

    /// Whether nothing is lost where the release has no place for it.
    fn is_nothing(&self) -> bool {
        false
    }
}

/// Zeroed memory that starts with one value's place.
pub struct Slot<'a> {
    bytes: &'a mut [u8],
    place: Place,
    call: &'a Call<'a>,
}

pub(super) fn invalid(message: impl Display) -> Error {
    Error::new(ErrorKind::InvalidArgument, message.to_string())
}

/// A quantity in C's unit, one of which is `factor` of the Rust type's.
pub(super) fn unscaled(number: i128, factor: i128) -> Result<i128, Error> {
    let inexact = || {
        invalid(format!("{number} must be a multiple of {factor}, the step that the library has"))
    };
    (number % factor == 0).then_some(number / factor).ok_or_else(inexact)
}

impl<'a> Slot<'a> {
    pub(super) fn new(bytes: &'a mut [u8], place: Place, call: &'a Call<'a>) -> Self {
        let start = place.offset.min(bytes.len());
        Self { bytes: &mut bytes[start..], place, call }
    }

    /// Writes the field of this struct that has the C `name` and these `places`.
    pub fn put(
        &mut self,
        release: &Release,
        name: &str,
        places: &[Place],
        value: &impl Store,
    ) -> Result<(), Error> {
        match Place::agreed(places, release, usize::min) {
            Verdict::Agreed(place) => {
                value.store(Slot::new(self.bytes, *place, self.call), release)
            }
            Verdict::Absent if value.is_nothing() => Ok(()),
            Verdict::Absent => Err(release.lacks(format_args!("the field `{name}`"))),
            Verdict::Disputed => Err(release.refusal(format_args!("the place of `{name}`"))),
        }
    }

    /// Writes a tagged field, which knows its own places in this struct.
    pub fn put_tagged(&mut self, release: &Release, value: &impl Store) -> Result<(), Error> {
        value.store(Slot { bytes: self.bytes, place: self.place, call: self.call }, release)
    }

    /// For two arrays that share a count. `None` is an array that is absent.
    pub fn require_equal_lengths(
        &self,
        one: impl Into<Option<usize>>,
        other: impl Into<Option<usize>>,
    ) -> Result<(), Error> {
        let differ = one.into().zip(other.into()).is_some_and(|(one, other)| one != other);
        (!differ)
            .then_some(())
            .ok_or_else(|| invalid("arrays that share a count must be equally long"))
    }

    /// The error for a tagged value whose tag has no case.
    pub fn refuse_unrecognized(self) -> Result<(), Error> {
        Err(invalid("`Unrecognized` is never sent to the library"))
    }

    /// Writes a handle. If it has a `resource`, the handles that the call gives keep that alive.
    pub fn put_handle(
        self,
        session: &Session,
        number: impl Encode + Copy,
        resource: Option<&Resource>,
    ) -> Result<(), Error> {
        let call = self.call;
        session.is_of(call.shim).then_some(()).ok_or_else(|| invalid(OTHER_LIBRARY))?;
        resource.into_iter().for_each(|resource| call.derive_from(resource));
        number.store(self, call.release())
    }

    /// Writes the buffer's address, and keeps the buffer until the call is over.
    pub(super) fn point_to(self, buffer: Buffer) {
        let address = self.call.provide(buffer);
        self.write(&address.to_ne_bytes());
    }

    fn write(self, bytes: &[u8]) {
        self.bytes.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
    }

    fn write_float(self, number: f64) {
        match self.place.kind {
            Kind::F32 => self.write(&(number as f32).to_ne_bytes()),
            _ => self.write(&number.to_ne_bytes()),
        }
    }

    /// Writes what means "no value" here. Where nothing does, the zeros stay.
    fn write_marker(self) {
        if let Some(marker) = self.place.float_markers().into_iter().flatten().next() {
            self.write_float(marker);
        } else if let Some(marker) = self.place.markers().into_iter().flatten().next() {
            self.write_integer(marker);
        }
    }

    fn write_integer(self, number: i128) {
        let (first, width) = self.place.bit_range();
        bits::set(self.bytes, first, width, number);
    }
}

impl<T: Encode + Copy> Store for T {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error> {
        let number = unscaled(self.encode(release)?, slot.place.factor.into())?;
        if !slot.place.integer_range().contains(&number)
            || slot.place.markers().contains(&Some(number))
        {
            return Err(invalid(format!("{number} is outside the range of its C field")));
        }
        slot.write_integer(number);
        Ok(())
    }
}

impl Store for f64 {
    fn store(&self, slot: Slot<'_>, _: &Release) -> Result<(), Error> {
        if slot.place.is_float_marker(*self) {
            return Err(invalid(format!("{self} means \"no value\" in its C field")));
        }
        slot.write_float(*self);
        Ok(())
    }
}

impl Store for f32 {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error> {
        f64::from(*self).store(slot, release)
    }
}

/// Refuses a string that C would cut short: one with a NUL, or one that does not fit in `room`.
pub(super) fn check_text(text: &[u8], room: usize) -> Result<(), Error> {
    match text.len() {
        _ if text.contains(&0) => Err(invalid("a string for C cannot hold a NUL")),
        length if length >= room => Err(invalid(format!(
            "a string of {length} bytes is too long: the most is {}",
            room.saturating_sub(1)
        ))),
        _ => Ok(()),
    }
}

impl Store for String {
    fn store(&self, slot: Slot<'_>, _: &Release) -> Result<(), Error> {
        let text = self.as_bytes();
        match slot.place.kind {
            Kind::CString => {
                check_text(text, usize::MAX).map(|()| slot.point_to(Buffer::with_bytes(text, 0)))
            }
            kind => check_text(text, kind.size()).map(|()| slot.write(text)),
        }
    }
}

impl<T: Store> Store for Option<T> {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error> {
        match self {
            Some(value) => return value.store(slot, release),
            None if slot.place.length.is_none() => slot.write_marker(),
            None => {}
        }
        Ok(())
    }

    fn is_nothing(&self) -> bool {
        self.is_none()
    }
}

/// An element that has a status of its own, as a result gave it.
impl<T: Store> Store for Result<T, Error> {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error> {
        self.as_ref().map_err(|_| invalid("an element is an error"))?.store(slot, release)
    }
}

impl<T: Store> Store for [T] {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error> {
        if slot.place.pointee.is_some() {
            let place = slot.place.behind_pointer(self.len());
            let mut buffer = Buffer::array(self.len(), place.step());
            self.store(Slot::new(buffer.bytes_mut(), place, slot.call), release)?;
            slot.point_to(buffer);
            return Ok(());
        }
        let Slot { bytes, mut place, call } = slot;
        if let Some(most) = place.length.take().filter(|most| self.len() > *most) {
            return Err(invalid(format!(
                "{} elements are too many: the most is {most}",
                self.len()
            )));
        }
        self.iter().enumerate().try_for_each(|(index, element)| {
            place.offset = index * place.step();
            element.store(Slot::new(bytes, place, call), release)
        })
    }
}

impl<T: Store> Store for Vec<T> {
    fn store(&self, slot: Slot<'_>, release: &Release) -> Result<(), Error> {
        self[..].store(slot, release)
    }
}
