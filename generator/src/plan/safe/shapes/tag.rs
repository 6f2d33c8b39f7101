//! An enum parameter that says how the unions or numbers in a result are read. If C writes it, it
//! shows only in that result.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{ParamView, Role};
use crate::model::Int;
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::safe_type::{Class, Named, SafeType};
use crate::plan::safe::storage::{Scalar, Storage};
use crate::rules::{Direction, KeySpec};

#[derive(Clone, Debug, PartialEq)]
pub enum Tag {
    Passed(Scalar),
    Written(Storage),
}

impl ParamShape for Tag {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Role::Tag = param.role else { return Ok(None) };
        let pointee = param.header().pointee(&param.declared.ty);
        let value = param.value(pointee.map_or(&param.declared.ty, |(to, _)| to))?;
        let is_enum = matches!(value.ty, SafeType::Named(Named { class: Class::Enum, .. }));
        let scalar = value.storage.scalar().filter(|_| is_enum).ok_or("a `tag` must be an enum")?;
        let is_read = |is_const| is_const || param.rule.direction.apply() == Some(&Direction::In);
        Ok(Some(match pointee {
            Some((_, is_const)) if !is_read(is_const) => {
                if param.rule.direction.peek() == Some(&Direction::InOut) {
                    return Err("a `tag` cannot be \"inout\"".into());
                }
                Found::hidden(Self::Written(value.storage))
            }
            _ => Found::input(Self::Passed(scalar), value).indirect(pointee.is_some()),
        }))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        match *self {
            Self::Passed(ty) => {
                Conversion::Encoded { ty, by: runtime("encode_tag", [argument.input()]) }
            }
            Self::Written(storage) => Conversion::Encoded {
                ty: Scalar::Int(Int::ADDRESS),
                by: runtime("tag_address", [Operand::Places(argument.everywhere(storage))]),
            },
        }
        .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        match self {
            Self::Passed(_) => Safety::PlainValue,
            Self::Written(_) => Safety::Because("C writes the tag to a word that the call keeps"),
        }
    }
}
