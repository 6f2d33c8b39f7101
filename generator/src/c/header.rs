//! Writes a model as one self-contained header, which has none of the original header's text.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::record::{gaps, is_natural};
use super::spell::{constant, declare_with, integer_type, number, prototype, quoted};
use crate::model::{
    Constant, Doc, Enum, Field, Function, Header, Int, Layout, Literal, Record, Type, TypeKind,
};

/// Reduces a model to what [`header`] can state. Deprecation messages are dropped, and a record
/// with no usable fields becomes an array of bytes.
pub fn without_prose(mut model: Header) -> Header {
    let messages =
        model.functions.values_mut().filter_map(|function| function.deprecation.as_mut());
    messages.for_each(String::clear);
    for definition in model.types.values_mut() {
        if let TypeKind::Blob(layout) = definition.kind {
            let bytes = Field {
                name: "bytes".into(),
                is_anonymous: false,
                rename: None,
                ty: Type::Array {
                    of: Box::new(Type::Int(Int::new(false, 8))),
                    length: layout.size,
                },
                layout: Layout { align: 1, ..layout },
                bit_offset: 0,
                bit_width: None,
                doc: Doc::default(),
            };
            definition.kind =
                TypeKind::Record(Record { is_union: false, layout, fields: vec![bytes] });
        }
    }
    model
}

/// The name of a type that has several members of one anonymous type, as `struct { int x; } a, b;`
/// does. [`header`] would define that type once for each member, and so cannot restate it.
pub fn shares_anonymous_type(model: &Header) -> Option<&String> {
    let is_anonymous = |name: &&str| model.types.get(*name).is_some_and(|found| found.is_anonymous);
    model.types.iter().find_map(|(name, definition)| {
        let mut seen = BTreeSet::new();
        let mut used = definition.parts().into_iter().flat_map(Type::names).filter(is_anonymous);
        used.any(|anonymous| !seen.insert(anonymous)).then_some(name)
    })
}

/// Writes the header. `library` and `release` are the names of its folders.
pub fn header(model: &Header, library: &str, release: &str) -> String {
    let mut writer = Writer {
        model,
        text: String::new(),
        named: [].into(),
        defined: [].into(),
        complete: [].into(),
    };
    for (name, _) in model.types.iter().filter(|(_, definition)| !definition.is_anonymous) {
        writer.require(&Type::Named(name.clone()), true);
    }
    let types = writer.text;
    let functions: String =
        model.functions.iter().map(|(name, declared)| function(model, name, declared)).collect();
    // The constants come last, since a macro may have the name of a field or a parameter.
    let (variables, macros): (Vec<_>, Vec<_>) =
        model.constants.iter().partition(|(_, Constant { ty, value, .. })| {
            matches!(value, Literal::List(_)) || matches!(ty, Type::Array { .. })
        });
    let variables = variables.into_iter().map(|(name, value)| {
        let declaration = declare_with(&value.ty, true, name, &mut |name| name.into());
        format!("static {declaration} = {};\n", constant(value))
    });
    let macros =
        macros.into_iter().map(|(name, value)| format!("#define {name} {}\n", constant(value)));
    let constants: String = variables.chain(macros).collect();
    let guard = format!("BINDSMITH_{}_H", library.to_uppercase().replace('-', "_"));
    format!(
        "/* The ABI of {library} {release}, declared by bindsmith from what the compiler measured. */\n\
         #ifndef {guard}\n#define {guard}\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n\
         {types}{functions}\n\
         #ifdef __cplusplus\n}}\n#endif\n\n{constants}\n#endif\n"
    )
}

fn function(model: &Header, name: &str, function: &Function) -> String {
    if function.symbol != name && model.functions.get(&function.symbol) == Some(function) {
        return format!("#define {name} {}\n", function.symbol);
    }
    let mut text = prototype(name, function);
    if text.len() > 99 {
        text = text.replacen(&format!("{name}("), &format!("{name}(\n    "), 1);
    }
    if function.symbol != name {
        text += &format!(" __asm__({})", quoted(function.symbol.as_bytes()));
    }
    let attribute = function.deprecation.as_ref().map(|_| " __attribute__((deprecated))");
    format!("{text}{};\n", attribute.unwrap_or_default())
}

struct Writer<'a> {
    model: &'a Header,
    text: String,
    /// The records whose name can be used, though perhaps only behind a pointer.
    named: BTreeSet<&'a str>,
    defined: BTreeSet<&'a str>,
    /// The typedefs whose targets have been defined in full.
    complete: BTreeSet<&'a str>,
}

fn keyword(kind: &TypeKind) -> &'static str {
    if matches!(kind, TypeKind::Record(found) if found.is_union) { "union" } else { "struct" }
}

