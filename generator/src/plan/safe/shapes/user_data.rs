//! The `void *` that C passes on to a closure. It is a token by which the runtime finds the closure.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{ParamView, Role};
use crate::model::Type;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct UserData {
    closure: ArgumentIndex,
}

impl ParamShape for UserData {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Role::UserData(closure) = param.role else { return Ok(None) };
        match param.header().pointee(&param.declared.ty) {
            Some((Type::Void, _)) => Ok(Some(Found::hidden(Self { closure }))),
            _ => Err("`user_data` must name a `void *`".into()),
        }
    }

    fn memory(&self) -> Memory {
        Memory::None
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        Conversion::Unchanged(Operand::Local(self.closure).method("token")).into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("C only passes the user data on")
    }
}
