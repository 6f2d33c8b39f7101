//! A pointer to one number or struct that C reads and overwrites. The wrapper takes what C needs,
//! and returns what C made of it.

use super::argument::ArgumentContext;
use super::field_out::output_field;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::slice::supplied_part;
use super::view::{Flow, ParamView};
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::nested;
use crate::plan::safe::safe_type::{Class, Named, SafeType};
use crate::plan::safe::storage::StorageKind;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct InOut {
    /// The wrapper provides arrays for pointer fields that the caller does not supply.
    grows: bool,
}

impl ParamShape for InOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(Flow::InOut(to)) = param.flow()? else { return Ok(None) };
        if param.bound().is_some() {
            return Ok(None);
        }
        let whole = param.element(to)?;
        if param.is_char(to)
            || param.handle(to).is_some()
            || whole.storage.kind == StorageKind::CString
        {
            return Err("a string or handle cannot be \"inout\"".into());
        }
        let mut supplied = supplied_part(param, to, &whole, true)?;
        supplied.ty = supplied.ty.required().clone();
        let is_whole = matches!(supplied.ty, SafeType::Named(Named { class: Class::Struct, .. }))
            && supplied.storage.stride.is_none();
        let is_copied = supplied.storage.scalar().is_some() && !supplied.ty.is_handle();
        if supplied.ty == SafeType::Text {
            return Err(
                "a string cannot be the `input_field` of one struct: mark it with `input`".into()
            );
        }
        let output = output_field(param, to)?.unwrap_or(whole);
        let grows = !is_whole && nested::needs(param.typer, &output.ty).has_own_lists;
        let found =
            Found::input(Self { grows }, if is_copied { supplied } else { supplied.borrowed() });
        Ok(Some(Found { output: Some(output), ..found }))
    }

    fn memory(&self) -> Memory {
        if self.grows { Memory::GrowingStruct } else { Memory::Other }
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let is_reference = matches!(argument.input_type(), SafeType::Borrowed(_));
        let value = if is_reference { argument.input() } else { argument.input().reference() };
        Conversion::Stored(runtime(
            "store",
            [value, Operand::Places(argument.input_places.clone())],
        ))
        .into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let operands =
            [argument.local().method("bytes"), Operand::Places(argument.output_places.clone())];
        Some(Retrieval::Converted(runtime("read", operands)).into())
    }

    fn safety(&self) -> Safety {
        Safety::Because(
            "each value that C overwrites is a copy in the loaded release's layout, with slack",
        )
    }
}
