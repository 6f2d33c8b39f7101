//! Prints the typed functions through which hand-written modules call C.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Emitter;
use crate::emit::raw::{module_name, rust_type_in};
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, int, tuple};
use crate::history::abi::Declaration;
use crate::model::Type;
use crate::names::rust_name;
use crate::plan::raw::names;
use crate::plan::safe::TypedCall;

impl Emitter<'_> {
    pub(super) fn calls(self) -> String {
        let mut source = Source::new(
            "The C functions that hand-written modules call, with the types that those were written for.",
        );
        self.plan.typed_calls.iter().for_each(|call| source.item(self.typed_call(call)));
        source.import(quote!(crate), ["sys"]);
        self.finish(source, None)
    }

    fn typed_call(self, call: &TypedCall) -> TokenStream {
        let Declaration { header, function } = call.declaration;
        let module = module_name(self.releases, call.release);
        let spell = |ty| rust_type_in(header, ty, &quote!(sys::#module::));
        let names = names::of_params(header, function).into_iter();
        let names: Vec<_> =
            names.map(|name| ident(if name == "call" { "call_" } else { &name })).collect();
        let types = function.params.iter().zip(&call.handles).map(|(param, holder)| {
            holder.map_or_else(|| spell(&param.ty), |holder| int(holder).into_token_stream())
        });
        let arguments = tuple(&names.iter().map(ToTokens::to_token_stream).collect::<Vec<_>>());
        let (returns, invocation) = match header.resolve(&function.returns) {
            _ if call.returns_status => (quote!(()), quote!(call.invoke(#arguments))),
            Type::Void => (quote!(()), quote!(call.invoke_for_value(#arguments))),
            _ => (spell(&function.returns), quote!(call.invoke_for_value(#arguments))),
        };
        let (name, key) = (ident(&rust_name(call.function)), ident(&call.signature.key));
        let summary = format!(
            "`call` is for `Function::{key}`, which is refused on any ABI but that of: {}.",
            self.releases.describe(&call.signature.fitting())
        );
        let doc = tokens::doc(
            [],
            &[
                summary,
                "# Safety".into(),
                "The arguments must meet the C function's contract.".into(),
            ],
        );
        let safety = tokens::comment(
            "SAFETY: the loaded release has this signature, and the caller vouches for the rest.",
        );
        quote! {
            #doc
            #[inline]
            pub(crate) unsafe fn #name(call: &Call<'_>, #(#names: #types),*) -> Result<#returns, Error> {
                call.require_function(Function::#key)?;
                #safety
                unsafe { #invocation }
            }
        }
    }
}
