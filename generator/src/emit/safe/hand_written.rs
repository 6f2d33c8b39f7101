//! Copies a library's hand-written modules and examples into its safe crate.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::emit::Crate;
use crate::emit::source::Source;
use crate::emit::tokens::ident;
use crate::plan::safe::topic_rank;

impl Emitter<'_> {
    pub(super) fn copy_hand_written(self, library: &str, output: &mut Crate) {
        let written = self.written;
        for (name, text) in &written.modules {
            let source = format!("templates/{library}/{name}.rs");
            output.add_copy(&source, &format!("src/manual/{name}.rs"), text);
        }
        for (name, text) in &written.examples {
            let source = format!("templates/{library}/examples/{name}.rs");
            output.add_copy(&source, &format!("examples/{name}.rs"), text);
        }
        if !written.modules.is_empty() {
            output.add("src/manual/mod.rs", &self.index_of_modules());
        }
    }

    /// Rustdoc follows the order of modules, so the two kinds must be declared side by side.
    fn modules_by_topic(self) -> TokenStream {
        let (api, titles) = (self.plan.api, &self.plan.hand_written.titles);
        let generated = self.plan.topics.iter().map(|topic| {
            let (path, mut name) = (
                format!("../methods/{}.rs", topic.module),
                format!("wrappers_of_{}", topic.module),
            );
            while self.written.modules.contains_key(&name) {
                name.push('_');
            }
            let name = ident(&name);
            (topic_rank(api, &topic.title), quote!(#[path = #path] mod #name;))
        });
        let written = self.written.modules.keys().map(|module| {
            let name = ident(module);
            (topic_rank(api, titles.get(module).into_iter().flatten()), quote!(mod #name;))
        });
        let mut all: Vec<_> = generated.chain(written).collect();
        all.sort_by_key(|(rank, _)| *rank);
        all.into_iter().map(|(_, declaration)| declaration).collect()
    }

    fn index_of_modules(self) -> String {
        let (written, features) = (self.written, &self.plan.hand_written.features);
        let mut index = Source::new(
            "The hand-written modules among the generated wrappers, in the order in which rustdoc shows them.",
        );
        index.item(self.modules_by_topic());
        let allowance = quote!(#[allow(unused_imports, reason = "a module may only add methods")]);
        let usual = written.modules.keys().filter(|name| !features.contains_key(*name));
        let usual = usual.map(|name| ident(name));
        index.item(quote!(#allowance pub use self::{#(#usual::*),*};));
        let (of_fake, others): (Vec<_>, Vec<_>) =
            features.iter().partition(|(_, feature)| *feature == "fake");
        for (module, feature) in others {
            let module = ident(module);
            index.item(quote!(#[cfg(feature = #feature)] #allowance pub use self::#module::*;));
        }
        if !of_fake.is_empty() {
            let modules = of_fake.into_iter().map(|(module, _)| ident(module));
            index.item(quote! {
                #[doc = " What the crate's module `fake` exports of these."]
                #[cfg(feature = "fake")]
                pub(crate) mod exported_by_fake { #allowance pub use super::{#(#modules::*),*}; }
            });
        }
        index.finish()
    }
}
