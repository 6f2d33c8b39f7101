//! Prints the calls of the hand-written methods that the rules put around a wrapper.

use proc_macro2::TokenStream;
use quote::quote;

use super::wrappers::generic_of;
use super::{Emitter, locks};
use crate::emit::tables;
use crate::emit::tokens::ident;
use crate::plan::safe::layers::MethodCall;
use crate::plan::safe::{SafeType, Wrapper};

impl Emitter<'_> {
    /// The statements that let each check refuse the call.
    pub(super) fn checks(self, wrapper: &Wrapper) -> TokenStream {
        let inputs = repeatable_inputs(wrapper);
        let check = |check: &MethodCall| {
            let method = ident(&check.method);
            let call = quote!(self.#method(#(#inputs),*)?;);
            match self.condition(wrapper, check) {
                Some(applies) => quote!(if #applies { #call }),
                None => call,
            }
        };
        wrapper.layers.checks.iter().map(check).collect()
    }

    /// The body that corrects the outcome of the method `inner`, and adopts its handles.
    pub(super) fn corrected(self, wrapper: &Wrapper, inner: &str) -> TokenStream {
        let (inputs, inner) = (repeatable_inputs(wrapper), ident(inner));
        let mut outcome = quote!(self.#inner(#(#inputs),*));
        let mut statements = TokenStream::new();
        for correction in &wrapper.layers.corrections {
            statements.extend(quote!(let outcome = #outcome;));
            let method = ident(&correction.method);
            outcome = quote!(self.#method(#(#inputs,)* outcome));
            if let Some(applies) = self.condition(wrapper, correction) {
                outcome = quote!(if #applies { #outcome } else { outcome });
            }
        }
        let Some(adoption) = &wrapper.layers.adoption else { return quote!(#statements #outcome) };
        let adopt = ident(&adoption.method);
        let adopted = match adoption.numbers {
            SafeType::List(_) => {
                quote!(given?.into_iter().map(|number| self.#adopt(number)).collect())
            }
            _ => quote!(self.#adopt(given?)),
        };
        quote!(#statements let given = #outcome; #adopted)
    }

    /// `None` if the method is for every release.
    fn condition(self, wrapper: &Wrapper, call: &MethodCall) -> Option<TokenStream> {
        let releases = tables::span_slice(self.releases, call.only_in.as_ref()?);
        let (session, function) = (locks::session(wrapper.locking.owner), &wrapper.function);
        Some(quote!(#session.is_among(#releases, #function)?))
    }
}

/// The inputs, to be passed several times. Only a generic one may not be `Copy`.
fn repeatable_inputs(wrapper: &Wrapper) -> Vec<TokenStream> {
    let inputs = wrapper.interface.inputs.iter().enumerate().map(|(index, input)| {
        let (borrow, name) = (generic_of(wrapper, index).map(|_| quote!(&)), ident(&input.name));
        quote!(#borrow #name)
    });
    inputs.collect()
}

/// The body that gives `method` a closure, which owns the inputs and calls the method `inner`.
pub(super) fn passed_through(wrapper: &Wrapper, method: &str, inner: &str) -> TokenStream {
    let (mut copies, mut arguments) = (TokenStream::new(), Vec::new());
    for input in &wrapper.interface.inputs {
        let name = ident(&input.name);
        arguments.push(match (&input.ty, input.ty.required()) {
            (SafeType::Borrowed(_), _) => {
                copies.extend(quote!(let #name = #name.to_owned();));
                quote!(&#name)
            }
            (_, SafeType::Borrowed(_)) => {
                copies.extend(quote!(let #name = #name.map(ToOwned::to_owned);));
                quote!(#name.as_ref().map(std::borrow::Borrow::borrow))
            }
            _ => quote!(#name),
        });
    }
    let (method, inner) = (ident(method), ident(inner));
    match arguments.is_empty() {
        true => quote!(self.#method(Self::#inner)),
        false => quote!(#copies self.#method(move |self_| self_.#inner(#(#arguments),*))),
    }
}
