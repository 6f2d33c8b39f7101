//! A pointer to one union or number that C writes, with `cases`. The wrapper returns an enum.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::struct_out::ROOMY_BUFFER;
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, Retrieval, runtime};
use crate::plan::safe::safe_type::{Class, Named, SafeType};
use crate::plan::safe::storage::{BUFFER_ALIGNMENT, StorageKind, StoredValue};
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct TaggedOut;

impl ParamShape for TaggedOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(to) = param.single_result()?.filter(|_| param.rule.cases.is_set()) else {
            return Ok(None);
        };
        let name = param
            .rule
            .tag
            .apply()
            .and(param.rule.type_name.apply())
            .ok_or("`cases` need a `tag` and a `type_name`")?;
        let size = match param.header().record(to) {
            Some(record) if record.layout.align > BUFFER_ALIGNMENT => {
                return Err(format!("it is aligned to over {BUFFER_ALIGNMENT} bytes"));
            }
            Some(record) => record.layout.size,
            None => param.typer.value(to, &Default::default())?.storage.size(),
        };
        let class = Class::TaggedParam(param.key.into());
        let ty =
            SafeType::Named(Named { rust: name.value.clone(), class, key: param.function.into() });
        Ok(Some(Found::output(Self, StoredValue::new(ty, StorageKind::Struct(size)))))
    }

    fn memory(&self) -> Memory {
        Memory::Struct
    }

    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion {
        Conversion::ZeroedBuffer(argument.largest(&argument.output_places)).into()
    }

    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval> {
        Some(Retrieval::Converted(runtime("decode", [argument.local().reference()])).into())
    }

    fn safety(&self) -> Safety {
        ROOMY_BUFFER
    }
}
