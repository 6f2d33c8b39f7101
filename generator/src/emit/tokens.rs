//! Small pieces of Rust that every emitter needs.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::markdown;
use crate::model::Int;

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// An integer literal without a suffix. A large power of two, or one less, is in hexadecimal.
pub fn number(value: impl Into<i128>) -> TokenStream {
    let value: i128 = value.into();
    let size = value.unsigned_abs();
    let digits = match size >= 1 << 24 && (size.is_power_of_two() || (size + 1).is_power_of_two()) {
        true => format!("{size:#x}").parse().expect("a hexadecimal number is a literal"),
        false => Literal::u128_unsuffixed(size),
    };
    if value < 0 { quote!(-#digits) } else { digits.into_token_stream() }
}

pub fn int(int: Int) -> Ident {
    ident(&int.rust_name())
}

/// Doc attributes with the lines of `text`, which are escaped, followed by the paragraphs in `own`,
/// which are Markdown already.
pub fn doc<'a>(text: impl IntoIterator<Item = &'a str>, own: &[String]) -> TokenStream {
    let mut lines: Vec<String> = text.into_iter().map(markdown::escape).collect();
    for paragraph in own {
        if !lines.is_empty() {
            lines.push(String::new());
        }
        lines.extend(paragraph.lines().map(String::from));
    }
    let lines = lines.iter().map(|line| format!(" {line}"));
    quote!(#(#[doc = #lines])*)
}

/// prettyplease prints this attribute as a plain comment.
pub fn comment(text: &str) -> TokenStream {
    let text = format!(" {text}");
    quote!(#[comment = #text])
}

pub fn tuple(items: &[TokenStream]) -> TokenStream {
    quote!((#(#items,)*))
}

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}
