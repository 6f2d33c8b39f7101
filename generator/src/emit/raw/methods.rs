//! Prints the methods of `Shim`: one file for each set of releases that share some, and `abi.rs`.
//!
//! A set that reaches the newest release is written with an open end, so that the next release does
//! not change its file.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use quote::quote;

use super::functions;
use super::scope::{ReleaseScope, module_name};
use crate::emit::source::Source;
use crate::emit::tokens::ident;
use crate::emit::{Crate, tables};
use crate::names::rust_name;
use crate::plan::raw::{Method, RawCrate};
use crate::release::{ReleaseRange, ReleaseSet, Releases};

pub fn emit(releases: &Releases, plan: &RawCrate, output: &mut Crate) {
    let mut files = BTreeSet::new();
    for (set, group) in &plan.method_groups {
        let Some(&first) = set.first() else { continue };
        let scope = ReleaseScope::new(releases, &plan.modules[first]);
        let print = |method: &Method| functions::method(&scope, method);
        let mut source = Source::new(&format!(
            "The methods that are the same in these releases: {}.",
            releases.describe(set)
        ));
        let bound = trait_name(releases, set);
        source.block(quote!(impl<R: abi::#bound> Shim<R>), group.generic.iter().map(print));
        source.block_in_macro(
            "for_releases",
            &release_list(releases, set),
            quote!(impl Library),
            group.repeated.iter().map(print),
        );
        let module = module_name(releases, first);
        scope.import_types(&mut source, quote!(crate::#module), &[]);
        source.import(quote!(crate::signatures), ["Function"]);
        source.import(quote!(crate), ["Error", "Shim", "abi"]);
        let file = rust_name(&name_words(releases, set).join("_").to_lowercase());
        output.add(&format!("src/methods/{file}.rs"), &source.finish());
        files.insert(ident(&file));
    }

    let mut index = Source::new("The methods of `Shim`, by the releases that share them.");
    if plan.method_groups.values().any(|group| !group.repeated.is_empty()) {
        index.text(for_releases_macro(releases));
    }
    index.item(quote!(#(mod #files;)*));
    output.add("src/methods/mod.rs", &index.finish());
    output.add("src/abi.rs", &markers(releases, plan));
}

/// The words, such as `Since` and `6_0`, from which a set's file and trait get their names.
fn name_words(releases: &Releases, set: &ReleaseSet) -> Vec<String> {
    let slug = |release| releases.slug(release);
    let words = |span: ReleaseRange| match (span.first.map(slug), span.last.map(slug)) {
        (None, None) => vec!["Every".into(), "Release".into()],
        (Some(first), None) => vec!["Since".into(), first],
        (None, Some(last)) => vec!["Until".into(), last],
        (Some(first), Some(last)) if first == last => vec!["In".into(), first],
        (Some(first), Some(last)) => vec!["From".into(), first, "To".into(), last],
    };
    releases.spans(set).into_iter().flat_map(words).collect()
}

fn trait_name(releases: &Releases, set: &ReleaseSet) -> Ident {
    ident(&name_words(releases, set).concat())
}

/// The list that `for_releases!` takes, such as `v1_0`, `v1_1` and `v3_0..`.
fn release_list(releases: &Releases, set: &ReleaseSet) -> Vec<String> {
    let module = |release| module_name(releases, release).to_string();
    let entries = |span: ReleaseRange| match (span.first.unwrap_or(0), span.last) {
        (first, Some(last)) => (first..=last).map(module).collect(),
        (first, None) => vec![module(first) + ".."],
    };
    releases.spans(set).into_iter().flat_map(entries).collect()
}

fn for_releases_macro(releases: &Releases) -> String {
    let mut text = String::from(
        "\
/// Repeats an `impl Library` block for each release in a list such as `[v1_0, v3_0..]`, where `..`
/// stands for all the later ones. Rust allows only one generic method of a name, so a function
/// that has several definitions needs a block for each release.
macro_rules! for_releases {
    ([$release:ident] impl Library $methods:tt) => { impl crate::$release::Library $methods };
    ([$first:ident, $($others:tt)+] $($block:tt)+) => {
        for_releases!([$first] $($block)+);
        for_releases!([$($others)+] $($block)+);
    };
",
    );
    for release in releases.all() {
        let module = module_name(releases, release);
        let list = match release == releases.newest() {
            true => module.to_string(),
            false => format!("{module}, {}..", module_name(releases, release + 1)),
        };
        text += &format!(
            "    ([{module}..] $($block:tt)+) => {{ for_releases!([{list}] $($block)+); }};\n"
        );
    }
    text + "}\n"
}

/// The text of `abi.rs`: a type for each release, and a trait for each set with generic methods.
fn markers(releases: &Releases, plan: &RawCrate) -> String {
    let mut source =
        Source::new("The type arguments of `Shim`, and the sets of them that share methods.");
    let generic = plan.method_groups.iter().filter(|(_, group)| !group.generic.is_empty());
    let sets: Vec<&ReleaseSet> = generic.map(|(set, _)| set).collect();
    let traits = sets.iter().map(|set| trait_name(releases, set));
    source.item(quote!(#(pub trait #traits {})*));
    source.text(
        "\
/// Declares the type of a release, and implements the traits of the sets that it is in.
macro_rules! release {
    ($release:ident => $($set:ident),*) => {
        pub enum $release {}
        $(impl $set for $release {})*
    };
}
"
        .into(),
    );
    let declare = |release| {
        let own = sets.iter().filter(|set| set.contains(&release));
        let (marker, traits) =
            (tables::release(releases, release), own.map(|set| trait_name(releases, set)));
        quote!(release!(#marker => #(#traits),*);)
    };
    source.item(releases.all().into_iter().map(declare).collect());
    source.finish()
}
