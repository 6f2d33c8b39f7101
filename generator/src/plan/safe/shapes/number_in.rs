//! A number, `bool` or enum that goes in, by value or through a pointer.

use super::argument::{ArgumentContext, is_unconverted};
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Flow, ParamView};
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::storage::Scalar;
use crate::rules::{KeySpec, Markers};

#[derive(Clone, Debug, PartialEq)]
pub struct NumberIn {
    scalar: Scalar,
    is_indirect: bool,
}

impl ParamShape for NumberIn {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let (value, is_indirect) = match param.flow()? {
            Some(Flow::ByValue) => {
                (param.value(param.header().resolve(&param.declared.ty))?, false)
            }
            Some(Flow::In(to)) => (param.value(to)?, true),
            Some(Flow::Out(_) | Flow::InOut(_)) | None => return Ok(None),
        };
        if value.ty.is_handle() {
            return Err("an input array needs a `count`, and one handle `direction`".into());
        }
        let scalar = value.storage.scalar();
        // A `const T *` alone could as well be an array.
        if is_indirect
            && (scalar.is_none() || !param.rule.direction.is_set() || param.bound().is_some())
        {
            return Err("an input array needs a `count`, and one number `direction`".into());
        }
        let scalar = scalar.filter(|_| value.storage.missing == Markers::NONE);
        let scalar = scalar.ok_or("an array or option passed by value has no shape")?;
        Ok(Some(Found::input(Self { scalar, is_indirect }, value).indirect(is_indirect)))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        if *argument.input_type() == self.scalar.safe_type() {
            return Conversion::Unchanged(argument.input()).into();
        }
        let by = if is_unconverted(&argument.input_places) {
            runtime("encode", [argument.input()])
        } else {
            runtime(
                "encode_scaled",
                [argument.input(), Operand::Factors(argument.input_places.clone())],
            )
        };
        Conversion::Encoded { ty: self.scalar, by }.into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        if self.is_indirect {
            Safety::Because("each number that C reads through a pointer is a copy of its type")
        } else {
            Safety::PlainValue
        }
    }
}
