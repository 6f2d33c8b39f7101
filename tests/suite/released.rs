//! What was released keeps working. `tests/released/` has copies from each released commit.

use std::fs;
use std::path::{Path, PathBuf};

use bindsmith_tests::{cargo_allowing_warnings, copy_tree, repository, scratch, write};

use crate::generator::bindsmith;

fn released_commits() -> Vec<PathBuf> {
    let mut folders = unpack::entries(&repository().join("tests/released"));
    folders.retain(|path| path.is_dir());
    assert!(!folders.is_empty());
    folders
}

/// The manifest of a package that depends on today's version of every crate that released programs
/// may use.
fn manifest(name: &str) -> String {
    let own = |name: &str, folder: &str, features: &[&str]| {
        let path = repository().join(folder);
        format!("{name} = {{ path = {path:?}, features = {features:?} }}\n")
    };
    let crates = ["amd-adl", "amd-smi", "rocm-rdc", "rocm-smi", "smctrl"]
        .map(|name| own(name, &format!("generated/{name}"), &["serde"]));
    format!(
        "[package]\nname = \"released-{name}\"\nedition = \"2024\"\n[dependencies]\n{}{}\
         clap = {{ version = \"4\", features = [\"derive\"] }}\n\
         rustix = {{ version = \"1\", features = [\"stdio\"] }}\n\
         libloading = \"0.8\"\nserde = \"1\"\nserde_json = \"1\"\ntempfile = \"3\"\n",
        crates.concat(),
        own("bindsmith-probe", "probe", &[]),
    )
}

#[test]
fn released_programs_compile_against_todays_crates() {
    for commit in released_commits() {
        let workspace = scratch();
        let root = workspace.path();
        for package in ["programs", "probe"] {
            copy_tree(commit.join(package), root.join(package));
            write(root.join(package).join("Cargo.toml"), manifest(package));
        }
        let members = "[workspace]\nresolver = \"3\"\nmembers = [\"programs\", \"probe\"]\n";
        write(root.join("Cargo.toml"), members);
        fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        // A program that gets a warning of deprecation still works.
        cargo_allowing_warnings(root, "check --workspace --lib --bins --examples");
    }
}

/// A project with a commit's rules and records, and today's headers of the releases that it had.
fn restore(commit: &Path, project: &Path) {
    for folder in ["headers", "generated"] {
        copy_tree(commit.join(folder), project.join(folder));
    }
    let listed: toml::Table =
        fs::read_to_string(commit.join("releases.toml")).unwrap().parse().unwrap();
    for (library, releases) in &listed {
        for release in releases.as_array().unwrap() {
            let header = format!("headers/{library}/{}/{library}.h", release.as_str().unwrap());
            write(project.join(&header), fs::read(repository().join(&header)).unwrap());
        }
    }
}

#[test]
fn released_rule_files_generate_the_api_that_they_did() {
    for commit in released_commits() {
        let project = scratch();
        restore(&commit, project.path());
        // Without --allow-breaking, this fails if a line of a released `api.toml` would change.
        bindsmith(project.path(), &["regen"]).exits(0).says("amd-smi: ").says("rocm-rdc: ");
    }
}

#[test]
fn todays_crates_have_all_that_the_released_records_list() {
    for commit in released_commits() {
        for folder in unpack::entries(&commit.join("generated")) {
            let today = repository().join("generated").join(folder.file_name().unwrap());
            let [old, new] = [&folder, &today].map(|folder| {
                let text = fs::read_to_string(folder.join("api.toml")).unwrap();
                text.parse::<toml::Table>().unwrap()["items"].clone()
            });
            for (path, item) in old.as_table().unwrap() {
                assert_eq!(new.get(path).map(|item| &item[0]), Some(&item[0]), "{path}");
            }
        }
    }
}
