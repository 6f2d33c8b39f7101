//! The generator's modules depend on each other one way.

use std::collections::{BTreeMap, BTreeSet};

use bindsmith_tests::{read_tree, repository};
use syn::{Item, UseTree};

type ModulePath = Vec<String>;

/// The paths that a module's `use` items name, from the crate's root.
fn imports(module: &ModulePath, text: &str) -> Vec<ModulePath> {
    fn expand(tree: &UseTree, mut path: ModulePath, all: &mut Vec<ModulePath>) {
        let mut enter = |name: &syn::Ident| match name.to_string().as_str() {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" => {}
            other => path.push(other.into()),
        };
        match tree {
            UseTree::Path(step) => {
                enter(&step.ident);
                return expand(&step.tree, path, all);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| expand(item, path.clone(), all));
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => enter(ident),
            UseTree::Glob(_) => {}
        }
        all.push(path);
    }
    let mut all = Vec::new();
    for item in syn::parse_file(text).unwrap().items {
        if let Item::Use(import) = item {
            expand(&import.tree, module.clone(), &mut all);
        }
    }
    all
}

/// The module that defines what `path` names, following the imports of the modules on the way.
fn definer(modules: &BTreeMap<ModulePath, Vec<ModulePath>>, path: &ModulePath) -> ModulePath {
    let length = (0..=path.len()).rfind(|length| modules.contains_key(&path[..*length])).unwrap();
    let module = path[..length].to_vec();
    let name = path.get(length);
    match modules[&module]
        .iter()
        .find(|import| name.is_some() && import.last() == name && *import != path)
    {
        Some(import) => definer(modules, import),
        None => module,
    }
}

/// The imports that are part of a cycle, as `a -> b`.
///
/// A file may use what its parent module defines. Any other import counts between the two sibling
/// modules that hold its ends, so that a cycle between two folders is found too.
fn cyclic_imports(files: &BTreeMap<String, String>) -> Vec<String> {
    let module = |file: &str| -> ModulePath {
        let parts = file.trim_end_matches(".rs").split('/');
        parts.filter(|part| !["mod", "lib"].contains(part)).map(String::from).collect()
    };
    let sources = files.iter().filter(|(file, _)| file.ends_with(".rs"));
    let modules: BTreeMap<_, _> =
        sources.map(|(file, text)| (module(file), imports(&module(file), text))).collect();
    let mut edges = BTreeSet::new();
    for (from, paths) in &modules {
        for to in paths.iter().map(|path| definer(&modules, path)) {
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                edges.insert([from, &to].map(|end| end[..=fork].join("::")));
            }
        }
    }
    // An import that nothing leads to, or that leads to nothing, is in no cycle.
    loop {
        let before = edges.clone();
        edges.retain(|[from, to]| {
            before.iter().any(|edge| edge[1] == *from) && before.iter().any(|edge| edge[0] == *to)
        });
        if edges == before {
            return edges.iter().map(|edge| edge.join(" -> ")).collect();
        }
    }
}

#[test]
fn no_two_modules_of_the_generator_import_each_other() {
    assert_eq!(cyclic_imports(&read_tree(repository().join("generator/src"))), [""; 0]);
}

#[test]
fn a_cycle_is_found_through_a_parents_re_export() {
    let files = [
        ("lib.rs", ""),
        ("p/mod.rs", "pub use b::B;"),
        ("p/a.rs", "use super::B;"),
        ("p/b.rs", "use crate::p::a::A;"),
    ];
    let files = files.map(|(file, text)| (file.into(), text.into())).into();
    assert_eq!(cyclic_imports(&files), ["p::a -> p::b", "p::b -> p::a"]);
}
