//! One release's header as plain data.

use std::collections::{BTreeMap, BTreeSet};

/// What a header declares, by C name. An anonymous type gets a name made from the declaration that
/// it is in.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub constants: BTreeMap<String, Constant>,
    pub types: BTreeMap<String, TypeDef>,
    pub functions: BTreeMap<String, Function>,
    /// For each constant that is made from the size of a type, that type's name.
    pub sizes_in_constants: BTreeMap<String, String>,
    /// The functions that are left out only because a macro has their name.
    pub hidden_functions: BTreeMap<String, Function>,
    /// What could not be bound in full, and why.
    pub left_out: BTreeMap<String, String>,
    /// What may have been read otherwise than the vendor's compiler did.
    pub warnings: Vec<String>,
    /// Whether it includes a file that is neither in its release's folder nor the generator's own.
    pub includes_outside_files: bool,
    /// Whether the target that it was read for has an unsigned `char`.
    pub has_unsigned_char: bool,
}

/// The lines of a comment, without its markers. Comments never make two declarations differ.
#[derive(Clone, Debug, Default)]
pub struct Doc(pub Vec<String>);

impl PartialEq for Doc {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Bool,
    Char,
    Int(Int),
    F32,
    F64,
    Pointer {
        to: Box<Type>,
        is_const: bool,
    },
    Array {
        of: Box<Type>,
        length: u64,
    },
    Callback {
        params: Vec<Type>,
        returns: Box<Type>,
        is_variadic: bool,
    },
    /// A key of [`Header::types`].
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    pub is_signed: bool,
    pub width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Bits(u32),
    /// As wide as a pointer, like `size_t`.
    Pointer,
    /// `long`, which is 32 bits on some 64-bit targets.
    Long,
    /// `char`, which is unsigned if the crate is built for aarch64, whatever it was generated for.
    Char,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    pub ty: Type,
    pub value: Literal,
    pub doc: Doc,
}

#[derive(Clone, Debug)]
pub enum Literal {
    Int(i128),
    Float(f64),
    /// For a pointer, a string without its final zero. For an array, all of its bytes.
    Text(Vec<u8>),
    /// The elements of an array, or the fields of a struct.
    List(Vec<Literal>),
}

/// Floating-point numbers are compared by their bits, so that a NaN equals itself.
impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeDef {
    pub kind: TypeKind,
    /// Whether C has no name for it.
    pub is_anonymous: bool,
    /// The alignment that a typedef demands, if it is more than that of the type in Rust.
    pub raised_alignment: Option<u64>,
    pub rename: Option<String>,
    pub doc: Doc,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Alias(Type),
    Enum(Enum),
    Record(Record),
    /// A record whose fields Rust cannot state.
    Blob(Layout),
    /// Declared and never defined.
    Incomplete,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    pub repr: Int,
    pub variants: Vec<Variant>,
    pub is_flags: bool,
    /// Whether the library's functions return it as their status.
    pub is_status: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    /// The name by which the rules know this value, if another release calls it that.
    pub same_as: Option<String>,
    pub value: i128,
    pub doc: Doc,
}

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub is_union: bool,
    pub layout: Layout,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub is_anonymous: bool,
    pub rename: Option<String>,
    pub ty: Type,
    /// The layout of the field's type. The record's packing does not change it.
    pub layout: Layout,
    pub bit_offset: u64,
    pub bit_width: Option<u64>,
    pub doc: Doc,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// What a C caller links to, which a macro or an `asm` label can make differ from the name.
    pub symbol: String,
    pub form: Form,
    pub params: Vec<Param>,
    pub returns: Type,
    pub deprecation: Option<String>,
    pub doc: Doc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Fixed,
    Variadic,
    /// An exported variable. It is looked up like a function, and its `returns` is a pointer to it.
    Variable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    /// The `N` of a parameter declared as `T name[N]`.
    pub bound: Option<u64>,
    /// Whether it is declared as `T name[]`.
    pub is_open_array: bool,
    /// The [raised alignment](TypeDef::raised_alignment) of an array's typedef, which `ty` has lost.
    pub raised_alignment: Option<u64>,
    /// The comment beside it in the declaration.
    pub doc: Doc,
}

