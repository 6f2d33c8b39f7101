//! Prints functions, as methods of the shim and as `extern` declarations.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::rust_types::{function_pointer, return_type, rust_type};
use super::scope::ReleaseScope;
use crate::emit::markdown;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, tuple};
use crate::model::{Form, Function, Type};
use crate::plan::raw::{Method, ReleaseModule, names};

/// What a function's method and its `extern` declaration have in common.
struct Prototype {
    attributes: TokenStream,
    param_names: Vec<Ident>,
    param_types: Vec<TokenStream>,
}

/// A symbol that a method cannot call, so that the method returns its address instead.
struct AddressOnly {
    /// A sentence for the method's documentation.
    note: &'static str,
    pointer_type: TokenStream,
}

/// `note` is added to the documentation.
fn prototype(scope: &ReleaseScope, function: &Function, note: Option<&str>) -> Prototype {
    let bounds = function.params.iter().filter_map(|param| {
        Some(format!("`{}` is declared with {} elements.", param.name, param.bound?))
    });
    let mut attributes =
        scope.comment(&function.doc, &bounds.chain(note.map(String::from)).collect::<Vec<_>>());
    attributes.extend(function.deprecation.as_ref().map(|note| match note.is_empty() {
        true => quote!(#[deprecated]),
        false => {
            let note = markdown::escape(note);
            quote!(#[deprecated = #note])
        }
    }));
    Prototype {
        attributes,
        param_names: names::of_params(scope, function).iter().map(|name| ident(name)).collect(),
        param_types: function.params.iter().map(|param| rust_type(scope, &param.ty)).collect(),
    }
}

pub fn method(scope: &ReleaseScope, method: &Method) -> TokenStream {
    let (function, key) = (method.function, ident(&method.key));
    let name = ident(&method.name);
    let address_only = match function.form {
        Form::Fixed => None,
        Form::Variable => Some(AddressOnly {
            note: "This gives the variable's address.",
            pointer_type: rust_type(scope, &function.returns),
        }),
        Form::Variadic => {
            let params = function.params.iter().map(|param| &param.ty);
            let pointer_type = function_pointer(scope, params, true, &function.returns, &quote!());
            let note = "This gives the function itself, since a method cannot be variadic.";
            Some(AddressOnly { note, pointer_type })
        }
    };
    let Prototype { attributes, param_names: names, param_types: types } =
        prototype(scope, function, address_only.as_ref().map(|address| address.note));
    if let Some(AddressOnly { pointer_type, .. }) = address_only {
        let safety =
            tokens::comment("SAFETY: this pointer has the type that the header gives the symbol.");
        return quote! {
            #attributes
            pub fn #name(&self) -> Result<#pointer_type, Error> { #safety unsafe { self.address(Function::#key) } }
        };
    }
    let returns = return_type(scope, &method.function.returns).unwrap_or(quote!(()));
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

/// Adds the `extern` block of a release's own functions. `link` names the library to link.
pub fn declarations(source: &mut Source, scope: &ReleaseScope, module: &ReleaseModule, link: &str) {
    let declaration = |c_name: &&str| {
        let function = &module.header.functions[*c_name];
        let Prototype { attributes, param_names: names, param_types: types } =
            prototype(scope, function, None);
        let name = ident(&names::of_function(scope, c_name));
        let symbol = Some(&function.symbol).filter(|symbol| name != symbol).into_iter();
        let head = quote!(#attributes #(#[link_name = #symbol])* pub);
        if let (Form::Variable, Type::Pointer { to, is_const }) = (function.form, &function.returns)
        {
            let (mutability, ty) = ((!is_const).then(|| quote!(mut)), rust_type(scope, to));
            return quote!(#head static #mutability #name: #ty;);
        }
        let params = names.iter().zip(types).map(|(name, ty)| quote!(#name: #ty));
        let params = params.chain((function.form == Form::Variadic).then(|| quote!(...)));
        let returns = return_type(scope, &function.returns).into_iter();
        quote!(#head fn #name(#(#params),*) #(-> #returns)*;)
    };
    source.block(
        quote!(#[link(name = #link)] unsafe extern "C"),
        module.functions.iter().map(declaration),
    );
}
