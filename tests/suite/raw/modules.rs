//! Each release's module has that release's names and methods, however they reach it.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Downstream, assert_lints_pass, run, write};
use tempfile::TempDir;

use crate::generator::{bare_project, bindsmith, edit};

const COMMON: &str = "enum mode { ON }; int same(enum mode mode);\n";

/// 2 changes things and adds some, 3 changes them back, 4 removes some, and 5 only adds one.
const HEADERS: [&str; 5] = [
    "#define LIMIT 1\nstruct info { int a; }; int get(struct info *info);",
    "#define LIMIT 2\nstruct info { long a; }; int get(struct info *info);\n#define GONE 1\nint gone(void);",
    "#define LIMIT 1\nstruct info { int a; }; int get(struct info *info);\n#define GONE 1\nint gone(void);",
    "#define LIMIT 1\nstruct info { int a; }; int get(struct info *info);",
    "#define LIMIT 1\nstruct info { int a; }; int get(struct info *info); int fresh(void);",
];

const MAIN: &str = r#"
use lib_sys::{Error, v1, v2, v3, v4, v5};

type Get<L, I> = unsafe fn(&L, *mut I) -> Result<i32, Error>;

/// Gives a type the methods that its release lacks. An inherent method would hide them.
trait Lacks {
    fn gone(&self) {}
    fn fresh(&self) {}
}
impl<T> Lacks for T {}

/// Compiles only if the release has no name that would make these ambiguous.
mod unambiguous {
    mod own {
        pub const GONE: i32 = 7;
    }
    use {lib_sys::v5::*, own::*};
    pub const SUM: i32 = GONE + LIMIT;
}

fn main() {
    let _: Get<v1::Library, v1::info> = v1::Library::get;
    let _: Get<v2::Library, v2::info> = v2::Library::get;
    let _: Get<v3::Library, v1::info> = v3::Library::get;
    let _: Get<v5::Library, v1::info> = v5::Library::get;
    let _: unsafe fn(&v3::Library) -> Result<i32, Error> = v3::Library::gone;
    let _: unsafe fn(&v5::Library) -> Result<i32, Error> = v5::Library::fresh;
    let _: [fn(&v4::Library); 2] = [v4::Library::gone, v4::Library::fresh];
    let _: v5::mode = v1::mode(v2::mode(0).0);
    let sizes = [size_of::<v1::info>(), size_of::<v2::info>(), size_of::<v3::info>()];
    let limits = [v1::LIMIT, v2::LIMIT, v3::LIMIT, v5::LIMIT];
    println!("{sizes:?} {limits:?} {} {}", v3::GONE, unambiguous::SUM);
}
"#;

/// A project whose releases 1, 2 and so on have these headers, with its raw crate generated.
fn generated_from(headers: impl IntoIterator<Item = impl AsRef<[u8]>>) -> TempDir {
    let project = bare_project("1", "");
    let library = project.path().join("headers/lib");
    edit(library.join("rules.toml"), "lib.so", "libown.so");
    for (release, header) in (1..).zip(headers) {
        write(library.join(format!("{release}/lib.h")), header);
    }
    bindsmith(project.path(), &["regen"]).exits(0);
    project
}

/// Whether a release's module takes the one before it with a glob.
fn extends(project: &Path, release: u32) -> bool {
    let module = project.join(format!("generated/lib-sys/src/v{release}/mod.rs"));
    fs::read_to_string(module).unwrap().contains(&format!("pub use crate::v{}::*;", release - 1))
}

#[test]
fn a_module_that_extends_the_one_before_has_exactly_its_own_releases_items() {
    let project = generated_from(HEADERS.map(|header| format!("{COMMON}{header}")));
    let root = project.path();
    assert_eq!([2, 3, 4, 5].map(|release| extends(root, release)), [true, true, false, true]);

    let program = Downstream::new("extended-modules").on(&root.join("generated/lib-sys"), &[]);
    let ran = run(&mut Command::new(program.build(MAIN))).exits(0);
    assert_eq!(ran.out, "[4, 8, 4] [1, 2, 1, 1] 1 8\n");
    assert_lints_pass(root);
}

#[test]
fn a_glob_that_would_bring_in_nothing_causes_no_warning() {
    let project = generated_from(["int a(void);", "long a(void);", "long a(void); int b(void);"]);
    let root = project.path();
    assert_eq!([2, 3].map(|release| extends(root, release)), [false, true]);
    let program = Downstream::new("only-functions").on(&root.join("generated/lib-sys"), &[]);
    program.build("fn main() { _ = (lib_sys::v3::Library::a, lib_sys::v3::Library::b); }");
    assert_lints_pass(root);
}
