//! A handle other than the wrapper's `self`. The wrapper takes a reference to it.

use super::site::Site;
use super::stages::{Found, Memory, Passing, Recognition, Retrieving, Safety, Stages};
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, runtime};
use crate::plan::safe::safe_type::Class;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct OtherHandle;

impl Stages for OtherHandle {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(handle) = param.handle(&param.declared.ty).filter(|_| param.is_alone()) else {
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

    fn pass(&self, site: &Site) -> Passing {
        let session = site.input().field("session").reference();
        Passing {
            checks: vec![runtime("require_same_library", [session])],
            conversion: Conversion::Unchanged(site.input().field("handle")),
        }
    }

    fn retrieve(&self, _: &Site) -> Option<Retrieving> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each borrowed handle is alive, and of this library")
    }
}
