//! Sets a project's copy of the runtime apart from those of other projects, so that cargo accepts
//! several in one program.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use heck::ToKebabCase;

use super::compatibility::PreviousCrate;
use crate::emit::Files;
use crate::emit::runtime::{RUNTIME_CRATE, RuntimeSource};
use crate::names::is_package_name;
use crate::pipeline;
use crate::project::{Library, Project};

/// Where the crates in `output` get the runtime. `untouched` are those that this run leaves alone.
///
/// A workspace cannot have two members of one name, so a new copy is named after the first raw
/// crate. A copy keeps the name that it has, unless it is named after a crate that is gone.
pub fn source(
    project: &Project,
    libraries: &[Library],
    output: &Path,
    untouched: &[&PreviousCrate],
) -> RuntimeSource {
    if project.has_runtime() {
        return RuntimeSource::Checkout;
    }
    // Mistakes in the rules are reported when the library is generated.
    let mut names = libraries.iter().filter_map(|library| {
        let raw_crate = pipeline::read_rules(library).ok()?.library.raw_crate;
        Some(format!("{RUNTIME_CRATE}-{}", raw_crate.to_kebab_case()))
    });
    let own = fs::read_to_string(output.join(RUNTIME_CRATE).join("Cargo.toml"));
    let current = package_key(&own.unwrap_or_default(), "name")
        .filter(|name| name == RUNTIME_CRATE || names.clone().any(|fitting| fitting == *name));
    let required = untouched.iter().find_map(|old| required_name(&old.manifest()));
    let package = required.or(current).or_else(|| names.next());
    RuntimeSource::Copy { package: package.unwrap_or_else(|| RUNTIME_CRATE.into()) }
}

/// The name and version of each crate that the output folder will have.
pub fn users(generated: &Files, untouched: &[&PreviousCrate]) -> BTreeSet<String> {
    let manifests = generated.iter().filter(|(path, _)| path.ends_with("/Cargo.toml"));
    let manifests = manifests.map(|(_, text)| text.clone());
    let user = |manifest: String| {
        Some(format!("{} {}", package_key(&manifest, "name")?, package_key(&manifest, "version")?))
    };
    manifests.chain(untouched.iter().map(|old| old.manifest())).filter_map(user).collect()
}

fn package_key(manifest: &str, key: &str) -> Option<String> {
    Some(manifest.parse::<toml::Table>().ok()?.get("package")?.get(key)?.as_str()?.into())
}

/// The name by which a generated crate asks for the runtime.
fn required_name(manifest: &str) -> Option<String> {
    let manifest: toml::Table = manifest.parse().ok()?;
    let dependency = manifest.get("dependencies")?.get(RUNTIME_CRATE)?;
    let name = dependency.get("package").map_or(Some(RUNTIME_CRATE), toml::Value::as_str)?;
    is_package_name(name).then(|| name.into())
}
