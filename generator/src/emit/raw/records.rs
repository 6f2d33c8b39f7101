//! Prints structs and unions.

use bindsmith_runtime::bits;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::rust_types::rust_type;
use super::scope::ReleaseScope;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, int, number};
use crate::layout::{self, Slot, WIDEST_INTEGER};
use crate::model::{Field, Int, Layout, Literal, Record, Type};
use crate::plan::raw::names;

/// A struct of more bytes than this gets no `Default`, which would build it on the stack.
const LARGEST_DEFAULT: u64 = 64 * 1024;

/// What gives a record its alignment. At most one of the two has any tokens.
#[derive(Default)]
struct Alignment {
    /// What follows `C` in its `#[repr]`.
    repr: TokenStream,
    /// A first field, of size zero.
    field: TokenStream,
}

/// Uses an empty array where it can, since a packed record may contain no `repr(align)` type.
fn alignment(align: u64) -> Alignment {
    if align <= WIDEST_INTEGER {
        let element = int(Int::new(false, align as u32 * 8));
        Alignment { repr: quote!(), field: quote!(pub _align: [#element; 0],) }
    } else {
        let align = number(align);
        Alignment { repr: quote!(, align(#align)), field: quote!() }
    }
}

pub fn record(
    source: &mut Source,
    scope: &ReleaseScope,
    doc: &TokenStream,
    name: &Ident,
    record: &Record,
) {
    let Some(arrangement) = layout::arrange(record) else {
        return blob(source, doc, name, record.layout);
    };
    let Alignment { mut repr, field: mut members } = if arrangement.needs_alignment {
        alignment(record.layout.align)
    } else {
        Alignment::default()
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
                    scope.comment(&field.doc, &[]),
                    ident(&names::of_field(record, field)),
                    rust_type(scope, &field.ty),
                );
                let ty =
                    if matches!(slot, Slot::Unaligned(_)) { quote!(Unaligned<#ty>) } else { ty };
                let alias = (field.rename.is_some() && !field.is_anonymous)
                    .then_some(&field.name)
                    .into_iter();
                quote!(#doc #(#[doc(alias = #alias)])* pub #name: #ty,)
            }
            Slot::Bits { offset, size, fields } => {
                // All the bit-fields of a union are at offset 0, so there the index tells them apart.
                let label = if record.is_union { index as u64 } else { *offset };
                let (storage, size) = (format_ident!("_bits_{label}"), number(*size));
                accessors.extend(fields.iter().flat_map(|field| {
                    bit_field_accessors(scope, record, field, &storage, *offset)
                }));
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
    impl_default(source, name, record.layout);
}

/// The fields of a struct literal. `values` has one for each of C's fields, which `expression` prints.
pub fn initializers(
    record: &Record,
    values: &[Literal],
    expression: impl Fn(&Field, &Literal) -> TokenStream,
) -> TokenStream {
    let Some(arrangement) = layout::arrange(record) else { return quote!() };
    let has_align_field =
        arrangement.needs_alignment && !alignment(record.layout.align).field.is_empty();
    let mut members = if has_align_field { quote!(_align: [],) } else { quote!() };
    let mut values = values.iter();
    for (index, slot) in arrangement.slots.iter().enumerate() {
        let (name, value) = match slot {
            Slot::Field(field) | Slot::Unaligned(field) => {
                let value = values.next().map(|value| expression(field, value));
                let is_unaligned = matches!(slot, Slot::Unaligned(_));
                (
                    ident(&names::of_field(record, field)),
                    if is_unaligned { quote!(Unaligned(#value)) } else { quote!(#value) },
                )
            }
            Slot::Bits { offset, size, fields } => {
                let mut bytes = vec![0_u8; *size as usize];
                for (field, value) in fields.iter().zip(&mut values) {
                    if let (Some(width), Literal::Int(value)) = (field.bit_width, value) {
                        bits::set(
                            &mut bytes,
                            (field.bit_offset - offset * 8) as usize,
                            width as usize,
                            *value,
                        );
                    }
                }
                let bytes = bytes.into_iter().map(number);
                (format_ident!("_bits_{offset}"), quote!([#(#bytes),*]))
            }
            Slot::Padding { size } => {
                let size = number(*size);
                (format_ident!("_padding_{index}"), quote!([0; #size]))
            }
        };
        members.extend(quote!(#name: #value,));
    }
    members
}

/// Prints a record whose fields Rust cannot express, as bytes with the right size and alignment.
pub fn blob(source: &mut Source, doc: &TokenStream, name: &Ident, layout: Layout) {
    let (Alignment { repr, field: align }, size) = (alignment(layout.align), number(layout.size));
    source.item(quote!(#doc #[repr(C #repr)] #[derive(Clone, Copy, Debug)] pub struct #name { #align pub bytes: [u8; #size] }));
    impl_default(source, name, layout);
}

fn impl_default(source: &mut Source, name: &Ident, layout: Layout) {
    let safety = tokens::comment("SAFETY: zero is a valid value of every field.");
    if layout.size <= LARGEST_DEFAULT {
        source.item(quote!(impl Default for #name { fn default() -> Self { #safety unsafe { core::mem::zeroed() } } }));
    }
}

/// The getter and the setter of a bit-field.
fn bit_field_accessors(
    scope: &ReleaseScope,
    record: &Record,
    field: &Field,
    storage: &Ident,
    storage_offset: u64,
) -> [TokenStream; 2] {
    let (getter, ty) = (ident(&names::of_field(record, field)), rust_type(scope, &field.ty));
    let setter = ident(&names::of_setter(record, field));
    let (offset, width) =
        (number(field.bit_offset - storage_offset * 8), number(field.bit_width.unwrap_or(0)));
    let is_signed = match scope.resolve(&field.ty) {
        Type::Char => quote!(c_char::MIN != 0),
        ty => scope.integer(ty).is_some_and(|integer| integer.is_signed).into_token_stream(),
    };
    let read = quote!(bits::get(&self.#storage, #offset, #width, #is_signed));
    let (read, value) = match scope.resolve(&field.ty) {
        Type::Bool => (quote!(#read != 0), quote!(value)),
        newtype @ Type::Named(_) => {
            let newtype = rust_type(scope, newtype);
            (quote!(#newtype(#read as _)), quote!(value.0))
        }
        _ => (quote!(#read as _), quote!(value)),
    };
    let write = quote!(bits::set(&mut self.#storage, #offset, #width, #value as i128));
    if !record.is_union {
        let doc = scope.comment(&field.doc, &[]);
        return [
            quote!(#doc pub fn #getter(&self) -> #ty { #read }),
            quote!(pub fn #setter(&mut self, value: #ty) { #write; }),
        ];
    }
    let doc = scope.comment(
        &field.doc,
        &["# Safety".into(), "The bytes of this member must be initialised.".into()],
    );
    let safety = tokens::comment("SAFETY: the caller says that the bytes are initialised.");
    [
        quote!(#doc pub unsafe fn #getter(&self) -> #ty { #safety unsafe { #read } }),
        quote!(#doc pub unsafe fn #setter(&mut self, value: #ty) { #safety unsafe { #write } }),
    ]
}
