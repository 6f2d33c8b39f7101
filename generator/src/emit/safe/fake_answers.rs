//! Prints the table of the methods that a fake can answer, and the line by which a wrapper asks it.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::fake_types::name_of_fake;
use crate::emit::source::Source;
use crate::emit::tokens::ident;
use crate::plan::safe::fakes::{Answer, AnswerInput, Recording, Seam};
use crate::plan::safe::locking::Lock;
use crate::plan::safe::{SafeType, Wrapper};

impl Emitter<'_> {
    /// The statement that hands a call to the session's fake or recorder, and where it belongs.
    pub(super) fn seam(self, wrapper: &Wrapper) -> Option<(Seam, TokenStream)> {
        let receiver = self.plan.spell_receiver(&wrapper.interface.receiver);
        let answer = self.plan.fake.answer(receiver, &wrapper.name)?;
        let inputs = wrapper.interface.inputs.iter().map(|input| {
            let name = ident(&input.name);
            match input.ty {
                SafeType::Closure { .. } => quote!(&mut { #name }),
                SafeType::Generic { .. } => quote!(#name.as_ref()),
                _ => quote!(#name),
            }
        });
        let (name, qualifier) = (ident(&wrapper.name), answer.is_unsafe.then(|| quote!(unsafe)));
        Some((answer.seam, quote!(answerable!(#qualifier self.#name(#(#inputs),*));)))
    }

    /// The file `fake/answers.rs`.
    pub(super) fn answers(self) -> String {
        let mut source = Source::new("The methods that a fake can answer.");
        let mut text = String::from("bindsmith_runtime::fake_answers! {\n");
        for ty in &self.plan.fake.types {
            let own = self.plan.fake.answers.iter().filter(|answer| answer.receiver == ty.name);
            let rows: String = own.map(|answer| self.row(answer)).collect();
            if !rows.is_empty() {
                _ = write!(text, "    {} for {} {{\n{rows}    }}\n", name_of_fake(ty), ty.name);
            }
        }
        source.text(text + "}\n");
        source
            .import(quote!(std::time), Some("Duration").filter(|name| !self.names.contains(name)));
        let written = self.plan.hand_written.declared.iter().filter(|item| item.owner.is_none());
        source.import(
            quote!(crate),
            written.map(|ty| &*ty.name).filter(|name| !self.names.contains(name)),
        );
        self.finish(source, None)
    }

    fn row(self, answer: &Answer) -> String {
        let Answer { method, result, .. } = answer;
        let visibility = if answer.is_public { "pub" } else { "pub(crate)" };
        let qualifier = if answer.is_unsafe { "[unsafe] " } else { "" };
        let inputs = Vec::from_iter(answer.inputs.iter().map(input)).join(", ");
        let wrapper = self.plan.wrappers.iter().find(|wrapper| {
            wrapper.name.value == *method
                && self.plan.spell_receiver(&wrapper.interface.receiver) == answer.receiver
        });
        let route = match (answer.seam, wrapper.map(|wrapper| &wrapper.layers)) {
            (Seam::Innermost, Some(layers)) if layers.through.is_some() => {
                format!(", within direct_{method}")
            }
            (Seam::Innermost, Some(layers)) if layers.is_corrected() => {
                format!(", within uncorrected_{method}")
            }
            (Seam::Outermost, Some(layers)) if layers.is_corrected() => {
                format!(", checked by uncorrected_{method}")
            }
            (Seam::HandWritten, _) => ", is HandWritten".into(),
            _ => String::new(),
        };
        let is_in_memory =
            wrapper.is_some_and(|wrapper| matches!(wrapper.locking.usual.lock, Lock::InMemory));
        let nature = if is_in_memory { ", is InMemory" } else { "" };
        format!(
            "        {visibility} on_{method}: {qualifier}{method}({inputs}) -> {result}{route}{nature};\n"
        )
    }
}

fn input(AnswerInput { name, ty, recording }: &AnswerInput) -> String {
    let recorded = match recording {
        Recording::AsItIs => return format!("{name}: {ty}"),
        Recording::As(owned) => owned,
        Recording::ByName => "bindsmith_runtime::fake::Named",
        Recording::Ignored => "bindsmith_runtime::fake::Ignored",
        Recording::Impossible => "bindsmith_runtime::fake::Unrecordable",
    };
    format!("{name}: {ty} as {recorded}")
}
