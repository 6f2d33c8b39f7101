//! A `raw` pointer, which a hand-written module gives to its private wrapper as an address.

use super::site::Site;
use super::stages::{Found, Memory, Passing, Recognition, Retrieving, Safety, Stages};
use super::view::ParamView;
use crate::model::{Int, Type};
use crate::plan::safe::call::Conversion;
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::StoredValue;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct Address;

impl Stages for Address {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let ty = param.header().resolve(&param.declared.ty);
        let is_pointer = matches!(ty, Type::Pointer { .. } | Type::Callback { .. });
        if !(param.is_alone() && is_pointer && param.rule.value.raw.apply_switch()) {
            return Ok(None);
        }
        Ok(Some(Found::input(
            Self,
            StoredValue::integer(SafeType::Int(Int::ADDRESS), Int::ADDRESS),
        )))
    }

    fn memory(&self) -> Memory {
        Memory::Callers
    }

    fn pass(&self, site: &Site) -> Passing {
        Conversion::Unchanged(site.input()).into()
    }

    fn retrieve(&self, _: &Site) -> Option<Retrieving> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("the caller vouches for each address")
    }
}
