//! Structs and unions, and the assertions of their layouts.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::items::rust_type;
use super::scope::Scope;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, int, number};
use crate::layout::{self, Slot, WIDEST_INTEGER};
use crate::model::{Field, Int, Layout, Record, Type, TypeKind};
use crate::plan::raw::{Module, names};

/// A larger struct has no `Default`, which would build it on the stack.
const LARGEST_DEFAULT: u64 = 64 * 1024;

/// An empty array where one will do, since a packed record may hold that but no `repr(align)`.
fn alignment(align: u64) -> (TokenStream, TokenStream) {
    if align <= WIDEST_INTEGER {
        let element = int(Int::new(false, align as u32 * 8));
        (quote!(), quote!(pub _align: [#element; 0],))
    } else {
        let align = number(align);
        (quote!(, align(#align)), quote!())
    }
}

pub fn record(
    source: &mut Source,
    header: &Scope,
    doc: &TokenStream,
    name: &Ident,
    record: &Record,
) {
    let Some(arrangement) = layout::arrange(record) else {
        return blob(source, doc, name, record.layout);
    };
    let (mut repr, mut members) = if arrangement.needs_alignment {
        alignment(record.layout.align)
    } else {
        Default::default()
    };
    if arrangement.is_packed {
        let align = number(record.layout.align);
        repr = quote!(, packed(#align));
    }
    let mut accessors = Vec::new();
    for (index, slot) in arrangement.slots.iter().enumerate() {
        members.extend(match slot {
            Slot::Field(field) | Slot::Unaligned(field) => {
                let (doc, name, ty) = (
                    header.comment(&field.doc, &[]),
                    ident(&names::of_field(record, field)),
                    rust_type(header, &field.ty),
                );
                let ty =
                    if matches!(slot, Slot::Unaligned(_)) { quote!(Unaligned<#ty>) } else { ty };
                let alias = (field.rename.is_some() && !field.is_anonymous)
                    .then_some(&field.name)
                    .into_iter();
                quote!(#doc #(#[doc(alias = #alias)])* pub #name: #ty,)
            }
            Slot::Bits { offset, size, fields } => {
                // All of a union's are at offset 0.
                let label = if record.is_union { index as u64 } else { *offset };
                let (storage, size) = (format_ident!("_bits_{label}"), number(*size));
                accessors.extend(
                    fields.iter().flat_map(|it| bit_field(header, record, it, &storage, *offset)),
                );
                quote!(pub #storage: [u8; #size],)
            }
            Slot::Padding { size } => {
                let (name, size) = (format_ident!("_padding_{index}"), number(*size));
                quote!(pub #name: [u8; #size],)
            }
        });
    }
    if record.is_union {
        let label = name.to_string();
        source.item(
            quote!(#doc #[repr(C #repr)] #[derive(Clone, Copy)] pub union #name { #members }),
        );
        source.item(quote! {
            impl core::fmt::Debug for #name {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.debug_struct(#label).finish_non_exhaustive()
                }
            }
        });
    } else {
        source.item(quote!(#doc #[repr(C #repr)] #[derive(Clone, Copy, Debug)] pub struct #name { #members }));
    }
    source.block(quote!(impl #name), accessors);
    zeroed(source, name, record.layout);
}

pub fn blob(source: &mut Source, doc: &TokenStream, name: &Ident, layout: Layout) {
    let ((repr, align), size) = (alignment(layout.align), number(layout.size));
    source.item(quote!(#doc #[repr(C #repr)] #[derive(Clone, Copy, Debug)] pub struct #name { #align pub bytes: [u8; #size] }));
    zeroed(source, name, layout);
}

fn zeroed(source: &mut Source, name: &Ident, layout: Layout) {
    let safety = tokens::comment("SAFETY: zero is a valid value of every field.");
    if layout.size <= LARGEST_DEFAULT {
        source.item(quote!(impl Default for #name { fn default() -> Self { #safety unsafe { core::mem::zeroed() } } }));
    }
}

fn bit_field(
    header: &Scope,
    record: &Record,
    field: &Field,
    storage: &Ident,
    storage_offset: u64,
) -> [TokenStream; 2] {
    let (getter, ty) = (ident(&names::of_field(record, field)), rust_type(header, &field.ty));
    let setter = ident(&names::of_setter(record, field));
    let (offset, width) =
        (number(field.bit_offset - storage_offset * 8), number(field.bit_width.unwrap_or(0)));
    let is_signed = header.integer(&field.ty).is_some_and(|it| it.is_signed);
    let read = quote!(bits::get(&self.#storage, #offset, #width, #is_signed));
    let (read, value) = match header.resolve(&field.ty) {
        Type::Bool => (quote!(#read != 0), quote!(value)),
        newtype @ Type::Named(_) => {
            let newtype = rust_type(header, newtype);
            (quote!(#newtype(#read as _)), quote!(value.0))
        }
        _ => (quote!(#read as _), quote!(value)),
    };
    let write = quote!(bits::set(&mut self.#storage, #offset, #width, #value as i128));
    if !record.is_union {
        let doc = header.comment(&field.doc, &[]);
        return [
            quote!(#doc pub fn #getter(&self) -> #ty { #read }),
            quote!(pub fn #setter(&mut self, value: #ty) { #write; }),
        ];
    }
    let doc = header.comment(
        &field.doc,
        &["# Safety".into(), "The bytes of this member must be initialised.".into()],
    );
    let safety = tokens::comment("SAFETY: the caller says that the bytes are initialised.");
    [
        quote!(#doc pub unsafe fn #getter(&self) -> #ty { #safety unsafe { #read } }),
        quote!(#doc pub unsafe fn #setter(&mut self, value: #ty) { #safety unsafe { #write } }),
    ]
}

pub fn layouts(module: &Module) -> Source {
    let mut source = Source::new("Holds each record to the layout that the C compiler gave it.");
    for c_name in &module.types {
        let name = ident(&names::of_type(module.header, c_name).0);
        let (layout, record) = match &module.header.types[*c_name].kind {
            TypeKind::Record(record) => (record.layout, Some(record)),
            TypeKind::Blob(layout) => (*layout, None),
            _ => continue,
        };
        let fields =
            record.into_iter().flat_map(|record| record.fields.iter().map(move |it| (record, it)));
        let offsets = fields.filter(|(_, it)| it.bit_width.is_none()).map(|(record, field)| {
            let (field, offset) = (ident(&names::of_field(record, field)), number(field.offset()));
            quote!(assert!(offset_of!(#name, #field) == #offset);)
        });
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
