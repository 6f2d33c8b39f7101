//! The C that is generated for a double.

use std::fmt::Write;

use bindsmith::model::{Function, Header, Param, Record, Type, TypeKind};

use crate::Declared;

/// The contents of `release.h` and `generated.c`.
pub fn of(header: &Declared) -> (String, String) {
    let model = &header.model;
    let mut head = format!("#include {:?}\n#include \"common.h\"\n", header.path);
    let mut body = String::from("#include \"release.h\"\n");
    for (name, definition) in model.types.iter().filter(|(_, definition)| !definition.is_anonymous)
    {
        let spelled = header.spell(&Type::Named(name.clone()));
        match &definition.kind {
            TypeKind::Enum(enumeration) => {
                let rows = enumeration
                    .variants
                    .iter()
                    .map(|variant| format!("{{\"{0}\", {0}}}, ", variant.name));
                let rows: String = rows.collect();
                writeln!(head, "extern const struct double_name double_{name}[];").unwrap();
                writeln!(body, "const struct double_name double_{name}[] = {{{rows}{{0}}}};")
                    .unwrap();
            }
            TypeKind::Record(record) => {
                let signature = format!("void double_fill_{name}({spelled} *record)");
                writeln!(head, "{signature};").unwrap();
                writeln!(body, "{signature} {{ {} }}", fill_fields(model, "(*record)", record))
                    .unwrap();
            }
            _ => {}
        }
    }
    for (name, declaration) in &model.functions {
        writeln!(head, "#define HAS_{name}").unwrap();
        body += &function(header, name, declaration);
    }
    (head, body)
}

/// A union is filled through its last member.
fn fill_fields(model: &Header, place: &str, record: &Record) -> String {
    let first = if record.is_union { record.fields.len() - 1 } else { 0 };
    let named = record.fields[first..].iter().filter(|field| !field.is_anonymous);
    named
        .map(|field| fill(model, &format!("{place}.{}", field.name), &field.name, "0", &field.ty))
        .collect()
}

/// Statements that give `place` the pattern for `name` and `index`.
fn fill(model: &Header, place: &str, name: &str, index: &str, ty: &Type) -> String {
    let ty = model.resolve(ty);
    match (ty, model.kind_of(ty)) {
        (Type::Array { of, length }, _) if **of == Type::Char => {
            format!("double_text({place}, {length}, \"{name}\");")
        }
        (Type::Array { of, length }, _) => {
            let i = format!("i{}", place.matches('[').count());
            let element = fill(model, &format!("{place}[{i}]"), name, &i, of);
            format!("for (int {i} = 0; {i} < {length}; {i}++) {{ {element} }}")
        }
        (Type::Bool, _) => format!("double_bool(&{place});"),
        (Type::Int(_) | Type::F32 | Type::F64, _) => {
            format!("{place} = double_number(\"{name}\", {index});")
        }
        (Type::Named(name), Some(TypeKind::Enum(_))) => {
            format!("{place} = double_variant(double_{name});")
        }
        (Type::Named(name), Some(TypeKind::Record(record))) if model.types[name].is_anonymous => {
            fill_fields(model, place, record)
        }
        (Type::Named(name), Some(TypeKind::Record(_))) => format!("double_fill_{name}(&{place});"),
        _ => String::new(),
    }
}

fn function(header: &Declared, name: &str, function: &Function) -> String {
    let params = &function.params;
    let declared: Vec<_> = params.iter().map(|param| declare(header, param)).collect();
    let declared = if params.is_empty() { "void".into() } else { declared.join(", ") };
    let has_length = params.iter().any(|param| param.name == "len");
    let served: String =
        params.iter().map(|param| serve(&header.model, param, has_length)).collect();
    let returns = header.spell(&function.returns);
    let end = match header.model.resolve(&function.returns) {
        Type::Void => String::new(),
        Type::Pointer { .. } => "return \"text\";".into(),
        ty if header.model.record(ty).is_some() => format!("return ({returns}){{0}};"),
        _ => "return double_status();".into(),
    };
    let body = format!("double_enter(\"{name}\"); {served} double_leave(); {end}");
    format!("__attribute__((weak)) {returns} {name}({declared}) {{ {body} }}\n")
}

fn declare(header: &Declared, param: &Param) -> String {
    match (&param.ty, param.bound) {
        (Type::Pointer { to, is_const }, Some(bound)) => {
            let qualifier = if *is_const { "const " } else { "" };
            format!("{qualifier}{} {}[{bound}]", header.spell(to), param.name)
        }
        (ty, _) => format!("{} {}", header.spell(ty), param.name),
    }
}

/// Statements that check and print an input, or fill a result.
fn serve(model: &Header, Param { name, ty, .. }: &Param, has_length: bool) -> String {
    if let Type::Named(handle) = ty
        && handle.ends_with("_handle")
    {
        return format!("double_handle_argument(\"{handle}\", {name});");
    }
    match (model.resolve(ty), model.pointee(ty)) {
        (_, Some((Type::Char, false))) if has_length => {
            format!("double_text({name}, len, \"{name}\");")
        }
        (_, Some((Type::Void, _) | (_, true))) => String::new(),
        (_, Some((to, _))) if model.kind_of(to) == Some(&TypeKind::Incomplete) => String::new(),
        (_, Some((to, _))) => {
            let grows = u8::from(model.record(to).is_some());
            let fill = fill(model, &format!("(*{name})"), name, "0", to);
            format!("double_result({name}, sizeof *{name}, {grows}); {fill}")
        }
        (Type::Named(enumeration), _) if model.enum_named(enumeration).is_some() => {
            format!("double_enum_argument(double_{enumeration}, {name});")
        }
        (Type::Int(_) | Type::Bool, _) if name != "len" => {
            format!("double_argument(\"{name}\", {name});")
        }
        _ => String::new(),
    }
}
