//! The Rust name of each C name in a raw crate.
//!
//! A name stays as it is, unless Rust or the generated code already uses it. Then it gets a suffix.

use crate::model::{Field, Function, Header, Record};
use crate::names::rust_name;

/// The names that are in scope in the files that use C's types.
const RESERVED_TYPES: &str = "CStr Clone Copy Debug Default Error ErrorKind Function Library Option R Release Result Shim Unaligned \
    abi bits bool c_char c_long c_ulong c_void constants core f f32 f64 i128 i16 i32 i64 i8 isize layouts link \
    methods other releases shim signatures std str types u128 u16 u32 u64 u8 usize value";
/// The methods that every `Shim` has.
const RESERVED_METHODS: &str =
    "address as_runtime assume_release call cast clone detect_again load new open path release";
/// Rust would read a parameter with one of these names as a pattern.
const RESERVED_PARAMS: &str = "Err None Ok Shim Some";

/// What a C type is called in Rust.
pub struct TypeName {
    /// The name under which it is defined.
    pub name: String,
    /// The C name, if a rule renames the type. It remains as an alias.
    pub alias: Option<String>,
}

impl TypeName {
    /// The name, and then the alias if there is one.
    pub fn all(self) -> impl Iterator<Item = String> {
        [self.name].into_iter().chain(self.alias)
    }
}

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// Appends `_` to the name until it is neither reserved nor the name of a sibling.
fn unused_name(
    c_name: &str,
    is_reserved: impl Fn(&str) -> bool,
    is_sibling: impl Fn(&str) -> bool,
) -> String {
    let mut name = rust_name(c_name);
    while is_reserved(&name) || name != c_name && is_sibling(&name) {
        name.push('_');
    }
    name
}

/// The name of a typedef, struct, union or enum.
pub fn of_type(header: &Header, c_name: &str) -> TypeName {
    let definition = &header.types[c_name];
    let is_sibling = |name: &str| header.types.contains_key(name);
    let name = unused_name(c_name, |name| is_among(RESERVED_TYPES, name), is_sibling);
    match &definition.rename {
        Some(rename) => {
            TypeName { name: rename.clone(), alias: (!definition.is_anonymous).then_some(name) }
        }
        None => TypeName { name, alias: None },
    }
}

/// The name of a macro or an enum value.
pub fn of_constant(header: &Header, c_name: &str) -> String {
    let is_sibling = |name: &str| {
        let enums = header.types.keys().filter_map(|type_name| header.enum_named(type_name));
        let mut variants = enums.flat_map(|definition| &definition.variants);
        header.constants.contains_key(name) || variants.any(|variant| variant.name == name)
    };
    unused_name(c_name, |_| false, is_sibling)
}

/// The name of a function's method, and of its `extern` declaration.
pub fn of_function(header: &Header, c_name: &str) -> String {
    let is_sibling = |name: &str| header.functions.contains_key(name);
    unused_name(c_name, |name| is_among(RESERVED_METHODS, name), is_sibling)
}

/// The name of a field, or of the method that reads a bit-field.
pub fn of_field(record: &Record, field: &Field) -> String {
    let is_filler = |name: &str| {
        let is_numbered = name.starts_with("_bits_") || name.starts_with("_padding_");
        name == "_align" || is_numbered && !name.ends_with('_')
    };
    let is_sibling = |name: &str| record.fields.iter().any(|field| field.name == name);
    field.rename.clone().unwrap_or_else(|| unused_name(&field.name, is_filler, is_sibling))
}

/// The name of the method that writes a bit-field.
pub fn of_setter(record: &Record, field: &Field) -> String {
    let is_getter = |name: &str| {
        let mut bit_fields = record.fields.iter().filter(|field| field.bit_width.is_some());
        bit_fields.any(|field| of_field(record, field) == name)
    };
    let setter = format!("set_{}", field.rename.as_ref().unwrap_or(&field.name));
    unused_name(&setter, is_getter, |_| false)
}

/// The names of a function's parameters, in order.
pub fn of_params(header: &Header, function: &Function) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for param in &function.params {
        // A parameter cannot have the name of a tuple struct, and any of C's types may be one.
        let is_taken = |name: &str| {
            is_among(RESERVED_PARAMS, name)
                || header.types.contains_key(name)
                || names.iter().any(|earlier| earlier == name)
        };
        let is_sibling = |name: &str| function.params.iter().any(|param| param.name == name);
        names.push(unused_name(&param.name, is_taken, is_sibling));
    }
    names
}
