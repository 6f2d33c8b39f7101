//! Prints macros and enum values as constants.

use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};

use super::rust_types::rust_type;
use super::scope::ReleaseScope;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, number};
use crate::model::{Literal, Type};
use crate::plan::raw::{NamedConstant, ReleaseModule, names};

pub fn emit(scope: &ReleaseScope, module: &ReleaseModule) -> Source {
    let mut source =
        Source::new("The constants and enum values that this release adds or changes.");
    // A blank line goes between the values of one enum and those of the next.
    for run in module.constants.chunk_by(|a, b| a.constant.ty.names() == b.constant.ty.names()) {
        source.item(run.iter().map(|named| constant(scope, named)).collect());
    }
    source
}

fn constant(
    scope: &ReleaseScope,
    NamedConstant { c_name, constant }: &NamedConstant,
) -> TokenStream {
    let doc = scope.comment(&constant.doc, &[]);
    let name = ident(&names::of_constant(scope, c_name));
    let ty = rust_type(scope, &constant.ty);
    let value = match (&constant.value, scope.resolve(&constant.ty)) {
        (Literal::Text(bytes), _) => {
            let text = Token::c_string(&std::ffi::CString::new(bytes.clone()).unwrap_or_default());
            return quote!(#doc pub const #name: &CStr = #text;);
        }
        (Literal::Float(value), Type::F32) => {
            Token::f32_unsuffixed(*value as f32).into_token_stream()
        }
        (Literal::Float(value), _) => Token::f64_unsuffixed(*value).into_token_stream(),
        (Literal::Int(0), Type::Callback { .. }) => quote!(Option::None),
        (Literal::Int(value), Type::Callback { .. }) => {
            // A constant may not hold a function pointer that points to no function, so
            // this becomes a function that makes the pointer at run time.
            let safety =
                tokens::comment("SAFETY: it is not null, and calling it needs `unsafe` too.");
            let value = number(*value);
            return quote!(#doc pub fn #name() -> #ty { #safety unsafe { core::mem::transmute::<isize, #ty>(#value) } });
        }
        (Literal::Int(value), Type::Pointer { .. }) => {
            let (size, is_negative) = (number(value.abs()), *value < 0);
            let address = if is_negative { quote!(usize::wrapping_neg(#size)) } else { size };
            quote!(core::ptr::without_provenance_mut(#address))
        }
        (Literal::Int(value), Type::Bool) => (*value != 0).into_token_stream(),
        (Literal::Int(value), newtype @ Type::Named(_)) => {
            let (newtype, value) = (rust_type(scope, newtype), number(*value));
            quote!(#newtype(#value))
        }
        (Literal::Int(value), _) => number(*value),
    };
    quote!(#doc pub const #name: #ty = #value;)
}
