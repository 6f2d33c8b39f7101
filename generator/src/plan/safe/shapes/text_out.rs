//! A `const char **` through which C lends a string of its own. The wrapper returns a copy.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, Operand, PointerTo, Retrieval, runtime};
use crate::plan::safe::storage::StorageKind;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct TextOut;

impl ParamShape for TextOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(to) = param.single_result()? else { return Ok(None) };
        let value = param.value(to)?;
        Ok(value.storage.is_one(StorageKind::CString).then(|| Found::output(Self, value)))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        Conversion::NullPointer(PointerTo::Text).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(retrieve_text(argument.local()))
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes the string's address to a local pointer")
    }
}

/// Copies the library's string at `address`.
pub fn retrieve_text(address: Operand) -> CheckedRetrieval {
    let safety = "the library's string lives at least until its next call";
    Retrieval::ConvertedUnsafely { by: runtime("copy_text", [address]), safety }.into()
}
