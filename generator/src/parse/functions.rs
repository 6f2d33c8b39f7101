//! Functions and variables: bindgen's signature, and from the compiler the names, bounds and deprecation.

use std::collections::HashSet;

use clang_sys::{CXType_IncompleteArray, CXType_VariableArray};
use syn::FnArg;

use super::bindings::{Bindings, spellings};
use super::clang::Cursor;
use super::comment::doc;
use super::ctypes::{check_expressible, identifier};
use super::types::{Types, check_c_convention};
use crate::layout::{self, Slot};
use crate::model::{Form, Function, Header, Param, Type, TypeKind};

/// As many as the runtime can pass.
const MOST_PARAMS: usize = 24;

pub fn function(
    cursor: Cursor,
    bindings: &Bindings,
    types: &mut Types,
) -> Result<Function, String> {
    if cursor.is_definition() || cursor.is_static() {
        return Err("it is defined in the header, so the library need not export it".into());
    }
    check_expressible(cursor.ty())?;
    let name = cursor.spelling();
    let bound = spellings(&name).iter().find_map(|it| bindings.functions.get(it));
    let bound = bound.ok_or("it is hidden, or has a calling convention that Rust lacks")?;
    check_c_convention(Some(&bound.abi))?;
    if bound.signature.inputs.len() > MOST_PARAMS {
        return Err(format!("it has over {MOST_PARAMS} parameters"));
    }

    let declared = cursor.params();
    if declared.len() > bound.signature.inputs.len() {
        return Err(
            "it is declared first without its parameters, and bindgen takes that one".into()
        );
    }
    let mut params = Vec::new();
    for (index, input) in bound.signature.inputs.iter().enumerate() {
        let FnArg::Typed(input) = input else { continue };
        let declared = declared.get(index);
        params.push(Param {
            name: declared
                .and_then(|it| identifier(*it))
                .unwrap_or_else(|| format!("arg{}", index + 1)),
            ty: types.convert(&input.ty, None)?,
            is_open_array: declared.is_some_and(|it| {
                [CXType_IncompleteArray, CXType_VariableArray].contains(&it.ty().canonical().kind())
            }),
            bound: declared.and_then(|it| it.ty().canonical().length()),
        });
    }
    Ok(Function {
        symbol: bound.link_name.clone().unwrap_or(name),
        form: if bound.signature.variadic.is_some() { Form::Variadic } else { Form::Fixed },
        params,
        returns: types.returned(&bound.signature.output)?,
        deprecation: cursor.deprecation(),
        doc: doc(cursor),
    })
}

pub fn variable(
    cursor: Cursor,
    bindings: &Bindings,
    types: &mut Types,
) -> Result<Function, String> {
    if cursor.is_static() || cursor.is_thread_local() {
        return Err("it is a variable of which each file or thread has its own".into());
    }
    check_expressible(cursor.ty())?;
    let name = cursor.spelling();
    let bound = spellings(&name).iter().find_map(|it| bindings.variables.get(it));
    let (ty, is_const, link_name) = bound.ok_or("it is a variable that the header defines")?;
    Ok(Function {
        symbol: link_name.clone().unwrap_or(name),
        form: Form::Variable,
        params: Vec::new(),
        returns: Type::Pointer { to: Box::new(types.convert(ty, None)?), is_const: *is_const },
        deprecation: cursor.deprecation(),
        doc: doc(cursor),
    })
}

/// Why Rust would pass one of its records in other registers than C, which goes by the fields.
pub fn passes_wrongly(header: &Header, function: &Function) -> Option<&'static str> {
    const LARGEST_IN_REGISTERS: u64 = 16;
    function.parts().into_iter().find_map(|ty| {
        let mut within = vec![header.resolve(ty)];
        let (mut seen, mut has_float, mut has_padding) = (HashSet::new(), false, false);
        while let Some(ty) = within.pop() {
            match (ty, header.kind_of(ty)) {
                (Type::F32 | Type::F64, _) => has_float = true,
                (Type::Array { of, .. }, _) => within.push(header.resolve(of)),
                (_, Some(TypeKind::Blob(_) | TypeKind::Incomplete)) => {
                    return Some("it passes a record that is bound without its fields");
                }
                (Type::Named(name), Some(TypeKind::Record(it))) if seen.insert(name) => {
                    let mut slots = layout::arrange(it).into_iter().flat_map(|it| it.slots);
                    has_padding |= slots.any(|it| matches!(it, Slot::Padding { .. }));
                    within.extend(it.fields.iter().map(|it| header.resolve(&it.ty)));
                }
                _ => {}
            }
        }
        let is_small = header.record(ty)?.layout.size <= LARGEST_IN_REGISTERS;
        (is_small && has_float && has_padding)
            .then_some("it passes a record that has padding beside a floating-point number")
    })
}
