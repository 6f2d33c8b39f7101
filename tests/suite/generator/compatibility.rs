//! `regen` refuses to break a safe API, and the rule that it names keeps it.

use std::fs;
use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Downstream, read_tree, run, write};

use super::{acme_project, bare_project, bindsmith, bump_acme, edit};

fn api(project: &Path) -> Vec<String> {
    let text = fs::read_to_string(project.join("generated/acme/api.toml")).unwrap();
    text.lines()
        .filter(|line| line.starts_with('"'))
        .map(|line| line.split("\", \"").next().unwrap().into())
        .collect()
}

/// Writes the first rule that each line of advice has.
pub fn follow(advice: &str, rules: &Path) {
    let mut all: toml::Table = fs::read_to_string(rules).unwrap().parse().unwrap();
    for (_, line) in advice.lines().filter_map(|line| line.split_once("in the rule `")) {
        let (table, rest) = line.split_once("`, write `").unwrap();
        merge(&mut all, format!("{table}.{}", rest.split('`').next().unwrap()).parse().unwrap());
    }
    fs::write(rules, all.to_string()).unwrap();
}

fn merge(into: &mut toml::Table, from: toml::Table) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(more)) => merge(inner, more),
            (_, value) => _ = into.insert(key, value),
        }
    }
}

#[test]
fn a_bump_that_would_break_programs_is_refused_until_the_named_rules_are_there() {
    let project = acme_project();
    let (root, generated) = (project.path(), project.path().join("generated"));
    bindsmith(root, &["regen"]).exits(0);
    let before = api(root);
    let rules = bump_acme(
        root,
        &[
            ("char label[8];", "char title[8];"),
            ("uint16_t steps[4];", "uint32_t steps[4];"),
            ("    int trim : 5;\n", ""),
            ("uint16_t corners[3]", "uint64_t corners[3]"),
            ("const int32_t *numbers", "const int64_t *numbers"),
            ("acme_modes(uint32_t *modes);", "acme_modes(int zone, uint32_t *modes);"),
            ("acme_status_t acme_length(const char *text, ", "acme_status_t acme_length("),
        ],
    );
    bindsmith(root, &["regen"]).exits(0);
    assert_eq!(api(root), before, "a header alone changes nothing");

    edit(&rules, "reviewed = \"2.0\"", "reviewed = \"3.0\"");
    let written = read_tree(&generated);
    let refusal = bindsmith(root, &["regen"]).exits(2).err;
    insta::assert_snapshot!(refusal);
    assert_eq!(read_tree(&generated), written);
    bindsmith(root, &["regen", "--check"]).exits(1).says("bindsmith regen --allow-breaking");

    follow(&refusal, &rules);
    bindsmith(root, &["regen"]).exits(0);
    assert_eq!(api(root), before);
    let program = Downstream::new("acme-kept").on(&generated.join("acme"), &["serde"]);
    program.build(include_str!("../../acme/program.rs"));
}

#[test]
fn an_edit_of_the_rules_that_breaks_programs_needs_a_flag() {
    let project = acme_project();
    let (root, rules) = (project.path(), project.path().join("headers/acme/rules.toml"));
    bindsmith(root, &["regen"]).exits(0);
    edit(&rules, "name = \"half\"", "name = \"halve\"");
    edit(&rules, "name = \"ReadingKind\"", "name = \"Sort\"");
    edit(&rules, "name = \"touch\", doc = \"Does nothing.\"", "skip = \"No.\"");
    edit(&rules, "limit.unit = \"kibibytes\"", "limit.doc = \"A limit.\"");
    bindsmith(root, &["regen"])
        .exits(2)
        .says("`Acme::half` is renamed `Acme::halve`\n  help: in the rule `functions.acme_half`, write `name = \"half\"`")
        .says("in the rule `types.acme_kind_t`, write `name = \"ReadingKind\"`")
        .says("`Acme::touch` is removed\n  help: restore the rule `functions.acme_touch`")
        .says("from `Bytes` to `u64`\n  help: restore the rule `types.acme_config_t.fields.limit`");
    bindsmith(root, &["regen", "--allow-breaking"]).exits(0);
    bindsmith(root, &["regen", "--check"]).exits(0);

    edit(&rules, "limit.doc = \"A limit.\"", "limit.keep = \"String\"");
    bindsmith(root, &["regen"]).exits(2).says("`u64` cannot be kept as `String`");
}

