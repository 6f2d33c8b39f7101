//! An array that C fills, whose length goes in: the caller chooses it, or a rule or an input slice
//! does. C may say through another parameter how many elements it filled.

use super::argument::ArgumentContext;
use super::field_out::output_field;
use super::limit;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView, WrittenCount};
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, Retrieval, runtime};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    length: ArgumentIndex,
    usage: LengthUse,
    written: Option<WrittenCount>,
}

impl ParamShape for Fill {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let array = param.counted().filter(|array| !array.is_const && !array.is_length_written);
        let Some(array) = array else { return Ok(None) };
        let element =
            output_field(param, array.element)?.map_or_else(|| param.element(array.element), Ok)?;
        let fixed =
            || param.bound().map_or_else(|| limit::capacity(param), |bound| Ok(Some(bound)));
        let usage = match array.shared {
            Some(usage) if param.bound().is_none() => usage,
            _ => fixed()?.map_or(LengthUse::Chosen(array.length_type), |length| {
                LengthUse::Fixed(array.length_type, length)
            }),
        };
        if matches!(usage, LengthUse::Fixed(int, length) if !int.holds(length.into())) {
            return Err("its `count` cannot hold its length".into());
        }
        param.rule.written.apply();
        let shape = Self { length: array.length, usage, written: array.written };
        Ok(Some(Found::output(shape, element.list(None)).with_length(usage)))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let length = match self.usage {
            LengthUse::Chosen(_) => Operand::Input(argument.input_of(self.length)),
            LengthUse::Fixed(_, length) => Operand::Size(argument.size("CAPACITY", length)),
            _ => Operand::Local(self.length),
        };
        Conversion::Stored(runtime(
            "room_for",
            [length, Operand::Places(argument.output_places.clone())],
        ))
        .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let (buffer, places) =
            (argument.local().reference(), Operand::Places(argument.output_places.clone()));
        let by = match (self.written.map(|count| Operand::Local(count.index)), self.usage) {
            (None, _) => runtime("read_all", [buffer, places]),
            (Some(count), LengthUse::Fixed(..)) => runtime("read_whole", [buffer, places, count]),
            (Some(count), _) => runtime("read_written", [buffer, places, count]),
        };
        Some(Retrieval::Converted(by).into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("each array that C fills has as many elements as its length says")
    }
}
