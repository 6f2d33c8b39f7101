//! Has the compiler give each macro its type and value, which bindgen only estimates.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::BTreeMap;

use clang_sys::*;

use super::clang::{CType, Cursor};
use super::ctypes::scalar;
use super::evaluator::Evaluator;
use super::nesting::DEEPEST;
use crate::model::{Constant, Doc, Header, Literal, Type};

pub const NO_CONSTANT: &str =
    "it is undefined again, or no integer, finite `double`, plain string or address";

/// Adds each candidate to `header`: as a constant, as another name for a function, or as left out.
pub fn add_all(
    evaluator: &Evaluator,
    header: &mut Header,
    candidates: BTreeMap<String, Doc>,
) -> Option<()> {
    let names: Vec<_> = candidates.keys().cloned().collect();
    let (mut expansions, declared) =
        (evaluate(evaluator, header, &names)?, header.functions.clone());
    for (name, doc) in candidates {
        let reason = match expansions.remove(&name) {
            Some(Expansion::Constant(ty, value)) => {
                header.constants.insert(name, Constant { ty, value, doc });
                continue;
            }
            Some(Expansion::FromSize { ty, value, measured }) => {
                header.sizes_in_constants.insert(name.clone(), measured);
                header.constants.insert(name, Constant { ty, value, doc });
                continue;
            }
            Some(Expansion::Function(target)) => match declared.get(&target) {
                Some(function) => match header.functions.insert(name.clone(), function.clone()) {
                    Some(first) if first.symbol != function.symbol => {
                        "a macro gives its name to a later version, so its first is out of reach"
                    }
                    _ => continue,
                },
                None => {
                    header.functions.remove(&name);
                    "it names a function that is not bound"
                }
            },
            None => NO_CONSTANT,
        };
        header.left_out.entry(name).or_insert(reason.into());
    }
    Some(())
}

/// What a candidate's name stands for.
enum Expansion {
    Constant(Type, Literal),
    /// A constant that is made from the size of the type `measured`.
    FromSize {
        ty: Type,
        value: Literal,
        measured: String,
    },
    /// The name of a function, as after `#define f f_v2`.
    Function(String),
}

/// Asks the compiler what each name stands for. They may be macros, enum values or `static const`
/// variables.
fn evaluate(
    evaluator: &Evaluator,
    header: &Header,
    names: &[String],
) -> Option<BTreeMap<String, Expansion>> {
    let (mut expansions, mut pointers) = (BTreeMap::new(), BTreeMap::new());
    let values: Vec<_> = names.iter().map(|name| format!("({name})")).collect();
    evaluator.visit(&[], &values, |index, probe| {
        let name = &names[index];
        let underlying = underlying(probe);
        let expansion = match underlying.kind() {
            CXCursor_StringLiteral => text(&underlying.spelling()),
            CXCursor_FunctionDecl => Some(Expansion::Function(underlying.spelling())),
            _ => {
                pointers.extend(pointer(header, probe.ty()).map(|ty| (name.clone(), ty)));
                number(header, probe)
            }
        };
        expansions.extend(expansion.map(|expansion| (name.clone(), expansion)));
    })?;
    // The compiler gives a pointer's value only as an integer.
    let names: Vec<_> = pointers.keys().cloned().collect();
    let addresses: Vec<_> = names.iter().map(|name| format!("(__INTPTR_TYPE__)({name})")).collect();
    evaluator.visit(&[], &addresses, |index, probe| {
        let name = &names[index];
        let found = pointers.remove(name).zip(probe.evaluate());
        expansions.extend(found.map(|(ty, value)| (name.clone(), Expansion::Constant(ty, value))));
    })?;
    Some(expansions)
}

