//! Decides what a raw crate holds: a module for each release, the methods, and their signatures.

mod module;
pub mod names;

use std::collections::BTreeMap;

use super::detection::{self, DetectionPlan};
use super::symbols::{Signature, exact_signature};
use crate::exports::RecordedExports;
use crate::history::History;
use crate::model::Function;
use crate::problem::Problems;
use crate::release::{ReleaseSet, group};
use crate::rules::Rules;
pub use module::{NamedConstant, Reexports, ReleaseModule};

pub struct RawCrate<'a> {
    pub modules: Vec<ReleaseModule<'a>>,
    /// The methods, by the releases that share their definition.
    pub method_groups: BTreeMap<ReleaseSet, MethodGroup<'a>>,
    pub signatures: Vec<Signature>,
    pub detection: DetectionPlan,
}

/// The methods that one set of releases shares.
#[derive(Default)]
pub struct MethodGroup<'a> {
    /// These go in one `impl` block that is generic over the release, and are compiled once.
    pub generic: Vec<Method<'a>>,
    /// These go in an `impl` block for each release. Rust allows only one generic method of a name,
    /// so a function that has another definition in other releases must be here.
    pub repeated: Vec<Method<'a>>,
}

pub struct Method<'a> {
    /// Its name in Rust.
    pub name: String,
    pub function: &'a Function,
    /// The key of its [`Signature`].
    pub key: String,
}

pub fn plan<'a>(
    history: &'a History,
    rules: &Rules,
    recorded: &RecordedExports,
) -> Result<RawCrate<'a>, Problems> {
    let mut plan = RawCrate {
        modules: module::plan(history, rules.library.root),
        method_groups: BTreeMap::new(),
        signatures: Vec::new(),
        detection: detection::plan(history, rules, recorded)?,
    };
    for (c_name, definitions) in &history.functions.0 {
        for (index, releases) in definitions.iter().enumerate() {
            let Some(&origin) = releases.first() else { continue };
            let name_in = |release: usize| names::of_function(&history.headers[release], c_name);
            let key = match index {
                0 => name_in(origin),
                _ => format!("{}__{}", name_in(origin), history.releases.slug(origin)),
            };
            plan.signatures.push(exact_signature(history, rules, c_name, releases, key.clone()));

            // A reserved name gets a suffix that avoids its siblings, which may differ by release.
            let spellings = group(releases.iter().map(|&release| (release, name_in(release))));
            // A method of one past release is not generic, so rustdoc lists it only with that one.
            let is_generic = definitions.len() == 1
                && spellings.len() == 1
                && (releases.len() > 1 || origin == history.releases.newest());
            for (releases, name) in spellings {
                let function = &history.headers[origin].functions[c_name];
                let group = plan.method_groups.entry(releases).or_default();
                let methods = if is_generic { &mut group.generic } else { &mut group.repeated };
                methods.push(Method { name, function, key: key.clone() });
            }
        }
    }
    Ok(plan)
}
