//! The index of a device other than the wrapper's `self`. The wrapper takes a `&Device`.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::{Scalar, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct OtherDevice(Int);

impl ParamShape for OtherDevice {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(int) = param.device_index.filter(|_| param.is_unpaired()) else { return Ok(None) };
        Ok(Some(Found::input(Self(int), StoredValue::integer(SafeType::Device, int).borrowed())))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let session = argument.input().field("session").reference();
        CheckedConversion {
            checks: vec![runtime("require_same_library", [session])],
            conversion: index_of(argument.input(), self.0),
        }
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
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
