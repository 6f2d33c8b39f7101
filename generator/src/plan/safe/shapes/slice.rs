//! An array that goes in with its length. The wrapper takes a slice, and with
//! `direction = "inout"` also returns what C made of it.

use super::argument::ArgumentContext;
use super::field_out::one_field;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::no_handles;
use super::view::{LengthUse, ParamView};
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::storage::StorageKind;
use crate::rules::{Direction, KeySpec, ShapeKey, Text, ValueRule};

const INPUT_FIELD: ShapeKey<Text> = ShapeKey::name(
    "input_field",
    "The one field that the caller supplies.",
    "an array of structs that goes in, with a `count`",
);

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    length: ArgumentIndex,
}

impl ParamShape for Slice {
    const KEYS: &[KeySpec] = &[INPUT_FIELD.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(array) = param.counted().filter(|array| !array.is_length_written) else {
            return Ok(None);
        };
        let whole = param.element(array.element)?;
        let supplied = match param.setting(&INPUT_FIELD).apply() {
            Some(name) => one_field(param, array.element, name, &ValueRule::default())?,
            None => whole.clone(),
        };
        if param.bound().is_some() || supplied.storage.kind == StorageKind::CString {
            return Err("a slice with a fixed bound, or of pointers or arrays, has no shape".into());
        }
        let output = match (param.rule.direction.peek(), array.is_const) {
            (Some(Direction::In), _) | (None, true) => None,
            (Some(Direction::InOut), false) => Some(no_handles(whole)?.list(None)),
            _ => return Err("say with `direction` whether it is \"in\" or \"inout\"".into()),
        };
        let found = Found::input(Self { length: array.length }, supplied.list(None).borrowed());
        Ok(Some(
            Found { output, ..found }
                .with_length(LengthUse::OfInput(array.length_type, param.index)),
        ))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let elements = if argument.input_type().is_list_of_handles() {
            Operand::HandlesIn(argument.input_of(argument.index)).reference()
        } else {
            argument.input()
        };
        let places = Operand::Places(argument.input_places.clone());
        Conversion::Stored(runtime("store_slice", [elements, places])).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let places = Operand::Places(argument.output_places.clone());
        let operands = [argument.local().reference(), places, Operand::Local(self.length)];
        argument.output.map(|_| Retrieval::Converted(runtime("read_list", operands)).into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("each slice is a copy in the loaded release's layout")
    }
}
