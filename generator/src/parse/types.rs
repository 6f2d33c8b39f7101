//! Joins bindgen's Rust types with the compiler's names and layouts into the model's types.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::{BTreeMap, HashMap, HashSet};

use clang_sys::{CXCursor_CXXBaseSpecifier, CXCursor_EnumConstantDecl, CXCursor_TypedefDecl};
use syn::{Expr, GenericArgument, Lit, PathArguments, ReturnType};

use super::bindings::{Bindings, last_segment, spellings};
use super::clang::Cursor;
use super::comment::doc;
use super::ctypes::{check_expressible, identifier, innermost_tag, keyword, scalar};
use super::offsets::Offsets;
use crate::layout;
use crate::model::{Enum, Field, Int, Record, Type, TypeDef, TypeKind, Variant, Width};

/// Converts types. Each is defined when it is first used, so an included header contributes only
/// the types that are reached.
pub struct Types<'a> {
    bindings: &'a Bindings,
    offsets: &'a Offsets<'a>,
    is_own: &'a dyn Fn(Cursor) -> bool,
    /// This and `tags` are keyed by bindgen's names.
    typedefs: HashMap<String, Cursor<'a>>,
    tags: HashMap<String, Cursor<'a>>,
    /// For each tag, the first typedef that names it directly. The tag is then known by that name
    /// alone.
    naming_typedefs: HashMap<Cursor<'a>, Cursor<'a>>,
    /// The names of typedefs, functions and enum values. C lets a tag share such a name, and Rust
    /// does not.
    ordinary_names: HashSet<String>,
    /// The records that are defined inside another. It is `Some` only if the rules say to ignore
    /// their tags and name them after their fields.
    inner_records: Option<HashSet<Cursor<'a>>>,
    /// The name of each tag whose conversion has begun, which lets a struct point to itself.
    started: HashMap<Cursor<'a>, String>,
    pub defined: BTreeMap<String, TypeDef>,
    pub left_out: BTreeMap<String, String>,
}

/// The tag that a declaration may define in place, and the name to give it if it has none.
#[derive(Clone, Copy)]
pub struct InlineTag<'a, 'n> {
    tag: Cursor<'a>,
    made_up: &'n str,
}

