//! Prints a safe crate: wrappers, types, and the library's hand-written modules.

mod arm;
mod calls;
mod conditions;
mod enums;
mod errors_section;
mod fake_answers;
mod fake_types;
mod flags;
mod hand_written;
mod handles;
mod layers;
mod layouts;
mod locks;
mod methods;
mod places;
mod records;
mod session;
mod trampolines;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use serde_json::json;

use super::source::Source;
use super::tokens::{self, ident, int};
use super::{Crate, Package, markdown, tables};
use crate::hand_written::HandWritten;
use crate::names::rust_name;
use crate::plan::safe::definition::{Definition, SafeTypeDef};
use crate::plan::safe::interface::Receiver;
use crate::plan::safe::storage::Scalar;
use crate::plan::safe::{RUNTIME_IMPORTS, SafeCrate, SafeType};
use crate::release::Releases;
use crate::surface::{self, Surface};

/// What every emitter of a safe crate needs.
#[derive(Clone, Copy)]
struct Emitter<'a> {
    releases: &'a Releases,
    plan: &'a SafeCrate<'a>,
    written: &'a HandWritten,
    /// The path of the raw crate's release constants.
    release_module: &'a TokenStream,
    /// The types at the crate's root.
    names: &'a BTreeSet<&'a str>,
}

pub fn emit(package: &Package, plan: &SafeCrate, hand_written: &HandWritten) -> Crate {
    let raw = ident(&package.rules.library.raw_crate.replace('-', "_"));
    let release_module = &quote!(#raw::releases);
    let emitter = Emitter {
        releases: package.releases,
        plan,
        written: hand_written,
        release_module,
        names: &root_names(plan),
    };
    let api = plan.api;
    let own = json!({
        "session": &*api.session.name,
        "builder": plan.builder(),
        "has_builder_method": !plan.has_method(&api.session.name, "builder"),
        "flag": plan.hooks.flags.as_ref().map(|flags| &flags.ty),
        "doc": api.session.doc.as_deref(),
        "device": api.device.as_ref().filter(|device| device.count.is_some()).map(|device| json!({ "name": &*device.name, "count": plan.hooks.device_count })),
        "has_flags": plan.types.iter().any(|ty| matches!(ty.definition, Definition::Flags(_))),
        "has_capitals": api.safe_crate.contains(char::is_uppercase),
        "hand_written": !hand_written.modules.is_empty(),
        "has_calls": !plan.typed_calls.is_empty(),
        "optional_crates": Vec::from_iter(api.optional_crates.iter().map(|other| json!({ "name": &*other.name, "version": &*other.version }))),
        "session_derives_hash": emitter.derives_hash(&api.session.name),
        "device_derives_hash": api.device.iter().all(|device| emitter.derives_hash(&device.name)),
        "has_from_fake": !plan.has_method(&api.session.name, "from_fake"),
        "has_examples_on_fake": !hand_written.method_examples.is_empty() || hand_written.modules.values().any(|text| text.contains("::from_fake(")),
        "has_machines": !hand_written.machines.is_empty(),
        "has_fake_modules": plan.hand_written.features.values().any(|feature| feature == "fake"),
        "has_fake_set_up": plan.hand_written.has_method("Fake", "set_up"),
        "guide": hand_written.guide,
    });
    let mut output = package.start(&api.safe_crate, "safe", own);
    output.add("src/api.rs", &emitter.api());
    output.add(
        "src/signatures.rs",
        &tables::signatures(package.releases, &plan.signatures, release_module.clone()),
    );
    let surface =
        Surface::of(plan, package.releases).with_hand_written(package.library, hand_written);
    output.add(surface::FILE, &surface.to_toml());
    if !plan.typed_calls.is_empty() {
        output.add("src/calls.rs", &emitter.calls());
    }
    emitter.methods(&mut output);
    emitter.types(&mut output);
    output.add("src/fake/answers.rs", &emitter.answers());
    output.add("src/fake/receivers.rs", &emitter.receivers());
    output.add("src/fake/subjects.rs", &emitter.subjects());
    emitter.machines(&mut output);
    emitter.copy_hand_written(package.library, &mut output);
    output
}

fn root_names<'a>(plan: &'a SafeCrate) -> BTreeSet<&'a str> {
    let holders = [&plan.api.session.name]
        .into_iter()
        .chain(plan.api.device.as_ref().map(|device| &device.name));
    let results = plan.wrappers.iter().flat_map(|wrapper| &wrapper.interface.result_struct);
    let generated = holders.chain(results).chain(plan.types.iter().map(|ty| &ty.name));
    let handles = plan.wrappers.iter().filter_map(|wrapper| match &wrapper.interface.receiver {
        Receiver::Handle(handle) => Some(&*handle.rust),
        _ => None,
    });
    let decoders =
        plan.types.iter().flat_map(SafeTypeDef::parts).filter_map(|part| match part.innermost() {
            SafeType::Named(named) => Some(&*named.rust),
            _ => None,
        });
    let adopted = plan.wrappers.iter().filter_map(|wrapper| {
        match wrapper.layers.adoption.as_ref()?.handles.innermost() {
            SafeType::Named(named) => Some(&*named.rust),
            _ => None,
        }
    });
    let runtime = ["Error", "ErrorKind", "PciAddress", "Release"];
    generated
        .map(|name| &**name)
        .chain(handles)
        .chain(adopted)
        .chain(decoders)
        .chain(runtime)
        .collect()
}

