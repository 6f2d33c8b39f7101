//! Prints enums and flag sets, each with the table of its numbers.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, Head, doc_or, serializable};
use crate::emit::source::Source;
use crate::emit::tables;
use crate::emit::tokens::{ident, number};
use crate::plan::safe::{Flag, SafeVariant};
use crate::release::ReleaseSet;

impl Emitter<'_> {
    /// The rows of a `Variants` table which say that `label` is `value` in these releases.
    pub(super) fn variant_rows(
        self,
        label: TokenStream,
        releases: &ReleaseSet,
        value: i128,
    ) -> Vec<TokenStream> {
        let value = number(value);
        tables::spans(self.releases, releases)
            .into_iter()
            .map(|span| quote!((#label, #span, #value)))
            .collect()
    }

    /// The table of these variants' numbers. `label` gives the expression for a variant's name.
    fn numbers<'v>(
        self,
        variants: impl IntoIterator<Item = &'v SafeVariant>,
        label: impl Fn(Ident) -> TokenStream,
    ) -> TokenStream {
        let mut rows = Vec::new();
        for variant in variants {
            for numbered in &variant.numbers {
                rows.extend(self.variant_rows(
                    label(ident(&variant.name)),
                    &numbered.releases,
                    numbered.number,
                ));
            }
        }
        quote!(Variants(&[#(#rows),*]))
    }

    pub(super) fn enumeration(self, source: &mut Source, head: &Head, variants: &[SafeVariant]) {
        let Head { attributes, visibility, name } = head;
        let members = variants.iter().map(|value| {
            let (doc, variant) = (
                doc_or(value.doc.as_deref(), format!("C's `{}`.", value.c_name)),
                ident(&value.name),
            );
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
        let members = flags.iter().map(|Flag { variant, bit }| {
            let doc = doc_or(variant.doc.as_deref(), format!("C's `{}`.", variant.c_name));
            let (flag, bit) = (ident(&variant.name), number(*bit));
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
        let numbers = self
            .numbers(flags.iter().map(|flag| &flag.variant), |flag| quote!(#name::#flag.bits()));
        source.item(quote!(const BITS: Variants<u64> = #numbers;));
        conversions(
            source,
            name,
            quote!(decode_flags(&BITS, value, release).map(Self)),
            quote!(encode_flags(&BITS, self.0, release)),
        );
    }
}

/// `Decode` and `Encode`, with these bodies.
fn conversions(source: &mut Source, name: &Ident, decode: TokenStream, encode: TokenStream) {
    source.item(quote!(impl Decode for #name { #[inline] fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> { #decode } }));
    source.item(quote!(impl Encode for #name { #[inline] fn encode(self, release: &Release) -> Result<i128, Error> { #encode } }));
}

/// `all`, `Display` and `FromStr`.
pub(super) fn text(source: &mut Source, name: &Ident, variants: &[SafeVariant], prefix: &str) {
    let rows = variants.iter().map(|value| {
        let (variant, c_name, also) = (ident(&value.name), &value.c_name, &value.also);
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
