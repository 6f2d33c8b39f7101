//! A result of a fixed size that no narrower shape takes: an array with a bound, with or without a
//! count of the elements that C filled, or a union that is read as one member.

use super::argument::ArgumentContext;
use super::field_out::output_field;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::struct_out::ROOMY_BUFFER;
use super::view::{Flow, LengthUse, ParamView};
use crate::model::Type;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::presets;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct ArrayOut {
    count: Option<ArgumentIndex>,
    /// Its elements have presets, so its buffer must know where each is.
    is_stamped: bool,
}

impl ParamShape for ArrayOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        if let Some(Flow::Out(to)) = param.flow()? {
            let array =
                param.bound().map(|length| Type::Array { of: Box::new(to.clone()), length });
            return Ok(Some(Found::output(
                Self { count: None, is_stamped: array.is_some() && has_presets(param, to)? },
                param.value(array.as_ref().unwrap_or(to))?,
            )));
        }
        let Some(array) = param.counted().filter(|array| !array.is_const) else { return Ok(None) };
        let Some(bound) = param.bound() else { return Ok(None) };
        let element =
            output_field(param, array.element)?.map_or_else(|| param.element(array.element), Ok)?;
        let found = Found::output(
            Self { count: Some(array.length), is_stamped: has_presets(param, array.element)? },
            element.list(Some(bound)),
        );
        Ok(Some(found.with_length(LengthUse::Written(array.length_type))))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let places = &argument.output_places;
        match self.is_stamped {
            true => {
                Conversion::Stored(runtime("room_for_array", [Operand::Places(places.clone())]))
            }
            false => Conversion::ZeroedBuffer(argument.largest(places)),
        }
        .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let places = Operand::Places(argument.output_places.clone());
        let by = match self.count {
            None => runtime("read", [argument.local().method("bytes"), places]),
            Some(count) => {
                runtime("read_list", [argument.local().reference(), places, Operand::Local(count)])
            }
        };
        Some(Retrieval::Converted(by).into())
    }

    fn safety(&self) -> Safety {
        ROOMY_BUFFER
    }
}

fn has_presets(param: &ParamView, element: &Type) -> Result<bool, String> {
    Ok(!presets::of_type(param.context(), param.typer.release, element)?.is_empty())
}