impl Writer<'_> {
    /// Writes the declarations that must come before a use of `ty`. Without `needs_size`, a record
    /// is only declared.
    fn require(&mut self, ty: &Type, needs_size: bool) {
        let Type::Named(name) = ty else {
            let is_array = matches!(ty, Type::Array { .. });
            return ty.parts().into_iter().for_each(|part| self.require(part, is_array));
        };
        let Some((name, definition)) = self.model.types.get_key_value(name) else { return };
        let (kind, parts) = (&definition.kind, definition.parts());
        let aligned =
            definition.raised_alignment.map(|bytes| format!(" __attribute__((aligned({bytes})))"));
        let aligned = aligned.unwrap_or_default();
        match kind {
            _ if definition.is_anonymous => parts.iter().for_each(|part| self.require(part, true)),
            TypeKind::Alias(target) => {
                if !self.defined.contains(&**name) {
                    self.require(target, false);
                }
                // A record that the target needs may have used this typedef, and so have written it.
                if self.defined.insert(name) {
                    self.line(&format!("typedef {}{aligned}", self.declare(target, name, 0)));
                }
                if needs_size && !self.complete.contains(&**name) {
                    self.require(target, true);
                    self.complete.insert(name);
                }
            }
            TypeKind::Enum(Enum { repr, variants, .. })
                if variants.is_empty() && self.defined.insert(name) =>
            {
                self.line(&format!("enum {name} : {}", integer_type(*repr)));
                self.line(&format!("typedef enum {name} {name}{aligned}"));
            }
            TypeKind::Enum(enum_type) if self.defined.insert(name) => {
                self.line(&format!("typedef {} {name}{aligned}", enumeration(enum_type, 0)));
            }
            TypeKind::Enum(_) => {}
            TypeKind::Record(record) if needs_size && self.defined.insert(name) => {
                parts.iter().for_each(|part| self.require(part, true));
                match self.named.insert(name) {
                    true => self
                        .line(&format!("typedef {} {name}{aligned}", self.record(record, "", 0))),
                    false => self.line(&self.record(record, name, 0)),
                }
            }
            _ if self.named.insert(name) => {
                self.line(&format!("typedef {} {name} {name}{aligned}", keyword(kind)))
            }
            _ => {}
        }
    }

    fn line(&mut self, declaration: &str) {
        _ = writeln!(self.text, "{declaration};\n");
    }

    /// Declares `name` as a `ty`, and defines each anonymous type in place.
    fn declare(&self, ty: &Type, name: &str, depth: usize) -> String {
        declare_with(ty, false, name, &mut |name| match self
            .model
            .types
            .get(name)
            .filter(|definition| definition.is_anonymous)
            .map(|definition| &definition.kind)
        {
            Some(TypeKind::Record(nested)) => self.record(nested, "", depth),
            Some(TypeKind::Enum(enum_type)) => enumeration(enum_type, depth),
            _ => name.into(),
        })
    }

    fn record(&self, record: &Record, tag: &str, depth: usize) -> String {
        let mut head = String::from(if record.is_union { "union" } else { "struct" });
        let mut skipped = Vec::new();
        if !is_natural(record) {
            _ = write!(head, " __attribute__((packed, aligned({})))", record.layout.align);
            skipped = gaps(record);
        }
        let padding = |index: usize| {
            let bits = skipped.get(index).copied().unwrap_or(0);
            (0..bits).step_by(64).map(move |done| format!("uint64_t : {};", (bits - done).min(64)))
        };
        let mut lines = Vec::new();
        for (index, field) in record.fields.iter().enumerate() {
            lines.extend(padding(index));
            let name = if field.is_anonymous { "" } else { &field.name };
            let width = field.bit_width.map(|bits| format!(" : {bits}")).unwrap_or_default();
            lines.push(format!("{}{width};", self.declare(&field.ty, name, depth + 1)));
        }
        lines.extend(padding(record.fields.len()));
        block(format!("{head} {tag}").trim_end(), &lines, depth)
    }
}

fn enumeration(definition: &Enum, depth: usize) -> String {
    let lines: Vec<_> = definition
        .variants
        .iter()
        .map(|variant| format!("{} = {},", variant.name, number(variant.value)))
        .collect();
    block(
        if definition.repr.bits() < 32 { "enum __attribute__((packed))" } else { "enum" },
        &lines,
        depth,
    )
}

fn block(head: &str, lines: &[String], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let body: String = lines.iter().map(|line| format!("{indent}    {line}\n")).collect();
    format!("{head} {{\n{body}{indent}}}")
}
