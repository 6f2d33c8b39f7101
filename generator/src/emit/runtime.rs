//! Prints the copy of the runtime that a project gets, and the crates' dependency on it.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::output::Crate;

include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

/// The name of the runtime's own package, and of the folder of each copy.
pub const RUNTIME_CRATE: &str = "bindsmith-runtime";

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where a project's crates get the runtime.
pub enum RuntimeSource {
    /// From the project's own `runtime/`.
    Checkout,
    /// From a copy beside them, whose package has this name.
    Copy { package: String },
}

impl RuntimeSource {
    /// As a manifest writes it.
    pub fn dependency(&self) -> String {
        let place = match self {
            Self::Checkout => "path = \"../../runtime\"".into(),
            Self::Copy { package } if package == RUNTIME_CRATE => {
                format!("path = \"../{RUNTIME_CRATE}\"")
            }
            Self::Copy { package } => {
                format!("package = {package:?}, path = \"../{RUNTIME_CRATE}\"")
            }
        };
        format!("{{ version = {VERSION:?}, {place} }}")
    }
}

/// The copy for `users`, which has the name and version of each crate that depends on it.
///
/// Cargo refuses two packages with one name and version in a program. So the version ends in a hash
/// of the users, which a requirement ignores.
pub fn copy(package: &str, users: &BTreeSet<String>) -> Crate {
    let hash = format!("{:x}", Sha256::digest(Vec::from_iter(users.iter().cloned()).join("\n")));
    let mut output = Crate::new(RUNTIME_CRATE, "its runtime's source".into());
    for (path, text) in RUNTIME {
        let mut text = text.replace("\r\n", "\n");
        if *path == "Cargo.toml" {
            let mut manifest: toml::Table = text.parse().expect("cargo has read this manifest");
            manifest["package"]["name"] = package.into();
            manifest["package"]["version"] = format!("{VERSION}+{}", &hash[..8]).into();
            text = manifest.to_string();
        }
        output.add(path, &text);
    }
    output
}
