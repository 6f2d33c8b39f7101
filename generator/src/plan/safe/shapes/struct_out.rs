//! A pointer to one struct that C fills. The wrapper returns the safe struct.

use super::argument::ArgumentContext;
use super::param_shape::{
    CheckedConversion, CheckedRetrieval, Found, Memory, ParamShape, Recognition, Safety,
};
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, Retrieval, runtime};
use crate::plan::safe::nested;
use crate::plan::safe::storage::{Storage, StorageKind};
use crate::rules::KeySpec;

/// The reason of each shape that passes a [`Conversion::ZeroedBuffer`].
pub const ROOMY_BUFFER: Safety =
    Safety::Because("each buffer has room for the largest known layout, and slack");

#[derive(Clone, Debug, PartialEq)]
pub struct StructOut {
    /// The wrapper provides arrays for its pointer fields.
    grows: bool,
}

impl ParamShape for StructOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        let Some(to) = param.single_result()? else { return Ok(None) };
        let value = param.value(to)?;
        let is_struct =
            matches!(value.storage, Storage { kind: StorageKind::Struct(_), length: None, .. });
        let grows = nested::needs(param.typer, &value.ty).has_own_lists;
        Ok(is_struct.then(|| Found::output(Self { grows }, value)))
    }

    fn memory(&self) -> Memory {
        if self.grows { Memory::GrowingStruct } else { Memory::Struct }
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
