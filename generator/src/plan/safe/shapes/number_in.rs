//! A number, `bool` or enum that goes in, by value or through a pointer.

use super::site::{Site, is_unconverted};
use super::stages::{Found, Memory, Passing, Recognition, Retrieving, Safety, Stages};
use super::view::{Flow, ParamView};
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::plan::safe::storage::Scalar;
use crate::rules::{KeySpec, Markers};

#[derive(Clone, Debug, PartialEq)]
pub struct NumberIn {
    scalar: Scalar,
    is_indirect: bool,
}

impl Stages for NumberIn {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let (value, is_indirect) = match param.flow()? {
            Some(Flow::ByValue) => {
                (param.value(param.header().resolve(&param.declared.ty))?, false)
            }
            Some(Flow::In(to)) => (param.value(to)?, true),
            Some(Flow::Out(_)) | None => return Ok(None),
        };
        if value.ty.is_handle() {
            return Err("a second handle that is passed by pointer has no shape".into());
        }
        let scalar = value.storage.scalar();
        // A `const T *` alone could as well be an array.
        if is_indirect
            && (scalar.is_none() || !param.rule.direction.is_set() || param.bound().is_some())
        {
            return Err("an input array needs a `count`, and one number `direction`".into());
        }
        let scalar = scalar.filter(|_| value.storage.missing == Markers::NONE);
        let scalar = scalar.ok_or("a struct or option passed by value has no shape")?;
        Ok(Some(Found::input(Self { scalar, is_indirect }, value).indirect(is_indirect)))
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, site: &Site) -> Passing {
        if *site.input_type() == self.scalar.safe_type() {
            return Conversion::Unchanged(site.input()).into();
        }
        let by = if is_unconverted(&site.input_places) {
            runtime("encode", [site.input()])
        } else {
            runtime("encode_scaled", [site.input(), Operand::Factors(site.input_places.clone())])
        };
        Conversion::Encoded { ty: self.scalar, by }.into()
    }

    fn retrieve(&self, _: &Site) -> Option<Retrieving> {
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
