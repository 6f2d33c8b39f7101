//! Prints macros and enum values as constants.

use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};

use super::records;
use super::rust_types::rust_type;
use super::scope::ReleaseScope;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, number};
use crate::model::{Field, Literal, Type};
use crate::plan::raw::{NamedConstant, ReleaseModule, names};

pub fn emit(scope: &ReleaseScope, module: &ReleaseModule) -> Source {
    let mut source =
        Source::new("The constants and enum values that this release adds or changes.");
    // A blank line goes between the values of one enum and those of the next.
    for run in module.constants.chunk_by(|a, b| a.constant.ty.names() == b.constant.ty.names()) {
        source.item(run.iter().map(|named| constant(scope, named)).collect());
    }
    source.import(quote!(bindsmith_runtime), ["Unaligned"]);
    source
}

fn constant(
    scope: &ReleaseScope,
    NamedConstant { c_name, constant }: &NamedConstant,
) -> TokenStream {
    let doc = scope.comment(&constant.doc, &[]);
    let name = ident(&names::of_constant(scope, c_name));
    let ty = rust_type(scope, &constant.ty);
    match (&constant.value, scope.resolve(&constant.ty)) {
        (Literal::Text(bytes), Type::Array { length, .. }) => {
            let (length, bytes) = (number(*length), Token::byte_string(bytes));
            quote!(#doc pub const #name: &[u8; #length] = #bytes;)
        }
        (Literal::Text(bytes), _) => {
            let text = c_string(bytes);
            quote!(#doc pub const #name: &CStr = #text;)
        }
        (Literal::Int(value), Type::Callback { .. }) if *value != 0 => {
            // A constant may not hold a function pointer that points to no function, so
            // this becomes a function that makes the pointer at run time.
            let safety =
                tokens::comment("SAFETY: it is not null, and calling it needs `unsafe` too.");
            let value = number(*value);
            quote!(#doc pub fn #name() -> #ty { #safety unsafe { core::mem::transmute::<isize, #ty>(#value) } })
        }
        (value, resolved) => {
            let value = expression(scope, resolved, value);
            quote!(#doc pub const #name: #ty = #value;)
        }
    }
}

fn c_string(bytes: &[u8]) -> Token {
    Token::c_string(&std::ffi::CString::new(bytes).unwrap_or_default())
}

fn expression(scope: &ReleaseScope, ty: &Type, value: &Literal) -> TokenStream {
    let ty = scope.resolve(ty);
    // A rule may have given a field another sign than its value had.
    let integer = |value: i128| number(scope.integer(ty).map_or(value, |int| int.wrap(value)));
    match (value, ty) {
        (Literal::Text(bytes), _) => {
            let text = c_string(bytes);
            let cast =
                matches!(ty, Type::Pointer { is_const: false, .. }).then(|| quote!(.cast_mut()));
            quote!(#text.as_ptr() #cast)
        }
        (Literal::List(values), Type::Array { of, .. }) => {
            let values = values.iter().map(|value| expression(scope, of, value));
            quote!([#(#values),*])
        }
        (Literal::List(values), _) => {
            let of_field = |field: &Field, value: &Literal| expression(scope, &field.ty, value);
            let fields =
                scope.record(ty).map(|record| records::initializers(record, values, of_field));
            let name = rust_type(scope, ty);
            quote!(#name { #fields })
        }
        (Literal::Float(value), _) if !value.is_finite() => {
            let (ty, sign) = (rust_type(scope, ty), value.is_sign_negative().then(|| quote!(-)));
            if value.is_nan() { quote!(#sign #ty::NAN) } else { quote!(#sign #ty::INFINITY) }
        }
        (Literal::Float(value), Type::F32) => {
            Token::f32_unsuffixed(*value as f32).into_token_stream()
        }
        (Literal::Float(value), _) => Token::f64_unsuffixed(*value).into_token_stream(),
        (Literal::Int(_), Type::Callback { .. }) => quote!(Option::None),
        (Literal::Int(value), Type::Pointer { .. }) => {
            let (size, is_negative) = (number(value.abs()), *value < 0);
            let address = if is_negative { quote!(usize::wrapping_neg(#size)) } else { size };
            quote!(core::ptr::without_provenance_mut(#address))
        }
        (Literal::Int(value), Type::Bool) => (*value != 0).into_token_stream(),
        // `c_char` is signed on some targets only.
        (Literal::Int(value), Type::Char) if !(0..128).contains(value) => {
            let byte = Token::u8_suffixed(*value as u8);
            quote!(#byte as c_char)
        }
        (Literal::Int(value), Type::Named(_)) => {
            let (newtype, value) = (rust_type(scope, ty), integer(*value));
            quote!(#newtype(#value))
        }
        (Literal::Int(value), _) => integer(*value),
    }
}