impl<'a> Types<'a> {
    pub fn new(
        bindings: &'a Bindings,
        offsets: &'a Offsets<'a>,
        top_level: &[Cursor<'a>],
        is_own: &'a dyn Fn(Cursor) -> bool,
        ignores_inner_tags: bool,
    ) -> Self {
        let mut types = Self {
            bindings,
            offsets,
            is_own,
            typedefs: HashMap::new(),
            tags: HashMap::new(),
            naming_typedefs: HashMap::new(),
            ordinary_names: HashSet::new(),
            inner_records: ignores_inner_tags.then(HashSet::new),
            started: HashMap::new(),
            defined: BTreeMap::new(),
            left_out: BTreeMap::new(),
        };
        for &typedef in top_level.iter().filter(|cursor| cursor.kind() == CXCursor_TypedefDecl) {
            let target = typedef.typedef_target();
            if keyword(target.declaration()).is_some() && !target.is_const() {
                types.naming_typedefs.entry(target.declaration().canonical()).or_insert(typedef);
            }
            for name in spellings(&typedef.spelling()) {
                types.typedefs.entry(name).or_insert(typedef);
            }
        }
        let mut seen = HashSet::new();
        top_level.iter().for_each(|&cursor| types.index(cursor, &mut seen));
        let ordinary = top_level.iter().filter(|cursor| keyword(**cursor).is_none());
        types.ordinary_names.extend(ordinary.map(|cursor| cursor.spelling()));
        types
    }

    /// Notes the tags that a declaration defines or mentions.
    fn index(&mut self, cursor: Cursor<'a>, seen: &mut HashSet<Cursor<'a>>) {
        if let Some(keyword) = keyword(cursor) {
            let tag = cursor.ty().declaration();
            if !seen.insert(tag) {
                return;
            }
            if let Some(name) =
                identifier(tag).or_else(|| self.naming_typedef(tag).map(Cursor::spelling))
            {
                self.tags.insert(format!("{keyword}_{name}"), tag);
            }
            for child in tag.children() {
                if let Some(inner_records) = &mut self.inner_records
                    && matches!(super::ctypes::keyword(child), Some("struct" | "union"))
                    && child.is_definition()
                {
                    inner_records.insert(child.canonical());
                }
                self.index(child, seen);
            }
        } else if cursor.kind() == CXCursor_EnumConstantDecl {
            self.ordinary_names.insert(cursor.spelling());
        } else {
            let types = cursor.params().into_iter().chain([cursor]).map(Cursor::ty);
            for tag in types.filter_map(innermost_tag) {
                self.index(tag, seen);
            }
        }
    }

    fn naming_typedef(&self, tag: Cursor<'a>) -> Option<Cursor<'a>> {
        self.naming_typedefs.get(&tag.canonical()).copied()
    }

    pub fn is_unnamed(&self, tag: Cursor<'a>) -> bool {
        let is_inner = self
            .inner_records
            .as_ref()
            .is_some_and(|inner_records| inner_records.contains(&tag.canonical()));
        (identifier(tag).is_none() || is_inner) && self.naming_typedef(tag).is_none()
    }

    /// Defines a typedef or a named tag of the header itself.
    pub fn declare(&mut self, cursor: Cursor<'a>) -> Result<Type, String> {
        let name = match (keyword(cursor), identifier(cursor)) {
            (Some(keyword), Some(tag)) => format!("{keyword}_{tag}"),
            (Some(_), None) => {
                return self.declare(self.naming_typedef(cursor).ok_or("it has no name")?);
            }
            (None, _) => {
                let [plain, escaped] = spellings(&cursor.spelling());
                if self.bindings.aliases.contains_key(&escaped)
                    && !self.bindings.aliases.contains_key(&plain)
                {
                    escaped
                } else {
                    plain
                }
            }
        };
        self.named(&name, None)
    }

    /// Converts one of bindgen's Rust types, and defines the named types that it uses.
    pub fn convert(
        &mut self,
        ty: &syn::Type,
        unnamed: Option<InlineTag<'a, '_>>,
    ) -> Result<Type, String> {
        let array = |of, length| Type::Array { of: Box::new(of), length };
        match ty {
            syn::Type::Ptr(pointer) => Ok(Type::Pointer {
                to: Box::new(self.convert(&pointer.elem, unnamed)?),
                is_const: matches!(pointer.mutability, syn::PointerMutability::Const(_)),
            }),
            syn::Type::Array(syn::TypeArray {
                elem,
                len: Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }),
                ..
            }) => Ok(array(
                self.convert(elem, unnamed)?,
                length.base10_parse().map_err(|_| "it is too large")?,
            )),
            syn::Type::FnPtr(function) => {
                check_c_convention(function.abi.as_ref())?;
                let params = function.inputs.iter().map(|input| self.convert(&input.ty, None));
                let params = params.collect::<Result<_, _>>()?;
                let returns = Box::new(self.returned(&function.output)?);
                Ok(Type::Callback { params, returns, is_variadic: function.variadic.is_some() })
            }
            syn::Type::Never(_) => Ok(Type::Void),
            _ => {
                let segment = last_segment(ty).ok_or(UNKNOWN_TYPE)?;
                let name = segment.ident.to_string();
                let PathArguments::AngleBracketed(generics) = &segment.arguments else {
                    return self.named(&name, unnamed);
                };
                let Some(GenericArgument::Type(inner)) = generics.args.first() else {
                    return Err(UNKNOWN_TYPE.into());
                };
                match &*name {
                    "Option" | "ManuallyDrop" | "__BindgenUnionField" => {
                        self.convert(inner, unnamed)
                    }
                    "__IncompleteArrayField" => Ok(array(self.convert(inner, unnamed)?, 0)),
                    _ => Err(UNKNOWN_TYPE.into()),
                }
            }
        }
    }

