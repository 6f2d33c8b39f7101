//! What every shape must provide.

use super::argument::ArgumentContext;
use super::view::{LengthUse, ParamView};
use crate::plan::safe::call::{Conversion, Retrieval, RuntimeCall};
use crate::plan::safe::storage::{Scalar, StoredValue};
use crate::rules::KeySpec;

/// No item has a default, so a new shape does not compile until it has decided each.
pub trait ParamShape: Sized {
    /// The keys of a parameter's rule that this shape brings.
    const KEYS: &[KeySpec];

    /// `Ok(None)` if the parameter has another shape. An error says why it can have none.
    fn recognize(param: &ParamView) -> Recognition<Self>;

    fn memory(&self) -> Memory;

    /// How the argument is made.
    fn pass(&self, argument: &ArgumentContext) -> CheckedConversion;

    /// How the result is made, if the shape has an output.
    fn retrieve(&self, argument: &ArgumentContext) -> Option<CheckedRetrieval>;

    fn safety(&self) -> Safety;
}

pub type Recognition<S> = Result<Option<Found<S>>, String>;

/// A parameter whose shape is known, and what it adds to the wrapper's signature.
#[derive(Clone, Debug)]
pub struct Found<S> {
    pub shape: S,
    pub input: Option<StoredValue>,
    pub output: Option<StoredValue>,
    /// C takes the address of what the shape passes.
    pub is_indirect: bool,
    /// How it uses the parameter that holds its length. Each counted array has this.
    pub length: Option<LengthUse>,
}

impl<S> Found<S> {
    /// The wrapper's caller does not see it.
    pub fn hidden(shape: S) -> Self {
        Self { shape, input: None, output: None, is_indirect: false, length: None }
    }

    pub fn input(shape: S, value: StoredValue) -> Self {
        Self { input: Some(value), ..Self::hidden(shape) }
    }

    pub fn output(shape: S, value: StoredValue) -> Self {
        Self { output: Some(value), ..Self::hidden(shape) }
    }

    pub fn indirect(self, is_indirect: bool) -> Self {
        Self { is_indirect, ..self }
    }

    pub fn with_length(self, length: LengthUse) -> Self {
        Self { length: Some(length), ..self }
    }

    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> Found<T> {
        let Self { shape, input, output, is_indirect, length } = self;
        Found { shape: convert(shape), input, output, is_indirect, length }
    }
}

/// The memory that an argument points to. It decides which rules can be combined with the shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    /// It points to nothing that the wrapper provides.
    None,
    /// One number that C writes. It allows `when`, `confirm` and `ask_first`.
    Number(Scalar),
    /// One struct. It allows `ask_first`.
    Struct,
    /// A buffer that grows until the result fits. A function can have one, if it returns a status.
    Growing,
    /// One struct whose pointer fields lead to buffers that grow. It counts as that one buffer.
    GrowingStruct,
    /// Code of the wrapper's caller, which may panic.
    Closure,
    /// What the wrapper's caller provides, which makes the wrapper `unsafe`.
    CallerProvided,
    /// Other memory that the wrapper provides.
    Other,
}

pub struct CheckedConversion {
    /// What must hold before the conversion.
    pub checks: Vec<RuntimeCall>,
    pub conversion: Conversion,
}

pub struct CheckedRetrieval {
    /// What must hold after the call, before any result is made.
    pub checks: Vec<RuntimeCall>,
    pub retrieval: Retrieval,
}

impl From<Conversion> for CheckedConversion {
    fn from(conversion: Conversion) -> Self {
        Self { checks: Vec::new(), conversion }
    }
}

impl From<Retrieval> for CheckedRetrieval {
    fn from(retrieval: Retrieval) -> Self {
        Self { checks: Vec::new(), retrieval }
    }
}

/// Why C can be given an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Safety {
    /// It is a number of the declared type, and leads to no memory.
    PlainValue,
    /// A clause of the call's `SAFETY` comment. It must be true of every argument of the shape.
    Because(&'static str),
}
