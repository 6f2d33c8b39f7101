//! The index of a device other than the wrapper's `self`. The wrapper takes a `&Device`.

use super::site::Site;
use super::stages::{Found, Memory, Passing, Recognition, Retrieving, Safety, Stages};
use super::view::ParamView;
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::{Scalar, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct OtherDevice(Int);

impl Stages for OtherDevice {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(int) = param.device_index.filter(|_| param.is_alone()) else { return Ok(None) };
        Ok(Some(Found::input(Self(int), StoredValue::integer(SafeType::Device, int).borrowed())))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, site: &Site) -> Passing {
        let session = site.input().field("session").reference();
        Passing {
            checks: vec![runtime("require_same_library", [session])],
            conversion: index_of(site.input(), self.0),
        }
    }

    fn retrieve(&self, _: &Site) -> Option<Retrieving> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::PlainValue
    }
}

/// A device's index as C's `int`. A device holds it as a `u32`.
pub fn index_of(device: Operand, int: Int) -> Conversion {
    let index = device.field("index");
    if int == Int::new(false, 32) {
        Conversion::Unchanged(index)
    } else {
        Conversion::Encoded { ty: Scalar::Int(int), by: runtime("encode", [index]) }
    }
}
