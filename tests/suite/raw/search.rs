//! Where a library is looked for.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Double, run, scratch, write};
use simulated_gpu::Machine;

use crate::{EXAMPLE, LIBRARY_VARIABLE};

fn place(release: &str, path: &Path) {
    write(path, fs::read(&Double::rocm_smi(release).build().file).unwrap());
}

/// The example, with none of the places that its environment may name.
fn example(command: &mut Command) -> &mut Command {
    command.env_remove(LIBRARY_VARIABLE).env_remove("LD_LIBRARY_PATH").env_remove("ROCM_PATH")
}

/// These tests need a machine that has no library of its own.
fn assert_none_is_installed() {
    let ran = run(example(&mut Command::new(EXAMPLE)));
    assert!(ran.err.contains("NoLibrary"), "this test cannot run where rocm_smi is installed");
}

#[test]
fn the_variable_comes_first_and_then_the_loaders_versioned_sonames() {
    let folder = scratch();
    let at = |name: &str| folder.path().join(name);
    place("5.2", &at("stated.so"));
    place("5.7", &at("loader/librocm_smi64.so.1"));
    place("6.2", &at("loader/librocm_smi64.so"));
    place("6.4", &at("rocm/lib/librocm_smi64.so.1"));

    let mut command = Command::new(EXAMPLE);
    example(&mut command).env("ROCM_PATH", at("rocm")).env("LD_LIBRARY_PATH", at("loader"));
    run(&mut command).exits(0).says("ROCm 5.7\n");
    run(command.env(LIBRARY_VARIABLE, at("stated.so"))).exits(0).says("ROCm 5.2\n");
}

#[test]
#[ignore = "needs a machine without ROCm: run `cargo xtask test`"]
fn with_no_rocm_installed_the_error_lists_each_attempt() {
    assert_none_is_installed();
    let folder = scratch();
    place("7.0", &folder.path().join("librocm_smi64.so.1"));
    place("7.0", &folder.path().join("lib/librocm_smi64.so.1"));
    write(folder.path().join("text.so"), "no library");

    // Neither is looked for in the working directory.
    let mut command = Command::new(EXAMPLE);
    example(&mut command).current_dir(&folder).env("ROCM_PATH", ".");
    run(command.env(LIBRARY_VARIABLE, folder.path().join("text.so")))
        .exits(1)
        .says("the rocm_smi library was not found")
        .says("text.so: file too short")
        .says("system loader: librocm_smi64.so.5: cannot open")
        .says("ROCM_PATH: . is not an absolute path")
        .says("usual folder: /opt/rocm");
    run(command.env(LIBRARY_VARIABLE, "libm.so.6"))
        .exits(1)
        .says("exports no function of rocm_smi");
    run(command.env("ROCM_PATH", folder.path())).exits(0).says("ROCm 7.0\n");
}

#[test]
#[ignore = "needs bubblewrap, and a machine without ROCm: run `cargo xtask test`"]
fn with_no_rocm_installed_the_highest_simulated_opt_folder_is_taken() {
    assert_none_is_installed();
    let opt = scratch();
    place("6.2", &opt.path().join("rocm-6.9.0/lib/librocm_smi64.so.7"));
    place("6.4", &opt.path().join("rocm-6.10.0/lib64/librocm_smi64.so.7"));
    Machine::check().unwrap();
    let mut command = Command::new(unpack::tools::bubblewrap().unwrap());
    command.args(["--unshare-user", "--bind", "/", "/", "--dev", "/dev", "--bind"]).arg(opt.path());
    run(example(command.args(["/opt", EXAMPLE]))).exits(0).says("ROCm 6.4\n");
}
