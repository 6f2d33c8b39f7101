//! What a shape sees of its argument when it plans the call, once all releases are known.

use crate::plan::safe::call::{ArgumentIndex, Operand, Size};
use crate::plan::safe::interface::{InputIndex, Interface};
use crate::plan::safe::safe_type::SafeType;
use crate::plan::safe::storage::{Place, Places, Storage};
use crate::release::ReleaseSet;
use crate::rules::Markers;

/// One argument of one arm. A shape asks only for the input and output that it said it has.
pub struct ArgumentContext<'a> {
    pub interface: &'a Interface,
    pub index: ArgumentIndex,
    /// What the names of its constants start with.
    pub constant_prefix: &'a str,
    /// For each argument of the arm, the input that it is made from.
    pub inputs: &'a [Option<InputIndex>],
    pub releases: ReleaseSet,
    pub input_places: Places,
    /// The type of the wrapper's result that is made from it.
    pub output: Option<&'a SafeType>,
    pub output_places: Places,
}

impl ArgumentContext<'_> {
    pub fn local(&self) -> Operand {
        Operand::Local(self.index)
    }

    pub fn input_of(&self, argument: ArgumentIndex) -> InputIndex {
        self.inputs[argument.0].expect("the shape of this argument has an input")
    }

    pub fn input(&self) -> Operand {
        Operand::Input(self.input_of(self.index))
    }

    /// A reference to the input, whether or not the wrapper takes one.
    pub fn borrowed_input(&self) -> Operand {
        match self.input_type() {
            SafeType::Borrowed(_) => self.input(),
            _ => self.input().reference(),
        }
    }

    /// The input's type in the wrapper, which may be wider than any one release's.
    pub fn input_type(&self) -> &SafeType {
        &self.interface.input(self.input_of(self.index)).ty
    }

    pub fn output_type(&self) -> &SafeType {
        self.output.expect("the shape of this argument has an output")
    }

    /// The places of a value that every release of the arm stores alike.
    pub fn everywhere(&self, storage: Storage) -> Places {
        vec![Place { releases: self.releases.clone(), storage }]
    }

    /// A constant that is named after the argument, such as `NAME_BYTES`.
    pub fn size(&self, suffix: &str, value: u64) -> Size {
        Size { name: format!("{}_{suffix}", self.constant_prefix), value }
    }

    /// The bytes that the value takes in the release where it is largest.
    pub fn largest(&self, places: &Places) -> Size {
        self.size("BYTES", places.iter().map(|place| place.storage.size()).max().unwrap_or(0))
    }
}

/// Whether a number means the same to C and to the safe API in every release.
pub fn is_unconverted(places: &Places) -> bool {
    places.iter().all(|place| {
        let Storage { factor, missing, handle, .. } = place.storage;
        factor == 1 && missing == Markers::NONE && handle.is_none()
    })
}
