//! A pointer through which C gives one handle. The wrapper returns the handle's safe type.

use super::site::Site;
use super::stages::{Found, Memory, Passing, Recognition, Retrieving, Safety, Stages};
use super::view::{Flow, ParamView};
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::safe_type::{Class, SafeType};
use crate::plan::safe::storage::{Scalar, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct NewHandle(Int);

impl Stages for NewHandle {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(Flow::Out(to)) = param.flow()? else { return Ok(None) };
        let Some(handle) = param.handle(to) else { return Ok(None) };
        if param.declared.bound.is_some() && param.bound().is_some_and(|bound| bound > 1) {
            return Err("only a list that grows can hold handles".into());
        }
        // A hand-written module makes its own struct from the number.
        let ty = match handle.named.class {
            Class::HandWritten => SafeType::Int(handle.holder),
            _ => SafeType::Named(handle.named),
        };
        Ok(Some(Found::output(Self(handle.holder), StoredValue::integer(ty, handle.holder))))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, _: &Site) -> Passing {
        Conversion::ZeroedNumber(Scalar::Int(self.0)).into()
    }

    fn retrieve(&self, site: &Site) -> Option<Retrieving> {
        Some(match site.output_type() {
            handle if handle.is_handle() => retrieve_handle(handle, site.local(), self.0),
            SafeType::Int(int) if *int == self.0 => Retrieval::Unchanged(site.local()).into(),
            _ => Retrieval::Converted(runtime("decode", [site.local()])).into(),
        })
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes the handle to a local of its size")
    }
}

/// Makes a handle of type `ty` from a `number` that C gave as a `holder`.
pub fn retrieve_handle(ty: &SafeType, number: Operand, holder: Int) -> Retrieving {
    // A null pointer is no handle, whatever the status says.
    let all = Operand::Singleton(Box::new(number.clone())).reference();
    let check = (holder == Int::ADDRESS).then(|| runtime("require_handles", [all]));
    Retrieving {
        checks: Vec::from_iter(check),
        retrieval: Retrieval::Handle { ty: ty.clone(), number },
    }
}
