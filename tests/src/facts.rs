//! Expressions that must have the same value in C and Rust: sizes, offsets, bit-fields and
//! constants.

use std::collections::HashMap;

use bindsmith::model::{Constant, Field, Header, Literal, Record, Type, TypeKind};
use bindsmith::testing::{is_unaligned, names};

use crate::{Subject, scratch};

/// One number, as an expression in each language. In Rust, the generated module is called `c`.
pub struct Fact {
    pub c: String,
    pub rust: String,
}

struct Facts<'a> {
    model: &'a Header,
    list: Vec<Fact>,
}

/// A type's or a member's name in C, and in Rust.
#[derive(Clone, Copy, Default)]
struct Names<'a> {
    c: &'a str,
    rust: &'a str,
}

pub fn of(subject: &Subject) -> Vec<Fact> {
    let (model, spellings) = (&subject.model, spellings(subject));
    let mut facts = Facts { model, list: Vec::new() };
    for (name, constant) in &model.constants {
        facts.constant(name, constant, subject.has_compilers_types);
    }
    for (name, definition) in &model.types {
        let Some(c) = spellings.get(&**name) else { continue };
        let rust = format!("c::{}", names::of_type(model, name).name);
        match &definition.kind {
            TypeKind::Record(record) => {
                facts.fields(Names { c, rust: &rust }, Names::default(), record)
            }
            TypeKind::Enum(enumeration) => {
                // A macro can hide an enumerator.
                let names = enumeration.variants.iter().map(|variant| &variant.name);
                for name in names.filter(|name| !model.constants.contains_key(*name)) {
                    facts.add(name.clone(), format!("c::{}.0", names::of_constant(model, name)));
                }
                facts.add(format!("({c})-1"), format!("!{rust}(0).0"));
            }
            _ => {}
        }
        facts.add(format!("sizeof({c})"), format!("size_of::<{rust}>()"));
        if !model.left_out.get(name).is_some_and(|reason| reason.contains("without its alignment"))
        {
            facts.add(format!("__alignof__({c})"), format!("align_of::<{rust}>()"));
        }
    }
    facts.list
}

/// The C spelling of each type that has a name and a size. The model does not say which names are
/// tags, so gcc tries each spelling.
fn spellings(subject: &Subject) -> HashMap<&str, String> {
    let model = &subject.model;
    let has_size = |name: &&String| {
        let named = Type::Named(name.to_string());
        let ty = model.resolve(&named);
        !model.types[*name].is_anonymous
            && *ty != Type::Void
            && model.kind_of(ty) != Some(&TypeKind::Incomplete)
    };
    let ways = |name: &str| {
        let tags = ["", "struct ", "union ", "enum "].map(|keyword| format!("{keyword}{name}"));
        tags.into_iter().chain([name.replacen('_', " ", 1)])
    };
    let names: Vec<_> = model.types.keys().filter(has_size).collect();
    let tried: Vec<_> =
        names.iter().flat_map(|name| ways(name).map(|spelling| (&***name, spelling))).collect();
    let line = |(index, (_, spelling)): (usize, &(&str, String))| {
        format!("int probe_{index}(void) {{ return sizeof(*({spelling} *)0); }}\n")
    };
    let source: String = tried.iter().enumerate().map(line).collect();
    let said = subject
        .gcc(scratch().path(), &source, &["-fsyntax-only", "-fno-diagnostics-show-caret"])
        .err;
    let failed: std::collections::HashSet<usize> =
        (said.lines().filter(|line| line.contains("error")))
            .filter_map(|line| line.strip_prefix("facts.c:")?.split(':').next()?.parse().ok())
            .collect();
    let good = tried
        .into_iter()
        .zip(1..)
        .filter(|(_, line)| !failed.contains(line))
        .map(|(attempt, _)| attempt);
    let mut spellings: HashMap<_, _> = Vec::from_iter(good).into_iter().rev().collect();
    // The compiler's built-in `__va_list_tag` has no name that a program can use.
    let nameless: Vec<_> = names
        .iter()
        .filter(|name| !spellings.contains_key(&****name) && **name != "__va_list_tag")
        .collect();
    assert!(nameless.is_empty(), "{nameless:?}\n{said}");
    // Rust has a function's type only as a pointer.
    for (name, c) in &mut spellings {
        if matches!(model.resolve(&Type::Named(name.to_string())), Type::Callback { .. }) {
            *c = format!("__typeof__(1 ? *({c} *)0 : 0)");
        }
    }
    spellings
}