#[test]
fn a_type_that_c_renames_keeps_its_name_by_also() {
    let project = acme_project();
    let root = project.path();
    bindsmith(root, &["regen"]).exits(0);
    let before = api(root);
    let rules = bump_acme(
        root,
        &[("acme_reading_t;", "acme_sample_t;"), ("acme_reading_t *", "acme_sample_t *")],
    );
    edit(&rules, "reviewed = \"2.0\"", "reviewed = \"3.0\"");
    edit(&rules, "[types]", "[types]\nacme_sample_t.fields.count_union.skip = \"Later.\"");
    bindsmith(root, &["regen"])
        .exits(2)
        .says("in the rule `types.acme_reading_t`, write `also = [\"acme_sample_t\"]`");
    edit(
        &rules,
        "acme_sample_t.fields.count_union.skip = \"Later.\"",
        "acme_reading_t.also = [\"acme_sample_t\"]",
    );
    bindsmith(root, &["regen"]).exits(0);
    assert_eq!(api(root), before);
}

#[test]
fn a_kept_type_is_read_from_the_new_layout_or_fails() {
    let rules = "status = \"int\"\n[api]\ncrate = \"kept\"\nreviewed = \"2\"\nsession.name = \"Kept\"\n\
        status.success = [0]\n[types]\nwide.fields.a.keep = \"u16\"\nlost.fields.b.keep = \"u8\"\n[functions]\n\
        get_wide = { name = \"wide\", doc = \"A.\" }\nget_lost = { name = \"lost\", doc = \"B.\" }\n\
        echo = { name = \"echo\", doc = \"C.\", params.to.keep = \"u16\", params.from.keep = \"u16\" }\n";
    let functions = "int get_wide(int a, struct wide *it); int get_lost(struct lost *it);";
    let old =
        "struct wide { short a; }; struct lost { char a, b; }; int echo(short from, short *to);";
    let new = "struct wide { long a; }; struct lost { char a; }; int echo(long from, long *to); int newer(void);";
    let project = bare_project("2", rules);
    for (release, header) in [("1", old), ("2", new)] {
        write(
            project.path().join(format!("headers/lib/{release}/lib.h")),
            format!("{header}{functions}"),
        );
    }
    bindsmith(project.path(), &["regen"]).exits(0);

    let library = "#include \"headers/lib/2/lib.h\"\n\
        int get_wide(int a, struct wide *it) { it->a = a; return 0; } int get_lost(struct lost *it) { return 0; }\n\
        int echo(long from, long *to) { *to = 2 * from; return 0; } int newer(void) { return 0; }";
    write(project.path().join("lib.c"), library);
    run(Command::new("gcc")
        .args(["-shared", "-fPIC", "lib.c", "-o", "lib.so"])
        .current_dir(&project))
    .exits(0);
    let program = Downstream::new("kept-user").on(&project.path().join("generated/kept"), &[]).build(
        "fn main() {
            let it = kept::Kept::init().unwrap();
            assert_eq!((it.wide(65535).unwrap().a, it.echo(300).unwrap()), (65535_u16, 600_u16));
            let errors = [it.wide(65536).unwrap_err(), it.echo(40000).unwrap_err(), it.lost().unwrap_err()];
            println!(\"{:?}\", errors.map(|it| it.kind()));
        }",
    );
    run(Command::new(program).env("BINDSMITH_LIB_LIBRARY", project.path().join("lib.so")))
        .exits(0)
        .says("[InvalidData, InvalidData, NotInRelease]");
}

#[test]
fn parameters_of_one_type_keep_their_order() {
    let api = "[api]\ncrate = \"lib\"\nreviewed = \"2\"\nsession.name = \"Lib\"\n\
        [functions.span]\nname = \"span\"\ndoc = \"Measures.\"\n";
    let folder = bare_project("2", api);
    let (project, library) = (folder.path(), folder.path().join("headers/lib"));
    write(library.join("2/lib.h"), "int span(int low, int high);");
    bindsmith(project, &["regen"]).exits(0);
    write(library.join("3/lib.h"), "int span(int high, int low); void other(void);");
    edit(library.join("rules.toml"), "reviewed = \"2\"", "reviewed = \"3\"");
    bindsmith(project, &["regen"]).exits(0);
    let wrapper = &read_tree(project.join("generated"))["lib/src/methods/lib.rs"];
    assert!(
        ["span(&self, low: i32, high: i32)", "((low, high))", "((high, low))"]
            .iter()
            .all(|text| wrapper.contains(text)),
        "{wrapper}"
    );

    write(library.join("1/lib.h"), "int span(int high, int low);");
    bindsmith(project, &["regen"])
        .exits(2)
        .says("`Lib::span` takes (high, low) in place of (low, high)");
    bindsmith_tests::append(library.join("rules.toml"), "params.low.first = true\n");
    bindsmith(project, &["regen"]).exits(0);
}
