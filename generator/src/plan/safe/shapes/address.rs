//! A `raw` pointer, which a hand-written module gives to its private wrapper as an address.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::model::{Int, Type};
use crate::plan::safe::call::Conversion;
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::StoredValue;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct Address;

impl ParamShape for Address {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let ty = param.header().resolve(&param.declared.ty);
        let is_pointer = matches!(ty, Type::Pointer { .. } | Type::Callback { .. });
        if !(param.is_unpaired() && is_pointer && param.rule.value.raw.apply_switch()) {
            return Ok(None);
        }
        Ok(Some(Found::input(
            Self,
            StoredValue::integer(SafeType::Int(Int::ADDRESS), Int::ADDRESS),
        )))
    }

    fn memory(&self) -> Memory {
        Memory::CallerProvided
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        Conversion::Unchanged(argument.input()).into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("the caller vouches for each address")
    }
}
