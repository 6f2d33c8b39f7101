//! What a C function returns, and what a wrapper makes of that.

use super::call::{Operand, RawStruct, Retrieval, runtime};
use super::nested;
use super::safe_type::{Class, SafeType};
use super::shapes::param_shape::CheckedRetrieval;
use super::shapes::{raw_struct, retrieve_handle, retrieve_text};
use super::storage::{HandleRole, Scalar, StorageKind};
use super::values::ValueTyper;
use crate::model::{Int, Type};
use crate::rules::{FunctionRule, ValueRule};

#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    Status,
    Nothing,
    Number(Scalar),
    Text,
    Handle(Int, HandleRole),
    Struct(RawStruct),
}

#[derive(Clone)]
pub struct Returned {
    pub how: Returns,
    /// The type of the wrapper's result that it becomes, unless it is a status or nothing.
    pub ty: Option<SafeType>,
}

pub fn recognize(
    typer: ValueTyper,
    function: &str,
    declared: &Type,
    rule: Option<&FunctionRule>,
) -> Result<Returned, String> {
    let (context, header) = (typer.context, typer.header());
    let handle =
        context.handle(header, declared).filter(|handle| handle.named.class != Class::HandWritten);
    if let Some(handle) = handle {
        let role = handle.role(&rule.map(|rule| rule.borrowed.clone()).unwrap_or_default());
        let ty = Some(SafeType::Named(handle.named));
        return Ok(Returned { how: Returns::Handle(handle.holder, role), ty });
    }
    if *header.resolve(declared) == Type::Void {
        return Ok(Returned { how: Returns::Nothing, ty: None });
    }
    if context.rules.is_status(header, declared)
        && !rule.is_some_and(|rule| rule.returns_value.apply_switch())
    {
        return Ok(Returned { how: Returns::Status, ty: None });
    }
    let value = typer.value(header.resolve(declared), &ValueRule::default())?;
    let how = match (raw_struct(typer, function, declared)?, value.storage.scalar()) {
        (Some(raw), _) => {
            nested::check_self_contained(typer, &value.ty)?;
            Returns::Struct(raw)
        }
        (None, Some(scalar)) => Returns::Number(scalar),
        (None, None) if value.storage.kind == StorageKind::CString => Returns::Text,
        (None, None) => return Err("its type has no shape".into()),
    };
    Ok(Returned { how, ty: Some(value.ty) })
}

impl Returns {
    /// How the wrapper's result of type `ty` is made from it.
    pub fn retrieve(&self, ty: &SafeType) -> Option<CheckedRetrieval> {
        Some(match *self {
            Self::Status | Self::Nothing => return None,
            Self::Number(scalar) if scalar.safe_type() == *ty => {
                Retrieval::Unchanged(Operand::Returned).into()
            }
            Self::Number(_) => Retrieval::Converted(runtime("decode", [Operand::Returned])).into(),
            Self::Text => retrieve_text(Operand::Returned),
            Self::Handle(_, role) => retrieve_handle(Operand::Returned, role),
            Self::Struct(_) => {
                Retrieval::Converted(runtime("decode_struct", [Operand::Returned])).into()
            }
        })
    }
}
