//! Prints the folder of one release: its `mod.rs`, and a file for each kind of item that it defines.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::scope::{ReleaseScope, module_name};
use super::{constants, functions, layouts, types};
use crate::emit::source::Source;
use crate::emit::tokens::{doc, ident};
use crate::emit::{Crate, Package, tables};
use crate::plan::raw::{Reexports, ReleaseModule};
use crate::release::{ReleaseId, Releases};

/// A file beside `mod.rs`.
struct Submodule<'a> {
    name: &'static str,
    source: Source,
    /// The `#[cfg]` under which it is compiled, or nothing.
    condition: TokenStream,
    /// The C types that it defines, and so must not import.
    own_types: &'a [&'a str],
    /// The Rust names that it exports.
    exports: Vec<&'a String>,
}

pub fn emit(package: &Package, module: &ReleaseModule, output: &mut Crate) {
    let releases = package.releases;
    let (scope, folder) =
        (ReleaseScope::new(releases, module), module_name(releases, module.release));
    let mut declarations = TokenStream::new();
    let mut exports = TokenStream::new();
    for mut file in submodules(package, module, &scope) {
        if file.source.is_empty() {
            continue;
        }
        scope.import_types(&mut file.source, quote!(super), file.own_types);
        output.add(&format!("src/{folder}/{}.rs", file.name), &file.source.finish());
        let (name, condition) = (ident(file.name), file.condition);
        declarations.extend(quote!(#condition mod #name;));
        if !file.exports.is_empty() {
            // Only a name that is spelled out shadows one from the glob of the earlier release.
            let names = if module.extends.is_some() { use_list(file.exports) } else { quote!(*) };
            exports.extend(quote!(#condition pub use #name::#names;));
        }
    }

    let release = releases.name(module.release);
    let release = match package.detection.development.contains(&module.release) {
        true => format!("the development state {release}, which is no release"),
        false => format!("release {release}"),
    };
    let mut source = Source::new(&format!("The declarations of {release}."));
    source.item(declarations);
    let glob = module.extends.map(|base| {
        let condition = base.gives_only_functions.then(link_feature);
        let base = module_name(releases, base.release);
        quote!(#condition pub use crate::#base::*;)
    });
    source.item(quote!(#glob #exports));
    reexport(&mut source, releases, &[&module.type_exports, &module.constant_exports]);
    let doc = doc([], &[format!("The loaded library, called with the signatures of {release}.")]);
    let marker = tables::release(releases, module.release);
    source.item(quote!(#doc pub type Library = crate::Shim<crate::abi::#marker>;));
    output.add(&format!("src/{folder}/mod.rs"), &source.finish());
}

fn submodules<'a>(
    package: &Package,
    module: &'a ReleaseModule,
    scope: &ReleaseScope,
) -> [Submodule<'a>; 4] {
    let mut link = Source::new("Plain declarations, for a program that links the library.");
    reexport(&mut link, package.releases, &[&module.function_exports]);
    functions::declarations(&mut link, scope, module, &package.rules.load.link);
    let Reexports { own, inherited } = &module.function_exports;
    [
        Submodule {
            name: "constants",
            source: constants::emit(scope, module),
            condition: quote!(),
            own_types: &[],
            exports: module.constant_exports.own.iter().collect(),
        },
        Submodule {
            name: "layouts",
            source: layouts::emit(module),
            // The layouts were measured for one kind of target, and hold only there.
            condition: match package.rules.parse.target.is_windows() {
                true => quote!(#[cfg(target_pointer_width = "64")]),
                false => quote!(#[cfg(all(unix, target_pointer_width = "64"))]),
            },
            own_types: &[],
            exports: Vec::new(),
        },
        Submodule {
            name: "link",
            source: link,
            condition: link_feature(),
            own_types: &[],
            exports: own.iter().chain(inherited.values().flatten()).collect(),
        },
        Submodule {
            name: "types",
            source: types::emit(scope, module),
            condition: quote!(),
            own_types: &module.types,
            exports: module.type_exports.own.iter().collect(),
        },
    ]
}

/// Adds one `pub use` for each earlier module that any of the lists takes names from.
fn reexport(source: &mut Source, releases: &Releases, lists: &[&Reexports]) {
    let mut by_origin: BTreeMap<ReleaseId, Vec<&String>> = BTreeMap::new();
    for (origin, names) in lists.iter().flat_map(|list| &list.inherited) {
        by_origin.entry(*origin).or_default().extend(names);
    }
    for (origin, names) in by_origin {
        let (module, names) = (module_name(releases, origin), use_list(names));
        source.item(quote!(pub use crate::#module::#names;));
    }
}

fn link_feature() -> TokenStream {
    quote!(#[cfg(feature = "link")])
}

fn use_list(names: Vec<&String>) -> TokenStream {
    let names: BTreeSet<_> = names.into_iter().map(|name| ident(name)).collect();
    quote!({ #(#names),* })
}
