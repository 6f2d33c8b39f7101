//! The crates as users get them: packaged, by git URL, and on another architecture.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use bindsmith_tests::{
    Downstream, Ran, cargo_without_c_compiler, copy_tree, read_tree, repository, run, scratch,
    write,
};
use serde_json::Value;
use simulated_gpu::{Library, Machine, TWO_GPUS};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::generator::{bindsmith, copy_library, edit};

/// Copies the working tree into a new repository with a single commit.
fn snapshot() -> TempDir {
    let copy = scratch();
    let is_source = |entry: &walkdir::DirEntry| {
        entry.file_name() != "target"
            && entry.file_name() != ".git"
            && entry.path() != unpack::target()
    };
    for entry in WalkDir::new(repository()).into_iter().filter_entry(is_source).map(Result::unwrap)
    {
        let to = copy.path().join(entry.path().strip_prefix(repository()).unwrap());
        match entry.file_type() {
            kind if kind.is_symlink() => symlink(fs::read_link(entry.path()).unwrap(), to).unwrap(),
            kind if kind.is_file() => write(to, fs::read(entry.path()).unwrap()),
            _ => fs::create_dir_all(to).unwrap(),
        }
    }
    for line in [
        "init",
        "add --all",
        "-c user.name=test -c user.email=test@example.invalid commit -m snapshot",
    ] {
        let mut git = Command::new("git");
        run(git.args(line.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(&copy))
            .exits(0);
    }
    copy
}

fn cargo(folder: &Path, target: &Path, arguments: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // A packaged crate lacks the workspace's profile. These settings make the two alike, so that
    // the dependencies are built once for both.
    cargo
        .args(arguments.split(' '))
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "false");
    cargo.env("CARGO_INCREMENTAL", "0").current_dir(folder);
    cargo
}

/// The manifests of the crates that may be published.
fn crates_for_users() -> Vec<Value> {
    let listed =
        run(&mut cargo(repository(), &unpack::target(), "metadata --no-deps --format-version 1"))
            .exits(0);
    let all: Value = serde_json::from_str(&listed.out).unwrap();
    all["packages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|package| package["publish"].is_null())
        .cloned()
        .collect()
}

/// The name of a crate's archive, and of the folder in it.
fn stem(manifest: &Value) -> String {
    format!("{}-{}", manifest["name"].as_str().unwrap(), manifest["version"].as_str().unwrap())
}

/// Checks the crates in `folder` against each other, except the generator, which gets installed.
fn assert_unpacked_libraries_compile(crates: &[Value], folder: &Path, target: &Path) {
    let workspace = scratch();
    let mut manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n".to_owned();
    manifest += "[patch.crates-io]\n";
    for package in crates.iter().filter(|package| package["name"] != "bindsmith") {
        let stem = stem(package);
        copy_tree(folder.join(&stem), workspace.path().join("crates").join(&stem));
        manifest += &format!("{}.path = \"crates/{stem}\"\n", package["name"]);
    }
    write(workspace.path().join("Cargo.toml"), manifest);
    fs::copy(repository().join("Cargo.lock"), workspace.path().join("Cargo.lock")).unwrap();
    run(&mut cargo(workspace.path(), target, "check --offline --workspace")).exits(0);
}

fn assert_binds_a_header(program: &Path, name: &str) {
    let project = scratch();
    write(project.path().join("c.h"), "double cos(double angle);");
    for line in ["init m 2.2 --header c.h --soname libm.so.6", "regen"] {
        run(Command::new(program).args(line.split(' ')).current_dir(&project)).exits(0);
    }
    let main = "fn main() { let m = m::M::init().unwrap(); unsafe { println!(\"{} {}\", m.release(), m::sys::Library::load().unwrap().cos(0.0).unwrap()) } }";
    let user = Downstream::new(name).on(&project.path().join("generated/m"), &[]).build(main);
    assert_eq!(run(&mut Command::new(user)).exits(0).out, "2.2 or later 1\n");
    assert!(project.path().join("generated/bindsmith-runtime/LICENSE-MIT").is_file());
}

#[test]
#[ignore = "takes minutes: run `cargo xtask test`"]
fn each_crate_is_packaged_and_bindsmith_installs_from_that_and_from_git() {
    let (source, work) = (snapshot(), scratch());
    let (work, target) = (work.path(), &work.path().join("target"));
    // Cargo's own verification would build each crate anew for each crate that depends on it.
    run(&mut cargo(source.path(), target, "package-for-users --locked --no-verify")).exits(0);

    let crates = crates_for_users();
    assert_eq!(crates.len(), 13);
    for manifest in &crates {
        let stem = stem(manifest);
        for key in ["description", "license", "readme", "rust_version", "keywords", "categories"] {
            assert!(
                manifest[key].is_string() || manifest[key][0].is_string(),
                "{stem} has no {key}"
            );
        }
        let archive = target.join(format!("package/{stem}.crate"));
        run(Command::new("tar").arg("-xzf").arg(archive).current_dir(work)).exits(0);
        let files = read_tree(work.join(&stem));
        assert!(files.contains_key("README.md"), "{stem}");
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            let text = fs::read_to_string(repository().join(licence)).unwrap();
            assert!(files[licence].contains(text.trim()), "{stem}");
        }
    }

    assert_unpacked_libraries_compile(&crates, work, target);

    let packaged = crates.iter().find(|package| package["name"] == "bindsmith").unwrap()["version"]
        .as_str()
        .unwrap();
    // The packaged runtime stands in for the one that would be published.
    let runtime = work.join(format!("bindsmith-runtime-{packaged}"));
    let patch = format!("--config=patch.crates-io.bindsmith-runtime.path={runtime:?}");
    let generator = work.join(format!("bindsmith-{packaged}"));
    run(cargo(&generator, target, "update --offline bindsmith-runtime").arg(&patch)).exits(0);
    let origins = [
        ("packaged", vec![format!("--path={}", generator.display()), patch]),
        ("cloned", vec![format!("--git=file://{}", source.path().display())]),
    ];
    for (name, origin) in origins {
        run(cargo(work, target, "install bindsmith --debug --locked --root")
            .arg(name)
            .args(origin))
        .exits(0);
    }
    drop(source);
    for name in ["packaged", "cloned"] {
        assert_binds_a_header(&work.join(name).join("bin/bindsmith"), &format!("{name}-user"));
    }
}

