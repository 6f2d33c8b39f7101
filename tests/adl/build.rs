//! Builds the double for the target, as a new driver and as an old one.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    let header = "../../headers/adl/18.1/adl.h";
    println!("cargo::rerun-if-changed=double.c\ncargo::rerun-if-changed={header}");
    let variable = |name| env::var(name).unwrap();
    // Cargo names the linker where one is set, which for mingw is the compiler.
    let compiler = env::var("RUSTC_LINKER").unwrap_or("cc".into());
    for (name, flag) in [("new", "-UOLD_DRIVER"), ("old", "-DOLD_DRIVER")] {
        let mut cc = Command::new(&compiler);
        cc.args([
            "-shared", "-fPIC", "-Wall", "-Werror", flag, "-include", header, "double.c", "-o",
        ]);
        cc.arg(Path::new(&variable("OUT_DIR")).join(format!("{name}.dll")));
        assert!(cc.status().is_ok_and(|status| status.success()), "{cc:?} failed");
    }
}
