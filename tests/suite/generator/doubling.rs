//! Types that each hold two of the one before. They are so deep that a command which visited every
//! path through them would never end.

use std::path::Path;

use bindsmith_tests::{read_tree, scratch, write};

use super::{bare_project, bindsmith};

const DEPTH: u32 = 50;

/// Defines `t1` to `t50`. In `link`, `NEW` stands for each of those, and `OLD` for the one before it.
fn chain(first: &str, link: &str) -> String {
    let links = (1..=DEPTH).map(|level| {
        link.replace("NEW", &format!("t{level}")).replace("OLD", &format!("t{}", level - 1)) + "\n"
    });
    format!("{first}\n{}", links.collect::<String>())
}

/// Vendors two releases of `types`, which includes comparing them, and generates the raw crate.
fn vendor_and_generate(types: &str, functions: &str, rules: &str) -> tempfile::TempDir {
    let (project, source) = (bare_project("1", rules), scratch());
    write(source.path().join("types.h"), types);
    for (release, extra) in [("1", ""), ("2", "int lib_new(void);\n")] {
        write(source.path().join("lib.h"), format!("#include \"types.h\"\n{functions}\n{extra}"));
        let from = source.path().to_str().unwrap();
        bindsmith(project.path(), &["vendor", "lib", release, "--from", from]).exits(0);
    }
    bindsmith(project.path(), &["regen"]).exits(0);
    project
}

fn raw_crate(project: &Path) -> String {
    read_tree(project.join("generated/lib-sys/src")).into_values().collect()
}

const OWN_TYPES: &str = "[parse]\nbind_includes = [\"*\"]\n[vendor]\ndeclarations_only = true\n";

#[test]
fn doubling_records_have_the_compilers_offsets() {
    // `vendor` declares each record anew from its measured offsets, and pads wherever they need it.
    for (link, declared) in [
        ("typedef struct { OLD a, b; } NEW;", "struct { t49 a; t49 b; } t50;"),
        ("typedef union NEW { OLD a, b; } NEW;", "union { t49 a; t49 b; } t50;"),
        (
            "typedef struct __attribute__((packed)) { OLD a; char c; int i; OLD b; } NEW;",
            "struct __attribute__((packed, aligned(1))) { t49 a; char c; int32_t i; t49 b; } t50;",
        ),
        (
            "typedef struct { OLD a, b; char c, d __attribute__((aligned(2))); } NEW;",
            "{ t49 a; t49 b; char c; uint64_t : 8; char d; } t50;",
        ),
    ] {
        // The macro must not redirect the question about `b` to `a`.
        let types = chain("typedef struct { int x; } t0;", link);
        let project = vendor_and_generate(&types, "int lib_get(t50 *out);\n#define b a", OWN_TYPES);
        let header = &read_tree(project.path())["headers/lib/1/lib.h"];
        let words: Vec<_> = header.split_whitespace().collect();
        assert!(words.join(" ").contains(declared), "{header}");
    }
}

#[test]
fn a_doubling_record_whose_offsets_cannot_be_asked_for_is_reported() {
    let types =
        chain("typedef struct { int x; } t0;", "typedef struct { OLD a, b; int c : 3; } NEW;");
    let project = vendor_and_generate(&types, "int lib_get(t50 *out);", "");
    bindsmith(project.path(), &["regen"])
        .exits(0)
        .says("t50")
        .says("bound without its fields: it nests over 100000 fields");
}

#[test]
fn doubling_function_pointers_are_bound_from_the_header_or_from_an_include() {
    for (first, link, pointer) in [
        ("typedef void (*t0)(int);", "typedef void (*NEW)(OLD a, OLD b);", "t50"),
        ("typedef void t0(int);", "typedef OLD *NEW(OLD *a);", "t50 *"),
    ] {
        let functions = format!("int lib_set({pointer} f);\n#define LIB_NONE (({pointer})0)");
        for rules in [OWN_TYPES, ""] {
            let project = vendor_and_generate(&chain(first, link), &functions, rules);
            assert!(raw_crate(project.path()).contains("fn lib_set("), "{link}");
        }
    }
}

#[test]
fn a_long_chain_of_plain_typedefs_is_declared_anew() {
    let types = chain("typedef int t0;", "typedef OLD NEW;");
    let project = vendor_and_generate(&types, "int lib_get(t50 *out);", OWN_TYPES);
    assert!(raw_crate(project.path()).contains("pub type t50 = t49;"));
}
