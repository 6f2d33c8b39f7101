//! What a call passes to C.

use std::any::type_name;
use std::path::Path;

use super::buffer::Preset;
use super::store::{OTHER_LIBRARY, check_text, invalid, unscaled};
use super::{Buffer, Call, Encode, Needs, Place, Session, Slot, Store, Verdict, if_equal, verdict};
use crate::table::Span;
use crate::{Error, ErrorKind};

impl Call<'_> {
    /// Refuses an argument that would make C abort.
    pub fn require(&self, holds: bool, expectation: &str) -> Result<(), Error> {
        self.own(holds.then_some(()).ok_or_else(|| invalid(expectation)))
    }

    /// For an input that the loaded release's signature has no parameter for.
    pub fn require_unused(&self, is_unused: bool, input: &str) -> Result<(), Error> {
        let lack = || self.release().lacks(format_args!("the parameter `{input}`"));
        self.own(is_unused.then_some(()).ok_or_else(lack))
    }

    /// Refuses the call on a machine that lacks files without which it would crash.
    pub fn require_files(&self, needs: Needs) -> Result<(), Error> {
        if self.session.is_some_and(Session::is_fake) {
            return Ok(());
        }
        self.own(
            needs.check(self.release()).map_err(|lack| Error::new(ErrorKind::NotSupported, lack)),
        )
    }

    /// Refuses a device or handle of another copy of the library, to which its number means nothing.
    pub fn require_same_library(&self, other: &Session) -> Result<(), Error> {
        self.require(other.is_of(self.shim), OTHER_LIBRARY)
    }

    /// An argument as the loaded release wants it.
    #[inline]
    pub fn encode<C: TryFrom<i128>>(&self, argument: impl Encode) -> Result<C, Error> {
        self.own(argument.encode(self.release()).and_then(narrow))
    }

    /// A quantity in C's unit, one of which is `factors` of the Rust type's.
    pub fn encode_scaled<C: TryFrom<i128>>(
        &self,
        argument: impl Encode,
        factors: &[(Span, u64)],
    ) -> Result<C, Error> {
        let number = self.encode(argument)?;
        self.own(match verdict(self.release(), factors.iter().copied(), if_equal) {
            Verdict::Agreed(factor) => unscaled(number, factor.into()).and_then(narrow),
            _ => Err(self.release().refusal("the unit")),
        })
    }

    /// A copy of a string with its NUL. It must fit in `bound` bytes, unless that is 0.
    pub fn store_text<'t>(
        &self,
        text: impl Into<Option<&'t str>>,
        bound: usize,
    ) -> Result<Buffer, Error> {
        let Some(text) = text.into() else { return Ok(Buffer::NULL) };
        self.store_c_string(text.as_bytes(), bound)
    }

    /// Like [`Self::store_text`], for a path. On Unix it may have bytes that are not UTF-8.
    pub fn store_path(&self, path: impl AsRef<Path>, bound: usize) -> Result<Buffer, Error> {
        self.store_c_string(path.as_ref().as_os_str().as_encoded_bytes(), bound)
    }

    fn store_c_string(&self, text: &[u8], bound: usize) -> Result<Buffer, Error> {
        self.own(check_text(text, if bound == 0 { usize::MAX } else { bound }))?;
        Ok(Buffer::with_bytes(text, bound))
    }

    /// A copy of bytes, which C may change.
    pub fn store_bytes(&self, bytes: &[u8]) -> Result<Buffer, Error> {
        Ok(Buffer::with_bytes(bytes, 0))
    }

    /// A struct in the loaded release's layout.
    pub fn store(&self, value: &impl Store, places: &[Place]) -> Result<Buffer, Error> {
        let place = self.place(places)?;
        self.filled(Buffer::new(place.step()), place, value)
    }

    /// Sets the fields that C wants set in each struct of the buffer, such as its version.
    pub fn preset(&self, buffer: &mut Buffer, presets: &[(Span, &[Preset])]) -> Result<(), Error> {
        self.agreed_presets(presets).map(|fields| buffer.preset(fields))
    }

    /// Like [`Self::preset`], for each buffer of the list that grows.
    pub fn preset_list(&self, presets: &[(Span, &[Preset])]) -> Result<(), Error> {
        self.agreed_presets(presets).map(|fields| self.kept().element_presets = fields.into())
    }

    fn agreed_presets<'p>(&self, presets: &[(Span, &'p [Preset])]) -> Result<&'p [Preset], Error> {
        match verdict(self.release(), presets.iter().copied(), if_equal) {
            Verdict::Agreed(fields) => Ok(fields),
            Verdict::Absent => Ok(&[]),
            Verdict::Disputed => self.own(Err(self.release().refusal("the struct's version"))),
        }
    }

    /// An array in the loaded release's layout. If `places` have a bound, it must fit that.
    pub fn store_slice(&self, items: &[impl Store], places: &[Place]) -> Result<Buffer, Error> {
        let (place, room) = (self.element_place(places)?, self.place(places)?.length);
        let most = match Place::agreed(places, self.release(), usize::min) {
            Verdict::Agreed(place) => place.length,
            _ => None,
        };
        let buffer = Buffer::array(room.unwrap_or(items.len()), place.step());
        self.filled(buffer, place.array(most.unwrap_or(items.len())), items)
    }

    /// Refuses a slice unless it has the length with which C will read it.
    pub fn require_length(
        &self,
        actual: usize,
        length: impl Encode,
        input: &str,
    ) -> Result<(), Error> {
        let length: usize = self.encode(length)?;
        let mismatch =
            || invalid(format!("`{input}` must have {length} elements, and has {actual}"));
        self.own((actual == length).then_some(()).ok_or_else(mismatch))
    }

    fn filled(
        &self,
        mut buffer: Buffer,
        place: Place,
        value: &(impl Store + ?Sized),
    ) -> Result<Buffer, Error> {
        self.own(value.store(Slot::new(buffer.bytes_mut(), place, self), self.release()))?;
        Ok(buffer)
    }
}

#[inline]
pub(super) fn narrow<C: TryFrom<i128>>(number: i128) -> Result<C, Error> {
    C::try_from(number)
        .map_err(|_| invalid(format!("{number} is outside the range of {}", type_name::<C>())))
}
