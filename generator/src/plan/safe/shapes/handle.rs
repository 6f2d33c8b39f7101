//! A handle other than the wrapper's `self`. The wrapper takes a reference to it.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::model::Type;
use crate::names::rust_name;
use crate::plan::safe::call::{Conversion, runtime};
use crate::plan::safe::safe_type::{Class, SafeType};
use crate::plan::safe::storage::StoredValue;
use crate::rules::{Direction, KeySpec};

#[derive(Clone, Debug, PartialEq)]
pub struct OtherHandle {
    /// The method that gives a hand-written handle's number.
    accessor: Option<String>,
}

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
        let accessor =
            (handle.named.class == Class::HandWritten).then(|| rust_name(&handle.named.key));
        if accessor.is_some() && !param.rule.name.is_set() {
            return Err("a `manual` handle can be a second one only if it has a `name`".into());
        }
        let value = StoredValue::integer(SafeType::Named(handle.named), handle.holder);
        Ok(Some(Found::input(Self { accessor }, value.borrowed()).indirect(is_indirect)))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let (session, number) = match &self.accessor {
            Some(accessor) => {
                (argument.input().method("session"), argument.input().method(accessor))
            }
            None => (argument.input().field("session"), argument.input().field("handle")),
        };
        CheckedConversion {
            checks: vec![runtime("require_same_library", [session.reference()])],
            conversion: Conversion::Unchanged(number),
        }
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each borrowed handle is alive, and of this library")
    }
}
