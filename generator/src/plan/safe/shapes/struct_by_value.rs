//! A struct that is passed by value. The wrapper takes a reference to the safe struct.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Flow, ParamView};
use crate::model::Type;
use crate::plan::raw::names;
use crate::plan::safe::call::{Conversion, Operand, RawStruct, runtime};
use crate::plan::safe::storage::Scalar;
use crate::plan::safe::values::ValueTyper;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct StructByValue(RawStruct);

impl ParamShape for StructByValue {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let (Some(Flow::ByValue), ty) = (param.flow()?, &param.declared.ty) else {
            return Ok(None);
        };
        let Some(raw) = raw_struct(param.typer, param.function, ty)? else { return Ok(None) };
        let mut value = param.value(ty)?;
        value.ty = value.ty.required().clone();
        Ok(Some(Found::input(Self(raw), param.struct_input(value))))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let by = runtime(
            "store",
            [argument.borrowed_input(), Operand::Places(argument.input_places.clone())],
        );
        Conversion::StoredByValue { by, ty: self.0.clone() }.into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each struct by value has the raw crate's type for the loaded release")
    }
}

/// `None` unless `ty` is a struct, and no handle. `function` takes or returns it.
pub fn raw_struct(
    typer: ValueTyper,
    function: &str,
    ty: &Type,
) -> Result<Option<RawStruct>, String> {
    let header = typer.header();
    let (Type::Named(c_name), Some(record)) = (ty, header.record(ty)) else {
        return Ok(None);
    };
    if typer.context.handle(header, ty).is_some() {
        return Ok(None);
    }
    if record.is_union {
        // A union of one word that is read as an integer has that integer's register.
        let is_word = record.fields.iter().any(|field| {
            header.integer(&field.ty).is_some() && field.layout.size == record.layout.size
        });
        let is_integer =
            matches!(typer.value(ty, &Default::default())?.storage.scalar(), Some(Scalar::Int(_)));
        return (is_word && is_integer)
            .then_some(None)
            .ok_or("a union by value has a shape only as an integer".into());
    }
    // Releases that declare the function alike name one module, and so can share an arm.
    let history = typer.context.history;
    let first = history.functions.origin(function, typer.release);
    let declared = header.functions.get(function).filter(|declared| declared.parts().contains(&ty));
    let release = declared.and(first).unwrap_or(typer.release);
    Ok(Some(RawStruct { release, name: names::of_type(header, c_name).name }))
}
