//! bindgen's output for a header, read back with syn: the Rust type of each function and variable.

use std::collections::HashMap;

use bindgen::CodegenConfig as Config;
use bindgen::callbacks::{EnumVariantCustomBehavior, EnumVariantValue, ParseCallbacks};
use syn::{FnArg, ForeignItem, Item, ReturnType};

use super::{crash, libclang};

/// What bindgen made of a header.
#[derive(Default)]
pub struct Bindings {
    aliases: HashMap<String, syn::Type>,
    /// The functions and variables whose names bindgen kept.
    pub foreign: HashMap<String, ForeignType>,
}

pub enum ForeignType {
    Function { params: Vec<syn::Type>, is_variadic: bool, returns: ReturnType },
    Variable(Box<syn::Type>),
}

/// Enum values are read from libclang, so having bindgen print them would only cost time.
#[derive(Debug)]
struct HideEnumValues;

impl ParseCallbacks for HideEnumValues {
    fn enum_variant_behavior(
        &self,
        _: Option<&str>,
        _: &str,
        _: EnumVariantValue,
    ) -> Option<EnumVariantCustomBehavior> {
        Some(EnumVariantCustomBehavior::Hide)
    }
}

/// Runs bindgen on a header. Returns `None` if it cannot read it, as happens with an unknown calling
/// convention or a complex integer.
pub fn generate(header: &str, arguments: &[String], has_costly_records: bool) -> Option<Bindings> {
    let (header, arguments) = (header.to_owned(), arguments.to_vec());
    let code = crash::expendable(move || {
        libclang::load().ok()?;
        let run = || code(&header, &arguments);
        if has_costly_records { libclang::without_offsets(run) } else { run() }
    })?;
    let mut bindings = Bindings::default();
    syn::parse_file(&code).ok()?.items.into_iter().for_each(|item| bindings.add(item));
    Some(bindings)
}

fn code(header: &str, arguments: &[String]) -> Option<String> {
    let builder = bindgen::Builder::default()
        .header(header)
        .clang_args(arguments)
        .detect_include_paths(false)
        .c_naming(true)
        .disable_nested_struct_naming()
        .default_enum_style(bindgen::EnumVariation::NewType {
            is_bitfield: false,
            is_global: false,
        })
        .with_codegen_config(Config::FUNCTIONS | Config::TYPES | Config::VARS)
        .parse_callbacks(Box::new(HideEnumValues))
        .size_t_is_usize(false)
        .derive_debug(false)
        .generate_comments(false)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None);
    Some(builder.generate().ok()?.to_string())
}

pub fn last_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    match ty {
        syn::Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

impl Bindings {
    fn add(&mut self, item: Item) {
        match item {
            Item::Type(alias) => _ = self.aliases.insert(alias.ident.to_string(), *alias.ty),
            Item::ForeignMod(block) => {
                self.foreign.extend(block.items.into_iter().filter_map(foreign));
            }
            _ => {}
        }
    }

    /// Follows aliases to the type that they stand for.
    pub fn resolve<'a>(&'a self, ty: &'a syn::Type) -> &'a syn::Type {
        let target = |ty: &&'a syn::Type| match ty {
            syn::Type::Path(path) => self.aliases.get(&path.path.get_ident()?.to_string()),
            _ => None,
        };
        // The steps are limited, since two C names may have become one in Rust.
        std::iter::successors(Some(ty), target).take(self.aliases.len() + 1).last().unwrap_or(ty)
    }
}

fn foreign(item: ForeignItem) -> Option<(String, ForeignType)> {
    let (name, ty) = match item {
        ForeignItem::Fn(syn::ForeignItemFn { sig, .. }) => {
            let params = sig.inputs.into_iter().filter_map(|input| match input {
                FnArg::Typed(input) => Some(*input.ty),
                FnArg::Receiver(_) => None,
            });
            let (params, is_variadic) = (params.collect(), sig.variadic.is_some());
            (sig.ident, ForeignType::Function { params, is_variadic, returns: sig.output })
        }
        ForeignItem::Static(variable) => (variable.ident, ForeignType::Variable(variable.ty)),
        _ => return None,
    };
    // bindgen adds `_` to a keyword, which may give another function's name.
    Some((name.to_string(), ty)).filter(|(name, _)| !name.ends_with('_'))
}
