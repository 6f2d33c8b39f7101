//! AMD's unmodified header in place of the project's.

use std::collections::BTreeMap;
use std::fs;

use bindsmith_tests::{copy_tree, read_tree, repository, scratch};
use quote::ToTokens;
use syn::visit_mut::VisitMut;

use super::Case;
use crate::generator::{bindsmith, copy_library};

struct WithoutComments;

impl VisitMut for WithoutComments {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("doc"));
    }

    /// The body of `for_releases!` is a list of releases, and then an `impl` block.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if call.path.is_ident("for_releases") {
            let mut tokens = call.tokens.clone().into_iter();
            let releases = tokens.next();
            let mut block: syn::ItemImpl = syn::parse2(tokens.collect()).unwrap();
            self.visit_item_impl_mut(&mut block);
            call.tokens = quote::quote!(#releases #block);
        }
    }
}

fn code(files: BTreeMap<String, String>) -> BTreeMap<String, String> {
    let strip = |(name, text): (String, String)| {
        let mut file = name.ends_with(".rs").then(|| syn::parse_file(&text).unwrap())?;
        WithoutComments.visit_file_mut(&mut file);
        Some((name, file.into_token_stream().to_string()))
    };
    files.into_iter().filter_map(strip).collect()
}

pub fn the_vendors_header_gives_the_same_rust(case: Case) {
    let (project, vendor) = (scratch(), case.unpacked().include.join("rocm_smi"));
    copy_library("rocm_smi", project.path());
    let folder = project.path().join("headers/rocm_smi").join(case.release);
    fs::copy(vendor.join("rocm_smi.h"), folder.join("rocm_smi.h")).unwrap();
    copy_tree(&vendor, folder.join("rocm_smi"));
    bindsmith(project.path(), &["regen"]).exits(0);

    for name in ["rocm-smi-sys", "rocm-smi"] {
        let [own, theirs] = [repository(), project.path()]
            .map(|root| code(read_tree(root.join("generated").join(name))));
        assert!(own.len() > 20 && own.keys().eq(theirs.keys()), "{:?}", theirs.keys());
        own.iter().for_each(|(file, text)| assert_eq!(*text, theirs[file], "{name}/{file}"));
    }
    let count_comments = |root: &std::path::Path| {
        read_tree(root.join("generated/rocm-smi-sys"))
            .values()
            .map(|text| text.matches("///").count())
            .sum::<usize>()
    };
    assert!(count_comments(project.path()) > count_comments(repository()), "its comments are lost");
}
