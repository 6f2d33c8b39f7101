//! A handle other than the wrapper's `self`. The wrapper takes a reference to it.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, runtime};
use crate::plan::safe::safe_type::Class;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct OtherHandle;

impl ParamShape for OtherHandle {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(handle) = param.handle(&param.declared.ty).filter(|_| param.is_unpaired()) else {
            return Ok(None);
        };
        // It is then an ordinary number.
        if param.rule.value.raw.apply_switch() {
            return Ok(None);
        }
        if handle.named.class != Class::Shared {
            return Err("only a `shared` handle can be a second one".into());
        }
        Ok(Some(Found::input(Self, param.value(&param.declared.ty)?.borrowed())))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let session = argument.input().field("session").reference();
        CheckedConversion {
            checks: vec![runtime("require_same_library", [session])],
            conversion: Conversion::Unchanged(argument.input().field("handle")),
        }
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each borrowed handle is alive, and of this library")
    }
}
