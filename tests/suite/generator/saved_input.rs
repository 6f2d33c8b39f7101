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
    let ways: [Saving; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|it| u8::try_from(it).unwrap()).collect(),
        |text| text.trim_end().into(),
        |text| text.replace("    ", "\t").replace(" = ", "\t=\t").into(),
        |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into(),
    ];
    for save in ways {
        clean.iter().for_each(|(name, text)| write(library.join(name), save(text)));
        bindsmith(project, &["regen", "--check"]).exits(0);
    }
    for name in ["rules.toml", "2.0/acme.h"] {
        let units = format!("\u{feff}{}", clean[name]);
        write(library.join(name), Vec::from_iter(units.encode_utf16().flat_map(u16::to_le_bytes)));
        bindsmith(project, &["regen"]).exits(2).says(&format!("{name}:1:1: it is in UTF-16"));
        write(library.join(name), &clean[name]);
    }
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