impl Int {
    /// The integer that can hold a pointer.
    pub const ADDRESS: Self = Self { is_signed: false, width: Width::Pointer };

    pub const fn new(is_signed: bool, bits: u32) -> Self {
        Self { is_signed, width: Width::Bits(bits) }
    }

    /// The integer with this Rust name, such as `u64` or `usize`.
    pub fn named(name: &str) -> Option<Self> {
        let (sign, width) =
            name.split_at_checked(1).filter(|(sign, _)| ["i", "u"].contains(sign))?;
        let width = match width {
            "size" => Width::Pointer,
            "8" | "16" | "32" | "64" | "128" => Width::Bits(width.parse().ok()?),
            _ => return None,
        };
        Some(Self { is_signed: sign == "i", width })
    }

    pub fn rust_name(self) -> String {
        let sign = if self.is_signed { 'i' } else { 'u' };
        match self.width {
            Width::Bits(bits) => format!("{sign}{bits}"),
            Width::Pointer => format!("{sign}size"),
            Width::Long => if self.is_signed { "c_long" } else { "c_ulong" }.into(),
            Width::Char => "c_char".into(),
        }
    }

    /// The width on the target that headers are read for.
    pub fn bits(self) -> u32 {
        match self.width {
            Width::Bits(bits) => bits,
            Width::Pointer | Width::Long => 64,
            Width::Char => 8,
        }
    }

    /// The same integer, with its width stated in bits.
    pub fn fixed(self) -> Self {
        Self::new(self.is_signed, self.bits())
    }

    /// The value as C converts it to this integer.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        match self.is_signed {
            true => value << unused >> unused,
            false => ((value as u128) << unused >> unused) as i128,
        }
    }

    pub fn holds(self, value: i128) -> bool {
        match self.is_signed {
            true => matches!(value >> (self.bits() - 1), 0 | -1),
            false => value >= 0 && value.checked_shr(self.bits()).unwrap_or(0) == 0,
        }
    }
}

impl Type {
    /// The types that this one is built from directly.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Self::Pointer { to: inner, .. } | Self::Array { of: inner, .. } => vec![inner],
            Self::Callback { params, returns, .. } => params.iter().chain([&**returns]).collect(),
            _ => Vec::new(),
        }
    }

    /// The names of the types that this one mentions. Their definitions are not followed.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Named(name) => vec![name],
            _ => self.parts().into_iter().flat_map(Self::names).collect(),
        }
    }
}

impl TypeDef {
    pub fn parts(&self) -> Vec<&Type> {
        match &self.kind {
            TypeKind::Alias(ty) => vec![ty],
            TypeKind::Record(record) => record.fields.iter().map(|field| &field.ty).collect(),
            _ => Vec::new(),
        }
    }
}

impl Form {
    /// Why a function of this form can have no safe wrapper, or `None` if it can have one.
    pub fn lacks_shape(self) -> Option<&'static str> {
        match self {
            Self::Fixed => None,
            Self::Variadic => Some("It is variadic, and the raw crate gives a pointer to it."),
            Self::Variable => Some("It is a variable, and the raw crate gives its address."),
        }
    }
}

impl Field {
    pub fn offset(&self) -> u64 {
        self.bit_offset / 8
    }
}

impl Function {
    /// Whether its symbol is mangled, by gcc's rules or by Microsoft's.
    pub fn has_cxx_symbol(&self) -> bool {
        self.symbol.starts_with("_Z") || self.symbol.starts_with('?')
    }

    pub fn parts(&self) -> Vec<&Type> {
        self.params.iter().map(|param| &param.ty).chain([&self.returns]).collect()
    }
}

