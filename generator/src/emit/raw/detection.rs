//! The table that says where a library is, and how its releases are told apart.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::source::Source;
use crate::emit::tokens::{number, option};
use crate::emit::{Package, tables};
use crate::plan::raw::Detection;
use crate::rules::Version;

pub fn emit(package: &Package, detection: &Detection) -> String {
    let releases = package.releases;
    let mut source =
        Source::new("The known releases, where the library is, and how to tell which one it is.");
    let constant = |release| {
        let (name, index) = (tables::release(releases, release), number(release as u64));
        quote!(pub const #name: table::ReleaseIndex = #index;)
    };
    source.item(releases.all().into_iter().map(constant).collect());

    let version = |(major, minor): &Version| {
        let (major, minor) = (number(*major), number(*minor));
        quote!((#major, #minor))
    };
    let in_release = |release, value: TokenStream| {
        let release = tables::release(releases, release);
        quote!((#release, #value))
    };
    let version_probe = option(detection.version_probe.as_ref().map(|probe| {
        let (function, size) = (&probe.function, number(probe.struct_size));
        let (major, minor) = (number(probe.offsets.0), number(probe.offsets.1));
        let ignored = probe.ignored.iter().map(version);
        let versions = probe.versions.iter().map(|(release, it)| in_release(*release, version(it)));
        quote!(table::VersionProbe {
            function: #function,
            struct_size: #size,
            major_offset: #major,
            minor_offset: #minor,
            ignored: &[#(#ignored),*],
            versions: &[#(#versions),*],
        })
    }));
    let name_probe = option(detection.name_probe.as_ref().map(|probe| {
        let (function, later) = (&probe.function, &probe.later_names);
        let names = probe.names.iter().map(|(release, name)| in_release(*release, quote!(#name)));
        quote!(table::NameProbe { function: #function, names: &[#(#names),*], later_names: &[#(#later),*] })
    }));

    let (name, stem, names) = (package.library, package.variable_stem(), releases.names());
    let crate::rules::Load { sonames, prefix_variable, prefixes, folders, .. } =
        &package.rules.load;
    let (prefix_variable, later_symbols) =
        (option(prefix_variable.as_ref()), &detection.later_symbols);
    let is_for_windows = package.rules.parse.target.is_windows();
    let driver_library = option(package.rules.load.driver_library.as_ref());
    source.item(quote! {
        pub static LIBRARY: table::Library = table::Library {
            name: #name,
            variable_stem: #stem,
            releases: &[#(#names),*],
            search: table::Search {
                is_for_windows: #is_for_windows,
                sonames: &[#(#sonames),*],
                prefix_variable: #prefix_variable,
                prefixes: &[#(#prefixes),*],
                folders: &[#(#folders),*],
                driver_library: #driver_library,
            },
            declared: DECLARED,
            version_probe: #version_probe,
            name_probe: #name_probe,
            later_symbols: &[#(#later_symbols),*],
        };
    });

    let declared = detection.declared.iter().map(|(symbol, it)| {
        let optional = (!it.optional.is_empty())
            .then(|| tables::span_slice(releases, &it.optional))
            .into_iter();
        let spans = tables::span_slice(releases, &it.releases);
        quote!(Declared::new(#symbol, #spans) #(.optional_in(#optional))*)
    });
    source.item(quote!(const DECLARED: &[Declared] = &[#(#declared),*];));
    source.import(quote!(bindsmith_runtime), ["table"]);
    tables::import(&mut source, releases, None);
    source.finish()
}