impl Facts<'_> {
    fn add(&mut self, c: String, rust: String) {
        self.list.push(Fact { c, rust });
    }

    /// The Rust suffix that converts a value of `ty` to a number.
    fn number(&self, ty: &Type) -> &'static str {
        match self.model.resolve(ty) {
            Type::Named(_) => ".0",
            Type::Bool => " as u8",
            _ => "",
        }
    }

    fn constant(&mut self, c: &str, Constant { ty, value, .. }: &Constant, with_type: bool) {
        let rust = format!("c::{}", names::of_constant(self.model, c));
        match (value, self.model.resolve(ty)) {
            (Literal::Text(bytes), Type::Array { .. }) => {
                self.add(format!("sizeof({c})"), format!("{rust}.len()"));
                for at in 0..bytes.len() {
                    self.add(format!("(unsigned char)({c})[{at}]"), format!("{rust}[{at}]"));
                }
                return;
            }
            (Literal::List(_), _) => self.parts(Names { c: &format!("({c})"), rust: &rust }, ty),
            (Literal::Text(text), _) => {
                self.add(format!("__builtin_strlen({c})"), format!("{rust}.count_bytes()"));
                for at in 0..text.len() {
                    self.add(
                        format!("(unsigned char)({c})[{at}]"),
                        format!("{rust}.to_bytes()[{at}]"),
                    );
                }
                return;
            }
            (Literal::Float(_), _) => {
                self.add(format!("bits_of({c})"), format!("f64::from({rust}).to_bits()"))
            }
            (Literal::Int(value), Type::Callback { .. }) => {
                let call = if *value == 0 { "" } else { "()" };
                return self.add(
                    format!("(long)({c})"),
                    format!("{rust}{call}.map_or(0, |function| function as isize)"),
                );
            }
            (_, Type::Pointer { .. }) => {
                self.add(format!("(long)({c})"), format!("{rust} as isize"))
            }
            (_, resolved) => {
                self.add(c.into(), format!("{rust}{}", self.number(ty)));
                if with_type && matches!(resolved, Type::Int(_)) {
                    self.add(format!("(__typeof__({c}))-1 < 0"), format!("is_signed({rust})"));
                }
            }
        }
        if with_type {
            self.add(format!("sizeof({c})"), format!("size_of_val(&{rust})"));
        }
    }

    /// Each number in a constant of type `ty`. Of a pointer, only whether it is null.
    fn parts(&mut self, Names { c, rust }: Names, ty: &Type) {
        let model = self.model;
        if let Some(record) = model.record(ty) {
            for field in &record.fields {
                let call = if field.bit_width.is_some() { "()" } else { "" };
                let rust = format!("{rust}.{}{call}", names::of_field(record, field));
                self.parts(Names { c: &format!("{c}.{}", field.name), rust: &rust }, &field.ty);
            }
            return;
        }
        match model.resolve(ty) {
            Type::Array { of, length } => (0..*length).for_each(|at| {
                self.parts(Names { c: &format!("{c}[{at}]"), rust: &format!("{rust}[{at}]") }, of)
            }),
            Type::F32 | Type::F64 => {
                self.add(format!("bits_of({c})"), format!("f64::from({rust}).to_bits()"))
            }
            Type::Pointer { .. } => self.add(format!("!{c}"), format!("{rust}.is_null() as u8")),
            Type::Callback { .. } => self.add(format!("!{c}"), format!("{rust}.is_none() as u8")),
            _ => self.add(c.into(), format!("{rust}{}", self.number(ty))),
        }
    }

    /// Each field, and the fields of the records that are defined in place.
    fn fields(&mut self, owner: Names, path: Names, record: &Record) {
        let Names { c: c_owner, rust: rust_owner } = owner;
        for field in &record.fields {
            if field.bit_width.is_some() {
                self.bit_field(owner, path, record, field);
                continue;
            }
            let mut c = path.c.to_owned();
            let rust = format!("{}{}", path.rust, names::of_field(record, field));
            if !field.is_anonymous {
                c += &field.name;
                self.add(
                    format!("__builtin_offsetof({c_owner}, {c})"),
                    format!("std::mem::offset_of!({rust_owner}, {rust})"),
                );
                if field.layout.size > 0 {
                    self.add(
                        format!("sizeof((({c_owner} *)0)->{c})"),
                        format!("field_size(|record: &{rust_owner}| &raw const record.{rust})"),
                    );
                }
                c.push('.');
            }
            let is_in_place =
                field.ty.names().iter().any(|name| self.model.types[*name].is_anonymous);
            if let Some(inner) = self.model.record(&field.ty).filter(|_| is_in_place) {
                let step = if is_unaligned(record, field) { ". 0 ." } else { "." };
                self.fields(owner, Names { c: &c, rust: &format!("{rust}{step}") }, inner);
            }
        }
    }

    /// Adds a bit-field's value under two opposite bit patterns, and the bytes of a zeroed record
    /// after that value is stored in it.
    fn bit_field(
        &mut self,
        Names { c: c_owner, rust: rust_owner }: Names,
        path: Names,
        record: &Record,
        field: &Field,
    ) {
        let (getter, setter) = (names::of_field(record, field), names::of_setter(record, field));
        let (member, number) = (format!("{}{}", path.c, field.name), self.number(&field.ty));
        let place = format!("&raw mut (*record).{}", path.rust);
        let place = place.trim_end_matches('.');
        for seed in [1, 2] {
            let c = format!("(({c_owner} *)filled(sizeof({c_owner}), {seed}))->{member}");
            let rust = format!(
                "({{ let record = filled::<{rust_owner}>({seed}); with({place}, |record| record.{getter}()) }})"
            );
            self.add(
                format!("({{ {c_owner} *record = ({c_owner} *)filled(sizeof *record, 0); record->{member} = {c}; digest(record, sizeof *record); }})"),
                format!("{{ let record = filled::<{rust_owner}>(0); with({place}, |record| record.{setter}({rust})); digest(record) }}"),
            );
            self.add(c, rust + number);
        }
    }
}
