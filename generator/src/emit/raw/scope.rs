//! The names that one release declares, against which types and documentation links are resolved.

use std::collections::HashSet;
use std::ops::Deref;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::source::Source;
use crate::emit::{doxygen, tokens};
use crate::model::{Doc, Header};
use crate::plan::raw::{ReleaseModule, names};
use crate::release::{ReleaseId, Releases};

/// The name of a release's module, such as `v1_0`.
pub fn module_name(releases: &Releases, release: ReleaseId) -> Ident {
    format_ident!("v{}", releases.slug(release))
}

pub struct ReleaseScope<'a> {
    header: &'a Header,
    module: Ident,
    enum_values: HashSet<&'a str>,
}

impl Deref for ReleaseScope<'_> {
    type Target = Header;

    fn deref(&self) -> &Header {
        self.header
    }
}

impl<'a> ReleaseScope<'a> {
    pub fn new(releases: &Releases, module: &ReleaseModule<'a>) -> Self {
        let header = module.header;
        let enums = header.types.keys().filter_map(|name| header.enum_named(name));
        Self {
            header,
            module: module_name(releases, module.release),
            enum_values: enums
                .flat_map(|definition| &definition.variants)
                .map(|variant| &*variant.name)
                .collect(),
        }
    }

    /// Imports the types that a file uses: C's own from `core`, and the header's from `path`.
    /// `own_types` are the C names of those that the file defines itself.
    pub fn import_types(&self, source: &mut Source, path: TokenStream, own_types: &[&str]) {
        source.import(quote!(core::ffi), ["CStr", "c_char", "c_long", "c_ulong", "c_void"]);
        let others = self.types.keys().filter(|name| !own_types.contains(&name.as_str()));
        source.import(path, others.map(|name| names::of_type(self, name).name));
    }

    /// Doc attributes for a header's comment, followed by `own` paragraphs, which are Markdown.
    pub fn comment(&self, doc: &Doc, own: &[String]) -> TokenStream {
        let text = doxygen::markdown(&doc.0, &|name| self.link(name));
        let paragraphs: Vec<_> = Some(text)
            .filter(|markdown| !markdown.is_empty())
            .into_iter()
            .chain(own.to_vec())
            .collect();
        tokens::doc([], &paragraphs)
    }

    /// The rustdoc path of the item with this C name, if the release has one.
    fn link(&self, name: &str) -> Option<String> {
        let (header, module) = (self.header, &self.module);
        if header.functions.contains_key(name) {
            return Some(format!(
                "method@crate::{module}::Library::{}",
                names::of_function(header, name)
            ));
        }
        if header.types.contains_key(name) {
            return Some(format!("type@crate::{module}::{}", names::of_type(header, name).name));
        }
        let is_value = header.constants.contains_key(name) || self.enum_values.contains(name);
        is_value.then(|| format!("value@crate::{module}::{}", names::of_constant(header, name)))
    }
}
