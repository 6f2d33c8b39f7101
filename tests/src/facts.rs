//! What can be asked about a header in both C and Rust: sizes, offsets, bit-fields and constants.

use std::collections::HashMap;

use bindsmith::model::{Constant, Field, Header, Literal, Record, Type, TypeKind};
use bindsmith::testing::{is_unaligned, names};

use crate::{Subject, scratch};

/// A number, as an expression of each language. In Rust, the generated module is `c`.
pub struct Fact {
    pub c: String,
    pub rust: String,
}

struct Facts<'a> {
    model: &'a Header,
    list: Vec<Fact>,
}

/// A type's or a member's name in C, and in Rust.
type Names<'a> = (&'a str, &'a str);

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
            TypeKind::Record(record) => facts.fields((c, &rust), ("", ""), record),
            TypeKind::Enum(it) => {
                for name in it.variants.iter().map(|it| &it.name) {
                    facts.add(name.clone(), format!("c::{}.0", names::of_constant(model, name)));
                }
                facts.add(format!("({c})-1"), format!("!{rust}(0).0"));
            }
            _ => {}
        }
        facts.add(format!("sizeof({c})"), format!("size_of::<{rust}>()"));
        facts.add(format!("__alignof__({c})"), format!("align_of::<{rust}>()"));
    }
    facts.list
}

/// How C writes each type that has a name and a size. The model does not say which are tags.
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
        let tags = ["", "struct ", "union ", "enum "].map(|it| format!("{it}{name}"));
        tags.into_iter().chain([name.replacen('_', " ", 1)])
    };
    let names: Vec<_> = model.types.keys().filter(has_size).collect();
    let tried: Vec<_> = names.iter().flat_map(|name| ways(name).map(|it| (&***name, it))).collect();
    let line = |(index, (_, it)): (usize, &(&str, String))| {
        format!("int probe_{index}(void) {{ return sizeof(*({it} *)0); }}\n")
    };
    let source: String = tried.iter().enumerate().map(line).collect();
    let said = subject
        .gcc(scratch().path(), &source, &["-fsyntax-only", "-fno-diagnostics-show-caret"])
        .err;
    let failed: std::collections::HashSet<usize> = (said.lines().filter(|it| it.contains("error")))
        .filter_map(|it| it.strip_prefix("facts.c:")?.split(':').next()?.parse().ok())
        .collect();
    let good = tried.into_iter().zip(1..).filter(|it| !failed.contains(&it.1)).map(|it| it.0);
    let mut spellings: HashMap<_, _> = Vec::from_iter(good).into_iter().rev().collect();
    // The compiler's own has no name that a program can use.
    let nameless: Vec<_> = names
        .iter()
        .filter(|it| !spellings.contains_key(&****it) && **it != "__va_list_tag")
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

    /// What follows a value of `ty` to make it a number.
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
                    format!("{rust}{call}.map_or(0, |it| it as isize)"),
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

    /// Each field, and the fields of the records that are defined in place.
    fn fields(&mut self, owner: Names, path: Names, record: &Record) {
        let (c_owner, rust_owner) = owner;
        for field in &record.fields {
            if field.bit_width.is_some() {
                self.bit_field(owner, path, record, field);
                continue;
            }
            let mut c = path.0.to_owned();
            let rust = format!("{}{}", path.1, names::of_field(record, field));
            if !field.is_anonymous {
                c += &field.name;
                self.add(
                    format!("__builtin_offsetof({c_owner}, {c})"),
                    format!("std::mem::offset_of!({rust_owner}, {rust})"),
                );
                if field.layout.size > 0 {
                    self.add(
                        format!("sizeof((({c_owner} *)0)->{c})"),
                        format!("field_size(|it: &{rust_owner}| &raw const it.{rust})"),
                    );
                }
                c.push('.');
            }
            let is_in_place = field.ty.names().iter().any(|it| self.model.types[*it].is_anonymous);
            if let Some(inner) = self.model.record(&field.ty).filter(|_| is_in_place) {
                let step = if is_unaligned(record, field) { ". 0 ." } else { "." };
                self.fields(owner, (&c, &format!("{rust}{step}")), inner);
            }
        }
    }

    /// Its value in two opposite patterns, and the bytes of a zeroed record that is given that.
    fn bit_field(
        &mut self,
        (c_owner, rust_owner): Names,
        path: Names,
        record: &Record,
        field: &Field,
    ) {
        let (getter, setter) = (names::of_field(record, field), names::of_setter(record, field));
        let (member, number) = (format!("{}{}", path.0, field.name), self.number(&field.ty));
        let place = format!("&raw mut (*it).{}", path.1);
        let place = place.trim_end_matches('.');
        for seed in [1, 2] {
            let c = format!("(({c_owner} *)filled(sizeof({c_owner}), {seed}))->{member}");
            let rust = format!(
                "({{ let it = filled::<{rust_owner}>({seed}); with({place}, |it| it.{getter}()) }})"
            );
            self.add(
                format!("({{ {c_owner} *it = ({c_owner} *)filled(sizeof *it, 0); it->{member} = {c}; digest(it, sizeof *it); }})"),
                format!("{{ let it = filled::<{rust_owner}>(0); with({place}, |it| it.{setter}({rust})); digest(it) }}"),
            );
            self.add(c, rust + number);
        }
    }
}
