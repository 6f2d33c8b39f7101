//! An array of no fixed length that C fills, and a pointer to its count. The buffer grows until
//! the list fits.

use super::argument::ArgumentContext;
use super::field_out::output_field;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView};
use crate::model::Int;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, Retry, runtime};
use crate::rules::{KeySpec, ShapeKey};

const CAPACITY: ShapeKey<i128> = ShapeKey::integer(
    "capacity",
    "The elements to make room for, where null does not give the count.",
    "a list that C fills, whose `count` is a pointer and which has no bound",
);

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// The elements to make room for at first. Without it, a null buffer asks for the count.
    capacity: Option<u64>,
    count: ArgumentIndex,
    count_type: Int,
}

impl ParamShape for List {
    const KEYS: &[KeySpec] = &[CAPACITY.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(array) = param.counted().filter(|array| !array.is_const) else { return Ok(None) };
        let element =
            output_field(param, array.element)?.map_or_else(|| param.element(array.element), Ok)?;
        let positive = |number: &i128| {
            u64::try_from(*number)
                .ok()
                .filter(|number| *number > 0)
                .ok_or("its `capacity` must be positive")
        };
        let capacity = param.setting(&CAPACITY).apply().map(positive).transpose()?;
        let shape = Self { capacity, count: array.length, count_type: array.length_type };
        Ok(Some(Found::output(shape, element.list(None)).with_length(LengthUse::RetriedCount)))
    }

    fn memory(&self) -> Memory {
        Memory::Growing
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let capacity = self.capacity.map(|elements| argument.size("CAPACITY", elements));
        let operands =
            [Operand::OptionalSize(capacity), Operand::Places(argument.output_places.clone())];
        Conversion::RetryBuffer(Retry {
            driver: runtime("list", operands),
            length: self.count,
            length_type: self.count_type,
            is_length_written: true,
            gives_numbers: argument.output_type().is_list_of_handles(),
        })
        .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        if !argument.output_type().is_list_of_handles() {
            return Some(Retrieval::Unchanged(argument.local()).into());
        }
        let ty = argument.output_type().innermost().clone();
        Some(CheckedRetrieval {
            // A null pointer is no handle, whatever the status says.
            checks: vec![runtime("require_handles", [argument.local().reference()])],
            retrieval: Retrieval::Handles { ty, numbers: argument.local() },
        })
    }

    fn safety(&self) -> Safety {
        Safety::Because(match self.capacity {
            Some(_) => "the runtime provides the buffer",
            None => {
                "the runtime provides the buffer, or null to ask for the count as the rules allow"
            }
        })
    }
}
