//! bindgen's output for a header, read back with syn: the Rust type of each declaration.

use std::collections::{HashMap, HashSet};

use bindgen::CodegenConfig as Config;
use bindgen::callbacks::{EnumVariantCustomBehavior, EnumVariantValue, ParseCallbacks};
use syn::{Expr, ForeignItem, ImplItem, Item, Lit, Meta, ReturnType, UseTree};

/// What bindgen made of a header. The keys are its names, in which a tag has its keyword:
/// `struct_name`.
#[derive(Default)]
pub struct Bindings {
    pub aliases: HashMap<String, syn::Type>,
    /// The names of the structs, unions and enums.
    pub tagged: HashSet<String>,
    /// The types of a record's fields in order, without bit-fields.
    pub fields: HashMap<String, Vec<syn::Type>>,
    /// The type of a record's bit-field, by record and field.
    pub bit_fields: HashMap<String, HashMap<String, syn::Type>>,
    pub functions: HashMap<String, ForeignFunction>,
    pub variables: HashMap<String, ForeignVariable>,
    /// Whether `long` has 32 bits on the target, so that `c_long` must become a fixed-width type.
    pub has_short_long: bool,
}

pub struct ForeignFunction {
    pub signature: syn::Signature,
    pub abi: syn::Abi,
    pub link_name: Option<String>,
}

pub struct ForeignVariable {
    pub ty: syn::Type,
    pub is_const: bool,
    /// Its symbol, if that differs from its name.
    pub link_name: Option<String>,
}

/// Fields that bindgen adds for its own layout.
const FILLERS: &[&str] = &[
    "_bitfield_",
    "__bindgen_padding",
    "_bindgen_align",
    "bindgen_union_field",
    "_bindgen_union_align",
];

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

/// Runs bindgen on a header.
pub fn generate(header: &str, arguments: &[String]) -> Result<Bindings, String> {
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
        .derive_debug(false)
        .generate_comments(false)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None);
    let code = builder.generate().map_err(|error| format!("bindgen: {error}"))?.to_string();
    let file =
        syn::parse_file(&code).map_err(|error| format!("bindgen's output is not Rust: {error}"))?;

    let mut bindings = Bindings::default();
    file.items.into_iter().for_each(|item| bindings.add(item));
    Ok(bindings)
}

/// The names that bindgen may give a C name: the name itself, or its escaped form if Rust forbids
/// it.
pub fn spellings(c_name: &str) -> [String; 2] {
    [c_name.into(), format!("{}_", c_name.replace('$', "_"))]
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
            Item::Use(import) => self.add_enum_alias(&import.tree),
            Item::Struct(record) => self.add_tagged(&record.ident, record.fields),
            Item::Union(record) => self.add_tagged(&record.ident, record.fields.named),
            Item::Impl(block) => self.add_bit_fields(block),
            Item::ForeignMod(block) => {
                block.items.into_iter().for_each(|foreign| self.add_foreign(foreign, &block.abi))
            }
            _ => {}
        }
    }

    /// bindgen writes a typedef of an enum as `pub use self::enum_name as name;`.
    fn add_enum_alias(&mut self, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.add_enum_alias(&path.tree),
            UseTree::Rename(syn::UseRename { ident, rename, .. }) => {
                self.aliases.insert(rename.to_string(), syn::parse_quote!(#ident));
            }
            _ => {}
        }
    }

    fn add_tagged(&mut self, name: &syn::Ident, fields: impl IntoIterator<Item = syn::Field>) {
        let is_real = |field: &syn::Field| {
            let name = field.ident.as_ref().map(ToString::to_string).unwrap_or_default();
            !FILLERS.iter().any(|filler| name.starts_with(filler))
        };
        self.tagged.insert(name.to_string());
        self.fields.insert(
            name.to_string(),
            fields.into_iter().filter(is_real).map(|field| field.ty).collect(),
        );
    }

    /// A bit-field's type is what its getter returns.
    fn add_bit_fields(&mut self, block: syn::ItemImpl) {
        let Some(record) = last_segment(&block.self_ty) else { return };
        for item in block.items {
            if let ImplItem::Fn(method) = item
                && let ReturnType::Type(_, ty) = method.sig.output
            {
                let getters = self.bit_fields.entry(record.ident.to_string()).or_default();
                getters.insert(method.sig.ident.to_string(), *ty);
            }
        }
    }

    fn add_foreign(&mut self, item: ForeignItem, abi: &syn::Abi) {
        match item {
            ForeignItem::Fn(function) => {
                let (name, link_name) =
                    (function.sig.ident.to_string(), link_name(&function.attrs));
                self.functions.insert(
                    name,
                    ForeignFunction { signature: function.sig, abi: abi.clone(), link_name },
                );
            }
            ForeignItem::Static(variable) => {
                let is_const = matches!(variable.mutability, syn::StaticMutability::None);
                self.variables.insert(
                    variable.ident.to_string(),
                    ForeignVariable {
                        ty: *variable.ty,
                        is_const,
                        link_name: link_name(&variable.attrs),
                    },
                );
            }
            _ => {}
        }
    }
}

fn link_name(attributes: &[syn::Attribute]) -> Option<String> {
    attributes.iter().find_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("link_name") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(name), .. }) => {
                Some(name.value().trim_start_matches('\u{1}').to_owned())
            }
            _ => None,
        },
        _ => None,
    })
}
