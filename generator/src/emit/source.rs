//! Lays out one Rust file: prettyplease formats each item, and blank lines go between them.

use std::collections::BTreeSet;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::quote;

use super::markdown;
use super::tokens::ident;

#[derive(Default)]
pub struct Source {
    doc: String,
    /// Three groups of `use` items: from the standard library, from other crates, and from this one.
    imports: [TokenStream; 3],
    items: Vec<String>,
    /// The identifiers that need to be in scope for the items so far.
    used: BTreeSet<String>,
}

impl Source {
    pub fn new(doc: &str) -> Self {
        let doc = format!(" {doc}");
        Self { doc: format(quote!(#![doc = #doc])), ..Self::default() }
    }

    /// Adds items that belong together, with no blank line between them.
    pub fn item(&mut self, tokens: TokenStream) {
        self.note_names(tokens.clone());
        self.items.push(format(tokens));
    }

    /// Adds items that the caller has laid out itself, where prettyplease would do it badly.
    pub fn text(&mut self, text: String) {
        self.note_names(
            text.parse()
                .unwrap_or_else(|error| panic!("emitted text is not Rust ({error}): {text}")),
        );
        self.items.push(text);
    }

    /// Adds a block such as `impl Name { .. }`, with a blank line between its members. With no
    /// member it adds nothing.
    pub fn block(&mut self, head: TokenStream, members: impl IntoIterator<Item = TokenStream>) {
        let block = self.lay_out_block(&head, members, format);
        self.items.extend(block);
    }

    /// Like [`Self::block`], but as the input of a macro: `name! { [list] head { .. } }`.
    pub fn block_in_macro(
        &mut self,
        name: &str,
        list: &[String],
        head: TokenStream,
        members: impl IntoIterator<Item = TokenStream>,
    ) {
        let Some(block) = self.lay_out_block(&head, members, format_indented) else { return };
        let list = markdown::wrap(&list.join(", ")).join("\n     ");
        self.items.push(format!("{name}! {{\n    [{list}]\n{block}}}\n"));
    }

    fn lay_out_block(
        &mut self,
        head: &TokenStream,
        members: impl IntoIterator<Item = TokenStream>,
        format: fn(TokenStream) -> String,
    ) -> Option<String> {
        let head_lines = format(quote!(#head {})).lines().count();
        let (mut bodies, mut closing) = (Vec::new(), None);
        for member in members {
            self.note_names(quote!(#head #member));
            // Alone in its block, a member is indented and wrapped as it will be among the others.
            let alone = format(quote!(#head { #member }));
            let mut lines: Vec<&str> = alone.lines().collect();
            closing = lines.pop().map(String::from);
            let start = if bodies.is_empty() { 0 } else { head_lines };
            bodies.push(lines[start..].join("\n"));
        }
        Some(format!("{}\n{}\n", bodies.join("\n\n"), closing?))
    }

    /// Adds `name! { head { .. } }`, where each member is attributes and one line of text. The
    /// members are not Rust, so prettyplease would run them together.
    pub fn macro_block(&mut self, name: &str, head: &str, members: &[(TokenStream, String)]) {
        let mut text = format!("{name}! {{\n    {head} {{\n");
        for (attributes, member) in members {
            let alone = format(quote!(#attributes struct Member;));
            let mut lines: Vec<&str> = alone.lines().collect();
            lines.pop();
            text.extend(
                lines.into_iter().chain([&**member]).map(|line| format!("        {line}\n")),
            );
        }
        self.items.push(text + "    }\n}\n");
    }

    /// Records the identifiers in `tokens` that must be in scope. A name after `.` or `::`, or
    /// before `:`, is none of those.
    fn note_names(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_punct = |index: Option<usize>, wanted: char, spacing| {
            let token = index.and_then(|index| tokens.get(index));
            matches!(token, Some(TokenTree::Punct(mark)) if mark.as_char() == wanted && mark.spacing() == spacing)
        };
        for (index, token) in tokens.iter().enumerate() {
            let is_member = is_punct(index.checked_sub(1), '.', Spacing::Alone)
                || is_punct(index.checked_sub(2), ':', Spacing::Joint);
            let is_label = is_punct(Some(index + 1), ':', Spacing::Alone);
            let is_enum =
                |position| matches!(&tokens[position], TokenTree::Ident(word) if word == "enum");
            match token {
                // A variant may have the name of a type, so only the variants' fields count.
                TokenTree::Group(variants) if index.checked_sub(2).is_some_and(is_enum) => {
                    let parts = variants.stream().into_iter();
                    self.note_names(
                        parts.filter(|part| matches!(part, TokenTree::Group(_))).collect(),
                    );
                }
                TokenTree::Group(group) => self.note_names(group.stream()),
                TokenTree::Ident(name) if !is_member && !is_label => {
                    _ = self.used.insert(name.to_string())
                }
                _ => {}
            }
        }
    }

    /// The identifiers that the items so far need in scope.
    pub fn used(&self) -> impl Iterator<Item = &str> {
        self.used.iter().map(String::as_str)
    }

    /// Imports from `path` those of `names` that the items so far use.
    pub fn import<S: AsRef<str>>(&mut self, path: TokenStream, names: impl IntoIterator<Item = S>) {
        let used = names.into_iter().filter(|name| self.used.contains(name.as_ref()));
        let used: BTreeSet<_> = used.map(|name| ident(name.as_ref())).collect();
        let group = match &*path
            .clone()
            .into_iter()
            .next()
            .map(|token| token.to_string())
            .unwrap_or_default()
        {
            "std" | "core" => 0,
            "crate" | "super" => 2,
            _ => 1,
        };
        self.imports[group].extend(match used.len() {
            0 => quote!(),
            1 => quote!(use #path::#(#used)*;),
            _ => quote!(use #path::{#(#used),*};),
        });
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn finish(self) -> String {
        let parts = [self.doc].into_iter().chain(self.imports.map(format)).chain(self.items);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

fn format(tokens: TokenStream) -> String {
    let file = syn::parse2(tokens.clone())
        .unwrap_or_else(|error| panic!("emitted tokens are not Rust ({error}): {tokens}"));
    prettyplease::unparse(&file)
}

/// Formats items as they would be one level deep.
fn format_indented(tokens: TokenStream) -> String {
    let module = format(quote!(mod indented { #tokens }));
    let lines: Vec<&str> = module.lines().collect();
    lines[1..lines.len() - 1].join("\n")
}
