//! Prints a wrapper's signature and documentation, around the bodies of its arms.

use proc_macro2::TokenStream;
use quote::quote;

use super::locks::{self, Locked};
use super::{Emitter, conditions, type_tokens, visibility};
use crate::emit::tokens::{self, ident};
use crate::emit::{markdown, tables};
use crate::plan::safe::Wrapper;
use crate::plan::safe::interface::{Generic, InputIndex};

impl Emitter<'_> {
    /// The wrapper, and if it has corrections also the method that makes its call.
    pub(super) fn wrapper(self, wrapper: &Wrapper) -> Vec<TokenStream> {
        let signature = self.signature(wrapper);
        let method = |attributes, is_public, name: &str, body| {
            let qualifier = wrapper.is_unsafe.then(|| quote!(unsafe));
            let (visibility, name) = (visibility(is_public), ident(name));
            // Inline, so that a program compiles only the wrappers that it calls.
            quote!(#attributes #[inline] #visibility #qualifier fn #name #signature { #body })
        };
        let main = |body| method(self.attributes(wrapper), wrapper.is_public, &wrapper.name, body);
        if wrapper.corrections.is_empty() {
            return vec![main(self.body(wrapper))];
        }
        let uncorrected = format!("uncorrected_{}", &*wrapper.name);
        vec![
            main(self.corrected(wrapper, &uncorrected)),
            method(
                tokens::doc([], &safety_section(wrapper)),
                false,
                &uncorrected,
                self.body(wrapper),
            ),
        ]
    }

    /// All that follows the method's name.
    fn signature(self, wrapper: &Wrapper) -> TokenStream {
        let inputs = wrapper.interface.inputs.iter().enumerate().map(|(index, input)| {
            let ty = generic_of(wrapper, index)
                .map_or_else(|| self.rust_type(&input.ty), |generic| type_tokens(&generic.name));
            let name = ident(&input.name);
            quote!(#name: #ty)
        });
        let generics = wrapper
            .generics
            .iter()
            .map(|generic| type_tokens(&format!("{}: {}", generic.name, generic.bound)));
        let generics = (!wrapper.generics.is_empty()).then(|| quote!(<#(#generics),*>));
        let output = type_tokens(&self.plan.spell_result(&wrapper.interface));
        quote!(#generics (&self, #(#inputs),*) -> Result<#output, Error>)
    }

    fn attributes(self, wrapper: &Wrapper) -> TokenStream {
        let interface = &wrapper.interface;
        let mut paragraphs = Vec::from_iter(wrapper.doc.iter().map(|doc| doc.trim().to_owned()));
        for input in &interface.inputs {
            paragraphs.extend(input.doc.peek().map(|doc| format!("`{}`: {}", input.name, &**doc)));
        }
        // Several results are documented on the fields of their struct.
        if let [only] = &interface.outputs[..] {
            paragraphs.extend(only.doc.peek().map(|doc| format!("The result: {}", &**doc)));
        }
        let (mut own, mut aliases) = (safety_section(wrapper), Vec::new());
        if wrapper.is_public {
            paragraphs.extend(
                wrapper.guards.iter().map(|guard| conditions::expectation(interface, guard) + "."),
            );
            paragraphs.extend(locks::note(wrapper));
            own.push(format!("Releases: {}.", self.releases.describe(&wrapper.releases)));
            aliases.extend(wrapper.c_names.iter().filter(|c_name| **c_name != wrapper.name.value));
        }
        let text = paragraphs.join("\n\n");
        let doc =
            tokens::doc(if text.is_empty() { Vec::new() } else { markdown::wrap(&text) }, &own);
        quote!(#doc #(#[doc(alias = #aliases)])*)
    }

    fn body(self, wrapper: &Wrapper) -> TokenStream {
        let interface = &wrapper.interface;
        let required = wrapper.requires.iter().map(|method| ident(method));
        let Locked { choice, access } = locks::take(wrapper);
        let start = quote!(#(self.#required()?;)* #choice);
        let guards = wrapper.guards.iter().map(|guard| conditions::guard(interface, guard));
        let needs = wrapper.needs.iter().map(|needs| self.needs(needs));
        let checks = quote!(#(#guards)* #(call.require_files(#needs)?;)*);

        let keys: Vec<_> = wrapper.arms.iter().map(|arm| ident(&arm.signature.key)).collect();
        let mut bodies: Vec<_> = wrapper.arms.iter().map(|arm| self.arm(interface, arm)).collect();
        let last = bodies.pop();
        if let [key] = &keys[..] {
            return quote!(#start let call = #access.call(Function::#key)?; #checks #last);
        }
        let earlier = &keys[..bodies.len()];
        quote! {
            #start
            let (signature, call) = #access.call_first(&[#(Function::#keys),*])?;
            #checks
            match signature { #(Function::#earlier => { #bodies })* _ => { #last } }
        }
    }

    /// The body of a wrapper that passes the outcome of the method `uncorrected` through its corrections.
    fn corrected(self, wrapper: &Wrapper, uncorrected: &str) -> TokenStream {
        // Each input is passed several times, and only a generic one may not be `Copy`.
        let inputs = wrapper.interface.inputs.iter().enumerate().map(|(index, input)| {
            let (borrow, name) =
                (generic_of(wrapper, index).map(|_| quote!(&)), ident(&input.name));
            quote!(#borrow #name)
        });
        let (inputs, uncorrected) = (Vec::from_iter(inputs), ident(uncorrected));
        let (session, function) = (locks::session(wrapper.locking.owner), &wrapper.function);
        let mut outcome = quote!(self.#uncorrected(#(#inputs),*));
        let mut statements = TokenStream::new();
        for correction in &wrapper.corrections {
            statements.extend(quote!(let outcome = #outcome;));
            let method = ident(&correction.method);
            outcome = quote!(self.#method(#(#inputs,)* outcome));
            if let Some(releases) = &correction.only_in {
                let releases = tables::span_slice(self.releases, releases);
                outcome = quote!(if #session.is_among(#releases, #function)? { #outcome } else { outcome });
            }
        }
        quote!(#statements #outcome)
    }
}

fn generic_of(wrapper: &Wrapper, input: usize) -> Option<&Generic> {
    wrapper.generics.iter().find(|generic| generic.input == InputIndex(input))
}

fn safety_section(wrapper: &Wrapper) -> Vec<String> {
    let paragraphs = ["# Safety", "Each address must be what the C function expects."];
    paragraphs.into_iter().filter(|_| wrapper.is_unsafe).map(String::from).collect()
}
