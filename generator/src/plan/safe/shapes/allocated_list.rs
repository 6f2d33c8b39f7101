//! A `T **` through which C gives an array from `malloc`, and a pointer to its count. The wrapper
//! returns a copy, and frees the array.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::{LengthUse, ParamView};
use crate::model::Type;
use crate::plan::safe::call::{ArgumentIndex, Conversion, Operand, PointerTo, Retrieval, runtime};
use crate::plan::safe::values::BYTE;
use crate::rules::{KeySpec, ShapeKey};

const ALLOCATED: ShapeKey<()> = ShapeKey::switch(
    "allocated",
    "The library allocates the array with malloc.",
    "a `T **` whose `count` is a pointer",
);

#[derive(Clone, Debug, PartialEq)]
pub struct AllocatedList {
    count: ArgumentIndex,
}

impl ParamShape for AllocatedList {
    const KEYS: &[KeySpec] = &[ALLOCATED.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(array) = param.counted().filter(|array| array.is_length_written) else {
            return Ok(None);
        };
        if !param.setting(&ALLOCATED).apply_switch() {
            return Ok(None);
        }
        let Type::Pointer { to, .. } = param.header().resolve(array.element) else {
            return Err("`allocated` is for a `T **`".into());
        };
        let is_bytes = *param.header().resolve(to) == Type::Void;
        let list = param.element(if is_bytes { &BYTE } else { to })?.list(None);
        let found = Found::output(Self { count: array.length }, list);
        Ok(Some(found.with_length(LengthUse::Written(array.length_type))))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, _: &ArgumentContext) -> CheckedConversion {
        Conversion::NullPointer(PointerTo::Anything).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        let places = Operand::Places(argument.output_places.clone());
        let by = runtime("take_list", [argument.local(), places, Operand::Local(self.count)]);
        let safety = "the call succeeded, so the array is ours";
        Some(Retrieval::ConvertedUnsafely { by, safety }.into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes the array's address to a local pointer")
    }
}
