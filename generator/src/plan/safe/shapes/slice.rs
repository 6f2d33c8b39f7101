//! An array that goes in, with its length or of a fixed one. The wrapper takes a slice, and with
//! `direction = "inout"` also returns what C made of it.

use super::argument::ArgumentContext;
use super::field_out::one_field;
use super::limit::{self, MAX_LENGTH};
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Counted, Flow, LengthUse, ParamView};
use crate::model::Type;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::queries;
use crate::plan::safe::storage::{StorageKind, StoredValue};
use crate::plan::safe::values::BYTE;
use crate::rules::{Direction, KeySpec, ShapeKey, Text, ValueRule};

const INPUT_FIELD: ShapeKey<Text> = ShapeKey::name(
    "input_field",
    "The one field that the caller supplies.",
    "an array of structs that goes in, or one struct that is \"inout\"",
);

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    length: SliceLength,
    /// It is copied as it is, in one piece.
    is_bytes: bool,
}

/// How C learns how many elements there are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum SliceLength {
    /// This argument is made from the slice's length.
    Own(ArgumentIndex),
    /// This argument is made from the length of another slice.
    Shared(ArgumentIndex),
    Fixed(u64),
}

impl ParamShape for Slice {
    const KEYS: &[KeySpec] = &[INPUT_FIELD.spec, MAX_LENGTH.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let direction = param.rule.direction.peek().copied();
        let (element, is_const, length, usage) = match (param.counted(), param.flow()?) {
            (Some(array), _)
                if !array.is_length_written
                    && (array.is_const || direction != Some(Direction::Out)) =>
            {
                if !array.is_const && param.is_char(array.element) {
                    return Ok(None);
                }
                let (length, usage) = length_of(param, array);
                (array.element, array.is_const, length, Some(usage))
            }
            (_, Some(Flow::In(to) | Flow::InOut(to))) => {
                let Some(bound) = param.bound() else { return Ok(None) };
                (to, direction != Some(Direction::InOut), SliceLength::Fixed(bound), None)
            }
            _ => return Ok(None),
        };
        let is_returned = match (direction, is_const) {
            (Some(Direction::In), _) | (None, true) => false,
            (Some(Direction::InOut), false) => true,
            _ => {
                return Err(
                    "say with `direction` whether it is \"in\", \"out\" or \"inout\"".into()
                );
            }
        };
        let whole = param.element(element)?.never_new();
        let supplied = supplied_part(param, element, &whole, is_returned)?;
        if is_returned && supplied.storage.kind == StorageKind::CString {
            return Err("an array of pointers cannot be \"inout\"".into());
        }
        let most = param
            .bound()
            .map_or_else(|| limit::max_input_length(param), |bound| Ok(Some(bound)))?;
        let is_bytes = *param.header().resolve(element) == BYTE && most.is_none();
        let found = Found::input(Self { length, is_bytes }, supplied.list(most).borrowed());
        Ok(Some(Found { output: is_returned.then(|| whole.list(None)), length: usage, ..found }))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let expected = match self.length {
            SliceLength::Own(_) => None,
            SliceLength::Shared(length) => Some(Operand::Local(length)),
            SliceLength::Fixed(length) => Some(Operand::Size(argument.size("LENGTH", length))),
        };
        let name =
            Operand::Text(argument.interface.input(argument.input_of(argument.index)).name.clone());
        let check = expected.map(|expected| {
            runtime("require_length", [argument.input().method("len"), expected, name])
        });
        let is_bytes = self.is_bytes && argument.input_type().spell("") == "&[u8]";
        let by = match is_bytes {
            true => runtime("store_bytes", [argument.input()]),
            false => runtime(
                "store_slice",
                [argument.input(), Operand::Places(argument.input_places.clone())],
            ),
        };
        CheckedConversion { checks: Vec::from_iter(check), conversion: Conversion::Stored(by) }
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let (buffer, places) =
            (argument.local().reference(), Operand::Places(argument.output_places.clone()));
        let by = match self.length {
            SliceLength::Own(length) | SliceLength::Shared(length) => {
                runtime("read_list", [buffer, places, Operand::Local(length)])
            }
            SliceLength::Fixed(_) => runtime("read_all", [buffer, places]),
        };
        argument.output.map(|_| Retrieval::Converted(by).into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("each slice is a copy in the loaded release's layout")
    }
}

fn length_of(param: &ParamView, array: Counted) -> (SliceLength, LengthUse) {
    match array.shared {
        Some(usage @ LengthUse::OfInput(..)) => (SliceLength::Shared(array.length), usage),
        _ => (SliceLength::Own(array.length), LengthUse::OfInput(array.length_type, param.index)),
    }
}

/// What the caller supplies of one `ty`, which is `whole` in the safe API.
pub fn supplied_part(
    param: &ParamView,
    ty: &Type,
    whole: &StoredValue,
    is_returned: bool,
) -> Result<StoredValue, String> {
    match param.setting(&INPUT_FIELD).apply() {
        Some(name) => {
            let field = one_field(param, ty, name, &ValueRule::default())?;
            let is_pointer = field.storage.kind == StorageKind::CString;
            (!is_pointer).then_some(field).ok_or("an `input_field` cannot be a pointer".into())
        }
        None if is_returned => {
            Ok(StoredValue { ty: queries::supplied(param.context(), &whole.ty), ..whole.clone() })
        }
        None => Ok(whole.clone()),
    }
}
