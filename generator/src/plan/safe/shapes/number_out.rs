//! A pointer through which C gives one number, `bool` or enum.

use super::argument::{ArgumentContext, is_unconverted};
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::storage::Scalar;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct NumberOut(Scalar);

impl ParamShape for NumberOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        // A union that is read as one number can grow like any record, and so needs a buffer with slack.
        let result = param
            .single_result()?
            .filter(|to| param.header().record(to).is_none() || param.handle(to).is_some());
        let Some(to) = result else { return Ok(None) };
        let value = param.value(to)?;
        Ok(value.storage.scalar().map(|scalar| Found::output(Self(scalar), value)))
    }

    fn memory(&self) -> Memory {
        Memory::Number(self.0)
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        Conversion::ZeroedNumber(self.0).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let retrieval = if !is_unconverted(&argument.output_places) {
            let bytes = argument.local().method("to_ne_bytes").reference();
            Retrieval::Converted(runtime(
                "read",
                [bytes, Operand::Places(argument.output_places.clone())],
            ))
        } else if *argument.output_type() == self.0.safe_type() {
            Retrieval::Unchanged(argument.local())
        } else {
            Retrieval::Converted(runtime("decode", [argument.local()]))
        };
        Some(retrieval.into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes each number to a local of its type")
    }
}
