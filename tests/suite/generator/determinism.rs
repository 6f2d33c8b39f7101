//! Output depends on the headers, the rules and the generator alone.

use std::process::Command;

use bindsmith_tests::{read_tree, repository, run, scratch};

use super::acme_project;
use crate::BINDSMITH;

#[track_caller]
fn assert_gives_the_committed_crates(command: &mut Command) {
    let out = scratch();
    command.arg("--root").arg(repository()).args(["regen", "--out"]).arg(out.path());
    let warnings = run(command).exits(0).err;
    assert!(!warnings.contains("warning"), "{warnings}");
    let (fresh, committed) = (read_tree(&out), read_tree(repository().join("generated")));
    assert!(fresh.keys().eq(committed.keys()), "{:?}", fresh.keys());
    fresh.iter().for_each(|(name, text)| assert_eq!(*text, committed[name], "{name}"));
}

#[test]
fn an_empty_folder_gets_the_committed_crates_whatever_the_environment() {
    let variables = [("LC_ALL", "tr_TR.UTF-8"), ("BINDGEN_EXTRA_CLANG_ARGS", "-m32"), ("PATH", "")];
    assert_gives_the_committed_crates(Command::new(BINDSMITH).envs(variables).current_dir("/"));
}

#[test]
#[ignore = "needs two libclangs: run `cargo xtask test`"]
fn libclang_14_and_19_give_the_same_bytes() {
    let acme = [14, 19].map(|version| {
        let variables = unpack::tools::libclang(Some(version)).unwrap();
        let with_this_libclang = || {
            let mut command = Command::new(BINDSMITH);
            command.envs(variables.clone());
            command
        };
        assert_gives_the_committed_crates(&mut with_this_libclang());

        // The loader says which one was really used.
        let project = acme_project();
        let ran =
            run(with_this_libclang().arg("regen").env("LD_DEBUG", "files").current_dir(&project))
                .exits(0);
        let loaded = ran
            .err
            .lines()
            .filter(|line| line.contains("calling init") && line.contains("libclang"));
        let loaded: Vec<_> = loaded.collect();
        let is_libclang = |line: &&str| line.contains(&format!("/libclang-{version}/"));
        assert!(!loaded.is_empty() && loaded.iter().all(is_libclang), "{loaded:?}");
        read_tree(project.path().join("generated"))
    });
    assert!(acme[0] == acme[1]);
}
