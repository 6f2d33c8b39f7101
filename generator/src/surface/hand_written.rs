//! The public items of a safe crate's hand-written modules. Items that a macro declares are not seen.

use std::collections::BTreeSet;

use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, FnArg, ImplItem, Item, ReturnType, Signature, Token, Visibility};

use super::Surface;
use crate::hand_written::HandWritten;
use crate::rust_text::spell;

/// In place of a rule, such an item records the path of its file, which starts with this.
pub(super) const FOLDER: &str = "templates/";

struct PublicItem {
    /// The type of which it is a member, if any.
    owner: Option<String>,
    name: String,
    form: String,
}

/// A field, variant, method or trait of a type.
struct PublicMember {
    name: String,
    form: String,
}

impl PublicMember {
    fn of(self, owner: Option<String>) -> PublicItem {
        PublicItem { owner, name: self.name, form: self.form }
    }
}

impl Surface {
    /// Adds the modules' items. A module that does not parse adds none, so they count as removed.
    pub fn with_hand_written(mut self, library: &str, hand_written: &HandWritten) -> Self {
        let mut all = Vec::new();
        for (module, text) in &hand_written.modules {
            let items = syn::parse_file(text).map(|file| file.items).unwrap_or_default();
            let file = format!("{FOLDER}{library}/{module}.rs");
            all.extend(items.iter().flat_map(public_items).map(|item| (item, file.clone())));
        }
        // Types come first, since only the members of a public type are public.
        all.sort_by_key(|(item, _)| item.owner.is_some());
        for (PublicItem { owner, name, form }, file) in all {
            let path = match owner {
                Some(owner) if self.items.contains_key(&owner) => format!("{owner}::{name}"),
                Some(_) => continue,
                None => name,
            };
            self.add(path, &form, file, BTreeSet::new());
        }
        self
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn public_items(item: &Item) -> Vec<PublicItem> {
    let top = |name: &syn::Ident, form: String| {
        vec![PublicItem { owner: None, name: name.to_string(), form }]
    };
    match item {
        Item::Struct(item) if is_public(&item.vis) => of_struct(item),
        Item::Enum(item) if is_public(&item.vis) => of_enum(item),
        Item::Impl(block) => of_impl(block),
        Item::Fn(item) if is_public(&item.vis) => top(&item.sig.ident, function_form(&item.sig)),
        Item::Const(item) if is_public(&item.vis) => {
            top(&item.ident, format!("const {}", spell(&item.ty)))
        }
        Item::Static(item) if is_public(&item.vis) => {
            top(&item.ident, format!("static {}", spell(&item.ty)))
        }
        Item::Type(item) if is_public(&item.vis) => {
            top(&item.ident, format!("type {}", spell(&item.ty)))
        }
        Item::Trait(item) if is_public(&item.vis) => top(&item.ident, "trait".into()),
        _ => Vec::new(),
    }
}

fn of_struct(item: &syn::ItemStruct) -> Vec<PublicItem> {
    let public = item.fields.iter().enumerate().filter(|(_, field)| is_public(&field.vis));
    let fields: Vec<_> = public
        .map(|(index, field)| PublicMember {
            name: field.ident.as_ref().map_or(index.to_string(), ToString::to_string),
            form: spell(&field.ty),
        })
        .collect();
    let form = match fields.len() {
        0 => "handle".into(),
        count if count < item.fields.len() => "struct".into(),
        _ => form_of_type("struct", &item.attrs, &fields),
    };
    with_members(&item.ident, form, &item.attrs, fields)
}

fn of_enum(item: &syn::ItemEnum) -> Vec<PublicItem> {
    let variant = |variant: &syn::Variant| {
        let types: Vec<_> = variant.fields.iter().map(|field| spell(&field.ty)).collect();
        let form = match &variant.fields {
            Fields::Unit => "variant".into(),
            Fields::Unnamed(_) => types.join(", "),
            Fields::Named(fields) => {
                let names = fields.named.iter().flat_map(|field| &field.ident);
                let each = names.zip(types).map(|(name, ty)| format!("{name}: {ty}"));
                each.collect::<Vec<_>>().join(", ")
            }
        };
        PublicMember { name: variant.ident.to_string(), form }
    };
    let variants: Vec<_> = item.variants.iter().map(variant).collect();
    with_members(&item.ident, form_of_type("enum", &item.attrs, &variants), &item.attrs, variants)
}

/// The form of an exhaustive type lists its members. A program can match on all of them, so even
/// a new member would break it.
fn form_of_type(kind: &str, attributes: &[Attribute], members: &[PublicMember]) -> String {
    if attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive")) {
        return kind.into();
    }
    let names: Vec<_> = members.iter().map(|member| &*member.name).collect();
    format!("{kind} of {}", names.join(", "))
}

/// A type, its members, and the traits that it derives.
fn with_members(
    name: &syn::Ident,
    form: String,
    attributes: &[Attribute],
    members: Vec<PublicMember>,
) -> Vec<PublicItem> {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let traits = derives
        .filter_map(|list| list.parse_args_with(Punctuated::<_, Token![,]>::parse_terminated).ok())
        .flatten()
        .map(|path: syn::Path| trait_impl(&path));
    let owner = Some(name.to_string());
    let members = (members.into_iter().chain(traits)).map(|member| member.of(owner.clone()));
    members.chain([PublicItem { owner: None, name: name.to_string(), form }]).collect()
}

fn trait_impl(path: &syn::Path) -> PublicMember {
    PublicMember { name: format!("impl {}", spell(path.segments.last())), form: "trait".into() }
}

fn of_impl(block: &syn::ItemImpl) -> Vec<PublicItem> {
    let syn::Type::Path(own) = &*block.self_ty else { return Vec::new() };
    let owner = own.path.segments.last().map(|segment| segment.ident.to_string());
    let member = |item: &ImplItem| match item {
        ImplItem::Fn(method) if is_public(&method.vis) => Some(PublicMember {
            name: method.sig.ident.to_string(),
            form: function_form(&method.sig),
        }),
        ImplItem::Const(constant) if is_public(&constant.vis) => Some(PublicMember {
            name: constant.ident.to_string(),
            form: format!("const {}", spell(&constant.ty)),
        }),
        _ => None,
    };
    let members = match &block.trait_ {
        // A program cannot use these two traits directly, so they are no part of the API.
        Some((path, _)) if path.is_ident("Drop") || path.is_ident("Decode") => Vec::new(),
        Some((path, _)) => vec![trait_impl(path)],
        None => block.items.iter().filter_map(member).collect(),
    };
    members.into_iter().map(|member| member.of(owner.clone())).collect()
}

/// A method with the signature of a generated wrapper gets the same form as a wrapper, so that
/// replacing one by the other is no break.
fn function_form(signature: &Signature) -> String {
    let input = |input: &FnArg| match input {
        FnArg::Receiver(receiver) => spell(receiver).trim_start_matches("mut ").into(),
        FnArg::Typed(typed) => spell(&typed.ty),
    };
    let inputs: Vec<String> = signature.inputs.iter().map(input).collect();
    let output = match &signature.output {
        ReturnType::Default => "()".into(),
        ReturnType::Type(_, ty) => spell(ty),
    };
    let Signature { constness, safety, generics, .. } = signature;
    let (head, bounds) = (spell(quote!(#constness #safety fn #generics)), &generics.where_clause);
    let success = output.strip_prefix("Result<").and_then(|rest| rest.strip_suffix(", Error>"));
    match (success, inputs.split_first()) {
        (Some(success), Some((receiver, rest))) if head == "fn" && receiver == "&self" => {
            format!("fn({}) -> {success}", rest.join(", "))
        }
        _ => format!("{head}({}) -> {output} {}", inputs.join(", "), spell(bounds)).trim().into(),
    }
}
