//! Matches the values of an enum with the members of a union that it may tag.

use crate::hints::words::{has_word, is_among, shared_prefix, words};
use crate::model::{Enum, Field, Header, Record, Type, TypeKind, Width};

/// The `cases` of `union` under a tag of type `ty`, if that is an enum whose values fit its members.
pub fn cases(header: &Header, ty: &Type, union: &Record) -> Option<toml::Table> {
    let Some(TypeKind::Enum(Enum { variants, is_status: false, .. })) =
        header.kind_of(header.resolve(ty))
    else {
        return None;
    };
    let prefix = shared_prefix(variants.iter().map(|variant| &variant.name));
    let case = |name: &String| {
        let own = &name[prefix.len()..];
        let named =
            union.fields.iter().find(|member| words(&member.name).concat() == words(own).concat());
        let member = named.or_else(|| of_named_type(header, own, union))?;
        Some((name.clone(), (&*member.name).into()))
    };
    let cases: toml::Table = variants.iter().filter_map(|variant| case(&variant.name)).collect();
    (cases.len() >= union.fields.len().min(2)).then_some(cases).filter(|cases| !cases.is_empty())
}

/// The member whose type a name such as `UNSIGNED_LONG` spells.
fn of_named_type<'h>(header: &Header, name: &str, union: &'h Record) -> Option<&'h Field> {
    let first = |test: &dyn Fn(&Type) -> bool| {
        union.fields.iter().find(|member| test(header.resolve(&member.ty)))
    };
    let is_float = |ty: &Type| matches!(ty, Type::F32 | Type::F64);
    let words = words(name);
    let has_stem =
        |list| words.iter().any(|word| is_among(word.trim_end_matches(char::is_numeric), list));
    if has_word(name, "double real float64 f64") {
        return first(&|ty| *ty == Type::F64).or_else(|| first(&is_float));
    } else if has_stem("float f") {
        return first(&|ty| *ty == Type::F32).or_else(|| first(&is_float));
    } else if has_stem("string str text") {
        return first(
            &|ty| matches!(ty, Type::Array { of, .. } if *header.resolve(of) == Type::Char),
        );
    } else if !has_stem("int integer long short uint u i whole") {
        return None;
    }
    let is_signed = !has_stem("unsigned uint u");
    let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    let width = match words.iter().filter(|word| *word == "long").count() {
        0 => Width::Bits(digits.unwrap_or(if has_stem("short") { 16 } else { 32 })),
        1 => Width::Long,
        _ => Width::Bits(64),
    };
    let mut integers =
        union.fields.iter().filter(|member| matches!(header.resolve(&member.ty), Type::Int(_)));
    let only_integer = integers.next().filter(|_| integers.next().is_none());
    first(&|ty| matches!(ty, Type::Int(int) if int.is_signed == is_signed && int.width == width))
        .or(only_integer)
}

/// The integer, or array of integers, that fills the whole union.
pub fn plain_member<'h>(header: &Header, union: &'h Record) -> Option<&'h Field> {
    union.fields.iter().find(|member| {
        let element = match header.resolve(&member.ty) {
            Type::Array { of, .. } => header.resolve(of),
            ty => ty,
        };
        matches!(element, Type::Int(_))
            && member.layout.size == union.layout.size
            && member.bit_width.is_none()
    })
}

/// Whether the union is one integer, whose other members only name its bits.
pub fn is_one_number(header: &Header, union: &Record) -> bool {
    let is_bits = |member: &&Field| {
        let record = header.record(&member.ty);
        record.is_some_and(|record| record.fields.iter().all(|field| field.bit_width.is_some()))
    };
    plain_member(header, union).is_some()
        && union.fields.iter().filter(is_bits).count() + 1 == union.fields.len()
}
