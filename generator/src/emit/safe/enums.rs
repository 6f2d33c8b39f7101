//! Enums and flag sets, each with the table of its numbers.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, Head, doc_or, serializable};
use crate::emit::source::Source;
use crate::emit::tables;
use crate::emit::tokens::{ident, number};
use crate::plan::safe::{Flag, Variant};
use crate::release::ReleaseSet;

impl Emitter<'_> {
    /// A table of `(what, releases, number)`.
    pub(super) fn variants<'r>(
        self,
        rows: impl IntoIterator<Item = (TokenStream, &'r ReleaseSet, i128)>,
    ) -> TokenStream {
        let rows = rows.into_iter().flat_map(|(what, set, value)| {
            let value = number(value);
            tables::spans(self.releases, set)
                .into_iter()
                .map(move |span| quote!((#what, #span, #value)))
        });
        quote!(Variants(&[#(#rows),*]))
    }

    fn numbers<'v>(
        self,
        variants: impl IntoIterator<Item = &'v Variant>,
        what: impl Fn(proc_macro2::Ident) -> TokenStream,
    ) -> TokenStream {
        let what = &what;
        self.variants(variants.into_iter().flat_map(|it| {
            it.numbers.iter().map(|(set, value)| (what(ident(&it.name)), set, *value))
        }))
    }

    pub(super) fn enumeration(self, source: &mut Source, head: &Head, variants: &[Variant]) {
        let Head { attributes, visibility, name } = head;
        let members = variants.iter().map(|it| {
            let (doc, variant) =
                (doc_or(it.doc.as_ref(), format!("C's `{}`.", it.c_name)), ident(&it.name));
            quote!(#doc #variant,)
        });
        let serde = serializable();
        source.item(quote! {
            #attributes
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #serde
            #[non_exhaustive]
            #visibility enum #name {
                #(#members)*
                #[doc = " A number from the library that has no certain name. It is never sent back."]
                Unrecognized(i64),
            }
        });
        let numbers = self.numbers(variants, |variant| quote!(#name::#variant));
        source.item(quote!(const NUMBERS: Variants<#name> = #numbers;));
        conversions(
            source,
            name,
            quote!(NUMBERS.decode(value, release, Self::Unrecognized)),
            quote!(NUMBERS.encode(self, release)),
        );
    }

    pub(super) fn flags(self, source: &mut Source, head: &Head, flags: &[Flag]) {
        let Head { attributes, visibility, name } = head;
        let serde = serializable();
        source.item(quote!(#attributes #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)] #serde #visibility struct #name(u64);));
        let members = flags.iter().map(|Flag { variant: it, bit }| {
            let doc = doc_or(it.doc.as_ref(), format!("C's `{}`.", it.c_name));
            let (flag, bit) = (ident(&it.name), number(*bit));
            (doc, format!("const {flag} = {bit};"))
        });
        source.macro_block(
            "bitflags::bitflags",
            &format!("impl {name}: u64"),
            &members.collect::<Vec<_>>(),
        );
        let label = format!("{name}(");
        source.item(quote! {
            impl std::fmt::Debug for #name {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str(#label)?;
                    bitflags::parser::to_writer(self, &mut *f)?;
                    f.write_str(")")
                }
            }
        });
        let numbers =
            self.numbers(flags.iter().map(|it| &it.variant), |flag| quote!(#name::#flag.bits()));
        source.item(quote!(const BITS: Variants<u64> = #numbers;));
        conversions(
            source,
            name,
            quote!(decode_flags(&BITS, value, release).map(Self)),
            quote!(encode_flags(&BITS, self.0, release)),
        );
    }
}

pub(super) fn decode_function(body: TokenStream) -> TokenStream {
    quote!(#[inline] fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> { #body })
}

pub(super) fn decoding(source: &mut Source, name: &proc_macro2::Ident, body: TokenStream) {
    source.block(quote!(impl Decode for #name), [decode_function(body)]);
}

fn conversions(
    source: &mut Source,
    name: &proc_macro2::Ident,
    decode: TokenStream,
    encode: TokenStream,
) {
    decoding(source, name, decode);
    source.item(quote!(impl Encode for #name { #[inline] fn encode(self, release: &Release) -> Result<i128, Error> { #encode } }));
}

/// `all`, `Display` and `FromStr`.
pub(super) fn text(
    source: &mut Source,
    name: &proc_macro2::Ident,
    variants: &[Variant],
    prefix: &str,
) {
    let rows = variants.iter().map(|it| {
        let (variant, c_name, also) = (ident(&it.name), &it.c_name, &it.also);
        quote!((#name::#variant, &[#c_name #(, #also)*]))
    });
    source.item(quote!(const NAMES: Names<#name> = Names(&[#(#rows),*]);));
    source.block(
        quote!(impl #name),
        [
            quote! {
                #[doc = " Every variant of any release."]
                pub fn all() -> impl Iterator<Item = Self> { NAMES.0.iter().map(|row| row.0) }
            },
            quote! {
                #[allow(dead_code, reason = "it is for hand-written modules")]
                pub(crate) fn c_names(self) -> &'static [&'static str] { NAMES.of(self) }
            },
        ],
    );
    source.item(quote! {
        #[doc = " As its newest name in C."]
        impl std::fmt::Display for #name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { NAMES.write(*self, f) }
        }
    });
    source.item(quote! {
        #[doc = " From its name in any release, in any case, with or without its prefix."]
        impl std::str::FromStr for #name {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self, Error> { NAMES.parse(text, #prefix) }
        }
    });
}
