//! A `const char *` that names a file. The wrapper takes any `AsRef<Path>`.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::text_in::{room_for_text, room_in_c};
use super::view::{Flow, ParamView};
use crate::plan::safe::call::{Conversion, runtime};
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::StoredValue;
use crate::rules::{KeySpec, ShapeKey};

const PATH: ShapeKey<()> = ShapeKey::switch(
    "path",
    "The string is the path of a file.",
    "a string that goes in, with no `count`",
);

#[derive(Clone, Debug, PartialEq)]
pub struct PathIn;

impl ParamShape for PathIn {
    const KEYS: &[KeySpec] = &[PATH.spec];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(Flow::In(to)) = param.flow()? else { return Ok(None) };
        if !(param.is_char(to) && param.setting(&PATH).apply_switch()) {
            return Ok(None);
        }
        let ty = SafeType::Generic { bound: "std::convert::AsRef<std::path::Path>" };
        let room = room_in_c(param)?;
        Ok(Some(Found::input(Self, StoredValue::new(ty, room))))
    }

    fn memory(&self) -> Memory {
        Memory::Other
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        Conversion::Stored(runtime("store_path", [argument.input(), room_for_text(argument)]))
            .into()
    }

    fn retrieve(&self, _: &ArgumentContext) -> Option<CheckedRetrieval> {
        None
    }

    fn safety(&self) -> Safety {
        Safety::Because("each path is a copy that ends in NUL")
    }
}
