//! Questions about C types that only the compiler can answer.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::HashSet;

use clang_sys::*;

use super::clang::{CType, Cursor};
use crate::model::{Int, Type};

/// Converts a scalar. An integer gets a fixed width, so that a 64-bit one has 64 bits on every
/// target.
pub fn scalar(ty: CType) -> Option<Type> {
    let ty = ty.canonical();
    let int = |is_signed| Some(Type::Int(Int::new(is_signed, u32::try_from(ty.size()? * 8).ok()?)));
    match ty.kind() {
        CXType_Bool => Some(Type::Bool),
        CXType_Char_U | CXType_UChar | CXType_UShort | CXType_UInt | CXType_ULong
        | CXType_ULongLong => int(false),
        CXType_Char_S | CXType_SChar | CXType_Short | CXType_Int | CXType_Long
        | CXType_LongLong => int(true),
        CXType_WChar => int(ty.size()? == 4),
        CXType_Enum => scalar(ty.declaration().enum_type()),
        CXType_Float => Some(Type::F32),
        CXType_Double => Some(Type::F64),
        _ => None,
    }
}

/// Fails for a type that bindgen would turn into one with another calling convention.
pub fn check_expressible(ty: CType) -> Result<(), String> {
    check_parts(ty, &mut HashSet::new())
}

/// `checked` holds the function types seen so far, which typedefs can repeat exponentially often.
fn check_parts<'a>(ty: CType<'a>, checked: &mut HashSet<CType<'a>>) -> Result<(), String> {
    let ty = ty.canonical();
    match ty.kind() {
        CXType_Pointer => check_parts(ty.pointee(), checked),
        CXType_ConstantArray | CXType_IncompleteArray => check_parts(ty.element(), checked),
        // A parameter's outer array has decayed to a pointer by now, so this is an inner one.
        CXType_VariableArray => Err("Rust has no array whose rows have a variable length".into()),
        CXType_FunctionProto | CXType_FunctionNoProto if !checked.insert(ty) => Ok(()),
        CXType_FunctionProto | CXType_FunctionNoProto => ty
            .params()
            .into_iter()
            .chain([ty.result()])
            .try_for_each(|part| check_parts(part, checked)),
        CXType_Void | CXType_Record | CXType_Enum | CXType_Int128 | CXType_UInt128 => Ok(()),
        _ if scalar(ty).is_some() => Ok(()),
        CXType_Vector | CXType_ExtVector => Err("Rust has no portable vector type".into()),
        _ => Err(format!("Rust has no `{}`", ty.spelling())),
    }
}

/// The struct, union or enum that a type is, points to or is an array of.
pub fn innermost_tag(ty: CType<'_>) -> Option<Cursor<'_>> {
    let ty = ty.canonical();
    match ty.kind() {
        CXType_Pointer => innermost_tag(ty.pointee()),
        CXType_ConstantArray | CXType_IncompleteArray => innermost_tag(ty.element()),
        CXType_Record | CXType_Enum => Some(ty.declaration()),
        _ => None,
    }
}

/// The keyword that declares a tag: `struct`, `union` or `enum`.
pub fn keyword(cursor: Cursor) -> Option<&'static str> {
    match cursor.kind() {
        CXCursor_StructDecl => Some("struct"),
        CXCursor_UnionDecl => Some("union"),
        CXCursor_EnumDecl => Some("enum"),
        _ => None,
    }
}

/// A declaration's name. It is `None` for an unnamed one, for which each version of libclang makes
/// up different text.
pub fn identifier(cursor: Cursor) -> Option<String> {
    Some(cursor.spelling()).filter(|name| !name.is_empty() && !name.contains(['(', ' ']))
}
