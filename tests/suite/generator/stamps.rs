//! With stamps, `regen` skips the libraries that are unchanged, and no others.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Ran, append, copy_tree, read_tree, run, write};

use super::{acme_project, bindsmith, edit};

const RULES: &str = "headers/acme/rules.toml";
const HEADER: &str = "headers/acme/2.0/acme.h";
/// Put into a stamp's summary, which `regen` prints only if it skips the library.
const SKIPPED: &str = "taken from the stamp";

fn regen(root: &Path, more: &[&str]) -> Ran {
    bindsmith(root, &[&["regen", "--stamps", "stamps"], more].concat())
}

fn generate_and_mark_stamp(root: &Path) {
    regen(root, &["--allow-breaking"]).exits(0);
    mark_stamp(root);
}

/// Also checks that the library is skipped while nothing changes.
fn mark_stamp(root: &Path) {
    edit(root.join("stamps/acme.json"), "acme: 1.0", &format!("{SKIPPED}: 1.0"));
    regen(root, &[]).exits(0).says(SKIPPED).says("0 written, 0 removed");
}

#[test]
fn a_change_to_any_input_or_output_is_noticed() {
    let project = acme_project();
    let root = project.path();
    let changes: [&dyn Fn(); 9] = [
        &|| edit(root.join(RULES), "Halves a number.", "Halves a NUMBER."),
        &|| append(root.join(HEADER), "\nint acme_more(void);\n"),
        &|| write(root.join("headers/acme/2.0/stdint.h"), "#include_next <stdint.h>\n"),
        &|| copy_tree(root.join("headers/acme/2.0"), root.join("headers/acme/3.0")),
        &|| write(root.join("templates/acme/guide.md"), "A guide.\n"),
        &|| write(root.join("LICENSE"), "A licence.\n"),
        &|| write(root.join("runtime/Cargo.toml"), "package.name = \"bindsmith-runtime\"\n"),
        &|| edit(root.join("generated/acme/src/lib.rs"), "mod api;", "mod apy;"),
        &|| fs::remove_file(root.join("generated/acme-sys/src/lib.rs")).unwrap(),
    ];
    regen(root, &[]).exits(0);
    for (index, change) in changes.iter().enumerate() {
        mark_stamp(root);
        change();
        assert!(!regen(root, &[]).exits(0).out.contains(SKIPPED), "change {index}");
    }
    regen(root, &["--check"]).exits(0);
}

#[test]
fn another_generator_or_a_damaged_stamp_generates_anew() {
    let project = acme_project();
    let root = project.path();
    generate_and_mark_stamp(root);
    // A copy by this process could still be open for writing in another thread's child.
    let copy = "cp \"$0\" other && echo >> other && ./other regen --stamps stamps";
    let ran = run(Command::new("sh").args(["-c", copy, crate::BINDSMITH]).current_dir(root));
    ran.exits(0).says("acme: 1.0");

    for damaged in ["", "[1]", "{\"inputs\": 1"] {
        write(root.join("stamps/acme.json"), damaged);
        regen(root, &[]).exits(0).says("acme: 1.0");
    }
}

#[test]
fn a_check_trusts_no_stamp() {
    let project = acme_project();
    let root = project.path();
    generate_and_mark_stamp(root);
    // The stamp now claims that there never was such a file.
    let mut stamp: serde_json::Value = read_tree(root.join("stamps"))["acme.json"].parse().unwrap();
    stamp["files"].as_object_mut().unwrap().remove("acme/src/api.rs").unwrap();
    write(root.join("stamps/acme.json"), stamp.to_string());
    fs::remove_file(root.join("generated/acme/src/api.rs")).unwrap();
    regen(root, &["--check"]).exits(1).says("missing: generated/acme/src/api.rs");
}

#[test]
fn a_library_whose_stamp_could_hide_something_gets_none() {
    let additions: [&[u8]; 3] = [
        b"#include \"../../../outside.h\"\n",
        b"#if __has_include(<elsewhere.h>)\n#endif\n",
        b"/* \xb0 */\n",
    ];
    for addition in additions {
        let project = acme_project();
        let root = project.path();
        write(root.join("outside.h"), "");
        write(root.join(HEADER), [addition, &fs::read(root.join(HEADER)).unwrap()].concat());
        regen(root, &[]).exits(0);
        assert!(!root.join("stamps/acme.json").exists());
    }
}

#[test]
fn a_skipped_library_is_still_guarded_and_cleared_of_stale_files() {
    let project = acme_project();
    let root = project.path();
    generate_and_mark_stamp(root);
    let source = root.join("generated/acme/src");
    fs::copy(source.join("api.rs"), source.join("old.rs")).unwrap();
    regen(root, &[]).exits(0).says(SKIPPED).says("removed generated/acme/src/old.rs");

    // A refused run saves a stamp too, which must not let the next one through.
    edit(root.join(RULES), "name = \"touch\"", "name = \"poke\"");
    for _ in 0..2 {
        regen(root, &[]).exits(2).says("--allow-breaking");
    }

    generate_and_mark_stamp(root);
    copy_tree(root.join("headers/acme"), root.join("headers/aaa"));
    edit(root.join("headers/aaa/rules.toml"), "crate = \"acme\"", "crate = \"Acme\"");
    regen(root, &[]).exits(2).says("aaa has a crate called `acme` already");
}
