//! Prints assertions that each record has the layout that the C compiler gave it.

use quote::quote;

use crate::emit::source::Source;
use crate::emit::tokens::{ident, number};
use crate::model::TypeKind;
use crate::plan::raw::{ReleaseModule, names};

pub fn emit(module: &ReleaseModule) -> Source {
    let mut source = Source::new("Holds each record to the layout that the C compiler gave it.");
    for c_name in &module.types {
        let name = ident(&names::of_type(module.header, c_name).name);
        let (layout, record) = match &module.header.types[*c_name].kind {
            TypeKind::Record(record) => (record.layout, Some(record)),
            TypeKind::Blob(layout) => (*layout, None),
            _ => continue,
        };
        let mut offsets = Vec::new();
        if let Some(record) = record {
            for field in record.fields.iter().filter(|field| field.bit_width.is_none()) {
                let (offset, field) =
                    (number(field.offset()), ident(&names::of_field(record, field)));
                offsets.push(quote!(assert!(offset_of!(#name, #field) == #offset);));
            }
        }
        let (size, align) = (number(layout.size), number(layout.align));
        source.item(quote! {
            const _: () = {
                assert!(size_of::<#name>() == #size);
                assert!(align_of::<#name>() == #align);
                #(#offsets)*
            };
        });
    }
    source.import(quote!(core::mem), ["offset_of"]);
    source
}
