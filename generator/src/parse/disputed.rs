//! Finds the types to which gcc and clang give different layouts, so that clang's must not be used.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::HashMap;

use clang_sys::*;

use super::clang::{CType, Cursor, Location};

#[derive(Default)]
pub struct DisputedLayouts<'a> {
    /// The answer for each tag that has been looked at.
    known: HashMap<Cursor<'a>, Option<&'static str>>,
}

impl<'a> DisputedLayouts<'a> {
    /// What the compilers disagree about, if that is in the type or in one that it holds.
    pub fn cause(&mut self, ty: CType<'a>) -> Option<&'static str> {
        let ty = ty.canonical();
        match ty.kind() {
            CXType_ConstantArray | CXType_IncompleteArray => self.cause(ty.element()),
            CXType_Record | CXType_Enum => {
                let tag = ty.declaration();
                if let Some(cause) = self.known.get(&tag) {
                    return *cause;
                }
                let cause = inherited_attribute(tag)
                    .or_else(|| ty.fields().into_iter().find_map(|field| self.of_field(field)));
                self.known.insert(tag, cause);
                cause
            }
            _ => None,
        }
    }

    fn of_field(&mut self, field: Cursor<'a>) -> Option<&'static str> {
        let mut ty = field.ty().canonical();
        while matches!(ty.kind(), CXType_ConstantArray | CXType_IncompleteArray) {
            ty = ty.element();
        }
        if ty.kind() == CXType_Enum && ty.align() != ty.declaration().enum_type().align() {
            return Some("gcc ignores the alignment of an enum, and clang obeys it");
        }
        self.cause(ty)
    }

    pub fn has_found_any(&self) -> bool {
        self.known.values().any(Option::is_some)
    }
}

/// Looks for `packed` or `aligned` that a definition has only from an earlier declaration.
fn inherited_attribute(tag: Cursor) -> Option<&'static str> {
    if tag.canonical() == tag {
        return None;
    }
    let (start, attributes) = (tag.start(), tag.attributes());
    let is_own = |attribute: &Cursor| {
        let Location { file, position } = attribute.location();
        file == start.file
            && (position.line, position.column) >= (start.position.line, start.position.column)
    };
    let is_only_inherited = |kind| {
        let mut of_kind = attributes.iter().filter(|attribute| attribute.kind() == kind).peekable();
        of_kind.peek().is_some() && !of_kind.any(is_own)
    };
    [CXCursor_PackedAttr, CXCursor_AlignedAttr]
        .into_iter()
        .any(is_only_inherited)
        .then_some("gcc ignores an attribute on a forward declaration, and clang obeys it")
}
