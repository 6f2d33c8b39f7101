//! A struct that C fills, of which the wrapper returns only the `output_field`.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::struct_out::ROOMY_BUFFER;
use super::view::{ParamView, no_array};
use crate::model::Type;
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::nested;
use crate::plan::safe::storage::StoredValue;
use crate::rules::{KeySpec, ShapeKey, Text, ValueRule};

const OUTPUT_FIELD: ShapeKey<Text> = ShapeKey::name(
    "output_field",
    "The one field that is wanted.",
    "a result that is one struct, or a list of structs with a `count` and no `allocated`",
);

#[derive(Clone, Debug, PartialEq)]
pub struct FieldOut;

impl ParamShape for FieldOut {
    const KEYS: &[KeySpec] = &[OUTPUT_FIELD.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(to) = param.single_result()? else { return Ok(None) };
        Ok(output_field(param, to)?.map(|field| Found::output(Self, field)))
    }

    fn memory(&self) -> Memory {
        Memory::Struct
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        Conversion::ZeroedBuffer(argument.largest(&argument.output_places)).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let operands =
            [argument.local().method("bytes"), Operand::Places(argument.output_places.clone())];
        Some(Retrieval::Converted(runtime("read", operands)).into())
    }

    fn safety(&self) -> Safety {
        ROOMY_BUFFER
    }
}

/// The `output_field` of the struct `ty`, if the rule names one. The parameter's `unit` and the
/// like are then about that field.
pub fn output_field(param: &ParamView, ty: &Type) -> Result<Option<StoredValue>, String> {
    let name = param.setting(&OUTPUT_FIELD);
    name.apply()
        .map(|name| {
            let has_status = param.header().resolve(ty).names().pop().and_then(|c_name| param.context().rules.for_type(c_name)).is_some_and(|rule| rule.status.is_set());
            let field = one_field(param, ty, name, &param.rule.value.unless_format_1())?;
            if has_status || nested::needs(param.typer, &field.ty).has_own_lists {
                return Err("`output_field` would lose its struct's `status`, or the array of a pointer field".into());
            }
            Ok(field)
        })
        .transpose()
}

/// One field of the struct `ty`, stored with the whole struct's size as its stride.
pub fn one_field(
    param: &ParamView,
    ty: &Type,
    name: &str,
    outer: &ValueRule,
) -> Result<StoredValue, String> {
    let mut field = no_array(param.typer.named_field(ty, name, outer)?)?;
    if field.storage.pointee.is_some() {
        return Err(format!("`{name}` points to an array, and so cannot stand for its struct"));
    }
    let c_name = param.header().resolve(ty).names().pop();
    let stated = c_name
        .and_then(|c_name| param.context().stride(param.typer.release, c_name).apply().copied());
    field.storage.stride = stated.or(param.header().record(ty).map(|record| record.layout.size));
    Ok(field)
}
