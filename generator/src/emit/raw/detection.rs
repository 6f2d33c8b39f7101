//! Prints `releases.rs`, which says where the library is and how its releases are told apart.

use bindsmith_runtime::table::TextLength;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::source::Source;
use crate::emit::tokens::{number, option};
use crate::emit::{Package, tables};
use crate::plan::detection::{Answer, DetectionPlan, Sign, VersionProbePlan};
use crate::release::Releases;
use crate::rules::{Load, Version};

pub fn emit(package: &Package, detection: &DetectionPlan) -> String {
    let releases = package.releases;
    let mut source =
        Source::new("The known releases, where the library is, and how to tell which one it is.");
    let constant = |release| {
        let (name, index) = (tables::release(releases, release), number(release as u64));
        quote!(pub const #name: table::ReleaseIndex = #index;)
    };
    source.item(releases.all().into_iter().map(constant).collect());

    let (name, stem, search) = (package.library, package.variable_stem(), search(package));
    let version_probe = option(detection.version_probe.as_ref().map(version_probe));
    let (name_probe, fingerprints) =
        (option(detection.name_probe.as_ref()), fingerprints(releases, detection));
    source.item(quote! {
        pub static LIBRARY: table::Library = table::Library {
            name: #name,
            variable_stem: #stem,
            search: #search,
            version_probe: #version_probe,
            name_probe: #name_probe,
            fingerprints: #fingerprints,
        };
    });
    let exports =
        detection.exports.iter().map(|(symbol, presence)| sign(releases, symbol, presence));
    source.item(quote!(const EXPORTS: &[Sign] = &[#(#exports),*];));
    source.import(quote!(bindsmith_runtime), ["table"]);
    tables::import(&mut source, releases, None);
    source.finish()
}

fn search(package: &Package) -> TokenStream {
    let Load { sonames, prefix_variable, prefixes, folders, driver_library, .. } =
        &package.rules.load;
    let (prefix_variable, driver_library) =
        (option(prefix_variable.as_ref()), option(driver_library.as_ref()));
    let is_for_windows = package.rules.parse.target.is_windows();
    quote!(table::Search {
        is_for_windows: #is_for_windows,
        sonames: &[#(#sonames),*],
        prefix_variable: #prefix_variable,
        prefixes: &[#(#prefixes),*],
        folders: &[#(#folders),*],
        driver_library: #driver_library,
    })
}

fn version_probe(
    VersionProbePlan { function, answer, returns_status, needs_start }: &VersionProbePlan,
) -> TokenStream {
    let answer = match answer {
        Answer::ReturnsNumber { is_wide } => quote!(ReturnsNumber { is_wide: #is_wide }),
        Answer::ReturnsText => quote!(ReturnsText),
        Answer::LendsText => quote!(LendsText),
        Answer::FillsText(length) => {
            let length = match length {
                TextLength::Absent => quote!(Absent),
                TextLength::Last { is_wide } => quote!(Last { is_wide: #is_wide }),
                TextLength::First { is_wide } => quote!(First { is_wide: #is_wide }),
                TextLength::LastByPointer => quote!(LastByPointer),
                TextLength::FirstByPointer => quote!(FirstByPointer),
            };
            quote!(FillsText(table::TextLength::#length))
        }
        Answer::FillsNumbers { size, pointers, numbers } => {
            let (size, pointers) = (number(*size), pointers.iter().map(|offset| number(*offset)));
            let offsets = numbers.iter().map(|place| number(place.offset));
            let sizes = numbers.iter().map(|place| number(place.size));
            quote!(FillsNumbers { size: #size, pointers: &[#(#pointers),*], numbers: &[#((#offsets, #sizes)),*] })
        }
    };
    quote!(table::VersionProbe {
        function: #function,
        answer: table::Answer::#answer,
        returns_status: #returns_status,
        needs_start: #needs_start,
    })
}

fn fingerprints(releases: &Releases, detection: &DetectionPlan) -> TokenStream {
    let numbers = |version: &Version| {
        let numbers = version.iter().map(|number| Literal::u64_unsuffixed(*number));
        quote!(&[#(#numbers),*])
    };
    let versions = detection.versions.iter().map(|entry| {
        let (release, version) =
            (tables::release(releases, entry.release), numbers(&entry.version));
        quote!((#release, #version))
    });
    let ignored = detection.ignored_versions.iter().map(numbers);
    let names = detection.names.iter().map(|(name, presence)| sign(releases, name, presence));
    let (all, development) =
        (releases.names(), tables::span_slice(releases, &detection.development));
    quote!(table::Fingerprints {
        releases: &[#(#all),*],
        development: #development,
        versions: &[#(#versions),*],
        ignored_versions: &[#(#ignored),*],
        exports: EXPORTS,
        names: &[#(#names),*],
    })
}

fn sign(releases: &Releases, text: &str, sign: &Sign) -> TokenStream {
    let optional =
        (!sign.optional.is_empty()).then(|| tables::span_slice(releases, &sign.optional));
    let (optional, beside) = (optional.into_iter(), sign.beside.iter());
    let spans = tables::span_slice(releases, &sign.releases);
    quote!(Sign::new(#text, #spans) #(.optional_in(#optional))* #(.only_beside(#beside))*)
}
