//! Prints a wrapper's signature and documentation, around the bodies of its arms.

use proc_macro2::TokenStream;
use quote::quote;

use super::locks::{self, Locked};
use super::{Emitter, conditions, type_tokens, visibility};
use crate::emit::markdown;
use crate::emit::tokens::{self, ident};
use crate::plan::safe::fakes::Seam;
use crate::plan::safe::interface::{Generic, InputIndex};
use crate::plan::safe::{SafeType, Wrapper};

impl Emitter<'_> {
    /// The wrapper, and the private methods that it calls if the rules put hand-written ones around it.
    pub(super) fn wrapper(self, wrapper: &Wrapper) -> Vec<TokenStream> {
        let (layers, result) = (&wrapper.layers, self.plan.spell_result(&wrapper.interface));
        let [uncorrected, direct] =
            ["uncorrected", "direct"].map(|layer| format!("{layer}_{}", &*wrapper.name));
        let (checks, mut inner_names, mut bodies) = (self.checks(wrapper), Vec::new(), Vec::new());
        if layers.is_corrected() {
            bodies.push(self.corrected(wrapper, &uncorrected));
            inner_names.push(&uncorrected);
        }
        let body = self.body(wrapper);
        match &layers.through {
            Some(method) => {
                let passed = super::layers::passed_through(wrapper, method, &direct);
                bodies.extend([quote!(#checks #passed), body]);
                inner_names.push(&direct);
            }
            None => bodies.push(quote!(#checks #body)),
        }
        if let Some((seam, statement)) = self.seam(wrapper) {
            let body = if seam == Seam::Innermost { bodies.len() - 1 } else { 0 };
            bodies[body] = [statement, bodies[body].clone()].into_iter().collect();
        }

        // Inline, so that a program compiles only the wrappers that it calls.
        let (body, name) = (bodies.remove(0), ident(&wrapper.name));
        let flexible = self.inputs_that_take_flags(wrapper);
        let signature = self.signature(wrapper, &result, &flexible);
        let flexible = flexible.into_iter().map(ident);
        let body = quote!(#(let #flexible = #flexible.into();)* #body);
        let (attributes, public) = (self.attributes(wrapper), visibility(wrapper.is_public));
        let qualifier = wrapper.is_unsafe().then(|| quote!(unsafe));
        let outer = quote!(#attributes #[inline] #public #qualifier fn #name #signature { #body });

        let result =
            layers.adoption.as_ref().map_or(result, |adoption| self.plan.spell(&adoption.numbers));
        let (signature, private) = (self.signature(wrapper, &result, &[]), visibility(false));
        let qualifier = wrapper.has_address.then(|| {
            let doc = tokens::doc([], &safety_section(wrapper));
            (doc, quote!(unsafe))
        });
        let (doc, qualifier) = qualifier.unwrap_or_default();
        let inner = inner_names.into_iter().map(|name| ident(name)).zip(bodies).map(
            |(name, body)| quote!(#doc #[inline] #private #qualifier fn #name #signature { #body }),
        );
        [outer].into_iter().chain(inner).collect()
    }

    /// The enum inputs that also take a single flag, so that a set's members can be passed as they come.
    fn inputs_that_take_flags(self, wrapper: &Wrapper) -> Vec<&str> {
        let has_set = |ty: &SafeType| matches!(ty, SafeType::Named(named) if self.plan.set_of(&named.rust).is_some());
        let inputs =
            wrapper.interface.inputs.iter().filter(|input| wrapper.is_public && has_set(&input.ty));
        inputs.map(|input| &*input.name).collect()
    }

    /// All that follows the method's name. The `flexible` inputs take whatever converts to their type.
    fn signature(self, wrapper: &Wrapper, result: &str, flexible: &[&str]) -> TokenStream {
        let inputs = wrapper.interface.inputs.iter().enumerate().map(|(index, input)| {
            let ty = generic_of(wrapper, index)
                .map_or_else(|| self.rust_type(&input.ty), |generic| type_tokens(&generic.name));
            let name = ident(&input.name);
            if flexible.contains(&&*input.name) {
                quote!(#name: impl std::convert::Into<#ty>)
            } else {
                quote!(#name: #ty)
            }
        });
        let generics = wrapper
            .generics
            .iter()
            .map(|generic| type_tokens(&format!("{}: {}", generic.name, generic.bound)));
        let generics = (!wrapper.generics.is_empty()).then(|| quote!(<#(#generics),*>));
        let output = type_tokens(result);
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
            paragraphs.extend(locks::note(wrapper));
            own.insert(0, format!("Releases: {}.", self.releases.describe(&wrapper.releases)));
            own.extend(self.errors_section(wrapper));
            let example = self.written.method_examples.get(&self.plan.path_of(wrapper));
            own.extend(example.map(|example| {
                format!("# Examples\n\n{}", markdown::visible_lines(&example.lines))
            }));
            aliases.extend(wrapper.c_names.iter().filter(|c_name| **c_name != wrapper.name.value));
        }
        let text = paragraphs.join("\n\n");
        let lines = if text.is_empty() { Vec::new() } else { markdown::wrap(&text) };
        own.extend(wrapper.contract.iter().map(|_| "# Safety".into()));
        let mut doc = tokens::doc(lines, &own);
        if let Some(contract) = &wrapper.contract {
            let lines = [""].into_iter().chain(markdown::wrap(contract.trim()));
            doc.extend(tokens::doc(lines, &[]));
        }
        quote!(#doc #(#[doc(alias = #aliases)])*)
    }

    fn body(self, wrapper: &Wrapper) -> TokenStream {
        let interface = &wrapper.interface;
        let required = wrapper.requires.iter().map(|method| ident(method));
        let session = locks::session(wrapper.locking.owner);
        let Locked { choice, access } = locks::take(wrapper);
        let start = quote!(#(#session.precondition(|| self.#required())?;)* #choice);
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
}

pub(super) fn generic_of(wrapper: &Wrapper, input: usize) -> Option<&Generic> {
    wrapper.generics.iter().find(|generic| generic.input == InputIndex(input))
}

fn safety_section(wrapper: &Wrapper) -> Vec<String> {
    let paragraphs = ["# Safety", "Each address must be what the C function expects."];
    paragraphs.into_iter().filter(|_| wrapper.has_address).map(String::from).collect()
}
