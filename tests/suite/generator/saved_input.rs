//! Input as people save it gives the output of a clean file.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use bindsmith_tests::{append, copy_tree, read_tree, scratch, write};

use super::{acme_project, bare_project, bindsmith};

const COMMENTED: &str = "/** Température, in °C.\n *\n * @param heat where\n *     it goes */\nint acme_warm(int heat);\n\
    /** Größe */\n#define ACME_SIZE (1 + \\\n    2 \\\n)\n";

type Saving = fn(&str) -> Vec<u8>;

#[test]
fn encodings_and_line_endings_change_nothing() {
    let folder = acme_project();
    let (project, library) = (folder.path(), folder.path().join("headers/acme"));
    append(library.join("2.0/acme.h"), COMMENTED);
    append(
        library.join("rules.toml"),
        "[functions.acme_warm]  # café\nname = \"warm\"\ndoc = \"\"\"In\n°C.\"\"\"\n",
    );
    bindsmith(project, &["regen"]).exits(0);
    assert!(
        read_tree(project.join("generated"))["acme-sys/src/v2_0/constants.rs"]
            .contains("/// Größe")
    );

    let clean = read_tree(&library);
    let ways: [Saving; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.trim_end().into(),
        |text| text.replace("    ", "\t").replace(" = ", "\t=\t").into(),
        |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into(),
    ];
    for save in ways {
        clean.iter().for_each(|(name, text)| write(library.join(name), save(text)));
        assert_eq!(bindsmith(project, &["regen", "--check"]).exits(0).err, "");
    }
    let save_as_utf16 = |name: &str| {
        let text = format!("\u{feff}{}", clean[name]);
        write(library.join(name), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    };
    save_as_utf16("rules.toml");
    bindsmith(project, &["regen", "--check"]).exits(0);
    // The compiler reads a header itself, and does not accept UTF-16.
    save_as_utf16("2.0/acme.h");
    bindsmith(project, &["regen"])
        .exits(2)
        .says("UTF-16 (LE) byte order mark")
        .says("save it as UTF-8");
}

/// `text` in UTF-8, with a byte that is not UTF-8 in the place of each `?`.
fn with_stray_bytes(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| if byte == b'?' { 0xb0 } else { byte }).collect()
}

/// The file and line that each warning names.
fn warned_places(errors: &str) -> Vec<&str> {
    let warnings = errors.lines().filter_map(|line| line.strip_prefix("warning: "));
    warnings
        .filter_map(|warning| Some(warning.split_once(": bytes that are not UTF-8")?.0))
        .collect()
}

const STRAY_HEADER: &str = "#include \"inner.h\"\n/** Waits 20 µs at 5 ?C. */\nint wait(inner_t *inner);\n\
    /** Is 30 µs?. */\n#define DELAY 30\n";
const STRAY_INCLUDE: &str = "\n\n/** Lasts 40 µs?. */\ntypedef struct { int a; } inner_t;\n";

#[test]
fn a_stray_byte_spoils_nothing_else_and_gives_one_warning_for_its_file() {
    let project = bare_project("1", "");
    let library = project.path().join("headers/lib");
    let rules = fs::read_to_string(library.join("rules.toml")).unwrap();
    write(library.join("rules.toml"), with_stray_bytes(&(rules + "title = \"50 µs?\"\n")));
    write(library.join("1/lib.h"), with_stray_bytes(STRAY_HEADER));
    write(library.join("1/inner.h"), with_stray_bytes(STRAY_INCLUDE));

    let ran = bindsmith(project.path(), &["regen"]).exits(0);
    assert_eq!(
        warned_places(&ran.err),
        ["headers/lib/1/inner.h:3", "headers/lib/1/lib.h:2", "headers/lib/rules.toml:6"]
    );
    let output: String =
        read_tree(project.path().join("generated/lib-sys")).into_values().collect();
    for text in ["20 µs at 5 \u{fffd}C", "30 µs\u{fffd}", "40 µs\u{fffd}", "50 µs\u{fffd}"] {
        assert!(output.contains(text), "{text}");
    }
}

#[test]
fn vendoring_warns_of_the_vendors_files_and_not_of_their_copies() {
    let (project, vendor) = (bare_project("1", ""), scratch());
    let folder = vendor.path().canonicalize().unwrap();
    write(folder.join("lib.h"), with_stray_bytes(STRAY_HEADER));
    write(folder.join("inner.h"), with_stray_bytes(STRAY_INCLUDE));
    let from = folder.to_str().unwrap();
    let ran = bindsmith(project.path(), &["vendor", "lib", "1", "--from", from]).exits(0);
    assert_eq!(warned_places(&ran.err), [format!("{from}/inner.h:3"), format!("{from}/lib.h:2")]);
}

#[test]
fn odd_paths_and_symbolic_links_change_nothing() {
    let (plain, folder) = (acme_project(), scratch());
    bindsmith(plain.path(), &["regen"]).exits(0);
    let (project, store) =
        (folder.path().join("mes \"projets\" d'été"), folder.path().join("mag asin"));
    copy_tree(plain.path().join("headers/acme"), &store);
    fs::create_dir_all(project.join("headers/acme/2.0")).unwrap();
    for name in ["rules.toml", "1.0", "2.0/acme.h"] {
        symlink(store.join(name), project.join("headers/acme").join(name)).unwrap();
    }
    symlink(&project, folder.path().join("link")).unwrap();
    for root in [&project, Path::new("link")] {
        _ = fs::remove_dir_all(project.join("generated"));
        bindsmith(folder.path(), &["regen", "--root", root.to_str().unwrap()]).exits(0);
        assert!(read_tree(project.join("generated")) == read_tree(plain.path().join("generated")));
    }
    let header = store.join("2.0/acme.h");
    bindsmith(
        &project,
        &["init", "other", "1", "--soname", "o.so", "--header", header.to_str().unwrap()],
    )
    .exits(0);
    bindsmith(&project, &["regen"]).exits(0);
}

#[test]
fn releases_are_ordered_by_their_numbers_unless_that_is_ambiguous() {
    let project = bare_project("rocm-6.4", "");
    let add = |name: &str| {
        write(project.path().join("headers/lib").join(name).join("lib.h"), "int f(void);")
    };
    ["6.10", "6.9", "6.4.1", "rocm-6.4"].into_iter().for_each(add);
    bindsmith(project.path(), &["regen"]).exits(0).says("lib: rocm-6.4, 6.4.1, 6.9, 6.10");
    assert!(project.path().join("generated/lib-sys/src/v6_4_1").is_dir());
    add("6.4");
    bindsmith(project.path(), &["regen"])
        .exits(2)
        .says("`6.4` and `rocm-6.4` have the same numbers");
}
