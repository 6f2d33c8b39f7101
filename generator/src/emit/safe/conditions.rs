//! Prints conditions on a wrapper's inputs, as code and in words, and lists of files.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::tokens::ident;
use crate::plan::safe::interface::Interface;
use crate::plan::safe::{Guard, OneOf};
use crate::rules::Text;

pub fn holds(interface: &Interface, OneOf { input, ty, variants }: &OneOf) -> TokenStream {
    let (input, ty) = (ident(&interface.input(*input).name), ident(ty));
    let variants = variants.iter().map(|variant| ident(variant));
    quote!([#(#ty::#variants),*].contains(&#input))
}

/// Such as "`clock` is `Sys` or `Mem`", where `verb` is "is".
pub fn in_words(interface: &Interface, condition: &OneOf, verb: &str) -> String {
    let variants = condition.variants.iter().map(|variant| format!("`{variant}`"));
    format!("`{}` {verb} {}", interface.input(condition.input).name, any_of(variants))
}

/// Such as "a, b or c".
pub fn any_of(words: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(words)[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        few => few.concat(),
    }
}

/// What a guard refuses, for the wrapper's documentation.
pub fn violation(interface: &Interface, guard: &Guard) -> String {
    let name = |input| &interface.input(input).name;
    match guard {
        Guard::NonZero(input) => format!("`{}` is 0", name(*input)),
        Guard::OneOf(condition) => in_words(interface, condition, "is not"),
        Guard::Below { input, limit } => {
            format!("`{}` is not less than `{}`", name(*input), name(*limit))
        }
    }
}

/// What a guard asks for, for its error.
fn expectation(interface: &Interface, guard: &Guard) -> String {
    let name = |input| &interface.input(input).name;
    match guard {
        Guard::NonZero(input) => format!("`{}` must not be 0", name(*input)),
        Guard::OneOf(condition) => in_words(interface, condition, "must be"),
        Guard::Below { input, limit } => {
            format!("`{}` must be less than `{}`", name(*input), name(*limit))
        }
    }
}

pub fn guard(interface: &Interface, guard: &Guard) -> TokenStream {
    let name = |input| ident(&interface.input(input).name);
    let holds = match guard {
        Guard::NonZero(input) => {
            let input = name(*input);
            quote!(#input != 0)
        }
        Guard::OneOf(condition) => holds(interface, condition),
        Guard::Below { input, limit } => {
            let (input, limit) = (name(*input), name(*limit));
            quote!(#input < #limit)
        }
    };
    let expectation = expectation(interface, guard);
    quote!(call.require(#holds, #expectation)?;)
}

pub fn patterns<'a>(files: impl IntoIterator<Item = &'a Text>) -> TokenStream {
    let files = files.into_iter().map(|file| &**file);
    quote!(&[#(#files),*])
}
