//! What a wrapper takes and gives.

use super::safe_type::{Class, Named, SafeType};
use crate::rules::{IfAbsent, Setting, Text};

/// The type of which a wrapper is a method.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Receiver {
    Session,
    Device,
    Handle(Named),
}

impl Receiver {
    /// Whether each of its values has a lock of its own.
    pub fn is_device(&self) -> bool {
        matches!(self, Self::Device | Self::Handle(Named { class: Class::Shared, .. }))
    }
}

/// The name and key of the result that a C function returns itself.
pub const RETURNED: &str = "result";

/// An input or a result of a wrapper.
#[derive(Clone)]
pub struct ApiValue {
    pub name: String,
    /// What the rules call the parameter.
    pub key: String,
    pub ty: SafeType,
    pub doc: Setting<Text>,
    /// What becomes of an input where a signature has no such parameter.
    pub if_absent: Setting<IfAbsent>,
}

/// A position among a wrapper's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputIndex(pub usize);

/// A type parameter of a wrapper.
pub struct Generic {
    pub name: String,
    pub bound: &'static str,
    /// The input whose type it is.
    pub input: InputIndex,
}

pub struct Interface {
    pub receiver: Receiver,
    pub inputs: Vec<ApiValue>,
    pub outputs: Vec<ApiValue>,
    /// The struct that holds the outputs, if there are several.
    pub result_struct: Option<Text>,
    /// It has no outputs, and gives `false` for "not supported" and `true` for success.
    pub asks_support: bool,
}

impl Interface {
    /// The first input for which `test` holds.
    pub fn find_input(&self, test: impl Fn(&ApiValue) -> bool) -> Option<InputIndex> {
        self.inputs.iter().position(test).map(InputIndex)
    }

    /// The type of a successful call, in a crate whose devices are `device`.
    pub fn spell_result(&self, device: &str) -> String {
        match (&self.result_struct, &self.outputs[..]) {
            (Some(name), _) => name.value.clone(),
            (None, [only]) => only.ty.spell(device),
            _ => if self.asks_support { "bool" } else { "()" }.into(),
        }
    }

    pub fn input(&self, index: InputIndex) -> &ApiValue {
        &self.inputs[index.0]
    }

    /// A type parameter for each generic input. None has the name of a type in the signature.
    pub fn generics(&self) -> Vec<Generic> {
        let types =
            self.inputs.iter().chain(&self.outputs).map(|value| value.ty.innermost().spell(""));
        let taken: Vec<_> =
            types.chain(self.result_struct.iter().map(|name| name.value.clone())).collect();
        let numbered = (2..).map(|number| format!("P{number}"));
        let free_names =
            ["P".to_owned()].into_iter().chain(numbered).filter(|name| !taken.contains(name));
        let generic = self.inputs.iter().enumerate().filter_map(|(index, input)| match input.ty {
            SafeType::Generic { bound } => Some((InputIndex(index), bound)),
            _ => None,
        });
        generic
            .zip(free_names)
            .map(|((input, bound), name)| Generic { name, bound, input })
            .collect()
    }
}
