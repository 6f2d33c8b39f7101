//! A project outside the checkout that tests itself on a fake, with no C compiler.

use std::collections::BTreeSet;
use std::fs;

use bindsmith_tests::{cargo_without_c_compiler, examples, repository, run, scratch, write};
use serde_json::Value;

#[test]
fn the_example_and_the_manuals_tests_pass() {
    let project = scratch();
    let (root, rocm_smi) = (project.path(), repository().join("generated/rocm-smi"));
    let dependency = format!("rocm-smi = {{ path = {rocm_smi:?}, features = [\"fake\"] }}");
    write(
        root.join("Cargo.toml"),
        format!("[package]\nname = \"alerts\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n"),
    );
    fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    write(root.join("examples/fake.rs"), include_str!("../../example-fake.rs"));
    let blocks = examples("docs/testing-your-program.md")
        .into_iter()
        .filter(|(language, _)| language == "rust");
    let blocks: Vec<_> = blocks.map(|(_, code)| code).collect();
    assert!(blocks[0].contains("#[test]") && blocks[0].lines().count() < 20);
    write(root.join("src/lib.rs"), blocks.concat());

    let tests = blocks.concat().matches("#[test]").count();
    run(&mut cargo_without_c_compiler(root, "test --offline --lib"))
        .exits(0)
        .says(&format!("{tests} passed"));
    let ran = run(&mut cargo_without_c_compiler(
        root,
        "run --offline --example fake --message-format json",
    ))
    .exits(0);
    let steps = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let built: BTreeSet<_> =
        steps.filter_map(|step| step["target"]["name"].as_str().map(String::from)).collect();
    // Other tests may have built the dependencies, with a compiler at hand. None can have used it.
    assert!(built.contains("serde_json") && !built.contains("cc"), "{built:?}");
}
