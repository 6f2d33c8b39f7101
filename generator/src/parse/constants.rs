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
pub fn settle(
    evaluator: &Evaluator,
    header: &mut Header,
    candidates: BTreeMap<String, Doc>,
) -> Option<()> {
    let names: Vec<_> = candidates.keys().cloned().collect();
    let (mut meanings, declared) = (evaluate(evaluator, header, &names)?, header.functions.clone());
    for (name, doc) in candidates {
        let reason = match meanings.remove(&name) {
            Some(Meaning::Constant(ty, value)) => {
                header.constants.insert(name, Constant { ty, value, doc });
                continue;
            }
            Some(Meaning::Function(target)) => match declared.get(&target) {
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

/// What a name stands for.
enum Meaning {
    Constant(Type, Literal),
    /// As after `#define f f_v2`.
    Function(String),
}

/// `names` may be macros, enum values or `static const` variables.
fn evaluate(
    evaluator: &Evaluator,
    header: &Header,
    names: &[String],
) -> Option<BTreeMap<String, Meaning>> {
    let (mut meanings, mut pointers) = (BTreeMap::new(), BTreeMap::new());
    let values: Vec<_> = names.iter().map(|name| format!("({name})")).collect();
    evaluator.visit(&[], &values, |index, probe| {
        let name = &names[index];
        let core = core(probe);
        let meaning = match core.kind() {
            CXCursor_StringLiteral => text(&core.spelling()),
            CXCursor_FunctionDecl => Some(Meaning::Function(core.spelling())),
            _ => {
                pointers.extend(pointer(header, probe.ty()).map(|ty| (name.clone(), ty)));
                number(header, probe)
            }
        };
        meanings.extend(meaning.map(|it| (name.clone(), it)));
    })?;
    // The compiler gives a pointer's value only as an integer.
    let names: Vec<_> = pointers.keys().cloned().collect();
    let addresses: Vec<_> = names.iter().map(|name| format!("(__INTPTR_TYPE__)({name})")).collect();
    evaluator.visit(&[], &addresses, |index, probe| {
        let name = &names[index];
        let found = pointers.remove(name).zip(probe.evaluate());
        meanings.extend(found.map(|(ty, value)| (name.clone(), Meaning::Constant(ty, value))));
    })?;
    Some(meanings)
}

fn number(header: &Header, probe: Cursor) -> Option<Meaning> {
    let (value, ty) = (probe.evaluate()?, probe.ty().canonical());
    match value {
        Literal::Float(number) if !number.is_finite() => None,
        // Not an integer's typedef, which versions of clang keep through different operators.
        _ => Some(Meaning::Constant(named(header, ty).or(scalar(ty))?, value)),
    }
}

/// What a pointer's initialiser is, within parentheses and behind names.
fn core<'a>(probe: Cursor<'a>) -> Cursor<'a> {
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
    // A variable may name itself.
    let steps =
        std::iter::successors(Some(probe), inner).take(if is_pointer { DEEPEST } else { 1 });
    steps.last().unwrap_or(probe)
}

/// From a literal as clang prints it. `None` for a wide one, and for one with a zero within it.
fn text(literal: &str) -> Option<Meaning> {
    let inner = literal.trim_start_matches("u8").strip_prefix('"')?.strip_suffix('"')?;
    let (mut rest, mut bytes) = (inner.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', b'0'..=b'3', ..] => {
                (u8::from_str_radix(str::from_utf8(rest.get(1..4)?).ok()?, 8).ok()?, 4)
            }
            [b'\\', letter, ..] => {
                (b"abtnvfr".iter().zip(7..).find(|it| *it.0 == letter).map_or(letter, |it| it.1), 2)
            }
            _ => (rest[0], 1),
        };
        bytes.push(Some(byte).filter(|it| *it != 0)?);
        rest = &rest[length..];
    }
    let ty = Type::Pointer { to: Box::new(Type::Char), is_const: true };
    Some(Meaning::Constant(ty, Literal::Text(bytes)))
}

fn named(header: &Header, ty: CType) -> Option<Type> {
    let spelling = ty.spelling();
    let words: Vec<_> = spelling
        .split(' ')
        .filter(|it| !["const", "enum", "struct", "union"].contains(it))
        .collect();
    let [name] = words[..] else { return None };
    header.types.contains_key(name).then(|| Type::Named(name.into()))
}

fn pointer(header: &Header, ty: CType) -> Option<Type> {
    let to = Some(ty.canonical()).filter(|it| it.kind() == CXType_Pointer)?.pointee();
    let target = match to.kind() {
        CXType_Void => Some(Type::Void),
        CXType_Char_S => Some(Type::Char),
        CXType_Record | CXType_Enum => named(header, to).or(scalar(to)),
        // Nothing else has a name, and spelling out a function type can take exponential time.
        _ => scalar(to),
    };
    named(header, ty)
        .or(target.map(|it| Type::Pointer { to: Box::new(it), is_const: to.is_const() }))
}
