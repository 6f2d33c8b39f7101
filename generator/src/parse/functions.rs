//! Functions and variables: bindgen's signature, and from the compiler the names, bounds and deprecation.

use std::collections::HashSet;

use clang_sys::{CXType_IncompleteArray, CXType_VariableArray};
use syn::FnArg;

use super::bindings::{Bindings, ForeignVariable, spellings};
use super::clang::Cursor;
use super::comment::doc;
use super::ctypes::{check_expressible, identifier};
use super::types::{Types, check_c_convention};
use crate::layout::{self, Slot};
use crate::model::{Form, Function, Header, Param, Type, TypeKind};

/// The most arguments that the runtime can pass.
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
    let bound = spellings(&name).iter().find_map(|spelling| bindings.functions.get(spelling));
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
                .and_then(|param| identifier(*param))
                .unwrap_or_else(|| format!("arg{}", index + 1)),
            ty: types.convert(&input.ty, None)?,
            is_open_array: declared.is_some_and(|param| {
                [CXType_IncompleteArray, CXType_VariableArray]
                    .contains(&param.ty().canonical().kind())
            }),
            bound: declared.and_then(|param| param.ty().canonical().length()),
            doc: Default::default(),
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
    let bound = spellings(&name).iter().find_map(|spelling| bindings.variables.get(spelling));
    let ForeignVariable { ty, is_const, link_name } =
        bound.ok_or("it is a variable that the header defines")?;
    Ok(Function {
        symbol: link_name.clone().unwrap_or(name),
        form: Form::Variable,
        params: Vec::new(),
        returns: Type::Pointer { to: Box::new(types.convert(ty, None)?), is_const: *is_const },
        deprecation: cursor.deprecation(),
        doc: doc(cursor),
    })
}

/// The reason, if any, why Rust would pass a record by value in other registers than C does. The
/// calling convention chooses registers by the types of the fields.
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
                (Type::Named(name), Some(TypeKind::Record(record))) if seen.insert(name) => {
                    let mut slots = layout::arrange(record)
                        .into_iter()
                        .flat_map(|arrangement| arrangement.slots);
                    has_padding |= slots.any(|slot| matches!(slot, Slot::Padding { .. }));
                    within.extend(record.fields.iter().map(|field| header.resolve(&field.ty)));
                }
                _ => {}
            }
        }
        let is_small = header.record(ty)?.layout.size <= LARGEST_IN_REGISTERS;
        (is_small && has_float && has_padding)
            .then_some("it passes a record that has padding beside a floating-point number")
    })
}