#[test]
#[ignore = "needs the simulated GPUs: run `cargo xtask test`"]
fn simulated_rocm_smi_7_0_2_runs_a_program_that_depends_on_a_git_url() {
    let (source, folder) = (snapshot(), scratch());
    let (program, url) = (folder.path(), format!("file://{}", source.path().display()));
    write(
        program.join("Cargo.toml"),
        format!(
            "[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\nrocm-smi.git = {url:?}\n"
        ),
    );
    let readme = bindsmith_tests::examples("README.md");
    let at = readme.iter().position(|(language, _)| language == "rust").unwrap();
    write(program.join("src/main.rs"), &readme[at].1);

    let mut build = cargo_without_c_compiler(program, "build --message-format json");
    build.env("CARGO_TARGET_DIR", program.join("target"));
    let Ran { out, .. } = run(&mut build).exits(0);
    let steps: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let built: BTreeSet<_> =
        steps.iter().filter_map(|step| step["target"]["name"].as_str()).collect();
    // So there is no build script, and nothing that could read a header.
    let expected = [
        "bindsmith_runtime",
        "bitflags",
        "cfg_if",
        "libloading",
        "rocm_smi",
        "rocm_smi_sys",
        "user",
    ];
    assert_eq!(built, expected.into());

    let (machine, library) =
        (Machine::new(TWO_GPUS).unwrap(), Library::named("rocm-smi-7.0.2").unwrap());
    let mut user =
        machine.command([&library.unpack().unwrap()], program.join("target/debug/user")).unwrap();
    assert_eq!(run(&mut user).exits(0).out, readme[at + 1].1);
}

#[test]
#[ignore = "needs the standard library for aarch64: run `cargo xtask test`"]
fn the_crates_compile_for_aarch64_with_the_layouts_that_clang_gives_there() {
    const TARGET: &str = "aarch64-unknown-linux-gnu";
    // The crates assert each layout as they compile. So it is enough that clang's are the same.
    let folder = scratch();
    let project = folder.path();
    for library in ["amdsmi", "libsmctrl", "rdc", "rocm_smi"] {
        copy_library(library, project);
        let rules = project.join("headers").join(library).join("rules.toml");
        if !fs::read_to_string(&rules).unwrap().contains("[parse]") {
            bindsmith_tests::append(&rules, "[parse]\n");
        }
        edit(rules, "[parse]", &format!("[parse]\ntarget = {TARGET:?}"));
    }
    write(project.join("a.h"), "#ifdef __aarch64__\nint on_arm(void);\n#endif");
    bindsmith(
        project,
        &["init", "a", "1", "--header", "a.h", "--soname", "a.so", "--", "--target", TARGET],
    )
    .exits(0);
    bindsmith(project, &["regen"]).exits(0).says("a-sys: 1 function");
    let (for_arm, committed) =
        (read_tree(project.join("generated")), read_tree(repository().join("generated")));
    let shared =
        committed.iter().filter(|(name, _)| name.ends_with(".rs") && !name.starts_with("amd-adl"));
    assert!(shared.clone().filter(|(name, _)| name.ends_with("layouts.rs")).count() > 15);
    shared.for_each(|(name, text)| assert!(for_arm[name] == *text, "{name}"));

    let mut check = cargo(
        repository(),
        &unpack::target().join("aarch64"),
        "check --package bindsmith-probe --no-default-features --package rocm-rdc --package smctrl",
    );
    let ran = run(check.envs(unpack::rust::building_for(TARGET).unwrap())).exits(0);
    assert!(!ran.err.contains("warning"), "{}", ran.err);
}
