//! What a safe crate tells the runtime: its statuses, and how to start and stop the library.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::emit::source::Source;
use crate::emit::tables;
use crate::emit::tokens::{ident, option};
use crate::plan::safe::{Hooks, Wrapper};
use crate::rules::{Meaning, Needs};

impl Emitter<'_> {
    pub(super) fn needs(self, Needs { releases, folder, entry }: &Needs) -> TokenStream {
        let releases = tables::span_slice(self.releases, releases);
        quote!(Needs { releases: #releases, folder: #folder, entry: #entry })
    }

    pub(super) fn api(self) -> String {
        let mut source =
            Source::new("What the runtime needs to know to start, call and stop the library.");
        let (statuses, Hooks { init, shutdown, describe, .. }) =
            (&self.plan.statuses, &self.plan.hooks);
        let index = |key: &str| {
            let key = ident(key);
            quote!(Function::#key as usize)
        };
        let hook = |wrapper: &Option<Wrapper>| {
            option(wrapper.as_ref().map(|it| {
                let (function, name) = (index(&it.arms[0].signature.key), ident(&it.name));
                quote!((#function, #name))
            }))
        };
        let meaning = |meaning: &Meaning| match meaning {
            Meaning::Success => quote!(Meaning::Success),
            Meaning::TooShort => quote!(Meaning::TooShort),
            Meaning::Failure(kind) => {
                let kind = ident(kind);
                quote!(Meaning::Failure(ErrorKind::#kind))
            }
        };
        let meanings = self
            .variants(statuses.meanings.iter().map(|(it, set, code)| (meaning(it), set, *code)));
        let names = self
            .variants(statuses.names.iter().map(|(name, set, code)| (quote!(#name), set, *code)));
        let (is_signed, driver) =
            (statuses.is_signed, self.plan.api.session.driver.as_deref().unwrap_or("device"));
        let describe = describe.as_ref().map(|it| {
            let (form, function) =
                (if it.returns_text { "Returns" } else { "Fills" }, index(&it.signature.key));
            let form = ident(form);
            quote!(Describe::#form(#function))
        });
        let (describe, init_hook, shutdown_hook) = (option(describe), hook(init), hook(shutdown));
        let needs = option(self.plan.api.session.needs.as_ref().map(|it| self.needs(it)));
        let is_positive_success = self.plan.api.status.is_positive_success;
        source.item(quote! {
            pub(crate) static API: Api = Api {
                signatures: SIGNATURES,
                driver: #driver,
                needs: #needs,
                init: #init_hook,
                shutdown: #shutdown_hook,
                describe: #describe,
                statuses: Statuses { is_signed: #is_signed, is_positive_success: #is_positive_success, meanings: #meanings, names: #names },
            };
        });
        if self.plan.has_blanks() {
            let blanks = &self.plan.api.blanks;
            source.item(quote!(pub(crate) const BLANKS: &[&str] = &[#(#blanks),*];));
        }
        for wrapper in init.iter().chain(shutdown) {
            let (name, body) = (ident(&wrapper.name), self.arm(wrapper, &wrapper.arms[0]));
            source.item(quote!(fn #name(call: &Call<'_>) -> Result<(), Error> { #body }));
        }
        self.finish(source, Some("BLANKS"))
    }
}
