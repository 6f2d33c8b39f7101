//! A pointer through which C gives one handle. The wrapper returns the handle's safe type.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Flow, ParamView};
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::safe_type::{Class, SafeType};
use crate::plan::safe::storage::{HandleRole, Scalar, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct NewHandle {
    holder: Int,
    /// `None` if the wrapper returns the number, from which a hand-written module makes its own struct.
    role: Option<HandleRole>,
}

impl ParamShape for NewHandle {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(Flow::Out(to)) = param.flow()? else { return Ok(None) };
        let Some(handle) = param.handle(to) else { return Ok(None) };
        let is_number = handle.named.class == Class::HandWritten;
        // One that may have no value is read like a number, which checks its markers.
        if param.bound().is_some_and(|bound| bound > 1)
            || (!is_number && param.rule.value.missing.unless_format_1().is_set())
        {
            return Ok(None);
        }
        let (holder, role) =
            (handle.holder, (!is_number).then(|| handle.role(&param.rule.value.borrowed)));
        let ty = if is_number { SafeType::Int(holder) } else { SafeType::Named(handle.named) };
        let mut value = StoredValue::integer(ty, holder);
        value.storage.handle = role;
        Ok(Some(Found::output(Self { holder, role }, value)))
    }

    fn memory(&self) -> Memory {
        if self.role.is_none() { Memory::Number(Scalar::Int(self.holder)) } else { Memory::Other }
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        Conversion::ZeroedNumber(Scalar::Int(self.holder)).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(match (self.role, argument.output_type()) {
            (Some(role), _) => retrieve_handle(argument.local(), role),
            (None, SafeType::Int(int)) if *int == self.holder => {
                Retrieval::Unchanged(argument.local()).into()
            }
            (None, _) => Retrieval::Converted(runtime("decode", [argument.local()])).into(),
        })
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes the handle to a local of its size")
    }
}

/// Makes a handle from the `number` that C gave.
pub fn retrieve_handle(number: Operand, role: HandleRole) -> CheckedRetrieval {
    let method = if role == HandleRole::New { "new_handle" } else { "handle" };
    Retrieval::Converted(runtime(method, [number])).into()
}
