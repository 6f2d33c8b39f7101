//! One release's declarations, as the place that types and comments are written for.

use std::collections::HashSet;
use std::ops::Deref;

use proc_macro2::TokenStream;

use crate::emit::{doxygen, tokens};
use crate::model::{Doc, Header};
use crate::plan::raw::names;

pub struct Scope<'a> {
    header: &'a Header,
    /// The release's module, as `v1_0`.
    module: String,
    enum_values: HashSet<&'a str>,
}

impl Deref for Scope<'_> {
    type Target = Header;

    fn deref(&self) -> &Header {
        self.header
    }
}

impl<'a> Scope<'a> {
    pub fn new(header: &'a Header, module: String) -> Self {
        let enums = header.types.keys().filter_map(|it| header.enum_named(it));
        Self {
            header,
            module,
            enum_values: enums.flat_map(|it| &it.variants).map(|it| &*it.name).collect(),
        }
    }

    /// A header's comment, and then paragraphs that are Markdown already.
    pub fn comment(&self, doc: &Doc, own: &[String]) -> TokenStream {
        let text = doxygen::markdown(&doc.0, &|name| self.link(name));
        let paragraphs: Vec<_> =
            Some(text).filter(|it| !it.is_empty()).into_iter().chain(own.to_vec()).collect();
        tokens::doc([], &paragraphs)
    }

    fn link(&self, name: &str) -> Option<String> {
        let (header, module) = (self.header, &self.module);
        if header.functions.contains_key(name) {
            return Some(format!(
                "method@crate::{module}::Library::{}",
                names::of_function(header, name)
            ));
        }
        if header.types.contains_key(name) {
            return Some(format!("type@crate::{module}::{}", names::of_type(header, name).0));
        }
        let is_value = header.constants.contains_key(name) || self.enum_values.contains(name);
        is_value.then(|| format!("value@crate::{module}::{}", names::of_constant(header, name)))
    }
}
