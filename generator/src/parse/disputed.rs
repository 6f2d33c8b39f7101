//! Finds the types to which gcc and clang give different layouts, so that clang's must not be used.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::HashMap;

use clang_sys::*;

use super::clang::{CType, Cursor, Location};
use super::ctypes::identifier;

const LAYOUT_ATTRIBUTES: [CXCursorKind; 2] = [CXCursor_PackedAttr, CXCursor_AlignedAttr];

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
                    .or_else(|| changed_packing(tag))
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
        let is_raised = field.ty().align() > field.ty().canonical().align();
        if field.bit_width().is_some() && is_raised {
            return Some("gcc and clang differ on a bit-field whose typedef is aligned");
        }
        let is_about_layout = |attribute: &Cursor| LAYOUT_ATTRIBUTES.contains(&attribute.kind());
        let is_unnamed = field.bit_width().is_none() && identifier(field).is_none();
        if is_unnamed && field.attributes().iter().any(is_about_layout) {
            return Some("gcc ignores an attribute before an unnamed member, and clang obeys it");
        }
        self.cause(ty)
    }

    pub fn has_found_any(&self) -> bool {
        self.known.values().any(Option::is_some)
    }
}

/// Looks for a `#pragma pack` between a record's braces that is not undone there.
fn changed_packing(tag: Cursor) -> Option<&'static str> {
    if tag.kind() == CXCursor_EnumDecl {
        return None;
    }
    let (tokens, mut depth) = (tag.tokens(), 0);
    for pragma in tokens.windows(4).filter(|words| words[..2] == ["pragma", "pack"]) {
        depth += match &*pragma[3] {
            "push" => 1,
            "pop" | ")" => -1,
            _ => i32::from(depth == 0),
        };
    }
    (depth != 0).then_some("gcc takes the packing at a record's end, and clang at its start")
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
    LAYOUT_ATTRIBUTES
        .into_iter()
        .any(is_only_inherited)
        .then_some("gcc ignores an attribute on a forward declaration, and clang obeys it")
}
