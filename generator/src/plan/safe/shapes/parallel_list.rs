//! An array that C fills beside a list that grows, with the same count.

use super::argument::ArgumentContext;
use super::field_out::output_field;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView};
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::presets;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct ParallelList;

impl ParamShape for ParallelList {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let array = param
            .counted()
            .filter(|array| !array.is_const && array.shared == Some(LengthUse::RetriedCount));
        let Some(array) = array else { return Ok(None) };
        if !presets::of_type(param.context(), param.typer.release, array.element)?.is_empty() {
            return Err("of two lists with one `count`, only the first can have a `preset`".into());
        }
        let element =
            output_field(param, array.element)?.map_or_else(|| param.element(array.element), Ok)?;
        Ok(Some(Found::output(Self, element.list(None)).with_length(LengthUse::RetriedCount)))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        Conversion::ParallelBuffer(runtime(
            "parallel_list",
            [Operand::Places(argument.output_places.clone())],
        ))
        .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(Retrieval::Converted(runtime("read_parallel", [argument.local().reference()])).into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("each second list has as much room as the first")
    }
}
