//! Questions about C types that only the compiler can answer.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::HashSet;

use clang_sys::*;

use super::clang::{CType, Cursor};
use crate::model::{Int, Type, Width};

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
        CXType_Char16 | CXType_Char32 => int(false),
        CXType_Enum => scalar(ty.declaration().enum_type()),
        CXType_Float => Some(Type::F32),
        CXType_Double => Some(Type::F64),
        _ => None,
    }
}

/// Converts one of C's own types for a declaration, where `char` and `long` keep their names.
pub fn builtin(ty: CType) -> Option<Type> {
    match ty.kind() {
        CXType_Void => Some(Type::Void),
        CXType_Char_S | CXType_Char_U => Some(Type::Char),
        CXType_Long | CXType_ULong if ty.size()? == 8 => {
            Some(Type::Int(Int { is_signed: ty.kind() == CXType_Long, width: Width::Long }))
        }
        CXType_Int128 | CXType_UInt128 => {
            Some(Type::Int(Int::new(ty.kind() == CXType_Int128, 128)))
        }
        // C++'s own `wchar_t` is unsigned on some targets, and is bound so on all.
        CXType_WChar => Some(Type::Int(Int::new(false, u32::try_from(ty.size()? * 8).ok()?))),
        _ => scalar(ty),
    }
}

/// The integer that Rust has for a standard name such as `uint32_t` or `size_t`.
pub fn standard_name(name: &str) -> Option<Int> {
    match name.strip_suffix("_t")? {
        "size" | "uintptr" => Some(Int::ADDRESS),
        "ssize" | "intptr" | "ptrdiff" => Some(Int { is_signed: true, ..Int::ADDRESS }),
        stem => {
            let bits = stem.strip_prefix('u').unwrap_or(stem).strip_prefix("int")?;
            let bits = ["8", "16", "32", "64"].contains(&bits).then(|| bits.parse().ok())??;
            Some(Int::new(!stem.starts_with('u'), bits))
        }
    }
}

/// The integer for a typedef that has a standard name, unless the header gives it another meaning.
pub fn standard_integer(name: &str, target: CType) -> Option<Int> {
    standard_name(name).filter(|int| {
        target.canonical().kind() != CXType_Enum && scalar(target) == Some(Type::Int(int.fixed()))
    })
}

pub fn is_function(ty: CType) -> bool {
    matches!(ty.canonical().kind(), CXType_FunctionProto | CXType_FunctionNoProto)
}

/// libclang calls `int f()` variadic too, which is bound as having no parameters.
pub fn is_variadic(function: CType) -> bool {
    function.is_variadic() && !function.params().is_empty()
}

pub fn is_aggregate(ty: CType) -> bool {
    matches!(ty.canonical().kind(), CXType_Record | CXType_ConstantArray | CXType_IncompleteArray)
}

/// Whether a type is `const`, also if only a typedef says so, or only its elements are.
pub fn is_const(ty: CType) -> bool {
    ty.canonical().is_const() || array_element(ty.canonical()).is_some_and(is_const)
}

/// The type of an array's elements, as it is written, also where a typedef names the array.
pub fn array_element(ty: CType<'_>) -> Option<CType<'_>> {
    let is_array = |ty: CType| {
        matches!(ty.kind(), CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray)
    };
    match ty.kind() {
        _ if !is_array(ty.canonical()) => None,
        _ if is_array(ty) => Some(ty.element()),
        CXType_Elaborated => array_element(ty.named()),
        CXType_Typedef => array_element(ty.declaration().typedef_target()),
        _ => Some(ty.canonical().element()),
    }
}

/// The first member of a transparent union, which is what C passes for it. It is `None` if the
/// union itself is passed in the same way, as it is for a pointer or an integer of full width.
pub fn transparent_member(ty: CType<'_>) -> Option<CType<'_>> {
    let union =
        Some(ty.canonical().declaration()).filter(|tag| tag.kind() == CXCursor_UnionDecl)?;
    if !union.has_attributes() || !union.printed().contains("transparent_union") {
        return None;
    }
    let first = ty.canonical().fields().first()?.ty();
    let is_wide = matches!(scalar(first), Some(Type::Int(int)) if int.bits() >= 32);
    (!is_wide && first.canonical().kind() != CXType_Pointer).then_some(first)
}

/// Fails for a type that Rust lacks, or would pass in another way.
pub fn check_expressible(ty: CType) -> Result<(), String> {
    check_parts(ty, &mut HashSet::new())
}

/// `checked` holds the function types seen so far, which typedefs can repeat exponentially often.
fn check_parts<'a>(ty: CType<'a>, checked: &mut HashSet<CType<'a>>) -> Result<(), String> {
    let ty = ty.canonical();
    match ty.kind() {
        CXType_Pointer if ty.size() != Some(8) => Err("Rust has no 32-bit pointer".into()),
        CXType_Pointer => check_parts(ty.pointee(), checked),
        CXType_ConstantArray | CXType_IncompleteArray => check_parts(ty.element(), checked),
        // A parameter's outer array has decayed to a pointer by now, so this is an inner one.
        CXType_VariableArray => Err("Rust has no array whose rows have a variable length".into()),
        CXType_FunctionProto | CXType_FunctionNoProto if !checked.insert(ty) => Ok(()),
        CXType_FunctionProto | CXType_FunctionNoProto if ty.convention() != CXCallingConv_C => {
            Err("it has another calling convention than the target's".into())
        }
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
