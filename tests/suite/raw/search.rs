//! Where a library is looked for.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Double, run, scratch, write};
use simulated_gpu::Machine;

use crate::{EXAMPLE, LIBRARY_VARIABLE};

fn place(release: &str, path: &Path) {
    write(path, fs::read(&Double::rocm_smi(release).build().file).unwrap());
}

/// Removes the environment variables that can name a library from a command that runs the example.
fn example(command: &mut Command) -> &mut Command {
    command
        .env_remove(LIBRARY_VARIABLE)
        .env_remove("LD_LIBRARY_PATH")
        .env_remove("ROCM_PATH")
        .env_remove("VIRTUAL_ENV")
        .env_remove("CONDA_PREFIX")
}

/// These tests need a machine that has no library of its own.
fn assert_none_is_installed() {
    let ran = run(example(&mut Command::new(EXAMPLE)));
    assert!(ran.err.contains("NoLibrary"), "this test cannot run where rocm_smi is installed");
}

#[test]
fn what_the_user_names_comes_before_the_loaders_versioned_sonames() {
    let folder = scratch();
    let at = |name: &str| folder.path().join(name);
    place("5.2", &at("stated.so"));
    place("5.7", &at("loader/librocm_smi64.so.1"));
    place("6.2", &at("loader/librocm_smi64.so"));
    place("6.4", &at("rocm/lib/librocm_smi64.so.1"));
    write(at("text.so"), "no library");

    let mut command = Command::new(EXAMPLE);
    run(example(&mut command).env("LD_LIBRARY_PATH", at("loader"))).exits(0).says("ROCm 5.7\n");
    run(command.env("ROCM_PATH", at("rocm"))).exits(0).says("ROCm 6.4\n");
    run(command.env(LIBRARY_VARIABLE, at("stated.so"))).exits(0).says("ROCm 5.2\n");
    for (file, reason) in [
        (at("absent.so"), "absent.so: cannot open"),
        (at("text.so"), "text.so: file too short"),
        ("libm.so.6".into(), "exports no function of rocm_smi"),
    ] {
        let ran = run(command.env(LIBRARY_VARIABLE, file)).exits(1);
        ran.says("NoLibrary").says(LIBRARY_VARIABLE).says(reason);
    }
}

#[test]
#[ignore = "needs a machine without ROCm: run `cargo xtask test`"]
fn with_no_rocm_installed_the_error_lists_each_attempt() {
    assert_none_is_installed();
    let folder = scratch();
    place("7.0", &folder.path().join("librocm_smi64.so.1"));
    place("7.0", &folder.path().join("lib/librocm_smi64.so.1"));

    // Neither is looked for in the working directory.
    let mut command = Command::new(EXAMPLE);
    example(&mut command).current_dir(&folder).env("ROCM_PATH", ".").env("CONDA_PREFIX", ".");
    run(&mut command)
        .exits(1)
        .says("the rocm_smi library was not found")
        .says("system loader: librocm_smi64.so.5: cannot open")
        .says("ROCM_PATH: . is not an absolute path")
        .says("CONDA_PREFIX: . is not an absolute path")
        .says("usual folder: /opt/rocm");
    run(command.env("ROCM_PATH", folder.path())).exits(0).says("ROCm 7.0\n");
}

#[test]
#[ignore = "needs a machine without ROCm: run `cargo xtask test`"]
fn with_no_rocm_installed_an_active_python_environment_is_searched() {
    assert_none_is_installed();
    let (venv, conda) = (scratch(), scratch());
    let in_wheel = "lib/python3.12/site-packages/_rocm_sdk_core/lib/librocm_smi64.so.1";
    let mut command = Command::new(EXAMPLE);
    example(&mut command).env("VIRTUAL_ENV", venv.path()).env("CONDA_PREFIX", conda.path());
    for (release, file) in [
        ("5.7", conda.path().join("lib/librocm_smi64.so.5")),
        ("6.4", conda.path().join(in_wheel)),
        ("7.0", venv.path().join(in_wheel)),
    ] {
        place(release, &file);
        run(&mut command).exits(0).says(&format!("ROCm {release}\n"));
    }
}

#[test]
#[ignore = "needs root: run `cargo xtask test`"]
fn as_root_a_privileged_program_ignores_every_variable() {
    const NOBODY: u32 = 65534;
    // Unlike the folder for temporary files, this one is rarely mounted with `nosuid`.
    let (folder, double) = (tempfile::tempdir_in(unpack::target()).unwrap(), scratch());
    let library = double.path().join("lib/librocm_smi64.so.1");
    place("5.2", &library);
    fs::set_permissions(&double, fs::Permissions::from_mode(0o755)).unwrap();
    for (mode, is_privileged) in [(0o755, false), (0o4755, true), (0o2755, true)] {
        // If this process made the copy, a child that another thread forks could inherit it open
        // for writing, and it could then not be run.
        let program = folder.path().join(format!("example-{mode:o}"));
        run(Command::new("cp").arg(EXAMPLE).arg(&program)).exits(0);
        chown(&program, Some(NOBODY), Some(NOBODY)).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(mode)).unwrap();
        let prefixes = ["ROCM_PATH", "CONDA_PREFIX"].map(|variable| (variable, double.path()));
        for (variable, value) in prefixes.into_iter().chain([(LIBRARY_VARIABLE, &*library)]) {
            let ran = run(example(&mut Command::new(&program)).env(variable, value));
            // A library that is installed here would be found before that of conda.
            let is_found_first = variable != "CONDA_PREFIX";
            assert!(is_privileged || !is_found_first || ran.out.contains("ROCm 5.2\n"), "{ran:?}");
            assert!(!is_privileged || !ran.out.contains("ROCm 5.2\n"), "{ran:?}");
        }
    }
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
    place("6.3", &opt.path().join("rocm/core-7.9/lib/librocm_smi64.so.1"));
    place("7.0", &opt.path().join("rocm/core-7.11/lib/librocm_smi64.so.1"));
    run(&mut command).exits(0).says("ROCm 7.0\n");
}