    pub fn returned(&mut self, output: &ReturnType) -> Result<Type, String> {
        match output {
            ReturnType::Default => Ok(Type::Void),
            ReturnType::Type(_, ty) => self.convert(ty, None),
        }
    }

    fn named(&mut self, name: &str, unnamed: Option<InlineTag<'a, '_>>) -> Result<Type, String> {
        let bindings = self.bindings;
        if let (Some(target), Some(&typedef)) =
            (bindings.aliases.get(name), self.typedefs.get(name))
        {
            return self.typedef(typedef, target);
        }
        if !bindings.tagged.contains(name) {
            return primitive(name, bindings.has_short_long).ok_or_else(|| UNKNOWN_TYPE.into());
        }
        match (self.tags.get(name), unnamed) {
            (Some(&tag), Some(InlineTag { made_up, .. })) if self.is_unnamed(tag) => {
                self.tag(tag, name, made_up.into())
            }
            (Some(&tag), _) => {
                let c_name = match self.naming_typedef(tag) {
                    Some(typedef) => typedef.spelling(),
                    None if self.ordinary_names.contains(&tag.spelling()) => name.into(),
                    None => tag.spelling(),
                };
                self.tag(tag, name, c_name)
            }
            (None, Some(InlineTag { tag, made_up })) => self.tag(tag, name, made_up.into()),
            (None, None) => Err("it uses a type that is the compiler's own, or has no name".into()),
        }
    }

    fn typedef(&mut self, typedef: Cursor<'a>, target: &syn::Type) -> Result<Type, String> {
        let name = typedef.spelling();
        if self.defined.contains_key(&name) {
            return Ok(Type::Named(name));
        }
        let c_type = typedef.typedef_target();
        check_expressible(c_type)?;
        let made_up = format!("{name}_target");
        let unnamed = innermost_tag(c_type).map(|tag| InlineTag { tag, made_up: &made_up });
        let target = self.convert(target, unnamed)?;
        // A typedef from another header is replaced by its target, so that the output does not depend
        // on that header's names.
        let is_inlined = !(self.is_own)(typedef) && count_parts(&target) <= MOST_INLINED_PARTS;
        if is_inlined || target == Type::Named(name.clone()) {
            return Ok(target);
        }
        let kind = TypeKind::Alias(target);
        self.defined.insert(
            name.clone(),
            TypeDef {
                kind,
                is_anonymous: false,
                raised_alignment: None,
                rename: None,
                doc: doc(typedef),
            },
        );
        Ok(Type::Named(name))
    }

    fn tag(
        &mut self,
        tag: Cursor<'a>,
        bindgen_name: &str,
        mut name: String,
    ) -> Result<Type, String> {
        if let Some(name) = self.started.get(&tag.canonical()) {
            return Ok(Type::Named(name.clone()));
        }
        let is_anonymous = self.is_unnamed(tag);
        while is_anonymous && self.is_taken(&name) {
            name.push('_');
        }
        self.started.insert(tag.canonical(), name.clone());
        let kind = match (keyword(tag), tag.ty().layout().filter(|_| tag.is_definition())) {
            (_, None) => TypeKind::Incomplete,
            (Some("enum"), Some(layout)) => {
                enumeration(tag).map_or(TypeKind::Blob(layout), TypeKind::Enum)
            }
            (keyword, Some(layout)) => {
                let record = self.fields(tag, bindgen_name, &name).and_then(|fields| {
                    let record = Record { is_union: keyword == Some("union"), layout, fields };
                    layout::arrange(&record).ok_or("Rust cannot state its layout")?;
                    Ok(record)
                });
                record.map(TypeKind::Record).unwrap_or_else(|reason: String| {
                    self.left_out
                        .insert(name.clone(), format!("bound without its fields: {reason}"));
                    TypeKind::Blob(layout)
                })
            }
        };
        let doc = self
            .naming_typedef(tag)
            .map(doc)
            .filter(|comment| !comment.0.is_empty())
            .unwrap_or_else(|| doc(tag));
        self.defined.insert(
            name.clone(),
            TypeDef { kind, is_anonymous, raised_alignment: None, rename: None, doc },
        );
        Ok(Type::Named(name))
    }

