//! Prints the definitions of types. Structs and unions are left to `records`.

use proc_macro2::TokenStream;
use quote::quote;

use super::records;
use super::rust_types::rust_type;
use super::scope::ReleaseScope;
use crate::emit::source::Source;
use crate::emit::tokens::{ident, int};
use crate::model::{Enum, TypeKind};
use crate::plan::raw::ReleaseModule;
use crate::plan::raw::names::{self, TypeName};

pub fn emit(scope: &ReleaseScope, module: &ReleaseModule) -> Source {
    let mut source = Source::new("The types that this release adds or changes.");
    for c_name in &module.types {
        let definition = &scope.types[*c_name];
        let TypeName { name, alias } = names::of_type(scope, c_name);
        let (doc, name) = (scope.comment(&definition.doc, &[]), ident(&name));
        match &definition.kind {
            TypeKind::Alias(target) => {
                let target = rust_type(scope, target);
                source.item(quote!(#doc pub type #name = #target;));
            }
            TypeKind::Enum(definition) => enumeration(&mut source, &doc, &name, definition),
            TypeKind::Record(record) => records::record(&mut source, scope, &doc, &name, record),
            TypeKind::Blob(layout) => records::blob(&mut source, &doc, &name, *layout),
            TypeKind::Incomplete => source.item(quote! {
                #doc
                #[repr(C)]
                #[derive(Debug)]
                pub struct #name {
                    _data: [u8; 0],
                    _owned_by_c: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
                }
            }),
        }
        if let Some(alias) = alias.map(|alias| ident(&alias)) {
            source.item(quote!(pub use self::#name as #alias;));
        }
    }
    source.import(quote!(bindsmith_runtime), ["Unaligned", "bits"]);
    source
}

fn enumeration(
    source: &mut Source,
    doc: &TokenStream,
    name: &proc_macro2::Ident,
    definition: &Enum,
) {
    let repr = int(definition.repr);
    source.item(quote! {
        #doc
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct #name(pub #repr);
    });
    let operators =
        [(quote!(BitAnd), quote!(bitand), quote!(&)), (quote!(BitOr), quote!(bitor), quote!(|))];
    for (operator, method, sign) in operators.into_iter().filter(|_| definition.is_flags) {
        source.item(quote! {
            impl core::ops::#operator for #name {
                type Output = Self;
                fn #method(self, other: Self) -> Self { Self(self.0 #sign other.0) }
            }
        });
    }
}
