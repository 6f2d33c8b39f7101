//! Converts the compiler's types into the model's, and defines the named types that they use.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

mod definitions;

use std::collections::{BTreeMap, HashMap};

use clang_sys::*;

use super::byte_order::{ByteOrder, stated_as_big_endian};
use super::clang::{CType, Cursor};
use super::comment::doc;
use super::ctypes::{self, check_expressible, is_function, keyword};
use super::disputed::DisputedLayouts;
use super::offsets::Offsets;
use super::passing::Unpassable;
use super::tags::TagNames;
use crate::model::{Type, TypeDef, TypeKind};
pub use definitions::enumeration;

/// What is known of a header before its types are converted.
pub struct Surroundings<'a> {
    pub offsets: &'a Offsets<'a>,
    pub byte_order: &'a ByteOrder,
    /// Whether a declaration is in one of the files that are bound.
    pub is_own: &'a dyn Fn(Cursor) -> bool,
    pub ignores_inner_tags: bool,
}

/// Converts types. Each is defined when it is first used, so an included header contributes only
/// the types that are reached.
pub struct Types<'a> {
    surroundings: &'a Surroundings<'a>,
    unpassable: Unpassable,
    /// The declarations of each typedef at the top level. C allows several.
    typedefs: HashMap<Cursor<'a>, Vec<Cursor<'a>>>,
    /// The name of each tag whose conversion has begun, which lets a struct point to itself.
    started: HashMap<Cursor<'a>, String>,
    pub names: TagNames<'a>,
    pub disputed: DisputedLayouts<'a>,
    pub defined: BTreeMap<String, TypeDef>,
    pub left_out: BTreeMap<String, String>,
}

/// A typedef with a larger target keeps its name. Otherwise a chain of function pointers that each
/// take two of the one before would be written out at an exponential size.
const MOST_INLINED_PARTS: usize = 256;

fn count_parts(ty: &Type) -> usize {
    1 + ty.parts().into_iter().map(count_parts).sum::<usize>()
}