fn type_tokens(spelled: &str) -> TokenStream {
    spelled.parse().expect("the plan spells types with identifiers and matched brackets")
}

fn visibility(is_public: bool) -> TokenStream {
    if is_public { quote!(pub) } else { quote!(pub(crate)) }
}

/// A doc comment with the rule's text, or else with `fallback`.
fn doc_or(text: Option<&str>, fallback: String) -> TokenStream {
    text.map_or_else(|| tokens::doc([], &[fallback]), |text| tokens::doc(markdown::wrap(text), &[]))
}

impl Emitter<'_> {
    fn receiver(self, receiver: &Receiver) -> Ident {
        ident(self.plan.spell_receiver(receiver))
    }

    /// Derives those of serde's traits for the type `name` that no hand-written module implements.
    fn serde_derives(self, name: &str, feature: &str, can_deserialize: bool) -> TokenStream {
        let wanted = ["Serialize"].into_iter().chain(can_deserialize.then_some("Deserialize"));
        let traits =
            wanted.filter(|wanted| !self.plan.hand_written.implements(name, wanted)).map(ident);
        quote!(#[cfg_attr(feature = #feature, derive(#(serde::#traits),*))])
    }

    fn derives_hash(self, name: &str) -> bool {
        !self.plan.hand_written.implements(name, "Hash")
    }

    fn rust_type(self, ty: &SafeType) -> TokenStream {
        type_tokens(&self.plan.spell(ty))
    }

    /// Imports what the file uses of the runtime, with these `more` names, and of the raw crate.
    fn import_plumbing(self, source: &mut Source, more: &[&str]) {
        let names = RUNTIME_IMPORTS.split(' ').chain(more.iter().copied());
        source.import(quote!(bindsmith_runtime::safe), names);
        tables::import_spans(source, self.releases, Some(self.release_module.clone()));
    }

    /// The text of a file, with its imports. `own` is what the file itself defines.
    fn finish(self, mut source: Source, own: Option<&str>) -> String {
        source.import(quote!(std::ffi), ["c_char", "c_long", "c_ulong", "c_void"]);
        source.import(quote!(std), ["ptr"]);
        self.import_plumbing(&mut source, &[]);
        source.import(quote!(crate::api), Some("BLANKS").filter(|name| Some(*name) != own));
        source.import(quote!(crate::signatures), ["Function", "SIGNATURES"]);
        source.import(quote!(std::time), ["SystemTime"]);
        let units = crate::units::UNITS.iter().map(|unit| unit.rust_type);
        source.import(
            quote!(crate::units),
            units.filter(|name| !["SystemTime", "PciAddress"].contains(name)),
        );
        let used = source.used().filter(|name| Some(*name) != own && self.names.contains(name));
        source.import(quote!(crate), Vec::from_iter(used.map(String::from)));
        source.finish()
    }

    /// A file in `types/` for each type, and one of the same name in `layouts/` if it has fields.
    fn types(self, output: &mut Crate) {
        let (mut exports, mut layouts) = (BTreeMap::new(), BTreeSet::new());
        let mut add = |name: &str, is_public, source, layout: Option<String>| {
            let mut file = file_name(name);
            while exports.contains_key(&ident(&file)) {
                file.push('_');
            }
            output.add(&format!("src/types/{file}.rs"), &self.finish(source, Some(name)));
            let (module, name, visibility) = (ident(&file), ident(name), visibility(is_public));
            if let Some(layout) = layout {
                output.add(&format!("src/layouts/{file}.rs"), &layout);
                layouts.insert(module.clone());
            }
            exports.insert(module.clone(), quote!(#visibility use #module::#name;));
        };
        for ty in &self.plan.types {
            add(&ty.name, ty.is_public, self.definition(ty), self.layout(ty));
        }
        for wrapper in &self.plan.wrappers {
            if let Some(name) = &wrapper.interface.result_struct {
                add(name, wrapper.is_public, self.result_struct(wrapper, name), None);
            }
        }
        let mut index = Source::new("One file for each type.");
        let modules = exports.keys();
        index.item(quote!(#(mod #modules;)*));
        index.item(exports.into_values().collect());
        output.add("src/types/mod.rs", &index.finish());
        let mut index = Source::new("Where each release keeps the fields of each struct.");
        index.item(quote!(#(mod #layouts;)*));
        output.add("src/layouts/mod.rs", &index.finish());
    }

    fn definition(self, ty: &SafeTypeDef) -> Source {
        let mut source = Source::default();
        let origin = ty
            .c_name
            .as_ref()
            .map_or("A part of a C struct.".into(), |name| format!("C's `{name}`."));
        let (doc, alias) = (
            doc_or(ty.doc.as_deref(), origin),
            ty.c_name.iter().filter(|c_name| **c_name != ty.name.value),
        );
        let head = Head {
            attributes: quote!(#doc #(#[doc(alias = #alias)])*),
            visibility: visibility(ty.is_public),
            name: ident(&ty.name),
        };
        match &ty.definition {
            Definition::Enum { variants, text_prefix } => {
                self.enumeration(&mut source, &head, variants);
                if ty.is_public || text_prefix.is_some() {
                    self.text(&mut source, &head.name, variants, text_prefix.as_deref());
                }
            }
            Definition::Flags(flags) => {
                self.flags(&mut source, &head, flags);
                self.members(&mut source, ty, flags);
            }
            Definition::Struct(fields) => self.record(&mut source, &head, fields, ty),
            Definition::Tagged(union) => self.tagged(&mut source, &head, union, ty),
            Definition::Handle { holder, has_resource: false, .. } => {
                handles::shared(&mut source, &head, *holder, self.derives_hash(&ty.name))
            }
            Definition::Handle { holder, destructor, .. } => {
                self.counted_handle(&mut source, &head, *holder, destructor.as_deref())
            }
        }
        source
    }
}

/// What the declaration of any type starts with.
struct Head {
    attributes: TokenStream,
    visibility: TokenStream,
    name: Ident,
}

fn file_name(type_name: &str) -> String {
    rust_name(&type_name.to_snake_case())
}

fn scalar_type(scalar: Scalar) -> TokenStream {
    match scalar {
        Scalar::Int(integer) => int(integer).into_token_stream(),
        Scalar::F32 => quote!(f32),
        Scalar::F64 => quote!(f64),
    }
}

fn safety_comment(reason: &str) -> TokenStream {
    markdown::wrap(&format!("SAFETY: {reason}.")).into_iter().map(tokens::comment).collect()
}
