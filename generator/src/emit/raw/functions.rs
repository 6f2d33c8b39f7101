//! Functions, as methods of the shim and as `extern` declarations.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::items::{comment, returned, rust_type};
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, tuple};
use crate::model::{Function, Header};
use crate::names::rust_name;
use crate::plan::raw::{Method, Module};

/// Its attributes, and its parameters' names and types.
fn parts(header: &Header, function: &Function) -> (TokenStream, Vec<Ident>, Vec<TokenStream>) {
    let bounds = function
        .params
        .iter()
        .filter_map(|it| Some(format!("`{}` is declared with {} elements.", it.name, it.bound?)));
    let mut attributes = comment(&function.doc, &bounds.collect::<Vec<_>>());
    attributes.extend(function.deprecation.as_ref().map(|note| match note.is_empty() {
        true => quote!(#[deprecated]),
        false => quote!(#[deprecated = #note]),
    }));
    // A parameter cannot have the name of a tuple struct.
    let name = |name: &String| {
        ident(&(rust_name(name) + if header.types.contains_key(name) { "_" } else { "" }))
    };
    let names = function.params.iter().map(|it| name(&it.name)).collect();
    (attributes, names, function.params.iter().map(|it| rust_type(header, &it.ty)).collect())
}

pub fn method(header: &Header, method: &Method) -> TokenStream {
    let (attributes, names, types) = parts(header, method.function);
    let (name, key) = (ident(&rust_name(method.name)), ident(&method.key));
    let returns = returned(header, &method.function.returns).unwrap_or(quote!(()));
    let arguments = tuple(&names.iter().map(|name| quote!(#name)).collect::<Vec<_>>());
    let safety = tokens::comment(
        "SAFETY: this is the header's signature, and the caller meets its contract.",
    );
    quote! {
        #attributes
        #[inline]
        pub unsafe fn #name(&self, #(#names: #types),*) -> Result<#returns, Error> {
            #safety
            unsafe { self.call(Function::#key, #arguments) }
        }
    }
}

pub fn import(source: &mut Source) {
    source.import(quote!(crate::signatures), ["Function"]);
    source.import(quote!(crate), ["Error", "Shim", "abi"]);
}

pub fn declarations(source: &mut Source, module: &Module, link: &str) {
    let declaration = |c_name: &&str| {
        let function = &module.header.functions[*c_name];
        let (attributes, names, types) = parts(module.header, function);
        let name = ident(&rust_name(c_name));
        let symbol = Some(&function.symbol).filter(|symbol| name != symbol).into_iter();
        let returns = returned(module.header, &function.returns).into_iter();
        quote!(#attributes #(#[link_name = #symbol])* pub fn #name(#(#names: #types),*) #(-> #returns)*;)
    };
    source.block(
        quote!(#[link(name = #link)] unsafe extern "C"),
        module.functions.iter().map(declaration),
    );
}