fn number(header: &Header, probe: Cursor) -> Option<Expansion> {
    let (value, ty) = (probe.evaluate()?, probe.ty().canonical());
    match value {
        Literal::Float(number) if !number.is_finite() => None,
        // The canonical type is used, since versions of clang differ in which operators keep a typedef.
        _ => {
            let ty = named(header, ty).or(scalar(ty))?;
            Some(match measured(header, probe) {
                Some(measured) => Expansion::FromSize { ty, value, measured },
                None => Expansion::Constant(ty, value),
            })
        }
    }
}

/// The type of a `sizeof` within an expression.
fn measured(header: &Header, probe: Cursor) -> Option<String> {
    let mut pending = vec![probe];
    while let Some(cursor) = pending.pop() {
        let children = cursor.children();
        if cursor.kind() == CXCursor_UnaryExpr
            && let Some(Type::Named(name)) =
                children.first().and_then(|operand| named(header, operand.ty()))
        {
            return Some(name);
        }
        pending.extend(children);
    }
    None
}

/// The expression that initialises a pointer, after following parentheses, casts to strings and
/// variables.
fn underlying<'a>(probe: Cursor<'a>) -> Cursor<'a> {
    let inner = |cursor: &Cursor<'a>| {
        let is_text = cursor.ty().canonical().pointee().kind() == CXType_Char_S;
        match cursor.kind() {
            CXCursor_DeclRefExpr => Some(cursor.referenced()),
            CXCursor_VarDecl | CXCursor_ParenExpr | CXCursor_UnexposedExpr => {
                cursor.children().pop()
            }
            CXCursor_CStyleCastExpr if is_text => cursor.children().pop(),
            _ => None,
        }
    };
    let is_pointer = probe.ty().canonical().kind() == CXType_Pointer;
    // The steps are limited, since a variable may be initialised with itself.
    let steps =
        std::iter::successors(Some(probe), inner).take(if is_pointer { DEEPEST } else { 1 });
    steps.last().unwrap_or(probe)
}

/// Decodes a string literal as clang prints it. Returns `None` for a wide one, or one that contains
/// a zero.
fn text(literal: &str) -> Option<Expansion> {
    let inner = literal.trim_start_matches("u8").strip_prefix('"')?.strip_suffix('"')?;
    let (mut rest, mut bytes) = (inner.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', b'0'..=b'3', ..] => {
                (u8::from_str_radix(str::from_utf8(rest.get(1..4)?).ok()?, 8).ok()?, 4)
            }
            [b'\\', letter, ..] => {
                // These escapes stand for the consecutive codes 7 to 13.
                let mut escapes = b"abtnvfr".iter().zip(7..);
                (escapes.find(|(escape, _)| **escape == letter).map_or(letter, |(_, code)| code), 2)
            }
            _ => (rest[0], 1),
        };
        bytes.push(Some(byte).filter(|byte| *byte != 0)?);
        rest = &rest[length..];
    }
    let ty = Type::Pointer { to: Box::new(Type::Char), is_const: true };
    Some(Expansion::Constant(ty, Literal::Text(bytes)))
}

/// The header's type of this name, if it has one.
fn named(header: &Header, ty: CType) -> Option<Type> {
    let spelling = ty.spelling();
    let words: Vec<_> = spelling
        .split(' ')
        .filter(|word| !["const", "enum", "struct", "union"].contains(word))
        .collect();
    let [name] = words[..] else { return None };
    header.types.contains_key(name).then(|| Type::Named(name.into()))
}

fn pointer(header: &Header, ty: CType) -> Option<Type> {
    let to = Some(ty.canonical()).filter(|canonical| canonical.kind() == CXType_Pointer)?.pointee();
    let target = match to.kind() {
        CXType_Void => Some(Type::Void),
        CXType_Char_S => Some(Type::Char),
        CXType_Record | CXType_Enum => named(header, to).or(scalar(to)),
        // Nothing else has a name, and spelling out a function type can take exponential time.
        _ => scalar(to),
    };
    named(header, ty)
        .or(target.map(|pointee| Type::Pointer { to: Box::new(pointee), is_const: to.is_const() }))
}
