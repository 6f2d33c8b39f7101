//! Prints the declarations of structs and tagged unions.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, Head, doc_or, visibility};
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident};
use crate::plan::safe::definition::{SafeField, SafeTypeDef, TaggedUnion, required_fields};
use crate::plan::safe::{SafeType, Wrapper};

impl Emitter<'_> {
    fn field(self, doc: TokenStream, name: &str, ty: &SafeType) -> TokenStream {
        let (name, ty) = (ident(name), self.rust_type(ty));
        quote!(#doc pub #name: #ty,)
    }

    pub(super) fn record(
        self,
        source: &mut Source,
        head: &Head,
        fields: &[SafeField],
        ty: &SafeTypeDef,
    ) {
        let declared = fields.iter().map(|field| {
            self.field(
                doc_or(field.doc.as_deref(), format!("C's `{}`.", field.c_name)),
                &field.name,
                &field.ty,
            )
        });
        let parts: Vec<_> = fields.iter().map(|field| (&*field.name, &field.ty)).collect();
        self.structure(source, head, ty.is_copy, declared.collect(), &parts);
        if ty.is_input {
            source.item(self.constructor(head, fields));
        }
    }

    /// Users cannot write out a struct that is `#[non_exhaustive]`, so an input needs this.
    fn constructor(self, Head { name, .. }: &Head, fields: &[SafeField]) -> TokenStream {
        let required = required_fields(fields).into_iter().map(|field| {
            let (name, ty) = (ident(&field.name), self.rust_type(&field.ty));
            quote!(#name: #ty)
        });
        let values = fields.iter().map(|field| {
            let name = ident(&field.name);
            if field.is_optional() { quote!(#name: None) } else { quote!(#name) }
        });
        quote! {
            impl #name {
                #[doc = " A value whose optional fields are `None`."]
                #[allow(clippy::new_without_default)]
                pub fn new(#(#required),*) -> Self { Self { #(#values),* } }
            }
        }
    }

    pub(super) fn tagged(
        self,
        source: &mut Source,
        head: &Head,
        union: &TaggedUnion,
        ty: &SafeTypeDef,
    ) {
        let Head { attributes, visibility, name } = head;
        let variants = union.cases.iter().map(|case| {
            let doc = doc_or(case.doc.as_deref(), format!("C's `{}`.", case.member.c_name));
            let (variant, ty) = (ident(&case.name), self.rust_type(&case.ty));
            quote!(#doc #variant(#ty),)
        });
        let (derives, tag_type) =
            (self.derives(head, ty.is_copy, false), self.rust_type(&union.tag_type));
        source.item(quote! {
            #attributes
            #derives
            #[non_exhaustive]
            #visibility enum #name {
                #(#variants)*
                #[doc = " A tag for which no member is known."]
                Unrecognized(#tag_type),
            }
        });
        if let Some(first) = union.cases.first().filter(|_| self.plan.traits.has_default(&ty.name))
        {
            let (variant, value) = (ident(&first.name), default_value(&first.ty));
            self.implement(source, name, "Default", quote! {
                #[doc = " The first variant, for building values in tests."]
                impl Default for #name { #[inline] fn default() -> Self { Self::#variant(#value) } }
            });
        }
    }

    /// The struct `name`, which holds the wrapper's results.
    pub(super) fn result_struct(self, wrapper: &Wrapper, name: &str) -> Source {
        let (owner, method) = (self.receiver(&wrapper.interface.receiver), &*wrapper.name);
        let doc = tokens::doc(
            [],
            &[format!("What [`{owner}::{method}`](crate::{owner}::{method}) gives.")],
        );
        let head =
            Head { attributes: doc, visibility: visibility(wrapper.is_public), name: ident(name) };
        let outputs = &wrapper.interface.outputs;
        let fields = outputs.iter().map(|output| {
            let fallback = format!("The {}.", output.name.replace('_', " "));
            self.field(
                doc_or(output.doc.peek().map(|doc| &**doc), fallback),
                &output.name,
                &output.ty,
            )
        });
        let parts: Vec<_> = outputs.iter().map(|output| (&*output.name, &output.ty)).collect();
        let mut source = Source::default();
        self.structure(&mut source, &head, false, fields.collect(), &parts);
        source
    }

    /// `parts` are the names and types of the `fields`.
    fn structure(
        self,
        source: &mut Source,
        head: &Head,
        is_copy: bool,
        fields: TokenStream,
        parts: &[(&str, &SafeType)],
    ) {
        let Head { attributes, visibility, name } = head;
        let spelled = name.to_string();
        let needs_default = self.plan.traits.has_default(&spelled)
            && !self.plan.hand_written.implements(&spelled, "Default");
        let can_derive = parts.iter().all(|(_, ty)| **ty != TIME);
        let derives = self.derives(head, is_copy, needs_default && can_derive);
        source.item(
            quote!(#attributes #derives #[non_exhaustive] #visibility struct #name { #fields }),
        );
        if needs_default && !can_derive {
            let names = parts.iter().map(|(name, _)| ident(name));
            let values = parts.iter().map(|(_, ty)| default_value(ty));
            source.item(quote!(impl Default for #name { #[inline] fn default() -> Self { Self { #(#names: #values),* } } }));
        }
    }

    fn derives(self, Head { name, .. }: &Head, is_copy: bool, has_default: bool) -> TokenStream {
        let (name, traits) = (name.to_string(), &self.plan.traits);
        let copy = is_copy.then(|| quote!(#[derive(Copy, Eq, Hash)]));
        let default = has_default.then(|| quote!(Default,));
        // A handle can be written only to a recording.
        let feature = if traits.holds_handle(&name) { "fake" } else { "serde" };
        let serde = self.serde_derives(&name, feature, traits.can_deserialize(&name));
        quote!(#copy #[derive(Clone, Debug, #default PartialEq)] #serde)
    }
}

/// The one type of a field that has no `Default`.
const TIME: SafeType = SafeType::Unit("SystemTime");

fn default_value(ty: &SafeType) -> TokenStream {
    if *ty == TIME { quote!(SystemTime::UNIX_EPOCH) } else { quote!(Default::default()) }
}
