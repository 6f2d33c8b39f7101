//! A parameter that says how the unions or numbers in a call's results are read.

use std::ffi::c_void;
use std::sync::atomic::Ordering;

use super::{Call, Encode, Place, Value};
use crate::Error;

#[derive(Clone, Copy)]
pub(super) enum Tag {
    Passed(i128),
    /// C writes it to the call's word, in this form.
    Written(Place),
}

impl Call<'_> {
    /// Like [`Self::encode`], for the argument that is the call's tag.
    pub fn encode_tag<C: TryFrom<i128>>(&self, argument: impl Encode) -> Result<C, Error> {
        let number = self.encode(argument)?;
        self.kept().tag = Some(Tag::Passed(number));
        self.own(super::arguments::narrow(number))
    }

    /// Where C can write the call's tag.
    pub fn tag_address(&self, places: &[Place]) -> Result<usize, Error> {
        let place = self.place(places)?;
        self.kept().tag = Some(Tag::Written(place));
        Ok(self.state().tag_word.as_ptr().cast::<c_void>().expose_provenance())
    }

    pub(super) fn tag(&self) -> Option<Value<'static>> {
        let tag = self.kept().tag?;
        let number = match tag {
            Tag::Passed(number) => number,
            Tag::Written(place) => {
                let word = self.state().tag_word.load(Ordering::Relaxed);
                place.integers()?.in_word(word.to_ne_bytes())?
            }
        };
        Some(Value::Integer(number))
    }
}
