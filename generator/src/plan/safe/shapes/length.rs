//! The parameter that holds the length of an array. That array's shape says how it is used.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView, Role};
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::{Scalar, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct Length(LengthUse);

impl ParamShape for Length {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Role::Length(usage) = param.role else { return Ok(None) };
        // A length that C only reads may still be passed by its address.
        let is_pointer = param.header().pointee(&param.declared.ty).is_some();
        let is_indirect = match usage {
            LengthUse::OfInput(..) | LengthUse::RetriedSize => is_pointer,
            LengthUse::Written(_) | LengthUse::RetriedCount | LengthUse::Fixed(..) => false,
            LengthUse::Chosen(int) => {
                let length = StoredValue::integer(SafeType::Int(Int::ADDRESS), int);
                return Ok(Some(Found::input(Self(usage), length)));
            }
        };
        Ok(Some(Found::hidden(Self(usage)).indirect(is_indirect)))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        match self.0 {
            LengthUse::OfInput(int, array) => {
                let length = Operand::Input(argument.input_of(array)).method("len");
                Conversion::Encoded { ty: Scalar::Int(int), by: runtime("encode", [length]) }
            }
            LengthUse::Chosen(int) => Conversion::Encoded {
                ty: Scalar::Int(int),
                by: runtime("encode", [argument.input()]),
            },
            LengthUse::Fixed(ty, length) => Conversion::Constant { ty, value: length.into() },
            LengthUse::Written(int) => Conversion::ZeroedNumber(Scalar::Int(int)),
            LengthUse::RetriedSize | LengthUse::RetriedCount => Conversion::RetryLength,
        }
        .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        match self.0 {
            LengthUse::Written(_) => Safety::Because("C writes the count to a local of its type"),
            LengthUse::OfInput(..)
            | LengthUse::Chosen(_)
            | LengthUse::Fixed(..)
            | LengthUse::RetriedSize
            | LengthUse::RetriedCount => Safety::Because("the length is that of its buffer"),
        }
    }
}
