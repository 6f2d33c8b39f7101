//! Prints a raw crate: a module for each release, the methods of its `Shim`, and their tables.

mod constants;
mod detection;
mod functions;
mod layouts;
mod methods;
mod records;
mod release_module;
mod rust_types;
mod scope;
mod types;

use quote::quote;
use serde_json::json;

pub use self::rust_types::rust_type_in;
pub use self::scope::module_name;
use super::{Crate, Package, tables};
use crate::history::History;
use crate::plan::raw::RawCrate;
use crate::surface::{self, Surface};

pub fn emit(package: &Package, history: &History, plan: &RawCrate) -> Crate {
    let (releases, rules) = (package.releases, package.rules);
    let root = rules.library.root;
    let modules = releases.all().into_iter().map(|release| module_name(releases, release));
    let modules: Vec<_> = modules.map(|module| module.to_string()).collect();
    let own = json!({
        "modules": modules,
        "root": releases.name(root),
        "is_for_windows": package.rules.parse.target.is_windows(),
        "root_module": modules[root],
        "link": rules.load.link,
        "sonames": rules.load.sonames.join(", "),
        "prefix_variable": rules.load.prefix_variable,
        "prefixes": rules.load.prefixes.join(", "),
    });
    let mut output = package.start(&rules.library.raw_crate, "raw", own);
    output.add("src/releases.rs", &detection::emit(package, &plan.detection));
    output.add(
        "src/signatures.rs",
        &tables::signatures(releases, &plan.signatures, quote!(crate::releases)),
    );
    output.add(surface::FILE, &Surface::of_raw(package.library, history, rules).to_toml());
    methods::emit(releases, plan, &mut output);
    plan.modules.iter().for_each(|module| release_module::emit(package, module, &mut output));
    output
}
