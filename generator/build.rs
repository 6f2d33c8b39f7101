//! Embeds the shared templates and the runtime's source, so that the generator needs no checkout.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    // A package holds copies of what the links in `embedded/` point to. A checkout may have no
    // working links, as on Windows, but has the originals.
    let has_copies = package.join("embedded/templates").is_dir();
    let locate = |copy, original| package.join(if has_copies { copy } else { original });

    let templates = entries(&locate("embedded/templates", "../templates"), "", "hbs")?;
    let sources = entries(&locate("embedded/runtime-src", "../runtime/src"), "src/", "rs")?;
    let others = [
        ("Cargo.toml", "embedded/runtime-manifest.toml", "../runtime/Cargo.toml"),
        ("README.md", "embedded/runtime-readme.md", "../runtime/README.md"),
        ("LICENSE-APACHE", "LICENSE-APACHE", "../LICENSE-APACHE"),
        ("LICENSE-MIT", "LICENSE-MIT", "../LICENSE-MIT"),
    ];
    let others = others.map(|(name, copy, original)| entry(name, &locate(copy, original))).concat();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let table = |name, entries| format!("const {name}: &[(&str, &str)] = &[{entries}];\n");
    fs::write(out.join("templates.rs"), table("TEMPLATES", templates))?;
    fs::write(out.join("runtime.rs"), table("RUNTIME", others + &sources))
}

fn entries(folder: &Path, prefix: &str, extension: &str) -> io::Result<String> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut list = String::new();
    for file in WalkDir::new(folder).sort_by_file_name() {
        let path = file?.into_path();
        if path.extension().is_some_and(|ending| ending == extension) {
            let name = path.strip_prefix(folder).expect("it is inside").to_string_lossy();
            list += &entry(&format!("{prefix}{}", name.replace('\\', "/")), &path);
        }
    }
    Ok(list)
}

fn entry(name: &str, path: &Path) -> String {
    format!("({name:?}, include_str!({path:?})),")
}
