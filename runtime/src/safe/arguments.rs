//! What a call passes to C.

use std::any::type_name;
use std::path::Path;

use super::store::{check_text, invalid, unscaled};
use super::{Buffer, Call, Encode, Needs, Place, Session, Slot, Store, Verdict, if_equal, verdict};
use crate::table::Span;
use crate::{Error, ErrorKind};

/// A field's offset, size and value.
type Preset = (usize, usize, i128);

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
        self.own(
            needs.check(self.release()).map_err(|lack| Error::new(ErrorKind::NotSupported, lack)),
        )
    }

    /// Refuses a device or handle of another copy of the library, to which its number means nothing.
    pub fn require_same_library(&self, other: &Session) -> Result<(), Error> {
        self.require(other.is_of(self.shim), "the devices come from different libraries")
    }

    /// The numbers of some handles, each with its session.
    pub fn handles<'h, H>(
        &self,
        handles: impl Iterator<Item = (&'h Session, H)>,
    ) -> Result<Vec<H>, Error> {
        handles
            .map(|(session, handle)| self.require_same_library(session).map(|()| handle))
            .collect()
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
        let mut buffer = Buffer::new(bound.max(text.len()));
        buffer.bytes_mut()[..text.len()].copy_from_slice(text);
        Ok(buffer)
    }

    /// A struct in the loaded release's layout.
    pub fn store(&self, value: &impl Store, places: &[Place]) -> Result<Buffer, Error> {
        let place = self.place(places)?;
        self.filled(Buffer::new(place.step()), place, value)
    }

    /// Sets the fields that C wants set in a struct, such as its version.
    pub fn preset(&self, buffer: &mut Buffer, presets: &[(Span, &[Preset])]) -> Result<(), Error> {
        let fields = match verdict(self.release(), presets.iter().copied(), if_equal) {
            Verdict::Agreed(fields) => fields,
            Verdict::Absent => &[],
            Verdict::Disputed => {
                return self.own(Err(self.release().refusal("the struct's version")));
            }
        };
        for (offset, size, value) in fields {
            crate::bits::set(buffer.bytes_mut(), offset * 8, size * 8, *value);
        }
        Ok(())
    }

    /// An array in the loaded release's layout.
    pub fn store_slice(&self, items: &[impl Store], places: &[Place]) -> Result<Buffer, Error> {
        let place = self.element_place(places)?;
        self.filled(Buffer::array(items.len(), place.step()), place.array(items.len()), items)
    }

    fn filled(
        &self,
        mut buffer: Buffer,
        place: Place,
        value: &(impl Store + ?Sized),
    ) -> Result<Buffer, Error> {
        self.own(value.store(Slot::new(buffer.bytes_mut(), place), self.release()))?;
        Ok(buffer)
    }
}

#[inline]
fn narrow<C: TryFrom<i128>>(number: i128) -> Result<C, Error> {
    C::try_from(number)
        .map_err(|_| invalid(format!("{number} is outside the range of {}", type_name::<C>())))
}
