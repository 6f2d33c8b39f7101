//! Finds the hand-written methods that a fake can answer: those that have `answerable!`.

use proc_macro2::TokenTree;
use quote::{ToTokens, quote};
use syn::{
    FnArg, GenericArgument, ImplItemFn, Pat, PathArguments, ReturnType, Stmt, Type, Visibility,
};

use super::fakes::{Answer, AnswerInput, Recording, Seam};
use crate::rust_text::spell;

/// `None` if the method has no `answerable!`, or does not return a `Result`, which rustc then reports.
pub fn of(owner: &str, method: &ImplItemFn) -> Option<Answer> {
    let invocation = method.block.stmts.iter().find_map(|statement| match statement {
        Stmt::Macro(found) if found.mac.path.is_ident("answerable") => Some(&found.mac.tokens),
        _ => None,
    })?;
    let words = invocation.clone().into_iter().filter_map(|token| match token {
        TokenTree::Ident(word) => Some(word.to_string()),
        _ => None,
    });
    let ignored: Vec<_> = words.skip_while(|word| word != "ignoring").collect();
    let inputs = method.sig.inputs.iter().filter_map(|input| {
        let FnArg::Typed(typed) = input else { return None };
        let Pat::Ident(name) = &*typed.pat else { return None };
        let (name, (ty, recording)) = (name.ident.to_string(), input_type(&typed.ty));
        let recording = if ignored.contains(&name) { Recording::Ignored } else { recording };
        Some(AnswerInput { name, ty: with_owner(&ty, owner), recording })
    });
    Some(Answer {
        receiver: owner.into(),
        method: method.sig.ident.to_string(),
        is_public: matches!(method.vis, Visibility::Public(_)),
        is_unsafe: !method.sig.safety.to_token_stream().is_empty(),
        inputs: inputs.collect(),
        result: with_owner(&spell(success_type(&method.sig.output)?), owner),
        seam: Seam::HandWritten,
    })
}

fn input_type(ty: &Type) -> (String, Recording) {
    match ty {
        Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) if bounds.len() == 1 => {
            (format!("&mut dyn {}", spell(bounds)), Recording::Impossible)
        }
        Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) => {
            (format!("&mut (dyn {})", spell(bounds)), Recording::Impossible)
        }
        Type::Reference(reference) => {
            let owned = match &*reference.elem {
                Type::Slice(syn::TypeSlice { elem, .. }) => spell(quote!(Vec<#elem>)),
                Type::Path(text) if text.path.is_ident("str") => "String".into(),
                other => spell(other),
            };
            (spell(ty), Recording::As(owned))
        }
        _ => (spell(ty), Recording::AsItIs),
    }
}

/// The `T` of `Result<T, Error>`.
fn success_type(output: &ReturnType) -> Option<&GenericArgument> {
    let ReturnType::Type(_, ty) = output else { return None };
    let Type::Path(ty) = &**ty else { return None };
    let result = ty.path.segments.last().filter(|last| last.ident == "Result")?;
    let PathArguments::AngleBracketed(arguments) = &result.arguments else { return None };
    arguments.args.first()
}

/// A type with `owner` in place of `Self`.
fn with_owner(ty: &str, owner: &str) -> String {
    let is_boundary = |character: char| !character.is_alphanumeric() && character != '_';
    let words = ty.split_inclusive(is_boundary);
    words
        .map(|word| {
            if word.trim_end_matches(is_boundary) == "Self" {
                word.replace("Self", owner)
            } else {
                word.into()
            }
        })
        .collect()
}
