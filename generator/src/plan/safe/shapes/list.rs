//! An array of no fixed length that C fills, and a pointer to its count. The buffer grows until
//! the list fits.

use super::argument::ArgumentContext;
use super::field_out::output_field;
use super::limit::{self, CAPACITY};
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView};
use crate::model::Int;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, Retry, runtime};
use crate::rules::KeySpec;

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
        let capacity = limit::capacity(param)?;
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
        })
        .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(Retrieval::Unchanged(argument.local()).into())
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
