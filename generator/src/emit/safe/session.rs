//! Prints what a safe crate tells the runtime: its statuses, and how to start and stop the library.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, conditions};
use crate::emit::source::Source;
use crate::emit::tables;
use crate::emit::tokens::{ident, number, option};
use crate::plan::safe::{Hooks, StatusRow, Statuses};
use crate::rules::{Needs, StatusMeaning};

impl Emitter<'_> {
    pub(super) fn needs(self, Needs { releases, folder, entry }: &Needs) -> TokenStream {
        let releases = tables::span_slice(self.releases, releases);
        quote!(Needs { releases: #releases, folder: #folder, entry: #entry })
    }

    fn keep_running(self) -> Option<TokenStream> {
        let rule = self.plan.api.session.keep_running.as_ref()?;
        let (releases, folder) = (tables::span_slice(self.releases, &rule.releases), &rule.folder);
        Some(quote!(bindsmith_runtime::safe::KeepRunning { releases: #releases, folder: #folder }))
    }

    fn folders(self) -> Option<TokenStream> {
        let rules = self.plan.api.folders.as_ref()?;
        let (session, locate) = (ident(&self.plan.api.session.name), ident(&rules.locate));
        let files = self.plan.wrappers.iter().flat_map(|wrapper| &wrapper.files);
        let files = conditions::patterns(
            files.map(|file| (&**file, file)).collect::<BTreeMap<_, _>>().into_values(),
        );
        let may_be_empty = conditions::patterns(&rules.may_be_empty);
        let busy_errno = rules.busy_errno.iter().map(|errno| number(*errno));
        Some(quote! {
            bindsmith_runtime::safe::Folders {
                locate: |session| #session { session }.#locate(),
                files: #files,
                may_be_empty: #may_be_empty,
                busy_errno: &[#(#busy_errno),*],
            }
        })
    }

    /// The runtime's `Statuses`.
    fn statuses(self) -> TokenStream {
        let Statuses { is_signed, meanings, names } = &self.plan.statuses;
        let meanings = self.status_table(meanings, |meaning| match meaning {
            StatusMeaning::Success => quote!(Meaning::Success),
            StatusMeaning::TooShort => quote!(Meaning::TooShort),
            StatusMeaning::Failure(kind) => {
                let kind = ident(kind);
                quote!(Meaning::Failure(ErrorKind::#kind))
            }
        });
        let names = self.status_table(names, |name| quote!(#name));
        let is_positive_success = self.plan.api.status.is_positive_success;
        quote!(Statuses { is_signed: #is_signed, is_positive_success: #is_positive_success, meanings: #meanings, names: #names })
    }

    fn status_table<Label>(
        self,
        rows: &[StatusRow<Label>],
        label: impl Fn(&Label) -> TokenStream,
    ) -> TokenStream {
        let rows = rows
            .iter()
            .flat_map(|row| self.variant_rows(label(&row.label), &row.releases, row.number));
        quote!(Variants(&[#(#rows),*]))
    }

    /// The runtime's `Api`.
    fn api_table(self) -> TokenStream {
        let Hooks { init, flags, shutdown, describe, .. } = &self.plan.hooks;
        let index = |key: &str| {
            let key = ident(key);
            quote!(Function::#key as usize)
        };
        let [init, shutdown] = [init, shutdown].map(|hook| {
            option(hook.as_ref().map(|hook| {
                let (function, name) = (index(&hook.arm.signature.key), ident(hook.name));
                quote!((#function, #name))
            }))
        });
        let describe = option(describe.as_ref().map(|describe| {
            let function = index(&describe.signature.key);
            if describe.returns_text {
                quote!(Describe::Returns(#function))
            } else {
                quote!(Describe::Fills(#function))
            }
        }));
        let session = &self.plan.api.session;
        let driver = session.driver.as_deref().unwrap_or("device");
        let needs = option(session.needs.as_ref().map(|needs| self.needs(needs)));
        let usual_flags = number(flags.as_ref().map_or(0, |flags| flags.usual));
        let (keep_running, folders, statuses) =
            (option(self.keep_running()), option(self.folders()), self.statuses());
        quote! {
            Api {
                signatures: SIGNATURES,
                driver: #driver,
                needs: #needs,
                init: #init,
                flags: #usual_flags,
                shutdown: #shutdown,
                keep_running: #keep_running,
                folders: #folders,
                describe: #describe,
                statuses: #statuses,
            }
        }
    }

    /// The file `api.rs`.
    pub(super) fn api(self) -> String {
        let mut source =
            Source::new("What the runtime needs to know to start, call and stop the library.");
        let (table, Hooks { init, flags, shutdown, .. }) = (self.api_table(), &self.plan.hooks);
        source.item(quote!(pub(crate) static API: Api = #table;));
        if let Some(blanks) = self.plan.blanks {
            source.item(quote!(pub(crate) const BLANKS: &[&str] = &[#(#blanks),*];));
        }
        let flags = if flags.is_some() { quote!(flags: u64) } else { quote!(_: u64) };
        for (hook, flags) in [(init, Some(flags)), (shutdown, None)] {
            let Some(hook) = hook else { continue };
            let (name, body) = (ident(hook.name), self.arm(&hook.interface, &hook.arm));
            source.item(quote!(fn #name(call: &Call<'_>, #flags) -> Result<(), Error> { #body }));
        }
        self.finish(source, Some("BLANKS"))
    }
}
