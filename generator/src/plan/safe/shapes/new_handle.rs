//! A pointer through which C gives one handle. The wrapper returns the handle's safe type.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Flow, ParamView};
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::safe_type::{Class, SafeType};
use crate::plan::safe::storage::{Scalar, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct NewHandle {
    holder: Int,
    /// The wrapper returns the number, from which a hand-written module makes its own struct.
    is_number: bool,
}

impl ParamShape for NewHandle {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(Flow::Out(to)) = param.flow()? else { return Ok(None) };
        let Some(handle) = param.handle(to) else { return Ok(None) };
        if param.bound().is_some_and(|bound| bound > 1) {
            return Err("only a list that grows can hold handles".into());
        }
        let is_number = handle.named.class == Class::HandWritten;
        let ty =
            if is_number { SafeType::Int(handle.holder) } else { SafeType::Named(handle.named) };
        Ok(Some(Found::output(
            Self { holder: handle.holder, is_number },
            StoredValue::integer(ty, handle.holder),
        )))
    }

    fn memory(&self) -> Memory {
        if self.is_number { Memory::Number(Scalar::Int(self.holder)) } else { Memory::Other }
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        Conversion::ZeroedNumber(Scalar::Int(self.holder)).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(match argument.output_type() {
            handle if handle.is_handle() => retrieve_handle(handle, argument.local(), self.holder),
            SafeType::Int(int) if *int == self.holder => {
                Retrieval::Unchanged(argument.local()).into()
            }
            _ => Retrieval::Converted(runtime("decode", [argument.local()])).into(),
        })
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes the handle to a local of its size")
    }
}

/// Makes a handle of type `ty` from a `number` that C gave as a `holder`.
pub fn retrieve_handle(ty: &SafeType, number: Operand, holder: Int) -> CheckedRetrieval {
    // A null pointer is no handle, whatever the status says.
    let all = Operand::Singleton(Box::new(number.clone())).reference();
    let check = (holder == Int::ADDRESS).then(|| runtime("require_handles", [all]));
    CheckedRetrieval {
        checks: Vec::from_iter(check),
        retrieval: Retrieval::Handle { ty: ty.clone(), number },
    }
}
