//! How C stores a value. These types mirror the runtime's `Kind` and `Place`.

use std::collections::BTreeMap;

use super::safe_type::SafeType;
use crate::model::Int;
use crate::release::{ReleaseId, ReleaseSet, group};
use crate::rules::Markers;

/// The alignment of the runtime's buffers, in bytes.
pub const BUFFER_ALIGNMENT: u64 = 16;

/// What a value is in memory, or each element if it is an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StorageKind {
    Number(Scalar),
    /// An array of this many characters.
    Text(u64),
    /// A pointer to a string.
    CString,
    /// A struct of this many bytes.
    Struct(u64),
}

/// A C type that holds one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(Int),
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storage {
    pub offset: u64,
    pub kind: StorageKind,
    /// How many elements it has, if it is an array.
    pub length: Option<u64>,
    /// If each element is an array too, the length of that.
    pub columns: Option<u64>,
    /// The distance between elements, if that is more than their size.
    pub stride: Option<u64>,
    pub bits: Option<BitField>,
    /// How many of the Rust type's unit one of C's unit is.
    pub factor: u64,
    pub missing: Markers,
    pub handle: Option<HandleRole>,
    /// At `offset` there is only a pointer to it.
    pub pointee: Option<Pointee>,
}

/// Who releases a handle that C gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandleRole {
    /// Somebody else, or nobody.
    Existing,
    /// The caller.
    New,
}

/// Whose memory a pointer leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointee {
    /// The wrapper's.
    Provided,
    /// The library's.
    Borrowed,
    /// It is from `malloc`, and the wrapper frees it.
    Allocated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BitField {
    /// Counted from the value's offset.
    pub first: u64,
    pub width: u64,
}

/// How some releases store a value.
#[derive(Clone, Debug)]
pub struct Place {
    pub releases: ReleaseSet,
    pub storage: Storage,
}

/// How each release stores one value, oldest first.
pub type Places = Vec<Place>;

/// Gathers the releases that store a value alike.
pub fn places(by_release: impl IntoIterator<Item = (ReleaseId, Storage)>) -> Places {
    let groups = group(BTreeMap::from_iter(by_release)).into_iter();
    groups.map(|(releases, storage)| Place { releases, storage }).collect()
}

/// One C value in one release: its type in the safe API, and how C stores it.
#[derive(Clone, Debug)]
pub struct StoredValue {
    pub ty: SafeType,
    pub storage: Storage,
}

impl Scalar {
    /// The Rust type that holds it as it is.
    pub fn safe_type(self) -> SafeType {
        match self {
            Self::Int(int) => SafeType::Int(int),
            Self::F32 => SafeType::F32,
            Self::F64 => SafeType::F64,
        }
    }
}

impl Storage {
    pub fn element_size(self) -> u64 {
        match self.kind {
            StorageKind::Number(Scalar::Int(int)) => u64::from(int.bits() / 8),
            StorageKind::Number(Scalar::F32) => 4,
            StorageKind::Number(Scalar::F64) | StorageKind::CString => 8,
            StorageKind::Text(size) | StorageKind::Struct(size) => size,
        }
    }

    pub fn size(self) -> u64 {
        if self.pointee.is_some() {
            return u64::from(Int::ADDRESS.bits() / 8);
        }
        self.stride.unwrap_or(self.element_size() * self.columns.unwrap_or(1))
            * self.length.unwrap_or(1)
    }

    /// Whether it is one value of this kind, and no array of them.
    pub fn is_one(self, kind: StorageKind) -> bool {
        self.kind == kind && self.length.is_none()
    }

    /// Its C type, if it is one number.
    pub fn scalar(self) -> Option<Scalar> {
        match (self.kind, self.length) {
            (StorageKind::Number(scalar), None) => Some(scalar),
            _ => None,
        }
    }
}

impl StoredValue {
    /// One value at offset 0, with no unit and no marker.
    pub fn new(ty: SafeType, kind: StorageKind) -> Self {
        let storage = Storage {
            offset: 0,
            kind,
            length: None,
            columns: None,
            stride: None,
            bits: None,
            factor: 1,
            missing: Markers::NONE,
            handle: None,
            pointee: None,
        };
        Self { ty, storage }
    }

    pub fn integer(ty: SafeType, int: Int) -> Self {
        Self::new(ty, StorageKind::Number(Scalar::Int(int)))
    }

    /// An array of such values, whose `length` is `None` if only the call tells it.
    pub fn list(self, length: Option<u64>) -> Self {
        Self { ty: SafeType::List(Box::new(self.ty)), storage: Storage { length, ..self.storage } }
    }

    /// If it is a handle, the caller does not get to own it.
    pub fn never_new(mut self) -> Self {
        self.storage.handle = self.storage.handle.and(Some(HandleRole::Existing));
        self
    }

    pub fn borrowed(self) -> Self {
        Self { ty: SafeType::Borrowed(Box::new(self.ty)), ..self }
    }

    /// It is an `Option` unless there are no markers.
    pub fn with_markers(self, missing: Markers) -> Self {
        let ty = if missing == Markers::NONE { self.ty } else { self.ty.optional() };
        Self { ty, storage: Storage { missing, ..self.storage } }
    }
}
