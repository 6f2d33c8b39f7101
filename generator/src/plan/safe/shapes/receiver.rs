//! A device or handle that is taken from the wrapper's `self`.

use super::argument::ArgumentContext;
use super::device::index_of;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{FromReceiver, ParamView, Role};
use crate::plan::safe::call::{Conversion, Operand};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct OfReceiver(FromReceiver);

impl ParamShape for OfReceiver {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Role::Receiver(source) = &param.role else { return Ok(None) };
        let is_indirect = match source {
            FromReceiver::DeviceIndex(_) => false,
            FromReceiver::Handle { is_indirect } | FromReceiver::Method { is_indirect, .. } => {
                *is_indirect
            }
        };
        Ok(Some(Found::hidden(Self(source.clone())).indirect(is_indirect)))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        match &self.0 {
            FromReceiver::DeviceIndex(int) => index_of(Operand::Receiver, *int),
            FromReceiver::Handle { .. } => Conversion::Unchanged(Operand::Receiver.field("handle")),
            FromReceiver::Method { name, .. } => {
                Conversion::Unchanged(Operand::Receiver.method(name))
            }
        }
        .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        match self.0 {
            FromReceiver::DeviceIndex(_) => Safety::PlainValue,
            FromReceiver::Handle { .. } | FromReceiver::Method { .. } => {
                Safety::Because("`self` keeps its handle alive")
            }
        }
    }
}
