//! Prints the C function through which a library runs a wrapper's closure.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Emitter, safety_comment, scalar_type};
use crate::emit::tokens::{ident, int, number, option};
use crate::plan::safe::call::Trampoline;
use crate::plan::safe::interface::Interface;

/// The constant that C gets as its function pointer.
pub fn pointer(trampoline: &Trampoline) -> Ident {
    format_ident!("{}_FROM_C", trampoline.prefix)
}

impl Emitter<'_> {
    /// The items that lead from C to the closure, and the statement that lends it as `local`.
    pub(super) fn trampoline(
        self,
        interface: &Interface,
        local: &Ident,
        trampoline: &Trampoline,
    ) -> TokenStream {
        let registry = format_ident!("{}_CLOSURES", trampoline.prefix);
        let (closure, bytes) =
            (ident(&interface.input(trampoline.closure).name), format_ident!("{local}_arguments"));
        let places = trampoline.params.iter().filter_map(|param| param.places.as_ref());
        let (mut arguments, mut reads) = (Vec::new(), TokenStream::new());
        for (index, places) in places.enumerate() {
            let name = format_ident!("{local}_argument_{}", index + 1);
            let (index, places) = (number(index as u64), self.places(places));
            reads.extend(quote!(let #name = call.read(#bytes[#index], #places)?;));
            arguments.push(name);
        }
        let run = quote!(#closure(#(#arguments),*));
        let (body, call) = match trampoline.returns {
            Some(_) => (quote!({ #reads call.encode(#run) }), quote!(call)),
            None if arguments.is_empty() => (quote!({ #run; Ok(()) }), quote!(_)),
            None => (quote!({ #reads #run; Ok(()) }), quote!(call)),
        };
        let bytes = if arguments.is_empty() { quote!(_) } else { quote!(#bytes) };
        let has_token = trampoline.params.iter().any(|param| param.places.is_none());
        let binding = if has_token { local.clone() } else { format_ident!("_{local}") };
        let (items, safety) = (
            items(trampoline, &registry),
            safety_comment("the result is a local, and so is dropped"),
        );
        quote! {
            #items
            let mut #closure = #closure;
            let #closure = move |#call: &Call<'_>, #bytes: &[&[u8]]| #body;
            #safety
            let #binding = unsafe { #registry.lend(&call, #closure) };
        }
    }
}

fn items(trampoline: &Trampoline, registry: &Ident) -> TokenStream {
    let (mut names, mut types, mut values, mut token) = (Vec::new(), Vec::new(), Vec::new(), None);
    for param in &trampoline.params {
        let name = match param.places {
            Some(_) => format_ident!("argument_{}", values.len() + 1),
            None => ident("token"),
        };
        match param.places {
            Some(_) => values.push(quote!(&#name.to_ne_bytes())),
            None => token = Some(quote!(#name)),
        }
        names.push(name);
        types.push(scalar_type(param.ty));
    }
    let token = option(token);
    let run = quote!(#registry.run(#token, &[#(#values),*]));
    let (result, returns, body) = match trampoline.returns {
        None => (quote!(()), None, quote!(#run;)),
        Some((ty, stop)) => {
            let (ty, stop) = (int(ty), number(stop));
            (quote!(#ty), Some(quote!(-> #ty)), quote!(#run.unwrap_or(#stop)))
        }
    };
    let pointer = pointer(trampoline);
    quote! {
        static #registry: bindsmith_runtime::safe::Closures<#result> = bindsmith_runtime::safe::Closures::new();
        const #pointer: extern "C" fn(#(#types),*) #returns = {
            extern "C" fn from_c(#(#names: #types),*) #returns { #body }
            from_c
        };
    }
}
