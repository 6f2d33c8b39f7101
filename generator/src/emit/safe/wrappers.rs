//! A wrapper's signature and documentation, around the bodies of its arms.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, type_tokens, visibility};
use crate::emit::markdown;
use crate::emit::tokens::{self, ident};
use crate::plan::safe::{Class, Guard, Named, Receiver, Wrapper};

impl Emitter<'_> {
    pub(super) fn wrapper(self, wrapper: &Wrapper) -> TokenStream {
        let (visibility, name) = (visibility(wrapper.is_public), ident(&wrapper.name));
        let inputs = wrapper.inputs.iter().map(|input| {
            let (name, ty) = (ident(&input.name), self.rust_type(&input.ty));
            quote!(#name: #ty)
        });
        let output = type_tokens(&self.plan.spell_result(wrapper));
        let (attributes, body) =
            (wrapper.is_public.then(|| self.attributes(wrapper)), self.body(wrapper));
        let safety =
            ["# Safety".into(), "Each address must be what the C function expects.".into()];
        let attributes =
            if wrapper.is_unsafe() { Some(tokens::doc([], &safety)) } else { attributes };
        let qualifier = wrapper.is_unsafe().then(|| quote!(unsafe));
        // Inline, so that a program compiles only the wrappers that it calls.
        quote!(#attributes #[inline] #visibility #qualifier fn #name(&self, #(#inputs),*) -> Result<#output, Error> { #body })
    }

    fn attributes(self, wrapper: &Wrapper) -> TokenStream {
        let notes = wrapper
            .inputs
            .iter()
            .filter_map(|it| Some(format!("\n\n`{}`: {}", it.name, it.doc.as_ref()?)));
        let limits = wrapper.guards.iter().map(|it| format!("\n\n{}.", expectation(it)));
        let overlap = wrapper.overlaps.then(|| match wrapper.receiver {
            Receiver::Device | Receiver::Handle(Named { class: Class::Shared, .. }) => {
                "\n\nIt holds up no call for another device.".to_owned()
            }
            _ => "\n\nIt holds up no other call.".to_owned(),
        });
        let text =
            wrapper.doc.trim().to_owned() + &notes.chain(limits).chain(overlap).collect::<String>();
        let doc = tokens::doc(
            markdown::wrap(&text),
            &[format!("Releases: {}.", self.releases.describe(&wrapper.releases))],
        );
        let aliases = wrapper.c_names.iter().filter(|it| **it != wrapper.name.value);
        quote!(#doc #(#[doc(alias = #aliases)])*)
    }

    fn body(self, wrapper: &Wrapper) -> TokenStream {
        let keys: Vec<_> = wrapper.arms.iter().map(|arm| ident(&arm.signature.key)).collect();
        let mut bodies: Vec<_> = wrapper.arms.iter().map(|arm| self.arm(wrapper, arm)).collect();
        let (last, overlap) = (bodies.pop(), wrapper.overlaps.then(|| quote!(.overlapping())));
        let session = match &wrapper.receiver {
            Receiver::Handle(it) if it.class == Class::HandWritten => quote!(self.session()),
            Receiver::Handle(it) if it.class == Class::Shared => quote!(self.access()),
            Receiver::Device => quote!(self.access()),
            _ => quote!(self.session),
        };
        let needs = wrapper.needs.iter().map(|it| self.needs(it));
        let needs = needs.map(|needs| quote!(call.require_files(#needs)?;));
        let guards: TokenStream = wrapper.guards.iter().map(guard).chain(needs).collect();
        if let [key] = &keys[..] {
            return quote!(let call = #session #overlap.call(Function::#key)?; #guards #last);
        }
        let earlier = &keys[..bodies.len()];
        quote! {
            let (signature, call) = #session #overlap.call_first(&[#(Function::#keys),*])?;
            #guards
            match signature { #(Function::#earlier => { #bodies })* _ => { #last } }
        }
    }
}

fn expectation(guard: &Guard) -> String {
    match guard {
        Guard::NonZero(input) => format!("`{input}` must not be 0"),
        Guard::OneOf { input, variants, .. } => {
            format!("`{input}` must be `{}`", variants.join("` or `"))
        }
        Guard::Below { input, limit } => format!("`{input}` must be less than `{limit}`"),
    }
}

fn guard(guard: &Guard) -> TokenStream {
    let holds = match guard {
        Guard::NonZero(input) => {
            let input = ident(input);
            quote!(#input != 0)
        }
        Guard::OneOf { input, ty, variants } => {
            let (input, ty, variants) =
                (ident(input), ident(ty), variants.iter().map(|it| ident(it)));
            quote!([#(#ty::#variants),*].contains(&#input))
        }
        Guard::Below { input, limit } => {
            let (input, limit) = (ident(input), ident(limit));
            quote!(#input < #limit)
        }
    };
    let expectation = expectation(guard);
    quote!(call.require(#holds, #expectation)?;)
}
