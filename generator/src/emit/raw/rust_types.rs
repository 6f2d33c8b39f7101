//! Spells C types in Rust.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::emit::tokens::{ident, int};
use crate::model::{Header, Type};
use crate::plan::raw::names;

pub fn rust_type(header: &Header, ty: &Type) -> TokenStream {
    rust_type_in(header, ty, &quote!())
}

/// Spells the type with `path` before each name that the header defines.
pub fn rust_type_in(header: &Header, ty: &Type, path: &TokenStream) -> TokenStream {
    match ty {
        Type::Void => quote!(c_void),
        Type::Bool => quote!(bool),
        Type::Char => quote!(c_char),
        Type::Int(integer) => int(*integer).into_token_stream(),
        Type::F32 => quote!(f32),
        Type::F64 => quote!(f64),
        Type::Pointer { to, is_const } => {
            let to = rust_type_in(header, to, path);
            if *is_const { quote!(*const #to) } else { quote!(*mut #to) }
        }
        Type::Array { of, length } => {
            let (of, length) = (rust_type_in(header, of, path), Literal::u64_unsuffixed(*length));
            quote!([#of; #length])
        }
        Type::Callback { params, returns, is_variadic } => {
            let pointer = function_pointer(header, params.iter(), *is_variadic, returns, path);
            quote!(Option<#pointer>)
        }
        Type::Named(name) => {
            let name = ident(&names::of_type(header, name).name);
            quote!(#path #name)
        }
    }
}

pub fn function_pointer<'a>(
    header: &Header,
    params: impl Iterator<Item = &'a Type>,
    is_variadic: bool,
    returns: &Type,
    path: &TokenStream,
) -> TokenStream {
    let params = params
        .map(|param| rust_type_in(header, param, path))
        .chain(is_variadic.then(|| quote!(...)));
    let is_void = *header.resolve(returns) == Type::Void;
    let returns = (!is_void).then(|| rust_type_in(header, returns, path)).into_iter();
    quote!(unsafe extern "C" fn(#(#params),*) #(-> #returns)*)
}

/// The type after a function's `->`, or `None` if it returns `void`.
pub fn return_type(header: &Header, ty: &Type) -> Option<TokenStream> {
    (*header.resolve(ty) != Type::Void).then(|| rust_type(header, ty))
}
