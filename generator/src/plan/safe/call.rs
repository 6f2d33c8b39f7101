//! The plan of one C call: how each argument is made, and how each result is read. The shapes
//! choose these steps, and the emitter only prints them.

use super::conditions::OneOf;
use super::interface::InputIndex;
use super::presets::Preset;
use super::safe_type::SafeType;
use super::storage::{Places, Scalar};
use crate::model::Int;
use crate::plan::symbols::Signature;
use crate::release::{ReleaseId, ReleaseSet};
use crate::rules::Confirm;

/// A position among the C function's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgumentIndex(pub usize);

/// How a wrapper calls one C signature. A wrapper has several if releases differ in theirs.
pub struct Arm {
    pub signature: Signature,
    /// One for each C parameter.
    pub arguments: Vec<Argument>,
    pub before: Vec<Step>,
    pub invocation: Invocation,
    /// Why the invocation is sound.
    pub safety: String,
    pub after: Vec<Step>,
    pub completion: Completion,
}

pub struct Argument {
    /// The name of its local, if its conversion makes one.
    pub local: String,
    pub conversion: Conversion,
    /// C takes the address of a copy of what the conversion gives.
    pub is_indirect: bool,
}

/// How one argument is made.
pub enum Conversion {
    /// This is passed as it is.
    Unchanged(Operand),
    Constant {
        ty: Int,
        value: i128,
    },
    /// The runtime turns an input into a number of C's type.
    Encoded {
        ty: Scalar,
        by: RuntimeCall,
    },
    /// The runtime writes an input into a buffer, whose address is passed.
    Stored(RuntimeCall),
    /// The address of a zero, which C overwrites.
    ZeroedNumber(Scalar),
    /// The address of a null pointer, which C overwrites.
    NullPointer(PointerTo),
    /// The address of a zeroed buffer, which C fills.
    ZeroedBuffer(Size),
    /// A buffer that the runtime provides anew for each attempt, until one is long enough.
    RetryBuffer(Retry),
    /// The length that the runtime provides with that buffer.
    RetryLength,
    /// The runtime makes a second buffer, which it renews with that one.
    ParallelBuffer(RuntimeCall),
    /// The runtime writes an input into a buffer, which is passed as this struct.
    StoredByValue {
        by: RuntimeCall,
        ty: RawStruct,
    },
    /// A C function that runs the wrapper's closure.
    Trampoline(Trampoline),
}

/// A struct of the raw crate, which tells the compiler in which registers C passes it.
#[derive(Clone, Debug, PartialEq)]
pub struct RawStruct {
    /// A release whose module has it.
    pub release: ReleaseId,
    pub name: String,
}

pub struct Trampoline {
    /// What the names of its items start with.
    pub prefix: String,
    pub closure: InputIndex,
    pub params: Vec<TrampolineParam>,
    /// What C gets back, and the number that it gets once the closure can no longer be run.
    pub returns: Option<(Int, i128)>,
}

pub struct TrampolineParam {
    pub ty: Scalar,
    /// How the closure's argument is read from it. `None` for the user data.
    pub places: Option<Places>,
}

/// What the planner needs to know of a conversion in order to place it.
pub struct ConversionTraits<'a> {
    /// It gives its value a name in the wrapper.
    pub has_local: bool,
    /// It has operands and is a statement of its own, so its order among the others matters.
    pub reads_inputs: bool,
    pub retry: Option<&'a Retry>,
}

impl Conversion {
    pub fn traits(&self) -> ConversionTraits<'_> {
        let (has_local, reads_inputs, retry) = match self {
            Self::Unchanged(_) => (false, false, None),
            Self::Encoded { .. }
            | Self::Stored(_)
            | Self::StoredByValue { .. }
            | Self::Trampoline(_) => (true, true, None),
            Self::RetryBuffer(retry) => (true, false, Some(retry)),
            Self::Constant { .. }
            | Self::ZeroedNumber(_)
            | Self::NullPointer(_)
            | Self::ZeroedBuffer(_)
            | Self::ParallelBuffer(_)
            | Self::RetryLength => (true, false, None),
        };
        ConversionTraits { has_local, reads_inputs, retry }
    }
}

#[derive(Clone, Copy)]
pub enum PointerTo {
    Text,
    Anything,
}

