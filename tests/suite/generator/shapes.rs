//! Shapes and keys whose effect shows only when the crate runs, on the C double in `tests/shapes/`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use bindsmith_tests::{
    Downstream, Ran, assert_lints_pass, copy_tree, repository, run, scratch, valgrind, write,
};
use tempfile::TempDir;

use super::{bare_project, bindsmith, edit};

/// Builds the double for each of two releases, and the one program that calls both.
fn run_program(start: impl Fn(&str) -> Command) {
    static BUILT: OnceLock<(TempDir, PathBuf)> = OnceLock::new();
    let (project, program) = BUILT.get_or_init(|| {
        let (project, sources) = (scratch(), repository().join("tests/shapes"));
        copy_tree(sources.join("headers"), project.path().join("headers"));
        let header = fs::read_to_string(sources.join("headers/shapes/1/shapes.h")).unwrap();
        let second = format!("#define SHAPES_RELEASE 2\n{header}");
        write(project.path().join("headers/shapes/2/shapes.h"), second);
        bindsmith(project.path(), &["regen"]).exits(0);
        for release in ["1", "2"] {
            let mut cc = Command::new("gcc");
            cc.args(["-shared", "-fPIC", "-pthread", "-o", release]);
            cc.arg(format!("-Iheaders/shapes/{release}"));
            cc.args(fs::read_dir(sources.join("double")).unwrap().map(|file| file.unwrap().path()));
            run(cc.current_dir(project.path())).exits(0);
            let library = project.path().join(release);
            fs::copy(&library, project.path().join(format!("{release}-copy"))).unwrap();
        }
        assert_lints_pass(project.path());
        let main = sources.join("program/main.rs");
        let main = format!("#[path = {main:?}] mod program; fn main() {{ program::main() }}");
        let crates = project.path().join("generated/shapes");
        let program = Downstream::new("shapes-user").on(&crates, &[]).build(&main);
        (project, program)
    });
    for (release, shown) in [("1", "1\n"), ("2", "2 or later\n")] {
        let ran = run(start(program.to_str().unwrap()).arg(project.path().join(release))).exits(0);
        assert_eq!(ran.out, shown);
    }
}

