//! Prints a fake's types for devices and handles, what the runtime must know of the real ones, and
//! the ready-made machines.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Emitter;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident};
use crate::emit::{Crate, markdown};
use crate::plan::safe::fakes::{FakeRole, FakeType};

pub(super) fn name_of_fake(ty: &FakeType) -> String {
    if let FakeRole::Session = ty.role { "Fake".into() } else { format!("Fake{}", ty.name) }
}

/// A value of a generated device or handle, from the locals `session` and `number`.
fn construction(ty: &FakeType) -> Option<TokenStream> {
    let name = ident(&ty.name);
    match ty.role {
        FakeRole::Device => Some(quote!(crate::#name { session, index: number as u32 })),
        FakeRole::Handle { has_resource } => {
            let resource = has_resource.then(|| quote!(resource: Default::default()));
            Some(quote!(crate::#name { session, handle: number as _, #resource }))
        }
        FakeRole::Session | FakeRole::HandWritten { .. } => None,
    }
}

impl Emitter<'_> {
    /// The file `fake/receivers.rs`.
    pub(super) fn receivers(self) -> String {
        let mut source = Source::new("How a fake tells the sessions, devices and handles apart.");
        for ty in &self.plan.fake.types {
            source.item(receiver(ty));
            let (name, Some(value)) = (ident(&ty.name), construction(ty)) else { continue };
            source.item(quote! {
                #[doc(hidden)]
                impl serde::Serialize for crate::#name {
                    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                        write_handle(self, serializer)
                    }
                }
            });
            source.item(quote! {
                #[doc(hidden)]
                impl<'de> serde::Deserialize<'de> for crate::#name {
                    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                        read_handle::<Self, D>(deserializer).map(|(session, number)| #value)
                    }
                }
            });
        }
        source.import(quote!(bindsmith_runtime::fake), ["Receiver", "read_handle", "write_handle"]);
        source.import(quote!(bindsmith_runtime::safe), ["Session"]);
        source.finish()
    }

    /// The file `fake/subjects.rs`.
    pub(super) fn subjects(self) -> String {
        let mut source = Source::new("The parts of a fake that stand for devices and handles.");
        let (plan, mut accessors) = (&self.plan.fake, Vec::new());
        let has_answer =
            |ty: &FakeType| plan.answers.iter().any(|answer| answer.receiver == ty.name);
        let is_shown = |ty: &&FakeType| {
            (ty.is_public || has_answer(ty)) && !matches!(ty.role, FakeRole::Session)
        };
        for ty in plan.types.iter().filter(is_shown) {
            let (fake, name) = (ident(&name_of_fake(ty)), ident(&ty.name));
            let doc = format!(
                " One `{name}` of a [`Fake`], or every one. What is set for one comes first."
            );
            source.item(quote!(#[doc = #doc] #[derive(Clone, Debug)] pub struct #fake(pub(crate) bindsmith_runtime::fake::Subject);));
            source.item(quote!(bindsmith_runtime::fake_faults!(#fake, vanish);));
            source.block(quote!(impl #fake), handle_accessor(ty));
            accessors.extend(accessors_of(ty));
        }
        source.block(quote!(#[doc = " # Devices and handles"] impl Fake), accessors);
        source.import(quote!(super), ["Fake"]);
        source.finish()
    }

    /// A copy of each ready-made machine's recording, and a constructor for it.
    pub(super) fn machines(self, output: &mut Crate) {
        let constructors = self.written.machines.iter().map(|(name, machine)| {
            let (file, name) = (format!("machines/{name}.txt"), ident(name));
            output.add(&format!("src/fake/{file}"), &machine.recording);
            let doc = tokens::doc(markdown::wrap(&machine.note), &[]);
            quote!(#doc pub fn #name() -> Self { Self::ready_made(include_str!(#file)) })
        });
        let mut source = Source::new("The machines whose recordings come with the crate.");
        source.block(
            quote!(#[doc = " # Ready-made machines"] impl super::Fake),
            Vec::from_iter(constructors),
        );
        if !source.is_empty() {
            output.add("src/fake/machines.rs", &source.finish());
        }
    }
}

fn receiver(ty: &FakeType) -> TokenStream {
    let (name, kind) = (ident(&ty.name), &ty.name);
    let (numbering, number) = match &ty.role {
        FakeRole::Session => (quote!(), quote!(None)),
        FakeRole::Device => (
            quote!(
                const IS_INDEXED: bool = true;
            ),
            quote!(Some(self.index.into())),
        ),
        FakeRole::Handle { .. } => (
            quote!(
                const IS_RENUMBERED: bool = true;
            ),
            quote!(Some(self.handle as _)),
        ),
        FakeRole::HandWritten { accessor } => {
            let accessor = ident(accessor);
            (quote!(), quote!(Some(self.#accessor() as _)))
        }
    };
    let session = match ty.role {
        FakeRole::HandWritten { .. } => quote!(Session::clone(&self.session())),
        _ => quote!(self.session.clone()),
    };
    quote! {
        impl Receiver for crate::#name {
            const KIND: &'static str = #kind;
            #numbering
            fn session_of(&self) -> Session { #session }
            fn number_of(&self) -> Option<u64> { #number }
        }
    }
}

fn handle_accessor(ty: &FakeType) -> Option<TokenStream> {
    let value = construction(ty).filter(|_| matches!(ty.role, FakeRole::Handle { .. }))?;
    let (name, visibility) = (ident(&ty.name), super::visibility(ty.is_public));
    let paragraphs = [
        "The handle that this stands for, to give in an answer or to compare with.",
        "# Panics",
        "If this stands for every one.",
    ];
    let doc = tokens::doc([], &paragraphs.map(String::from));
    Some(quote! {
        #doc
        #[track_caller]
        #visibility fn handle(&self) -> crate::#name {
            let (session, number) = (self.0.library.weak_session(), self.0.number());
            #value
        }
    })
}

/// The methods of `Fake` that give this type's part of it.
fn accessors_of(ty: &FakeType) -> Vec<TokenStream> {
    let (fake, name, kind, word) =
        (ident(&name_of_fake(ty)), ident(&ty.name), &ty.name, ty.name.to_snake_case());
    let [every, of, new] = ["every", "for", "new"].map(|start| format_ident!("{start}_{word}"));
    let doc = |paragraphs: &[&str]| {
        tokens::doc([], &Vec::from_iter(paragraphs.iter().map(|text| text.replace("{}", kind))))
    };
    let (visibility, mut accessors) = (super::visibility(ty.is_public), Vec::new());
    let every_doc = doc(&["Every `{}`, including those that come later."]);
    accessors.push(quote!(#every_doc #visibility fn #every(&self) -> #fake { #fake(self.0.other(#kind, None)) }));
    let of_doc = doc(&[
        "The `{}` that a session of this fake has given.",
        "# Panics",
        "If it is from elsewhere.",
    ]);
    accessors.push(quote!(#of_doc #[track_caller] #visibility fn #of(&self, given: &crate::#name) -> #fake { #fake(self.0.of(given)) }));
    if let FakeRole::Handle { .. } = ty.role {
        let new_doc = doc(&["A `{}` that no call gives yet. Make an answer give its `handle()`."]);
        accessors.push(quote! {
            #new_doc
            #visibility fn #new(&self) -> #fake { #fake(self.0.add(#kind, 1)) }
        });
    }
    accessors
}
