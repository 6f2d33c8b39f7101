//! Types, values and prototypes as C writes them.

use crate::model::{Constant, Form, Function, Int, Literal, Param, Type, Width};

/// Declares `name`, which may be empty, as a `ty`: `const char *name[4]`.
pub fn declare(ty: &Type, name: &str) -> String {
    declare_with(ty, false, name, &mut |name| name.into())
}

/// Like [`declare`], where `named` spells each named type.
pub(super) fn declare_with(
    ty: &Type,
    is_const: bool,
    inner: &str,
    named: &mut dyn FnMut(&str) -> String,
) -> String {
    let qualifier = if is_const { "const " } else { "" };
    let base = match ty {
        Type::Pointer { to, is_const } => {
            let inner = format!("*{qualifier}{inner}");
            let inner =
                if matches!(**to, Type::Array { .. }) { format!("({inner})") } else { inner };
            return declare_with(to, *is_const, &inner, named);
        }
        Type::Array { of, length } => {
            let length = if *length == 0 { String::new() } else { length.to_string() };
            return declare_with(of, is_const, &format!("{inner}[{length}]"), named);
        }
        Type::Callback { params, returns, is_variadic } => {
            let params = list(
                params.iter().map(|param| declare_with(param, false, "", named)).collect(),
                *is_variadic,
            );
            return declare_with(
                returns,
                false,
                &format!("(*{qualifier}{inner})({params})"),
                named,
            );
        }
        Type::Named(name) => named(name),
        Type::Int(int) => integer_type(*int),
        Type::Void => "void".into(),
        Type::Bool => "bool".into(),
        Type::Char => "char".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
    };
    let space = if inner.is_empty() || inner.starts_with('[') { "" } else { " " };
    format!("{qualifier}{base}{space}{}", inner.trim_end())
}

fn list(mut params: Vec<String>, is_variadic: bool) -> String {
    match (params.is_empty(), is_variadic) {
        (true, false) => return "void".into(),
        (false, true) => params.push("...".into()),
        _ => {}
    }
    params.join(", ")
}

pub(super) fn integer_type(Int { is_signed, width }: Int) -> String {
    match (is_signed, width) {
        (true, Width::Bits(128)) => "__int128".into(),
        (false, Width::Bits(128)) => "unsigned __int128".into(),
        (true, Width::Bits(bits)) => format!("int{bits}_t"),
        (false, Width::Bits(bits)) => format!("uint{bits}_t"),
        (true, Width::Pointer) => "intptr_t".into(),
        (false, Width::Pointer) => "size_t".into(),
        (true, Width::Long) => "long".into(),
        (false, Width::Long) => "unsigned long".into(),
        (_, Width::Char) => "char".into(),
    }
}

/// Declares a parameter. One that was declared as an array is written as an array again.
pub fn parameter(param: &Param, name: &str) -> String {
    match (&param.ty, param.bound.or(param.is_open_array.then_some(0))) {
        (Type::Pointer { to, is_const }, Some(length)) => {
            let array = Type::Array { of: to.clone(), length };
            declare_with(&array, *is_const, name, &mut |name| name.into())
        }
        (ty, _) => declare(ty, name),
    }
}

pub fn prototype(name: &str, function: &Function) -> String {
    if let (Form::Variable, Type::Pointer { to, is_const }) = (function.form, &function.returns) {
        return format!("extern {}", declare_with(to, *is_const, name, &mut |name| name.into()));
    }
    let params = function.params.iter().map(|param| parameter(param, &param.name)).collect();
    declare(
        &function.returns,
        &format!("{name}({})", list(params, function.form == Form::Variadic)),
    )
}

/// An integer literal, to which C gives the narrower of 32 and 64 bits that holds the value.
pub(super) fn number(value: i128) -> String {
    match value {
        // C reads the digits before it negates them, and those alone would need a wider type.
        -0x8000_0000 => "(-2147483647 - 1)".into(),
        -0x8000_0000_0000_0000 => "(-9223372036854775807LL - 1)".into(),
        0x8000_0000.. => format!("{value:#X}"),
        _ => value.to_string(),
    }
}

/// An expression with the constant's type and value, or the initialiser of an array or struct.
pub fn constant(Constant { ty, value, .. }: &Constant) -> String {
    match (value, ty) {
        (Literal::Text(text), Type::Array { .. }) => {
            quoted(text.strip_suffix(&[0]).unwrap_or(text))
        }
        (Literal::Text(_) | Literal::List(_), _) => initializer(value),
        (Literal::Float(value), Type::F32) if !value.is_finite() => {
            format!("((float){})", float(*value))
        }
        (Literal::Float(value), Type::F32) => format!("({:?}f)", *value as f32),
        (Literal::Float(value), _) => format!("({})", float(*value)),
        (Literal::Int(value @ 0..), Type::Int(int)) if matches!(int.bits(), 32 | 64) => {
            let sign = if int.is_signed { "" } else { "U" };
            format!("{}{sign}{}", number(*value), if int.bits() == 64 { "LL" } else { "" })
        }
        (Literal::Int(value), _) => format!("(({}){})", declare(ty, ""), number(*value)),
    }
}

/// A value as it stands in an initialiser, where C converts it to the member's type.
fn initializer(value: &Literal) -> String {
    match value {
        Literal::Int(value) => number(*value),
        Literal::Float(value) => float(*value),
        Literal::Text(text) => quoted(text),
        Literal::List(values) => {
            format!("{{{}}}", Vec::from_iter(values.iter().map(initializer)).join(", "))
        }
    }
}

fn float(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value {
        _ if value.is_nan() => format!("{sign}__builtin_nan(\"\")"),
        _ if value.is_infinite() => format!("{sign}__builtin_inf()"),
        _ => format!("{value:?}"),
    }
}

/// A C string literal. Backticks are escaped too, so that it can stand in a Markdown code span.
pub fn quoted(text: &[u8]) -> String {
    let spell = |byte: &u8| match char::from(*byte) {
        c @ ('"' | '\\' | '?') => format!("\\{c}"),
        c @ ' '..='~' if c != '`' => c.into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.iter().map(spell).collect::<String>())
}
