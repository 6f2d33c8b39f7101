//! A `char *` and its length, which C fills. The buffer grows until the string fits.

use super::argument::{ArgumentContext, is_unconverted};
use super::limit;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView};
use crate::model::Int;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, Retry, runtime};
use crate::plan::safe::safe_type::{Class, SafeType};
use crate::plan::safe::storage::{StorageKind, StoredValue};
use crate::rules::{KeySpec, Markers, ShapeKey, Text};

const SPELLS: ShapeKey<Text> = ShapeKey::name(
    "spells",
    "The enum of which the string names a value.",
    "a `char *` that C fills, with its length",
);

#[derive(Clone, Debug, PartialEq)]
pub struct TextBuffer {
    length: ArgumentIndex,
    length_type: Int,
    /// The largest size that C accepts.
    largest: Option<u64>,
}

impl ParamShape for TextBuffer {
    const KEYS: &[KeySpec] = &[SPELLS.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        if param.single_result()?.is_some_and(|to| param.is_char(to)) {
            return Err("a `char *` needs the `count` of its buffer".into());
        }
        let buffer =
            param.counted().filter(|array| !array.is_const && param.is_char(array.element));
        let Some(buffer) = buffer else { return Ok(None) };
        let ty = match param.setting(&SPELLS).apply() {
            None => SafeType::Text,
            Some(name) if param.context().is_enum(name) => {
                SafeType::Named(param.context().named(name, Class::Enum)?)
            }
            Some(name) => return Err(format!("`spells` names `{}`, which is no enum", name.value)),
        };
        // A length of one byte could not hold the size of the runtime's first buffer.
        let of_type = (buffer.length_type.bits() == 8).then_some(if buffer.length_type.is_signed {
            127
        } else {
            255
        });
        let largest = limit::max_length(param)?.or(of_type);
        let shape = Self { length: buffer.length, length_type: buffer.length_type, largest };
        let blank =
            param.rule.value.missing.unless_format_1().apply_if(|markers| markers.blank).is_some();
        let markers = if blank { Markers::BLANK } else { Markers::NONE };
        let text = StoredValue::new(ty, StorageKind::CString).with_markers(markers);
        Ok(Some(Found::output(shape, text).with_length(LengthUse::RetriedSize)))
    }

    fn memory(&self) -> Memory {
        Memory::Growing
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let Self { length, length_type, largest } = *self;
        let driver = if let Some(largest) = largest {
            runtime(
                "text_within",
                [
                    Operand::Size(argument.size("BYTES", largest)),
                    Operand::Places(argument.output_places.clone()),
                ],
            )
        } else if is_unconverted(&argument.output_places) {
            runtime("text", [])
        } else {
            runtime("text_unless_blank", [Operand::Places(argument.output_places.clone())])
        };
        Conversion::RetryBuffer(Retry { driver, length, length_type, is_length_written: false })
            .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(Retrieval::Unchanged(argument.local()).into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("the runtime provides the buffer")
    }
}