#[derive(Clone)]
pub struct Retry {
    /// Its last operand is the closure that makes one attempt, which the emitter adds.
    pub driver: RuntimeCall,
    pub length: ArgumentIndex,
    pub length_type: Int,
    /// C overwrites the length, so the closure gets its address.
    pub is_length_written: bool,
}

/// A method of the runtime's `Call`. It is fallible, except in a [`Step::Note`].
#[derive(Clone)]
pub struct RuntimeCall {
    pub method: &'static str,
    pub operands: Vec<Operand>,
}

pub fn runtime(method: &'static str, operands: impl Into<Vec<Operand>>) -> RuntimeCall {
    RuntimeCall { method, operands: operands.into() }
}

/// A number that the wrapper declares as a constant, so that it has a name.
#[derive(Clone)]
pub struct Size {
    pub name: String,
    pub value: u64,
}

/// An expression in a wrapper's body.
#[derive(Clone)]
pub enum Operand {
    /// `self`.
    Receiver,
    Input(InputIndex),
    /// The local of an argument.
    Local(ArgumentIndex),
    /// What the C function returned.
    Returned,
    /// The flags with which a session is started.
    InitFlags,
    Null,
    Field(Box<Operand>, &'static str),
    /// A call of a method that takes nothing.
    Method(Box<Operand>, String),
    Reference(Box<Operand>),
    /// The table of this struct's pointer fields whose arrays the wrapper provides.
    ListFields(SafeType),
    Text(String),
    Size(Size),
    OptionalSize(Option<Size>),
    Places(Places),
    /// `special` if the [`Step::Condition`] of this argument held.
    PlacesIf {
        argument: ArgumentIndex,
        special: Places,
        usual: Places,
    },
    /// The factor of each of these places.
    Factors(Places),
}

impl Operand {
    pub fn field(self, name: &'static str) -> Self {
        Self::Field(Box::new(self), name)
    }

    pub fn method(self, name: &str) -> Self {
        Self::Method(Box::new(self), name.into())
    }

    pub fn reference(self) -> Self {
        Self::Reference(Box::new(self))
    }
}

/// A statement before or after the invocation.
pub enum Step {
    /// Fails the wrapper if this does.
    Check(RuntimeCall),
    /// Notes whether the `when` of this argument holds, while the input is still Rust's enum.
    Condition(ArgumentIndex, OneOf),
    /// Tells the runtime something, which cannot fail.
    Note(RuntimeCall),
    /// Runs this argument's conversion.
    Convert(ArgumentIndex),
    /// Sets fields in this argument's buffer.
    Preset(ArgumentIndex, Vec<Presets>),
    /// Has the runtime set them in each buffer of the list that grows.
    PresetList(Vec<Presets>),
    /// Makes the call with null for these arguments, and fails if that says "not supported".
    AskSupport(Vec<ArgumentIndex>),
    /// If this argument's number is the doubtful one, fails unless the files can be read.
    Confirm(ArgumentIndex, Confirm),
}

/// The fields that some releases want set in a struct.
pub struct Presets {
    pub releases: ReleaseSet,
    pub fields: Vec<Preset>,
}

/// The call itself.
pub enum Invocation {
    /// It returns a status, after a pause of this many milliseconds.
    Status {
        pause: Option<u64>,
    },
    /// Likewise, and it is repeated until this argument's buffer is long enough.
    Retried {
        pause: Option<u64>,
        buffer: ArgumentIndex,
        retry: Retry,
    },
    /// Likewise, and it is repeated until the arrays of this argument's struct are long enough.
    Refilled {
        pause: Option<u64>,
        buffer: ArgumentIndex,
        fields: Operand,
    },
    /// It returns a status, which is turned into "supported or not".
    Support {
        pause: Option<u64>,
    },
    Void,
    Number(Scalar),
    /// It returns a `const char *`.
    Text,
    Struct(RawStruct),
}

/// How the wrapper's result is made.
pub enum Completion {
    /// It is the invocation's own, and no step follows that.
    Forwarded,
    Nothing,
    One(Retrieval),
    /// The wrapper's result struct, with one of these for each output.
    Struct {
        name: String,
        fields: Vec<Retrieval>,
    },
}

/// How one result is made from what C left.
pub enum Retrieval {
    Unchanged(Operand),
    Converted(RuntimeCall),
    /// By an `unsafe` method, for this reason.
    ConvertedUnsafely {
        by: RuntimeCall,
        safety: &'static str,
    },
}
