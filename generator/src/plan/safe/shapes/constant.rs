//! A parameter for which the wrapper always passes the same `value`.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::model::{Header, Int, Type, TypeKind};
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::storage::Scalar;
use crate::rules::{KeySpec, ShapeKey, Text};

pub const VALUE: ShapeKey<i128> = ShapeKey::integer(
    "value",
    "What is always passed.",
    "an integer or pointer that is no array and no array's length",
);
pub const FLAGS: ShapeKey<Text> = ShapeKey::name(
    "flags",
    "The enum whose values a session can add to this parameter of init.",
    "a parameter of the session's `init`, beside a `value`",
);

#[derive(Clone, Debug, PartialEq)]
pub enum FixedValue {
    Number(Int, i128),
    /// The parameter of `init` to whose value a session can add flags.
    InitFlags(Int),
    Null,
}

impl ParamShape for FixedValue {
    const KEYS: &[KeySpec] = &[VALUE.spec, FLAGS.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(&value) = param.setting(&VALUE).apply_if(|_| param.is_unpaired()) else {
            return Ok(None);
        };
        let (header, ty) = (param.header(), &param.declared.ty);
        let shape = match header.integer(ty) {
            Some(int) if int.holds(value) && is_declared(header, ty, value) => {
                match param.setting(&FLAGS).apply() {
                    Some(_) => Self::InitFlags(int),
                    None => Self::Number(int, value),
                }
            }
            None if value == 0 && header.pointee(ty).is_some() => Self::Null,
            _ => return Err(format!("its type cannot hold the `value` {value}")),
        };
        Ok(Some(Found::hidden(shape)))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        match *self {
            Self::Number(ty, value) => Conversion::Constant { ty, value },
            Self::InitFlags(int) => Conversion::Encoded {
                ty: Scalar::Int(int),
                by: runtime("encode", [Operand::InitFlags]),
            },
            Self::Null => Conversion::Unchanged(Operand::Null),
        }
        .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        match self {
            Self::Number(..) | Self::InitFlags(_) => Safety::PlainValue,
            Self::Null => Safety::Because("the rules say that C accepts the null pointer"),
        }
    }
}

/// If `ty` is an enum, whether the number is one of its values or a set of its flags.
fn is_declared(header: &Header, ty: &Type, number: i128) -> bool {
    let Some(TypeKind::Enum(definition)) = header.kind_of(header.resolve(ty)) else { return true };
    let mut values = definition.variants.iter().map(|variant| variant.value);
    if definition.is_flags {
        number & !values.fold(0, |all, value| all | value) == 0
    } else {
        values.any(|value| value == number)
    }
}
