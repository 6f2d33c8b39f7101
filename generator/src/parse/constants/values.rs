//! Reads the type and the value of a constant from the variable that the compiler made for it.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use clang_sys::*;

use super::Candidates;
use crate::model::{Header, Literal, Type};
use crate::parse::clang::{CType, Cursor};
use crate::parse::ctypes::{self, scalar};
use crate::parse::disputed::DisputedLayouts;
use crate::parse::initializer::{self, LARGEST_CONSTANT};
use crate::parse::nesting::DEEPEST;
use crate::parse::strings;

/// What a candidate's name stands for.
#[derive(Clone)]
pub enum Expansion {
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

pub struct ValueReader<'a> {
    pub header: &'a Header,
    pub candidates: &'a Candidates,
}

impl ValueReader<'_> {
    /// Reads a number, a string or a function from a variable that is initialised with it. Returns
    /// `None` for anything else.
    pub fn simple(&self, probe: Cursor) -> Option<Result<Expansion, String>> {
        let underlying = underlying(probe);
        match underlying.kind() {
            CXCursor_StringLiteral => return self.text(underlying),
            CXCursor_FunctionDecl => return Some(Ok(Expansion::Function(underlying.spelling()))),
            _ => {}
        }
        if let Some(cause) =
            self.candidates.has_disputed_layouts.then(|| disputed_part(probe)).flatten()
        {
            return Some(Err(format!("it depends on a layout that is not certain: {cause}")));
        }
        // The canonical type is used, since versions of clang differ in which operators keep a typedef.
        let ty = probe.ty().canonical();
        let ty = scalar(ty).map(|plain| self.named(ty).unwrap_or(plain))?;
        let value = match probe.evaluate().filter(|_| !initializer::reads_an_aggregate(probe))? {
            Literal::Float(number) => initializer::float(number),
            value => Ok(value),
        };
        Some(value.map(|value| match self.measured(probe) {
            Some(measured) => Expansion::FromSize { ty, value, measured },
            None => Expansion::Constant(ty, value),
        }))
    }

    /// The type of a `sizeof` within an expression.
    fn measured(&self, probe: Cursor) -> Option<String> {
        let mut pending = vec![probe];
        while let Some(cursor) = pending.pop() {
            let children = cursor.children();
            if cursor.kind() == CXCursor_UnaryExpr
                && let Some(Type::Named(name)) =
                    children.first().and_then(|operand| self.named(operand.ty()))
            {
                return Some(name);
            }
            pending.extend(children);
        }
        None
    }

    fn text(&self, literal: Cursor) -> Option<Result<Expansion, String>> {
        let (units, ty) = (strings::units(literal)?, literal.ty().canonical());
        // A literal has the type of the array that it fills, which may leave no room for its NUL.
        let is_padded_key = units.ends_with(&[0, 0]) && scalar(ty.element()) != Some(Type::Char);
        let is_bytes = is_padded_key || !units.ends_with(&[0]);
        let array = |of| Type::Array { of: Box::new(of), length: units.len() as u64 };
        let is_narrow = ty.element().size() == Some(1);
        let (ty, value) = match strings::plain_text(&units)
            .filter(|_| is_narrow && !is_bytes && !ends_with_stated_zero(literal))
        {
            Some(text) => {
                (Type::Pointer { to: Box::new(Type::Char), is_const: true }, Literal::Text(text))
            }
            None if ty.size()? > LARGEST_CONSTANT => return Some(Err(too_large())),
            None if is_narrow => {
                (array(Type::Char), Literal::Text(units.iter().map(|unit| *unit as u8).collect()))
            }
            None => {
                let Type::Int(int) = scalar(ty.element())? else { return None };
                let values = units.iter().map(|unit| Literal::Int(int.wrap((*unit).into())));
                (array(Type::Int(int)), Literal::List(values.collect()))
            }
        };
        Some(Ok(Expansion::Constant(ty, value)))
    }

    /// Reads a struct or an array from a variable that is initialised with its address. Returns
    /// `None` unless that is the address of a constant variable or of a compound literal.
    pub fn aggregate(&self, probe: Cursor) -> Option<Result<Expansion, String>> {
        let inner = |cursor: &Cursor<'_>| cursor.kind() == CXCursor_ParenExpr;
        let operand = probe.children().pop()?.children().pop();
        let mut steps = std::iter::successors(operand, |cursor| cursor.children().pop());
        let object = steps
            .find(|cursor| !inner(cursor))
            .filter(|object| ctypes::is_aggregate(object.ty()))?;
        let (declared, initializer) = match object.kind() {
            CXCursor_CompoundLiteralExpr => (None, object),
            CXCursor_DeclRefExpr if ctypes::is_const(object.ty()) => {
                let variable =
                    Some(object.referenced()).filter(|variable| variable.has_initializer())?;
                let candidate = self.candidates.by_name.get(&variable.spelling());
                (
                    candidate.and_then(|candidate| candidate.declared.clone()),
                    variable.children().pop()?,
                )
            }
            _ => return None,
        };
        if object.ty().size()? > LARGEST_CONSTANT {
            return Some(Err(too_large()));
        }
        let unbound = || "its type is from a header that is not bound".to_owned();
        let ty = declared.unwrap_or_else(|| self.stored(object.ty()).ok_or_else(unbound));
        Some(ty.and_then(|ty| {
            let value = initializer::value(self.header, &ty, initializer)?;
            Ok(Expansion::Constant(ty, value))
        }))
    }

    /// The model's type for that of a compound literal.
    fn stored(&self, ty: CType) -> Option<Type> {
        let ty = ty.canonical();
        match ty.kind() {
            CXType_ConstantArray => {
                Some(Type::Array { of: Box::new(self.stored(ty.element())?), length: ty.length()? })
            }
            CXType_Record | CXType_Enum => self.tag_name(ty).cloned().map(Type::Named),
            _ => self.pointer(ty).or_else(|| ctypes::builtin(ty)),
        }
    }

    fn tag_name(&self, ty: CType) -> Option<&String> {
        self.candidates.tag_spellings.get(&ty.declaration().ty().spelling())
    }

    /// The header's type of this name, if it has one.
    fn named(&self, ty: CType) -> Option<Type> {
        let spelling = ty.spelling();
        let words: Vec<_> = spelling
            .split(' ')
            .filter(|word| !["const", "enum", "struct", "union"].contains(word))
            .collect();
        let [name] = words[..] else { return None };
        // A typedef may have the name of a tag, and be another type.
        let is_other = ctypes::keyword(ty.declaration()).is_some()
            && self.tag_name(ty).is_some_and(|own| own != name);
        (self.header.types.contains_key(name) && !is_other).then(|| Type::Named(name.into()))
    }

    /// The model's type for a pointer.
    pub fn pointer(&self, ty: CType) -> Option<Type> {
        let to =
            Some(ty.canonical()).filter(|canonical| canonical.kind() == CXType_Pointer)?.pointee();
        // Rust has a function's type only as a pointer.
        if ctypes::is_function(to) {
            let is_typedef = |ty: &CType| ty.declaration().kind() == CXCursor_TypedefDecl;
            return self.named(ty).or_else(|| self.named(Some(ty.pointee()).filter(is_typedef)?));
        }
        let target = match to.kind() {
            CXType_Void => Some(Type::Void),
            CXType_Char_S | CXType_Char_U => Some(Type::Char),
            CXType_Record | CXType_Enum => self
                .named(to)
                .or(scalar(to))
                .or_else(|| self.tag_name(to).cloned().map(Type::Named)),
            // Nothing else has a name, and spelling out a function type can take exponential time.
            _ => scalar(to),
        };
        self.named(ty)
            .or(target
                .map(|pointee| Type::Pointer { to: Box::new(pointee), is_const: to.is_const() }))
    }
}

fn too_large() -> String {
    format!("it has over {} KiB", LARGEST_CONSTANT / 1024)
}

/// Whether a string is written with a zero at its end, as opposed to filling up a larger array.
fn ends_with_stated_zero(literal: Cursor) -> bool {
    literal.spelling().replace("\\\\", "").ends_with("\\000\"")
}

/// The expression that initialises a pointer, after following parentheses, casts to strings and
/// constant variables.
fn underlying<'a>(probe: Cursor<'a>) -> Cursor<'a> {
    let inner = |cursor: &Cursor<'a>| {
        let is_text =
            [CXType_Char_S, CXType_Char_U].contains(&cursor.ty().canonical().pointee().kind());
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

/// Why a type that an expression mentions has no certain layout, if one has none.
fn disputed_part(expression: Cursor) -> Option<&'static str> {
    let (mut pending, mut disputed) = (vec![expression], DisputedLayouts::default());
    while let Some(cursor) = pending.pop() {
        if let Some(cause) = disputed.cause(cursor.ty()) {
            return Some(cause);
        }
        pending.extend(cursor.children());
    }
    None
}
