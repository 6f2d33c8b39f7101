//! A handle other than the wrapper's `self`. The wrapper takes a reference to it.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::model::Type;
use crate::plan::safe::call::{Conversion, runtime};
use crate::plan::safe::safe_type::{Class, SafeType};
use crate::plan::safe::storage::StoredValue;
use crate::rules::{Direction, KeySpec};

#[derive(Clone, Debug, PartialEq)]
pub struct OtherHandle;

impl ParamShape for OtherHandle {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let ty = &param.declared.ty;
        let by_pointer = || match param.header().resolve(ty) {
            Type::Pointer { to, .. } if param.rule.direction.peek() == Some(&Direction::In) => {
                param.handle(to).filter(|_| param.bound().is_none())
            }
            _ => None,
        };
        let by_value = param.handle(ty);
        let is_indirect = by_value.is_none();
        let Some(handle) = by_value.or_else(by_pointer).filter(|_| param.is_unpaired()) else {
            return Ok(None);
        };
        // It is then an ordinary number.
        if param.rule.value.raw.apply_switch() {
            return Ok(None);
        }
        if handle.named.class == Class::HandWritten {
            return Err("a `manual` handle cannot be a second one".into());
        }
        let value = StoredValue::integer(SafeType::Named(handle.named), handle.holder);
        Ok(Some(Found::input(Self, value.borrowed()).indirect(is_indirect)))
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
