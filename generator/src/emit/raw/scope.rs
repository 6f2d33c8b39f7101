//! One release's declarations, as the place that types and comments are written for.

use std::ops::Deref;

use proc_macro2::TokenStream;

use crate::emit::{doxygen, tokens};
use crate::model::{Doc, Header};
use crate::plan::raw::names;

pub struct Scope<'a> {
    pub header: &'a Header,
    /// The release's module, as `v1_0`.
    pub module: String,
}

impl Deref for Scope<'_> {
    type Target = Header;

    fn deref(&self) -> &Header {
        self.header
    }
}

impl Scope<'_> {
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
        let enums = header.types.keys().filter_map(|it| header.enum_named(it));
        let is_value = header.constants.contains_key(name)
            || enums.flat_map(|it| &it.variants).any(|it| it.name == name);
        is_value.then(|| format!("value@crate::{module}::{}", names::of_constant(header, name)))
    }
}
