//! A string that goes in, with or without its length. The wrapper takes a `&str`.

use super::argument::ArgumentContext;
use super::limit;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Flow, LengthUse, ParamView};
use crate::plan::safe::call::{Conversion, Operand, Size, runtime};
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::{StorageKind, StoredValue};
use crate::rules::{KeySpec, ShapeKey};

const NULLABLE: ShapeKey<()> = ShapeKey::switch(
    "nullable",
    "The string may be null.",
    "a string that goes in, with no `count` and no `path`",
);

#[derive(Clone, Debug, PartialEq)]
pub struct TextIn;

impl ParamShape for TextIn {
    const KEYS: &[KeySpec] = &[NULLABLE.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let length = match (param.counted(), param.flow()?) {
            (Some(array), _)
                if array.is_const && !array.is_length_written && param.is_char(array.element) =>
            {
                Some(LengthUse::OfInput(array.length_type, param.index))
            }
            (_, Some(Flow::In(to))) if param.is_char(to) => None,
            _ => return Ok(None),
        };
        let room = room_in_c(param)?;
        let mut text = StoredValue::new(SafeType::Text, room).borrowed();
        // An `Option` has no length to pass.
        if length.is_none() && param.setting(&NULLABLE).apply_switch() {
            text.ty = text.ty.optional();
        }
        Ok(Some(Found { length, ..Found::input(Self, text) }))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        Conversion::Stored(runtime("store_text", [argument.input(), room_for_text(argument)]))
            .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because(
            "each string is a copy that ends in NUL, or null where the rules allow that",
        )
    }
}

/// An array that holds the longest string that C accepts, and its NUL. Its size is 0 if C accepts any.
pub fn room_in_c(param: &ParamView) -> Result<StorageKind, String> {
    Ok(StorageKind::Text(match param.bound() {
        Some(bound) => bound,
        None => limit::max_input_length(param)?.map_or(0, |length| length + 1),
    }))
}

/// The size of the C array that a string must fit, which is 0 if it can have any length.
pub fn room_for_text(argument: &ArgumentContext) -> Operand {
    Operand::Size(match argument.largest(&argument.input_places) {
        Size { value: 0, .. } => Size { name: "ANY_LENGTH".into(), value: 0 },
        size => size,
    })
}