impl Header {
    /// Follows typedefs to the type that they stand for.
    pub fn resolve<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Some(target) = self.alias_target(ty) {
            ty = target;
        }
        ty
    }

    /// Follows one typedef.
    pub fn alias_target(&self, ty: &Type) -> Option<&Type> {
        match self.kind_of(ty)? {
            TypeKind::Alias(target) => Some(target),
            _ => None,
        }
    }

    /// The definition of a named type. Typedefs are not looked through.
    pub fn kind_of(&self, ty: &Type) -> Option<&TypeKind> {
        match ty {
            Type::Named(name) => self.types.get(name).map(|definition| &definition.kind),
            _ => None,
        }
    }

    /// The integer that holds an integer, character, `bool` or enum.
    pub fn integer(&self, ty: &Type) -> Option<Int> {
        let ty = self.resolve(ty);
        match (ty, self.kind_of(ty)) {
            (Type::Int(int), _) => Some(*int),
            (Type::Char, _) if self.has_unsigned_char => Some(Int::new(false, 8)),
            (Type::Char, _) => Some(Int { is_signed: true, width: Width::Char }),
            (Type::Bool, _) => Some(Int::new(false, 8)),
            (_, Some(TypeKind::Enum(definition))) => Some(definition.repr),
            _ => None,
        }
    }

    /// The [raised alignment](TypeDef::raised_alignment) of a type, or of an array's elements.
    pub fn raised_alignment(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Named(name) => self.types.get(name)?.raised_alignment,
            Type::Array { of, .. } => self.raised_alignment(of),
            _ => None,
        }
    }

    /// What a pointer points to, resolved, and whether that is `const`.
    pub fn pointee<'a>(&'a self, ty: &'a Type) -> Option<(&'a Type, bool)> {
        match self.resolve(ty) {
            Type::Pointer { to, is_const } => Some((self.resolve(to), *is_const)),
            _ => None,
        }
    }

    pub fn record<'a>(&'a self, ty: &'a Type) -> Option<&'a Record> {
        match self.kind_of(self.resolve(ty)) {
            Some(TypeKind::Record(record)) => Some(record),
            _ => None,
        }
    }

    /// The field that a path such as `outer.inner` leads to, as if it were one of `record` itself.
    pub fn nested_field(&self, record: &Record, path: &str) -> Option<Field> {
        let (first, rest) = path.split_once('.').map_or((path, None), |(a, b)| (a, Some(b)));
        let outer = record.fields.iter().find(|field| field.name == first)?;
        let Some(rest) = rest else { return Some(outer.clone()) };
        let inner = self.nested_field(self.record(&outer.ty)?, rest)?;
        Some(Field { name: path.into(), bit_offset: outer.bit_offset + inner.bit_offset, ..inner })
    }

    pub fn enum_named(&self, name: &str) -> Option<&Enum> {
        match &self.types.get(name)?.kind {
            TypeKind::Enum(definition) => Some(definition),
            _ => None,
        }
    }

    /// The name of the enum that has each value.
    pub fn enums_by_variant(&self) -> BTreeMap<String, String> {
        let of_type = |name: &String| {
            let variants =
                self.enum_named(name).into_iter().flat_map(|definition| &definition.variants);
            Vec::from_iter(variants.map(|variant| (variant.name.clone(), name.clone())))
        };
        self.types.keys().flat_map(of_type).collect()
    }

    pub fn leave_out_function(&mut self, name: &str, reason: &str) {
        self.functions.remove(name);
        self.left_out.insert(name.into(), reason.into());
    }

    /// Every named type that these types lead to.
    pub fn reached_from<'a>(&'a self, types: Vec<&'a Type>) -> BTreeSet<&'a str> {
        let (mut pending, mut reached) = (types, BTreeSet::new());
        while let Some(ty) = pending.pop() {
            for name in ty.names() {
                if reached.insert(name) {
                    pending.extend(self.types[name].parts());
                }
            }
        }
        reached
    }
}
