//! What a library's hand-written modules declare, and which names they mention.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use syn::{ImplItem, Item, Visibility};

use crate::project::HandWritten;

#[derive(Default)]
pub struct HandWrittenNames {
    pub declared: Vec<Declared>,
    /// Identifiers, and the texts of string literals, such as that of a `doc(alias)`.
    mentioned: BTreeSet<String>,
}

/// A method or a public type of a hand-written module.
pub struct Declared {
    pub module: String,
    /// The type whose method it is.
    pub owner: Option<String>,
    pub name: String,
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
            for item in syn::parse_file(text).map(|file| file.items).unwrap_or_default() {
                names.note_declarations(module, &item);
            }
        }
        names
    }

    pub fn has_method(&self, owner: &str, name: &str) -> bool {
        self.declared
            .iter()
            .any(|method| method.owner.as_deref() == Some(owner) && method.name == name)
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

    fn note_declarations(&mut self, module: &str, item: &Item) {
        let mut add = |owner: Option<&syn::Ident>, name: &syn::Ident| {
            let owner = owner.map(ToString::to_string);
            self.declared.push(Declared { module: module.into(), owner, name: name.to_string() });
        };
        match item {
            Item::Struct(syn::ItemStruct { vis: Visibility::Public(_), ident, .. })
            | Item::Enum(syn::ItemEnum { vis: Visibility::Public(_), ident, .. }) => {
                add(None, ident)
            }
            Item::Impl(block) if block.trait_.is_none() => {
                let syn::Type::Path(owner) = &*block.self_ty else { return };
                for member in &block.items {
                    if let (ImplItem::Fn(method), Some(owner)) =
                        (member, owner.path.segments.last())
                    {
                        add(Some(&owner.ident), &method.sig.ident);
                    }
                }
            }
            _ => {}
        }
    }
}
