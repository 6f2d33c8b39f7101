//! Defines structs, unions and enums, with the layouts that the compiler gives them.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use clang_sys::{CXCursor_CXXBaseSpecifier, CXCursor_EnumConstantDecl};

use super::Types;
use crate::layout;
use crate::model::{Enum, Field, Layout, Record, Type, TypeDef, TypeKind, Variant};
use crate::parse::byte_order::stated_as_big_endian;
use crate::parse::clang::Cursor;
use crate::parse::comment::doc;
use crate::parse::ctypes::{check_expressible, identifier, innermost_tag, keyword, scalar};

pub(super) const BIG_ENDIAN: &str = "they are stored big-endian";

impl<'a> Types<'a> {
    pub(super) fn tag(&mut self, tag: Cursor<'a>, made_up: Option<&str>) -> Result<Type, String> {
        let tag = self.names.unified(tag);
        if let Some(name) = self.started.get(&tag.canonical()) {
            return Ok(Type::Named(name.clone()));
        }
        let name = self.names.choose(tag, made_up).ok_or("it uses a type that has no name in C")?;
        self.started.insert(tag.canonical(), name.clone());
        let typedef = self.names.naming_typedef(tag);
        let definition = TypeDef {
            kind: self.kind(tag, &name),
            is_anonymous: self.names.is_unnamed(tag),
            raised_alignment: typedef.and_then(|typedef| self.report_alignment(&name, typedef)),
            rename: None,
            doc: typedef
                .map(doc)
                .filter(|comment| !comment.0.is_empty())
                .unwrap_or_else(|| doc(tag)),
        };
        self.defined.insert(name.clone(), definition);
        Ok(Type::Named(name))
    }

    fn kind(&mut self, tag: Cursor<'a>, name: &str) -> TypeKind {
        // An enum that is declared with its integer type has a layout without a definition.
        let Some(layout) = tag.ty().layout() else { return TypeKind::Incomplete };
        if let Some(cause) = self.disputed.cause(tag.ty()) {
            self.left_out.insert(name.into(), format!("bound without its fields or size: {cause}"));
            return TypeKind::Incomplete;
        }
        if keyword(tag) == Some("enum") {
            return match enumeration(tag) {
                Some(definition) => TypeKind::Enum(definition),
                None => self.blob(name, layout, "its values are no integers of up to 64 bits"),
            };
        }
        let record = self.fields(tag, name).and_then(|fields| {
            let record = Record { is_union: keyword(tag) == Some("union"), layout, fields };
            layout::arrange(&record).ok_or("Rust cannot state its layout")?;
            Ok(record)
        });
        record.map_or_else(|reason: String| self.blob(name, layout, &reason), TypeKind::Record)
    }

    /// Reports a type that is bound as bytes.
    pub(super) fn blob(&mut self, name: &str, layout: Layout, reason: &str) -> TypeKind {
        self.left_out.insert(name.into(), format!("bound without its fields: {reason}"));
        TypeKind::Blob(layout)
    }

    fn fields(&mut self, tag: Cursor<'a>, owner: &str) -> Result<Vec<Field>, String> {
        // The prelude declares these for numbers that not every clang has.
        match &*tag.spelling() {
            "bindsmith_float16" => return Err("Rust has no `_Float16`".into()),
            name if name.starts_with("bindsmith_decimal") => {
                return Err("Rust has no decimal floating point".into());
            }
            _ => {}
        }
        let has_base = tag.children().iter().any(|child| child.kind() == CXCursor_CXXBaseSpecifier);
        if has_base || !tag.ty().is_plain_data() {
            return Err("it is a C++ class".into());
        }
        let by_typedef = self.names.naming_typedef(tag).and_then(stated_as_big_endian);
        if by_typedef == Some(true) || self.surroundings.byte_order.is_big_endian(tag) {
            return Err(BIG_ENDIAN.into());
        }
        let mut fields = Vec::new();
        for field in tag.ty().fields() {
            let (c_name, bit_width) = (identifier(field), field.bit_width());
            // An unnamed bit-field is padding.
            if c_name.is_none() && bit_width.is_some() {
                continue;
            }
            check_expressible(field.ty())?;
            let inner = innermost_tag(field.ty());
            let name =
                c_name.clone().or_else(|| member_name(inner?)).ok_or("it has an empty member")?;
            let ty = self.convert(field.ty(), Some(&format!("{owner}_{name}")))?;
            if bit_width.and(inner).is_some_and(|tag| enumeration(tag).is_none()) {
                return Err("it has a bit-field of an enum that is bound as bytes".into());
            }
            fields.push(Field {
                ty,
                name,
                is_anonymous: c_name.is_none(),
                rename: None,
                layout: field.ty().canonical().layout().ok_or("a field has no size")?,
                bit_offset: self.surroundings.offsets.of(field)?,
                bit_width,
                doc: doc(field),
            });
        }
        Ok(fields)
    }
}

/// Names an unnamed member after its first field, so that the name does not depend on its position.
fn member_name(tag: Cursor) -> Option<String> {
    let first =
        tag.ty().fields().into_iter().find_map(|field| {
            identifier(field).or_else(|| member_name(innermost_tag(field.ty())?))
        })?;
    Some(format!("{first}_{}", keyword(tag)?))
}

pub fn enumeration(tag: Cursor) -> Option<Enum> {
    let Type::Int(repr) = scalar(tag.enum_type())? else { return None };
    let variant = |value: Cursor| Variant {
        same_as: None,
        name: value.spelling(),
        value: if repr.is_signed { value.signed_value() } else { value.unsigned_value() },
        doc: doc(value),
    };
    let variants =
        tag.children().into_iter().filter(|child| child.kind() == CXCursor_EnumConstantDecl);
    Some(Enum {
        repr,
        variants: variants.map(variant).collect(),
        is_flags: false,
        is_status: false,
    })
}
