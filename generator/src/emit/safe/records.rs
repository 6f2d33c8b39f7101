//! Prints the declarations of structs and tagged unions.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, Head, doc_or, serializable, visibility};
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
        source.item(structure(head, derives(ty), declared.collect()));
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

    pub(super) fn tagged(self, head: &Head, union: &TaggedUnion, ty: &SafeTypeDef) -> TokenStream {
        let Head { attributes, visibility, name } = head;
        let variants = union.cases.iter().map(|case| {
            let doc = doc_or(case.doc.as_deref(), format!("C's `{}`.", case.member.c_name));
            let (variant, ty) = (ident(&case.name), self.rust_type(&case.ty));
            quote!(#doc #variant(#ty),)
        });
        let (derives, tag_type) = (derives(ty), self.rust_type(&union.tag_type));
        quote! {
            #attributes
            #derives
            #[non_exhaustive]
            #visibility enum #name {
                #(#variants)*
                #[doc = " A tag for which no member is known."]
                Unrecognized(#tag_type),
            }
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
        let derives =
            data_derives(outputs.iter().all(|output| self.plan.is_plain_data(&output.ty)));
        let mut source = Source::default();
        source.item(structure(&head, derives, fields.collect()));
        source
    }
}

fn derives(ty: &SafeTypeDef) -> TokenStream {
    let (usual, copy) =
        (data_derives(ty.is_plain_data), ty.is_copy.then(|| quote!(#[derive(Copy, Eq, Hash)])));
    quote!(#copy #usual)
}

/// A handle or an error cannot be serialised.
fn data_derives(is_plain_data: bool) -> TokenStream {
    let serde = is_plain_data.then(serializable);
    quote!(#[derive(Clone, Debug, PartialEq)] #serde)
}

fn structure(head: &Head, derives: TokenStream, fields: TokenStream) -> TokenStream {
    let Head { attributes, visibility, name } = head;
    quote!(#attributes #derives #[non_exhaustive] #visibility struct #name { #fields })
}
