//! Prints enums, each with the tables of its numbers and names.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, Head, doc_or};
use crate::emit::source::Source;
use crate::emit::tables;
use crate::emit::tokens::{ident, number};
use crate::plan::safe::SafeVariant;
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
    pub(super) fn numbers<'v>(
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
            let aliases = search_aliases(value);
            quote!(#doc #aliases #variant,)
        });
        let serde = self.serde_derives(&name.to_string(), "serde", true);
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
        let first = variants.first().map(|first| ident(&first.name));
        let first = first.map_or(quote!(Unrecognized(0)), |first| quote!(#first));
        self.implement(
            source,
            name,
            "Default",
            quote! {
                #[doc = " The first variant, for building values in tests."]
                impl Default for #name { #[inline] fn default() -> Self { Self::#first } }
            },
        );
    }

    /// Adds the `implementation` of a trait, unless a hand-written module has its own.
    pub(super) fn implement(
        self,
        source: &mut Source,
        ty: &Ident,
        name: &str,
        implementation: TokenStream,
    ) {
        if !self.plan.hand_written.implements(&ty.to_string(), name) {
            source.item(implementation);
        }
    }

    /// `all`, `Display` and `FromStr`. With a `c_prefix` the enum displays as its C names.
    pub(super) fn text(
        self,
        source: &mut Source,
        name: &Ident,
        variants: &[SafeVariant],
        c_prefix: Option<&str>,
    ) {
        let rows = variants.iter().map(|value| {
            let (variant, c_names) =
                (ident(&value.name), [&value.c_name].into_iter().chain(&value.also));
            let names: Vec<_> =
                if c_prefix.is_some() { c_names.collect() } else { value.aliases.iter().collect() };
            quote!((#name::#variant, &[#(#names),*]))
        });
        source.item(quote!(const NAMES: Names<#name> = Names(&[#(#rows),*]);));
        let all = (!self.plan.has_method(&name.to_string(), "all")).then(|| {
            quote! {
                #[doc = " Every variant of any release."]
                #[inline]
                pub fn all() -> impl std::iter::Iterator<Item = Self> { NAMES.all() }
            }
        });
        let c_names = c_prefix.map(|_| {
            quote! {
                #[allow(dead_code, reason = "it is for hand-written modules")]
                pub(crate) fn c_names(self) -> &'static [&'static str] { NAMES.of(self) }
            }
        });
        source.block(quote!(impl #name), all.into_iter().chain(c_names));
        let (doc, write) = match c_prefix {
            Some(_) => (" As its newest name in C.", quote!(NAMES.write(*self, f))),
            None => (" As the variant's name.", quote!(Names::write_variant(*self, f))),
        };
        self.implement(
            source,
            name,
            "Display",
            quote! {
                #[doc = #doc]
                impl std::fmt::Display for #name {
                    #[inline]
                    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { #write }
                }
            },
        );
        let c_prefix = c_prefix.unwrap_or_default();
        self.implement(
            source,
            name,
            "FromStr",
            quote! {
                #[doc = " From the variant's name or a name in C, in any case."]
                impl std::str::FromStr for #name {
                    type Err = Error;
                    #[inline]
                    fn from_str(text: &str) -> Result<Self, Error> { NAMES.parse(text, #c_prefix) }
                }
            },
        );
    }
}

fn search_aliases(variant: &SafeVariant) -> Option<TokenStream> {
    let aliases = &variant.aliases;
    (!aliases.is_empty()).then(|| quote!(#[doc(alias(#(#aliases),*))]))
}

/// `Decode` and `Encode`, with these bodies.
pub(super) fn conversions(
    source: &mut Source,
    name: &Ident,
    decode: TokenStream,
    encode: TokenStream,
) {
    source.item(quote!(impl Decode for #name { #[inline] fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> { #decode } }));
    source.item(quote!(impl Encode for #name { #[inline] fn encode(self, release: &Release) -> Result<i128, Error> { #encode } }));
}
