//! Functions and variables: bindgen's signature, and from the compiler the names, bounds and deprecation.

use syn::FnArg;

use super::bindings::{Bindings, spellings};
use super::clang::Cursor;
use super::comment::doc;
use super::ctypes::{check_expressible, identifier};
use super::types::{Types, check_c_convention};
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
    let bound = bound.ok_or("bindgen left it out")?;
    check_c_convention(Some(&bound.abi))?;
    if bound.signature.inputs.len() > MOST_PARAMS {
        return Err(format!("it has over {MOST_PARAMS} parameters"));
    }

    let declared = cursor.params();
    let mut params = Vec::new();
    for (index, input) in bound.signature.inputs.iter().enumerate() {
        let FnArg::Typed(input) = input else { continue };
        let declared = declared.get(index);
        params.push(Param {
            name: declared
                .and_then(|it| identifier(*it))
                .unwrap_or_else(|| format!("arg{}", index + 1)),
            ty: types.convert(&input.ty, None)?,
            is_open_array: declared
                .is_some_and(|it| it.ty().canonical().kind() == clang_sys::CXType_IncompleteArray),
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

/// How a record travels in registers depends on its fields, so one without them cannot be passed.
pub fn passes_blob(header: &Header, function: &Function) -> bool {
    fn holds_blob(header: &Header, ty: &Type) -> bool {
        match (header.resolve(ty), header.kind_of(header.resolve(ty))) {
            (Type::Array { of, .. }, _) => holds_blob(header, of),
            (_, Some(TypeKind::Blob(_) | TypeKind::Incomplete)) => true,
            (_, Some(TypeKind::Record(it))) => {
                it.fields.iter().any(|it| holds_blob(header, &it.ty))
            }
            _ => false,
        }
    }
    function.parts().into_iter().any(|ty| holds_blob(header, ty))
}
