//! What a library's hand-written modules declare, and which names they mention.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, ImplItem, Item, Lit, Meta, MetaNameValue, Visibility};

use super::answerable;
use super::fakes::Answer;
use crate::hand_written::HandWritten;
use crate::rust_text::spell;

#[derive(Default)]
pub struct HandWrittenNames {
    pub declared: Vec<Declared>,
    /// Identifiers, and the texts of string literals, such as that of a `doc(alias)`.
    mentioned: BTreeSet<String>,
    /// The traits that are derived or implemented for each type.
    traits: BTreeMap<String, BTreeSet<String>>,
    /// The feature that a module needs, by its `#![cfg(feature = "…")]`.
    pub features: BTreeMap<String, String>,
    /// The headings of each module's `impl` blocks.
    pub titles: BTreeMap<String, Vec<String>>,
    /// The methods that a fake can answer.
    pub answers: Vec<Answer>,
}

/// A method or a public type of a hand-written module.
pub struct Declared {
    pub module: String,
    /// The type whose method it is.
    pub owner: Option<String>,
    pub name: String,
    /// The lines under `# Errors` in its documentation.
    pub errors: Vec<String>,
}

impl HandWrittenNames {
    /// A module that is no Rust declares nothing: rustc says better what is wrong with it.
    pub fn of(hand_written: &HandWritten) -> Self {
        let mut names = Self::default();
        for (module, text) in &hand_written.modules {
            match text.parse::<TokenStream>() {
                Ok(tokens) => names.note_mentions(tokens),
                Err(_) => names.mentioned.extend(
                    text.split(|c: char| c != '_' && !c.is_alphanumeric()).map(String::from),
                ),
            }
            let Ok(file) = syn::parse_file(text) else { continue };
            names
                .features
                .extend(file.attrs.iter().find_map(feature).map(|name| (module.clone(), name)));
            for item in &file.items {
                names.note_declarations(module, item);
                names.note_traits(item);
            }
        }
        names
    }

    pub fn has_method(&self, owner: &str, name: &str) -> bool {
        self.method(owner, name).is_some()
    }

    pub fn method(&self, owner: &str, name: &str) -> Option<&Declared> {
        let mut all = self.declared.iter();
        all.find(|method| method.owner.as_deref() == Some(owner) && method.name == name)
    }

    /// Whether a module derives or implements a trait of this name for `ty`. The name may have its
    /// arguments, as in `From<u8>`.
    pub fn implements(&self, ty: &str, name: &str) -> bool {
        self.traits.get(ty).is_some_and(|traits| traits.contains(name))
    }

    /// Whether code has this name. A comment does not count.
    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    fn note_mentions(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.note_mentions(group.stream()),
                TokenTree::Ident(_) | TokenTree::Literal(_) => {
                    self.mentioned.insert(token.to_string().trim_matches('"').into());
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn note_traits(&mut self, item: &Item) {
        let last = |path: &syn::Path| path.segments.last().map(|last| last.ident.to_string());
        let (ty, traits) = match item {
            Item::Struct(syn::ItemStruct { ident, attrs, .. })
            | Item::Enum(syn::ItemEnum { ident, attrs, .. }) => {
                (Some(ident.to_string()), attrs.iter().flat_map(derived).collect())
            }
            Item::Impl(syn::ItemImpl { trait_: Some((path, _)), self_ty, .. }) => {
                let syn::Type::Path(ty) = &**self_ty else { return };
                let whole =
                    path.segments.last().map(|segment| spell(segment).replace("crate::", ""));
                (last(&ty.path), Vec::from_iter(last(path).into_iter().chain(whole)))
            }
            _ => return,
        };
        ty.into_iter().for_each(|ty| self.traits.entry(ty).or_default().extend(traits.clone()));
    }

    fn note_declarations(&mut self, module: &str, item: &Item) {
        let mut add = |owner: Option<&syn::Ident>, name: &syn::Ident, errors| {
            let (owner, name) = (owner.map(ToString::to_string), name.to_string());
            self.declared.push(Declared { module: module.into(), owner, name, errors });
        };
        match item {
            Item::Struct(syn::ItemStruct { vis: Visibility::Public(_), ident, .. })
            | Item::Enum(syn::ItemEnum { vis: Visibility::Public(_), ident, .. }) => {
                add(None, ident, Vec::new())
            }
            Item::Impl(block) if block.trait_.is_none() => {
                let syn::Type::Path(owner) = &*block.self_ty else { return };
                let title = doc_lines(&block.attrs)
                    .find_map(|line| Some(line.trim().strip_prefix("# ")?.to_owned()));
                self.titles.entry(module.into()).or_default().extend(title);
                for member in &block.items {
                    if let (ImplItem::Fn(method), Some(owner)) =
                        (member, owner.path.segments.last())
                    {
                        add(Some(&owner.ident), &method.sig.ident, errors_section(&method.attrs));
                        self.answers.extend(answerable::of(&owner.ident.to_string(), method));
                    }
                }
            }
            _ => {}
        }
    }
}

/// The words of a `derive`, or of a `cfg_attr` that may hold one.
fn derived(attribute: &Attribute) -> Vec<String> {
    let can_derive = ["derive", "cfg_attr"].iter().any(|name| attribute.path().is_ident(name));
    let text = attribute.meta.to_token_stream().to_string();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|_| can_derive);
    words.map(String::from).collect()
}

/// The text of `name = "text"`.
fn text_of(pair: &MetaNameValue, name: &str) -> Option<String> {
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &pair.value else { return None };
    pair.path.is_ident(name).then(|| text.value())
}

fn feature(attribute: &Attribute) -> Option<String> {
    let condition = attribute.path().is_ident("cfg").then(|| attribute.parse_args().ok())??;
    text_of(&condition, "feature")
}

fn doc_lines(attributes: &[Attribute]) -> impl Iterator<Item = String> {
    attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) => text_of(pair, "doc"),
        _ => None,
    })
}

fn errors_section(attributes: &[Attribute]) -> Vec<String> {
    let section = doc_lines(attributes).skip_while(|line| line.trim() != "# Errors").skip(1);
    let section = section.take_while(|line| !line.trim().starts_with('#'));
    let section = section.filter(|line| !line.trim().is_empty());
    section.map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned()).collect()
}
