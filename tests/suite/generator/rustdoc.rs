//! What a safe crate's documentation is made from, and the hand-written files that add to it.

use std::fs;
use std::path::Path;

use bindsmith_tests::{read_tree, repository, write};

use super::{acme_project, bindsmith, edit};

fn with_topics(project: &Path, topics: &str) {
    edit(
        project.join("headers/acme/rules.toml"),
        "\n[api]\n",
        &format!("\n[api]\ntopics = {topics}\n"),
    );
}

#[test]
fn topics_order_and_title_generated_and_hand_written_methods() {
    let project = acme_project();
    let (root, templates) = (project.path(), project.path().join("templates/acme"));
    edit(
        root.join("headers/acme/rules.toml"),
        "name = \"doubled\"",
        "name = \"doubled\"\nmodule = \"sums\"",
    );
    with_topics(root, r#"[{ title = "First" }, { module = "sums", title = "Sums of <b>" }]"#);
    write(templates.join("zeta.rs"), "/// # First\nimpl crate::Acme {}\n");
    write(
        templates.join("method-examples.md"),
        "Not shown.\n\n## Acme::doubled\n\n```\nassert!(true);\n```\n",
    );
    bindsmith(root, &["regen"]).exits(0);
    let files = read_tree(root.join("generated/acme"));
    let position = |module| files["src/manual/mod.rs"].find(module).unwrap();
    assert!(
        position("mod zeta") < position("mod wrappers_of_sums")
            && position("mod wrappers_of_sums") < position("mod wrappers_of_acme")
    );
    let sums = &files["src/methods/sums.rs"];
    assert!(
        sums.contains(r"/// # Sums of \<b\>")
            && sums.contains("/// # Examples\n    ///\n    /// ```\n    /// assert!"),
        "{sums}"
    );
    assert!(!sums.contains("Not shown") && files["Cargo.toml"].contains("[dev-dependencies]"));
}

#[test]
fn a_mistake_in_topics_examples_or_machines_is_named() {
    let topics = [
        (r#"[{ module = "none", title = "T" }]"#, "no wrapper is in the module `none`"),
        (r#"[{ title = "T" }]"#, "no hand-written `impl` has this title"),
        ("[]\noptional_crates.serde = \"1.0.0\"", "`serde` cannot be another safe crate"),
    ];
    for (topics, message) in topics {
        let project = acme_project();
        with_topics(project.path(), topics);
        bindsmith(project.path(), &["regen"]).exits(2).says(message).says("rules.toml:");
    }
    let files = [
        (
            "method-examples.md",
            "\n## Acme::dubled\n",
            "method-examples.md:2:1: no rule makes a public method `Acme::dubled`",
        ),
        ("method-examples.md", "## Acme::doubled\n## Acme::doubled\n", "has two sections"),
        ("machines/a.json", "{", "a.json: this is no recording"),
        ("machines/a.json", "{}", "needs a `note`"),
        ("machines/a-b.json", "{}", "cannot be the name of a Rust function"),
    ];
    for (file, text, message) in files {
        let project = acme_project();
        write(project.path().join("templates/acme").join(file), text);
        bindsmith(project.path(), &["regen"]).exits(2).says(message);
    }
}

/// A module from before the generator had these traits must still compile.
#[test]
fn a_trait_that_a_module_implements_is_not_generated() {
    let project = acme_project();
    let kind = || {
        read_tree(project.path().join("generated/acme/src/types"))
            .remove("reading_kind.rs")
            .unwrap()
    };
    let generated = ["Display for", "Default for", "FromStr for", "fn all", "serde::Deserialize"];
    bindsmith(project.path(), &["regen"]).exits(0);
    assert!(generated.iter().all(|item| kind().contains(item)));
    let own = "impl std::fmt::Display for ReadingKind {} impl Default for crate::ReadingKind {} impl FromStr for ReadingKind {}\n\
               impl<'de> Deserialize<'de> for ReadingKind {} impl ReadingKind { fn all() {} }";
    write(project.path().join("templates/acme/own.rs"), own);
    bindsmith(project.path(), &["regen"]).exits(0);
    assert!(generated.iter().all(|item| !kind().contains(item)), "{}", kind());
}

#[test]
fn each_public_method_that_can_fail_says_how() {
    for name in ["amd-adl", "amd-smi", "rocm-rdc", "rocm-smi", "smctrl"] {
        for (path, text) in read_tree(repository().join("generated").join(name).join("src")) {
            for (start, _) in
                text.match_indices("pub fn ").chain(text.match_indices("pub unsafe fn "))
            {
                let (before, signature) =
                    (&text[..start], text[start..].split_once('{').unwrap().0);
                let documentation = before.rsplit_once("\n\n").unwrap().1;
                assert!(
                    !signature.rsplit("->").next().unwrap().starts_with(" Result<")
                        || documentation.contains("# Errors"),
                    "{name}/{path}: {signature}"
                );
            }
        }
    }
}

#[test]
fn a_variant_is_found_by_the_names_that_amd_has_for_it() {
    for (file, alias) in
        [("temperature_type", "Hotspot"), ("clock_type", "Gfx"), ("voltage_type", "Vddgfx")]
    {
        let text =
            fs::read_to_string(repository().join(format!("generated/amd-smi/src/types/{file}.rs")))
                .unwrap();
        let aliases = text.split("alias(").skip(1).filter_map(|rest| rest.split(')').next());
        assert_eq!(
            aliases.filter(|list| list.contains(&format!("{alias:?}"))).count(),
            1,
            "{alias}"
        );
    }
}
