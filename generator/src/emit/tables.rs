//! Prints ranges of releases and the table of signatures, for both raw and safe crates.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::source::Source;
use super::tokens::ident;
use crate::plan::symbols::{Export, Signature, Trust};
use crate::release::{ReleaseId, ReleaseRange, ReleaseSet, Releases};

/// The name of a release's constant and marker type, such as `V6_0`.
pub fn release(releases: &Releases, release: ReleaseId) -> Ident {
    format_ident!("V{}", releases.slug(release))
}

pub fn spans(releases: &Releases, set: &ReleaseSet) -> Vec<TokenStream> {
    let span = |span: ReleaseRange| match (
        span.first.map(|first| release(releases, first)),
        span.last.map(|last| release(releases, last)),
    ) {
        (None, None) => quote!(ALL),
        (Some(first), None) => quote!(since(#first)),
        (None, Some(last)) => quote!(until(#last)),
        (Some(first), Some(last)) if first == last => quote!(only(#first)),
        (Some(first), Some(last)) => quote!(between(#first, #last)),
    };
    releases.spans(set).into_iter().map(span).collect()
}

pub fn span_slice(releases: &Releases, set: &ReleaseSet) -> TokenStream {
    let spans = spans(releases, set);
    quote!(&[#(#spans),*])
}

/// Imports what ranges and tables use. `module` is the path of the releases' constants.
pub fn import(source: &mut Source, releases: &Releases, module: Option<TokenStream>) {
    import_with(source, releases, module, &["Export", "Sign", "Signature", "Trust"]);
}

/// Imports only what ranges use. A safe crate may have a type of its own called `Export` or `Sign`.
pub fn import_spans(source: &mut Source, releases: &Releases, module: Option<TokenStream>) {
    import_with(source, releases, module, &[]);
}

fn import_with(
    source: &mut Source,
    releases: &Releases,
    module: Option<TokenStream>,
    more: &[&str],
) {
    let names = ["ALL", "between", "only", "since", "until"];
    source.import(quote!(bindsmith_runtime::table), names.iter().chain(more));
    if let Some(module) = module {
        source.import(
            module,
            releases.all().into_iter().map(|known| release(releases, known).to_string()),
        );
    }
}

/// The text of `signatures.rs`: the `Function` enum, and the table that it indexes.
pub fn signatures(
    releases: &Releases,
    signatures: &[Signature],
    release_module: TokenStream,
) -> String {
    let mut source =
        Source::new("Each way to call a function, and the releases in which it is right.");
    let keys = signatures.iter().map(|row| ident(&row.key));
    source.item(quote! {
        #[doc = " An index into [`SIGNATURES`]."]
        #[allow(non_camel_case_types, dead_code, clippy::enum_variant_names, clippy::upper_case_acronyms)]
        #[derive(Clone, Copy)]
        pub(crate) enum Function { #(#keys),* }
    });
    source.item(quote! {
        impl From<Function> for usize {
            #[inline]
            #[allow(bindings_with_variant_name)]
            fn from(function: Function) -> Self { function as Self }
        }
    });
    vouched_constant(&mut source, signatures);
    let rows = signatures.iter().map(|row| signature_row(releases, row));
    source.item(quote!(pub(crate) static SIGNATURES: &[Signature] = &[#(#rows),*];));
    import(&mut source, releases, Some(release_module));
    source.finish()
}

/// Adds the trust that all vouched rows share, so that one line changes when the vouch lapses.
fn vouched_constant(source: &mut Source, signatures: &[Signature]) {
    let value = signatures.iter().find_map(|row| match row.reach.trust {
        Trust::Vouched => Some(quote!(Trust::Vouched)),
        Trust::VouchLapsed => Some(quote!(Trust::KnownOnly)),
        Trust::Plain | Trust::KnownOnly => None,
    });
    if let Some(value) = value {
        source.item(quote! {
            #[doc = " The trust of the functions in `[later.vouch]`, which lapses when a newer header is added."]
            const VOUCHED: Trust = #value;
        });
    }
}

fn signature_row(releases: &Releases, signature: &Signature) -> TokenStream {
    let (function, reach) = (&signature.function, &signature.reach);
    let trust = match reach.trust {
        Trust::Plain => quote!(Trust::Plain),
        Trust::Vouched | Trust::VouchLapsed => quote!(VOUCHED),
        Trust::KnownOnly => quote!(Trust::KnownOnly),
    };
    let export = |Export { symbol, fits, differs }: &Export| {
        let others = (!differs.is_empty()).then(|| span_slice(releases, differs)).into_iter();
        let fits = span_slice(releases, fits);
        quote!(Export::new(#symbol, #fits) #(.differs_in(#others))*)
    };
    let row = match &signature.exports[..] {
        [own] if own.symbol == *function && own.differs.is_empty() => {
            let fits = span_slice(releases, &own.fits);
            quote!(Signature::new(#function, #trust, #fits))
        }
        exports => {
            let exports = exports.iter().map(export);
            quote!(Signature::via(#function, #trust, &[#(#exports),*]))
        }
    };
    let unstable = (!reach.unstable_after.is_empty()).then(|| {
        let spans = span_slice(releases, &reach.unstable_after);
        quote!(.unstable_after(#spans))
    });
    let changed = reach.has_changed.then(|| quote!(.unstable_between_releases()));
    quote!(#row #unstable #changed)
}
