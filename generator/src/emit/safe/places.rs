//! The tables that say where each release keeps a value.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::emit::tables;
use crate::emit::tokens::{ident, int, number};
use crate::plan::safe::{Argument, Kind, Places, Storage};

impl Emitter<'_> {
    pub(super) fn places(self, places: &Places) -> TokenStream {
        let each = places.iter().flat_map(|(set, storage)| {
            tables::spans(self.releases, set).into_iter().map(|span| place(span, storage))
        });
        quote!(&[#(#each),*])
    }

    /// The statement that sets a struct's preset fields, if it has any.
    pub(super) fn presets(self, Argument { name, presets, .. }: &Argument) -> Option<TokenStream> {
        let each = presets.iter().flat_map(|(set, fields)| {
            let fields =
                fields.iter().map(|it| [it.offset.into(), it.size.into(), it.value].map(number));
            let fields: Vec<_> = fields.map(|it| quote!((#(#it),*))).collect();
            tables::spans(self.releases, set)
                .into_iter()
                .map(move |span| quote!((#span, &[#(#fields),*])))
        });
        let name = ident(name);
        (!presets.is_empty()).then(|| quote!(call.preset(&mut #name, &[#(#each),*])?;))
    }

    pub(super) fn factors(self, places: &Places) -> TokenStream {
        let each = places.iter().flat_map(|(set, storage)| {
            let factor = number(storage.factor);
            tables::spans(self.releases, set).into_iter().map(move |span| quote!((#span, #factor)))
        });
        quote!(&[#(#each),*])
    }
}

fn place(span: TokenStream, storage: &Storage) -> TokenStream {
    let size = number(storage.element_size());
    let kind = match storage.kind {
        Kind::Int(it) => {
            let name = ident(&int(it.fixed()).to_string().to_uppercase());
            quote!(#name)
        }
        Kind::F32 => quote!(F32),
        Kind::F64 => quote!(F64),
        Kind::CString => quote!(CString),
        Kind::Text(_) => quote!(Text(#size)),
        Kind::Struct(_) => quote!(Struct(#size)),
    };
    let offset = number(storage.offset);
    let (length, stride) =
        (storage.length.map(number).into_iter(), storage.stride.map(number).into_iter());
    let bits = storage
        .bits
        .map(|(first, width)| (number(first), number(width)))
        .map(|(first, width)| quote!(.bits(#first, #width)));
    let columns = storage.columns.map(number).into_iter();
    let blank = storage.missing.blank.then(|| quote!(.blank(BLANKS)));
    let factor = (storage.factor != 1).then(|| number(storage.factor)).into_iter();
    let max = storage.missing.max.then(|| quote!(.max_is_missing()));
    let missing = storage.missing.number.map(number).into_iter();
    quote!(at(#span, #offset, Kind::#kind) #bits #(.array(#length))* #(.of_arrays(#columns))* #(.stride(#stride))* #(.times(#factor))* #max #(.missing(#missing))* #blank)
}