#[test]
fn each_shape_gives_c_and_the_caller_the_right_values() {
    run_program(|program| Command::new(program));
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn each_shape_is_clean_under_valgrind() {
    run_program(valgrind);
}

const API: &str = "status = \"int\"\n[api]\ncrate = \"lib\"\nreviewed = \"1\"\nsession.name = \"Lib\"\n\
    status.success = [0]\n[functions.f]\nname = \"f\"\ndoc = \"Does it.\"\n";

/// Generates a crate for `header`, with more `rules` after those of its function `f`.
fn regen(header: &str, rules: &str) -> (TempDir, Ran) {
    let project = bare_project("1", &format!("{API}{rules}"));
    edit(project.path().join("headers/lib/rules.toml"), "format = 1", "format = 2");
    write(project.path().join("headers/lib/1/lib.h"), header);
    let ran = bindsmith(project.path(), &["regen"]);
    (project, ran)
}

#[test]
fn an_array_of_handles_is_not_taken_for_one_handle() {
    for (param, rule) in [
        ("ports[4]", ""),
        ("ports[]", "params.ports.bound = 4"),
        ("*ports", "params.ports.bound = 4"),
    ] {
        let header = format!("typedef void *port_t; int f(port_t {param});");
        let (project, ran) = regen(&header, &format!("{rule}\n[types.port_t]\nshared = true"));
        ran.exits(0);
        let method =
            fs::read_to_string(project.path().join("generated/lib/src/methods/lib.rs")).unwrap();
        assert!(
            method.contains("Result<Vec<Port>, Error>") && method.contains("= 32;"),
            "{method}"
        );
    }
}

#[test]
fn rules_that_would_give_an_unsound_wrapper_are_refused() {
    let owned = "typedef struct job *job_t; void job_free(job_t job);";
    let owns = "[types.job_t]\ndestructor = \"job_free\"\n";
    let list = "typedef struct { int n; int *a; int *b; } list_t;";
    let lists = "[types.list_t.fields]\na.count = \"n\"\n";
    let allocated =
        "[types.list_t.fields]\na = { count = \"n\", allocated = true }\nb.skip = \"Unused.\"";
    let callback = "int f(int (*visit)(void *data), void *data);";
    for (header, rules, reason) in [
        (format!("{owned} typedef struct {{ job_t job; }} s; int f(s *out);"), owns.into(), "a struct cannot own a handle"),
        (
            "typedef struct a *a_t; typedef struct b *b_t; void b_free(a_t a, b_t b); int f(b_t *b);".into(),
            "[types]\na_t.shared = true\nb_t.destructor = \"b_free\"".into(),
            "whose destructor needs a parent",
        ),
        (format!("{list} int f(const list_t *list);"), format!("{lists}b.count = \"n\""), "needs a `count` of its own"),
        (
            format!("{list} int f(list_t *lists, int *n);"),
            format!("params.lists.count = \"n\"\n{lists}b.skip = \"Unused.\""),
            "nothing provides the array of `a`",
        ),
        (
            "typedef struct tree { int n; struct tree *parts; } tree_t; int f(tree_t *tree);".into(),
            "[types.tree_t]\nfields.parts = { count = \"n\", borrowed = true }".into(),
            "leads back to its own struct",
        ),
        ("typedef struct { const char *name; } s; int f(const s *in);".into(), String::new(), "`nullable = true` if C accepts null"),
        (
            "typedef enum { A } e; typedef struct { union { int a; } u; } s; int f(s *out);".into(),
            "[types.s]\nfields.u = { tag_type = \"e\", cases.A = \"a\" }".into(),
            "so it needs a `tag`",
        ),
        (callback.into(), "params.data.value = 0".into(), "needs `closure = true`"),
        (callback.into(), "params.visit = { closure = true, user_data = \"data\" }".into(), "needs a `stop`"),
        (callback.into(), "params.visit = { closure = true, stop = 1 }".into(), "if it has `user_data`"),
        (
            format!("{list} int f(list_t *list);"),
            format!("params.list.direction = \"inout\"\n{allocated}"),
            "cannot be `allocated`",
        ),
        (
            format!("{list} int f(void (*visit)(const list_t *list));"),
            format!("params.visit.closure = true\n{allocated}"),
            "it is only lent",
        ),
        (format!("{list} int f(list_t *out);"), format!("{lists}b = {{ count = \"n\", capacity = 4 }}"), "need the same `capacity`"),
        (
            format!("{list} int f(list_t *out);"),
            format!("{lists}b = {{ count = \"n\", allocated = true }}"),
            "cannot give anything else to free",
        ),
        (
            format!("{list} typedef struct {{ list_t in; int flags[8]; }} s; int f(const s *in);"),
            format!("{lists}b.skip = \"Unused.\"\n[types.s]\nfields.flags.count = \"in.n\""),
            "needs a `count` of its own",
        ),
        (
            format!("{owned} typedef struct {{ job_t jobs[2]; }} s; int f(const s *in);"),
            format!("{owns}[types.s]\nfields.jobs.borrowed = true"),
            "C would get null",
        ),
        ("typedef struct { const char *names[2]; } s; int f(const s *in);".into(), String::new(), "C would get null"),
        (
            "typedef struct { const char *name; } e; typedef struct { e all[2]; } s; int f(const s *in);".into(),
            "[types.e]\nfields.name.keep = \"String\"".into(),
            "C would get null",
        ),
        (
            "int f(int *cursor, int *items, int *n);".into(),
            "returns = \"Page\"\nparams = { cursor.direction = \"inout\", items.count = \"n\" }".into(),
            "nothing else can be \"inout\"",
        ),
        (
            format!("{owned} int f(job_t *job, int *items, int *n);"),
            format!("returns = \"Made\"\nparams.items.count = \"n\"\n{owns}"),
            "cannot give anything else to free",
        ),
        (
            "typedef enum { A } e; typedef struct { int size, x; } p; typedef struct { e tag; union { p a; } u; } s; int f(const s *in);".into(),
            "[types]\np.fields.size.preset = \"size\"\ns.fields.u = { tag = \"tag\", cases.A = \"a\" }".into(),
            "a union of structs that have a `preset`",
        ),
        ("int f(const char *text);".into(), "params.text.max_length = 2147483647".into(), "must be at most"),
        ("int f(const void *image, long size);".into(), String::new(), "has no shape"),
    ] {
        regen(&header, &rules).1.exits(2).says(reason);
    }
}

#[test]
fn a_closure_whose_pointer_may_have_a_length_gets_a_warning() {
    let header = "int f(void (*take)(const char *bytes, unsigned long length));";
    regen(header, "params.take.closure = true").1.exits(0).says("a number that may be its length");
}

#[test]
fn a_hand_written_handle_that_c_takes_by_pointer_is_passed_by_pointer() {
    let rules =
        format!("{API}params.port.direction = \"in\"\n[types.port_t]\nmanual = \"By hand.\"");
    let project = bare_project("1", &rules);
    write(project.path().join("headers/lib/1/lib.h"), "typedef void *port_t; int f(port_t *port);");
    bindsmith(project.path(), &["regen"]).exits(0);
    let method =
        fs::read_to_string(project.path().join("generated/lib/src/methods/port.rs")).unwrap();
    assert!(method.contains("ptr::from_mut(&mut { self.port_t() })"), "{method}");
}

#[test]
fn the_size_of_each_buffer_has_a_name_of_its_own() {
    let rules =
        format!("{API}returns = \"Both\"\nparams.a.name = \"Out\"\nparams.b.name = \"out\"");
    let project = bare_project("1", &rules);
    write(project.path().join("headers/lib/1/lib.h"), "int f(int a[25000], int b[1]);");
    bindsmith(project.path(), &["regen"]).exits(0);
    let method =
        fs::read_to_string(project.path().join("generated/lib/src/methods/lib.rs")).unwrap();
    for line in [
        "OUT_BYTES: usize = 100000",
        "Out = Buffer::new(OUT_BYTES)",
        "out = Buffer::new(OUTX_BYTES)",
    ] {
        assert!(method.contains(line), "{method}");
    }
}