    fn is_taken(&self, name: &str) -> bool {
        let is_tag = |keyword| self.tags.contains_key(&format!("{keyword}_{name}"));
        self.ordinary_names.contains(name)
            || self.defined.contains_key(name)
            || ["struct", "union", "enum"].into_iter().any(is_tag)
    }

    fn fields(
        &mut self,
        tag: Cursor<'a>,
        bindgen_name: &str,
        owner: &str,
    ) -> Result<Vec<Field>, String> {
        if tag.spelling() == "bindsmith_float16" {
            return Err("Rust has no `_Float16`".into());
        }
        let has_base = tag.children().iter().any(|child| child.kind() == CXCursor_CXXBaseSpecifier);
        if has_base || !tag.ty().is_plain_data() {
            return Err("it is a C++ class".into());
        }
        let bindings = self.bindings;
        let mut plain_types = bindings.fields.get(bindgen_name).into_iter().flatten();
        let mut fields = Vec::new();
        for field in tag.ty().fields() {
            let (c_name, bit_width) = (identifier(field), field.bit_width());
            let rust_type = match (&c_name, bit_width) {
                // An unnamed bit-field is padding.
                (None, Some(_)) => continue,
                (Some(name), Some(_)) => (spellings(name).into_iter())
                    .find_map(|name| bindings.bit_fields.get(bindgen_name)?.get(&name)),
                (_, None) => plain_types.next(),
            };
            check_expressible(field.ty())?;
            let inner = innermost_tag(field.ty());
            let name =
                c_name.clone().or_else(|| member_name(inner?)).ok_or("it has an empty member")?;
            let made_up = format!("{owner}_{name}");
            let ty = match rust_type {
                Some(ty) => {
                    self.convert(ty, inner.map(|tag| InlineTag { tag, made_up: &made_up }))?
                }
                // bindgen gives up on some bit-fields.
                None => bit_width.and(scalar(field.ty())).ok_or(UNKNOWN_TYPE)?,
            };
            fields.push(Field {
                ty,
                name,
                is_anonymous: c_name.is_none(),
                rename: None,
                layout: field.ty().canonical().layout().ok_or("a field has no size")?,
                bit_offset: self.offsets.of(field)?,
                bit_width,
                doc: doc(field),
            });
        }
        Ok(fields)
    }
}

/// A typedef with a larger target keeps its name. Otherwise a chain of function pointers that each
/// take two of the one before would be written out at an exponential size.
const MOST_INLINED_PARTS: usize = 256;

fn count_parts(ty: &Type) -> usize {
    1 + ty.parts().into_iter().map(count_parts).sum::<usize>()
}

const UNKNOWN_TYPE: &str = "bindgen has no Rust type for it";

pub fn check_c_convention(abi: Option<&syn::Abi>) -> Result<(), String> {
    match abi.and_then(|abi| abi.name.as_ref()).map(syn::LitStr::value) {
        Some(name) if name != "C" => Err(format!("it has the calling convention `{name}`")),
        _ => Ok(()),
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

fn primitive(name: &str, has_short_long: bool) -> Option<Type> {
    let width = if has_short_long { Width::Bits(32) } else { Width::Long };
    let long = |is_signed| Int { is_signed, width };
    Some(Type::Int(match name {
        "c_void" => return Some(Type::Void),
        "bool" => return Some(Type::Bool),
        "c_char" => return Some(Type::Char),
        "f32" => return Some(Type::F32),
        "f64" => return Some(Type::F64),
        "c_schar" | "c_uchar" => Int::new(name == "c_schar", 8),
        "c_short" | "c_ushort" => Int::new(name == "c_short", 16),
        "c_int" | "c_uint" => Int::new(name == "c_int", 32),
        "c_long" | "c_ulong" => long(name == "c_long"),
        "c_longlong" | "c_ulonglong" => Int::new(name == "c_longlong", 64),
        _ => Int::named(name)?,
    }))
}
