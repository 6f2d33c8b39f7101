//! Prints flag sets, each with the table of its bits.

use quote::quote;

use super::enums::conversions;
use super::{Emitter, Head, doc_or};
use crate::emit::source::Source;
use crate::emit::tokens::{ident, number};
use crate::plan::safe::Flag;
use crate::plan::safe::definition::{Definition, SafeTypeDef};

impl Emitter<'_> {
    pub(super) fn flags(self, source: &mut Source, head: &Head, flags: &[Flag]) {
        let Head { attributes, visibility, name } = head;
        let serde = self.serde_derives(&name.to_string(), "serde", true);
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
                #[inline]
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

    /// What joins a flag set to the enum of its members, if the crate has that.
    pub(super) fn members(self, source: &mut Source, set: &SafeTypeDef, flags: &[Flag]) {
        let is_member = |ty: &&SafeTypeDef| {
            self.plan.set_of(&ty.name).is_some_and(|own| own.name.value == set.name.value)
        };
        let Some(member) = self.plan.types.iter().find(is_member) else { return };
        let Definition::Enum { variants, .. } = &member.definition else { return };
        let (name, member) = (ident(&set.name), ident(&member.name));
        let arms = flags.iter().filter_map(|flag| {
            let variant = variants.iter().find(|variant| variant.c_name == flag.variant.c_name)?;
            let (flag, variant) = (ident(&flag.variant.name), ident(&variant.name));
            Some(quote!(#name::#flag => Self::#variant,))
        });
        source.item(quote! {
            #[doc = " The variant of a single flag, such as iterating over a set gives."]
            #[doc = " Any other set is `Unrecognized`, which every call refuses."]
            impl From<#name> for #member {
                #[inline]
                fn from(set: #name) -> Self {
                    match set { #(#arms)* _ => Self::Unrecognized(set.0 as i64) }
                }
            }
        });
        let variants = (!self.plan.has_method(&set.name, "variants")).then(|| {
            quote! {
                #[doc = " The set's members as variants. A bit that has no name is `Unrecognized`."]
                #[inline]
                pub fn variants(self) -> impl std::iter::Iterator<Item = #member> {
                    bindsmith_runtime::safe::each_bit(self.0).map(|bit| Self(bit).into())
                }
            }
        });
        source.block(quote!(impl #name), variants);
    }
}
