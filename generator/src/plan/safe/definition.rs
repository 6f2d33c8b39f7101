//! The definitions of a safe crate's types, as data.

use std::ops::RangeInclusive;

use super::enums::{Flag, SafeVariant};
use super::safe_type::SafeType;
use super::storage::Places;
use super::wrapper::Wrapper;
use crate::model::Int;
use crate::rules::Text;

pub struct SafeTypeDef {
    pub name: Text,
    /// The C name under which its rule is, or would be.
    pub key: String,
    /// `None` if C has no name for it.
    pub c_name: Option<String>,
    pub doc: Option<String>,
    pub is_public: bool,
    pub definition: Definition,
    /// Some wrapper passes it to C.
    pub is_input: bool,
    /// The field of a struct that says whether the others are valid.
    pub status: Option<PlacedField>,
    /// It is `Copy`, `Eq` and `Hash`.
    pub is_copy: bool,
    /// It is only ever passed to C.
    pub is_query: bool,
}

pub enum Definition {
    Enum {
        variants: Vec<SafeVariant>,
        /// If it is written and parsed as its C names, the start of those that may be left out.
        text_prefix: Option<String>,
    },
    Flags(Vec<Flag>),
    Struct(Vec<SafeField>),
    Tagged(TaggedUnion),
    Handle {
        holder: Int,
        /// It is owned, or keeps an owned handle alive. If not, it lasts as long as the session.
        has_resource: bool,
        destructor: Option<Box<Wrapper>>,
    },
}

/// A field of a C struct, and where each release keeps it.
pub struct PlacedField {
    pub c_name: String,
    pub places: Places,
}

pub struct SafeField {
    pub name: String,
    pub c_name: String,
    pub doc: Option<String>,
    pub ty: SafeType,
    pub source: FieldSource,
}

#[allow(clippy::large_enum_variant, reason = "nearly every field is the large one")]
pub enum FieldSource {
    Stored(StoredField),
    /// A tagged union, which reads itself from the whole struct.
    Tagged,
}

pub struct StoredField {
    pub places: Places,
    /// The field that says how many of its elements are valid.
    pub count: Option<PlacedField>,
    /// For a pointer: the array that the wrapper provides when C fills the struct.
    pub provision: Option<Provision>,
    pub variation: Option<Variation>,
    /// If it has no value, then the whole struct has none.
    pub decides_presence: bool,
}

pub struct Provision {
    /// The field that tells C how many elements there is room for, if it is not the count.
    pub room: Option<PlacedField>,
    pub capacity: Option<u64>,
}

/// Where a field is read while a sibling's value is in a range.
pub struct Variation {
    pub sibling: PlacedField,
    pub range: RangeInclusive<i64>,
    pub places: Places,
}

/// A union or number, and the enum that says how it is read.
pub struct TaggedUnion {
    /// `None` if the tag is a parameter of the call.
    pub tag: Option<PlacedField>,
    pub tag_type: SafeType,
    pub cases: Vec<Case>,
}

/// One variant of a tagged union. It has the name of its tag's variant.
pub struct Case {
    pub name: String,
    pub doc: Option<String>,
    pub ty: SafeType,
    pub member: PlacedField,
}

impl SafeField {
    pub fn stored(&self) -> Option<&StoredField> {
        if let FieldSource::Stored(stored) = &self.source { Some(stored) } else { None }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self.ty, SafeType::Optional(_))
    }
}

/// What the constructor of a struct takes. Their order is the oldest release's, which no bump changes.
pub fn required_fields(fields: &[SafeField]) -> Vec<&SafeField> {
    let mut required: Vec<_> = fields.iter().filter(|field| !field.is_optional()).collect();
    required.sort_by_key(|field| {
        let oldest = field.stored().and_then(|stored| stored.places.first());
        oldest.map(|place| (place.storage.offset, place.storage.bits))
    });
    required
}

impl SafeTypeDef {
    /// A public type that has no documentation and no name in C.
    pub fn new(name: Text, key: String, definition: Definition) -> Self {
        Self {
            name,
            key,
            c_name: None,
            doc: None,
            is_public: true,
            definition,
            is_input: false,
            status: None,
            is_copy: false,
            is_query: false,
        }
    }

    pub fn destructor(&self) -> Option<&Wrapper> {
        match &self.definition {
            Definition::Handle { destructor, .. } => destructor.as_deref(),
            _ => None,
        }
    }

    /// The places of its fields or members.
    pub fn places(&self) -> Vec<&Places> {
        match &self.definition {
            Definition::Struct(fields) => {
                fields.iter().filter_map(SafeField::stored).map(|stored| &stored.places).collect()
            }
            Definition::Tagged(union) => {
                union.cases.iter().map(|case| &case.member.places).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The types that it is built from directly.
    pub fn parts(&self) -> Vec<&SafeType> {
        match &self.definition {
            Definition::Struct(fields) => fields.iter().map(|field| &field.ty).collect(),
            Definition::Tagged(union) => {
                union.cases.iter().map(|case| &case.ty).chain([&union.tag_type]).collect()
            }
            _ => Vec::new(),
        }
    }
}
