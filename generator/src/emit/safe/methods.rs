//! Prints a file of wrappers for each topic.

use std::collections::BTreeMap;

use quote::quote;

use super::Emitter;
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident};
use crate::emit::{Crate, markdown};
use crate::plan::safe::Topic;

impl Emitter<'_> {
    pub(super) fn methods(self, output: &mut Crate) {
        let mut index =
            Source::new("The generated wrappers, by topic. Rustdoc shows them in this order.");
        let modules = self.plan.topics.iter().map(|topic| ident(&topic.module));
        index.item(quote!(#(mod #modules;)*));
        // The index of the hand-written modules has these too.
        if self.written.modules.is_empty() {
            output.add("src/methods/mod.rs", &index.finish());
        }
        for topic in &self.plan.topics {
            output.add(&format!("src/methods/{}.rs", topic.module), &self.topic(topic));
        }
    }

    fn topic(self, Topic { module, title, wrappers }: &Topic) -> String {
        let mut receivers = BTreeMap::<_, Vec<_>>::new();
        for wrapper in wrappers.iter().map(|index| &self.plan.wrappers[*index]) {
            receivers.entry(&wrapper.interface.receiver).or_default().push(wrapper);
        }
        let mut source = Source::new(&format!("Wrappers: {}.", module.replace('_', " ").trim()));
        for (receiver, mut wrappers) in receivers {
            // The main methods are those that have an example.
            let is_minor =
                |wrapper| !self.written.method_examples.contains_key(&self.plan.path_of(wrapper));
            wrappers.sort_by_key(|wrapper| (is_minor(wrapper), &wrapper.name.value));
            // Rustdoc would show the title of a block that has no public method.
            let title = title.iter().filter(|_| wrappers.iter().any(|wrapper| wrapper.is_public));
            let heading =
                Vec::from_iter(title.map(|title| format!("# {}", markdown::escape(title))));
            let (heading, receiver) = (tokens::doc([], &heading), self.receiver(receiver));
            source.block(
                quote!(#heading impl #receiver),
                wrappers.into_iter().flat_map(|wrapper| self.wrapper(wrapper)),
            );
        }
        self.finish(source, None)
    }
}
