//! Programs that depend on generated crates, each in a workspace of its own as a user's would be.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{Ran, repository, run, write};

/// One such program.
pub struct Downstream {
    name: String,
    dependencies: String,
    build_script: Option<String>,
}

impl Downstream {
    /// `name` must be unique among the tests, since all share a target folder.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), dependencies: String::new(), build_script: None }
    }

    /// Adds a dependency on the crate in `folder`.
    pub fn on(mut self, folder: &Path, features: &[&str]) -> Self {
        let name = folder.file_name().unwrap().display();
        self.dependencies +=
            &format!("{name} = {{ path = {folder:?}, features = {features:?} }}\n");
        self
    }

    /// Adds `folder` to the linker's search path.
    pub fn linking_from(self, folder: &Path) -> Self {
        let line = format!("cargo::rustc-link-search={}", folder.display());
        Self { build_script: Some(format!("fn main() {{ println!({line:?}); }}")), ..self }
    }

    /// Builds it with no warning, and gives its path.
    pub fn build(self, main: &str) -> PathBuf {
        let Self { name, dependencies, build_script } = self;
        // Unchanged sources are not rewritten, so that cargo does not rebuild an unchanged program.
        let folder = target().join("sources").join(&name);
        let update = |path: &str, text: &str| {
            if !fs::read_to_string(folder.join(path)).is_ok_and(|old| old == text) {
                write(folder.join(path), text);
            }
        };
        let package = format!("[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n");
        update("Cargo.toml", &format!("{package}[dependencies]\n{dependencies}"));
        update("src/main.rs", main);
        build_script.iter().for_each(|text| update("build.rs", text));
        fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

        cargo(&folder, "build");
        target().join("debug").join(name)
    }
}

fn target() -> PathBuf {
    env::current_exe().unwrap().ancestors().nth(3).unwrap().join("downstream")
}

/// Runs cargo in `folder`, where it must succeed with no warning.
pub fn cargo(folder: &Path, arguments: &str) -> Ran {
    let ran = cargo_allowing_warnings(folder, arguments);
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    ran
}

/// Runs cargo in `folder`, where it must succeed.
pub fn cargo_allowing_warnings(folder: &Path, arguments: &str) -> Ran {
    run(&mut command(folder, &format!("--offline --quiet {arguments}"))).exits(0)
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(arguments.split(' ')).env("CARGO_TARGET_DIR", target());
    // Each program is built once and run once, so debug information and incremental builds only
    // cost time.
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    cargo.env_remove("LIBCLANG_PATH").current_dir(folder);
    cargo
}

/// Cargo in `folder`, as on a machine that has a linker and no C compiler.
pub fn cargo_without_c_compiler(folder: &Path, arguments: &str) -> Command {
    // rustc links through `cc`, so this `cc` can link but refuses to compile.
    let (real, tools) = (unpack::installed("cc").unwrap(), folder.join("tools"));
    let script = format!(
        "#!/bin/sh\nfor word; do case $word in -c|-E|*.c|*.cpp) exit 1; esac; done\nexec {real:?} \"$@\"\n"
    );
    write(tools.join("cc"), script);
    run(Command::new("chmod").arg("+x").arg(tools.join("cc"))).exits(0);
    let mut cargo = command(folder, arguments);
    cargo.env("PATH", format!("{}:{}", tools.display(), env::var("PATH").unwrap()));
    cargo.env("CC", "false").env("LIBCLANG_PATH", "/nonexistent").env_remove("LD_LIBRARY_PATH");
    cargo
}

/// Asserts that clippy and rustdoc give no warning for the crates in a project's `generated/`.
pub fn assert_lints_pass(project: &Path) {
    write(
        project.join("Cargo.toml"),
        "[workspace]\nresolver = \"3\"\nmembers = [\"generated/*\"]\n",
    );
    fs::copy(repository().join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    cargo(project, "clippy --workspace --all-features");
    cargo(project, "doc --workspace --all-features --no-deps --exclude bindsmith-runtime*");
}
