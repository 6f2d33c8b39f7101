//! A pointer to one struct that C reads. The wrapper takes a reference to the safe struct.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{Flow, ParamView};
use crate::plan::safe::call::{Conversion, Operand, runtime};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct StructIn;

impl ParamShape for StructIn {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(Flow::In(to)) = param.flow()? else { return Ok(None) };
        if param.header().record(to).is_none() || param.bound().is_some() {
            return Ok(None);
        }
        if param.handle(to).is_some() {
            return Err("an input array needs a `count`, and one handle `direction`".into());
        }
        Ok(Some(Found::input(Self, param.struct_input(param.value(to)?))))
    }

    fn memory(&self) -> Memory {
        Memory::Struct
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        let places = Operand::Places(argument.input_places.clone());
        Conversion::Stored(runtime("store", [argument.borrowed_input(), places])).into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each struct that C reads has the loaded release's layout")
    }
}
