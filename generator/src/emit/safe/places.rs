//! Prints the rows that say where each release keeps a value.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::emit::tables;
use crate::emit::tokens::{ident, number};
use crate::model::Width;
use crate::plan::safe::storage::{
    HandleRole, Place, Places, Pointee, Scalar, Storage, StorageKind,
};

impl Emitter<'_> {
    /// One row for each run of releases.
    fn rows(
        self,
        places: &Places,
        row: impl Fn(TokenStream, &Storage) -> TokenStream,
    ) -> Vec<TokenStream> {
        let mut rows = Vec::new();
        for Place { releases, storage } in places {
            rows.extend(
                tables::spans(self.releases, releases).into_iter().map(|span| row(span, storage)),
            );
        }
        rows
    }

    /// Each is an expression for one of the runtime's `Place`s, made of names and numbers only.
    pub(super) fn place_rows(self, places: &Places) -> Vec<TokenStream> {
        self.rows(places, place)
    }

    pub(super) fn places(self, places: &Places) -> TokenStream {
        let rows = self.place_rows(places);
        quote!(&[#(#rows),*])
    }

    pub(super) fn factors(self, places: &Places) -> TokenStream {
        let rows = self.rows(places, |span, storage| {
            let factor = number(storage.factor);
            quote!((#span, #factor))
        });
        quote!(&[#(#rows),*])
    }
}

fn place(span: TokenStream, storage: &Storage) -> TokenStream {
    let size = number(storage.element_size());
    let kind = match storage.kind {
        StorageKind::Number(Scalar::Int(int)) if int.width == Width::Char => quote!(CHAR),
        StorageKind::Number(Scalar::Int(int)) => {
            let name = ident(&int.fixed().rust_name().to_uppercase());
            quote!(#name)
        }
        StorageKind::Number(Scalar::F32) => quote!(F32),
        StorageKind::Number(Scalar::F64) => quote!(F64),
        StorageKind::CString => quote!(CString),
        StorageKind::Text(_) => quote!(Text(#size)),
        StorageKind::Struct(_) => quote!(Struct(#size)),
    };
    let (offset, missing) = (number(storage.offset), storage.missing);
    let with = |method, value: Option<TokenStream>| {
        let method = ident(method);
        value.map(|value| quote!(.#method(#value)))
    };
    let bits = storage.bits.map(|bits| [number(bits.first), number(bits.width)]);
    let details = [
        with("bits", bits.map(|bits| quote!(#(#bits),*))),
        with("array", storage.length.map(number)),
        with("of_arrays", storage.columns.map(number)),
        with("stride", storage.stride.map(number)),
        with("times", (storage.factor != 1).then(|| number(storage.factor))),
        with("max_is_missing", missing.max.then(TokenStream::new)),
        with("missing", missing.number.map(number)),
        with("handle", (storage.handle == Some(HandleRole::Existing)).then(TokenStream::new)),
        with("new_handle", (storage.handle == Some(HandleRole::New)).then(TokenStream::new)),
        with("pointer", storage.pointee.map(pointee)),
        with("blank", missing.blank.then(|| quote!(BLANKS))),
    ];
    quote!(at(#span, #offset, Kind::#kind) #(#details)*)
}

/// By its full path, since a library may have a type of that name.
fn pointee(pointee: Pointee) -> TokenStream {
    let variant = match pointee {
        Pointee::Provided => quote!(Provided),
        Pointee::Borrowed => quote!(Borrowed),
        Pointee::Allocated => quote!(Allocated),
    };
    quote!(bindsmith_runtime::safe::Pointee::#variant)
}
