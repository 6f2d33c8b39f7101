//! What keeps `cargo xtask regen` working while the crates that it mends do not compile.

use std::env;
use std::process::Command;

use bindsmith_tests::{repository, run};

#[test]
fn xtask_depends_on_nothing_generated() {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["tree", "--offline", "--package", "xtask", "--edges", "normal,build"]);
    let tree = run(cargo.current_dir(repository())).exits(0).says("bindgen").out;
    assert!(!tree.contains(repository().join("generated").to_str().unwrap()), "{tree}");
}