impl<'a> Types<'a> {
    pub fn new(
        surroundings: &'a Surroundings<'a>,
        top_level: &[Cursor<'a>],
        unpassable: Unpassable,
    ) -> Self {
        let mut typedefs: HashMap<_, Vec<_>> = HashMap::new();
        for &typedef in top_level.iter().filter(|cursor| cursor.kind() == CXCursor_TypedefDecl) {
            typedefs.entry(typedef.canonical()).or_default().push(typedef);
        }
        Self {
            surroundings,
            unpassable,
            typedefs,
            started: HashMap::new(),
            names: TagNames::new(top_level, surroundings.ignores_inner_tags),
            disputed: DisputedLayouts::default(),
            defined: BTreeMap::new(),
            left_out: BTreeMap::new(),
        }
    }

    /// Defines a typedef or a named tag of the header itself.
    pub fn declare(&mut self, cursor: Cursor<'a>) -> Result<Type, String> {
        match keyword(cursor) {
            Some(_) => self.tag(cursor.ty().declaration(), None),
            None => self.typedef(cursor),
        }
    }

    /// The model's name for each tag that has been converted, by the way that C spells its type.
    pub fn tag_spellings(&self) -> HashMap<String, String> {
        self.started.iter().map(|(tag, name)| (tag.ty().spelling(), name.clone())).collect()
    }

    /// Converts a type that is [expressible](check_expressible). `made_up` is the name for a tag
    /// that it defines in place without one.
    pub fn convert(&mut self, ty: CType<'a>, made_up: Option<&str>) -> Result<Type, String> {
        match ty.kind() {
            CXType_Elaborated => self.convert(ty.named(), made_up),
            CXType_Typedef => self.typedef(ty.declaration()),
            CXType_Record if ty.template_arguments() > 0 => Err("it uses a C++ template".into()),
            CXType_Record | CXType_Enum => self.tag(ty.declaration(), made_up),
            // Rust has a function's type only as a pointer.
            CXType_Pointer if is_function(ty.pointee()) => self.convert(ty.pointee(), None),
            CXType_Pointer => Ok(Type::Pointer {
                to: Box::new(self.convert(ty.pointee(), made_up)?),
                is_const: ctypes::is_const(ty.canonical().pointee()),
            }),
            CXType_ConstantArray | CXType_IncompleteArray => match self.disputed.cause(ty) {
                Some(cause) => {
                    Err(format!("it has an array whose elements have no certain size: {cause}"))
                }
                None => Ok(Type::Array {
                    of: Box::new(self.convert(ty.element(), made_up)?),
                    length: ty.length().unwrap_or(0),
                }),
            },
            _ if is_function(ty) => self.callback(ty),
            // This is sugar that libclang does not open, such as `typeof`.
            _ if ty.kind() != ty.canonical().kind() => self.convert(ty.canonical(), made_up),
            _ => ctypes::builtin(ty).ok_or_else(|| format!("Rust has no `{}`", ty.spelling())),
        }
    }

    /// Converts the type of a parameter into what is passed for it.
    pub fn parameter(&mut self, ty: CType<'a>) -> Result<Type, String> {
        if let Some(element) = ctypes::array_element(ty) {
            let to = Box::new(self.convert(element, None)?);
            return Ok(Type::Pointer { to, is_const: ctypes::is_const(ty) });
        }
        match ctypes::transparent_member(ty) {
            Some(member) if ctypes::array_element(member).is_some() => {
                Err("it passes a transparent union that starts with an array".into())
            }
            member => self.convert(member.unwrap_or(ty), None),
        }
    }

    pub fn result(&mut self, function: CType<'a>) -> Result<Type, String> {
        match function.result() {
            ty if ty.canonical().kind() == CXType_Void => Ok(Type::Void),
            ty => self.convert(ty, None),
        }
    }

    fn callback(&mut self, function: CType<'a>) -> Result<Type, String> {
        let params = function.params().into_iter().map(|param| self.parameter(param));
        let callback = Type::Callback {
            params: params.collect::<Result<_, _>>()?,
            returns: Box::new(self.result(function)?),
            is_variadic: ctypes::is_variadic(function),
        };
        self.unpassable.check(&callback)?;
        Ok(callback)
    }

    fn typedef(&mut self, typedef: Cursor<'a>) -> Result<Type, String> {
        let (name, declarations) = (typedef.spelling(), self.typedefs.get(&typedef.canonical()));
        let is_top_level = declarations.is_some();
        let typedef = declarations.map_or(typedef, |declarations| declarations[0]);
        if is_top_level && self.defined.contains_key(&name) {
            return Ok(Type::Named(name));
        }
        let c_type = typedef.typedef_target();
        if let Some(int) = ctypes::standard_integer(&name, c_type) {
            return Ok(Type::Int(int));
        }
        check_expressible(c_type)?;
        let target = self.convert(c_type, Some(&format!("{name}_target")))?;
        if target == Type::Named(name.clone()) {
            return Ok(target);
        }
        let big_endian =
            c_type.canonical().layout().filter(|_| stated_as_big_endian(typedef) == Some(true));
        let is_plain = big_endian.is_none() && self.own_alignment(typedef).is_none();
        // A typedef from another header is replaced by its target, so that the output does not depend
        // on that header's names.
        let is_foreign = !is_top_level || !(self.surroundings.is_own)(typedef);
        if is_foreign && is_plain && count_parts(&target) <= MOST_INLINED_PARTS {
            return Ok(target);
        }
        if !is_top_level {
            return Err("it uses a typedef within a C++ class or namespace".into());
        }
        let kind = match big_endian {
            Some(layout) => self.blob(&name, layout, definitions::BIG_ENDIAN),
            None => TypeKind::Alias(target),
        };
        let raised_alignment = self.report_alignment(&name, typedef);
        let definition = TypeDef {
            kind,
            is_anonymous: false,
            raised_alignment,
            rename: None,
            doc: doc(typedef),
        };
        self.defined.insert(name.clone(), definition);
        Ok(Type::Named(name))
    }

    /// The alignment that an attribute gives a typedef, and that of its type without the attribute.
    fn own_alignment(&self, typedef: Cursor<'a>) -> Option<(u64, u64)> {
        let declarations = self.typedefs.get(&typedef.canonical());
        let ty = declarations.and_then(|all| all.last()).unwrap_or(&typedef).ty();
        let natural = ty.canonical().align()?;
        ty.align().filter(|own| *own != natural).map(|own| (own, natural))
    }

    /// Reports a typedef with an alignment of its own, which an alias in Rust cannot have. Returns
    /// that alignment if it is the higher one.
    fn report_alignment(&mut self, name: &str, typedef: Cursor<'a>) -> Option<u64> {
        let (own, natural) = self.own_alignment(typedef)?;
        let reason =
            format!("bound without its alignment, which is {own} in C and {natural} in Rust");
        self.left_out
            .entry(name.into())
            .and_modify(|first| *first += &format!("; {reason}"))
            .or_insert(reason);
        (own > natural).then_some(own)
    }
}
