//! Each form of version probe, and the rules about releases, on invented C libraries.

use std::path::Path;

use bindsmith_tests::{Downstream, append, read_tree, write};

use super::{run_on, shared_library};
use crate::generator::{bare_project, bindsmith, edit};

const VERSIONS: &str = "\
    #define LIB_MAJOR VERSION\n#define LIB_MINOR 4\n
    struct version { const char *name; unsigned short major; unsigned char minor; long build; };
    int lib_struct(struct version *version);
    void lib_pair(int *major, unsigned short *minor);
    int lib_buffer(char *text, unsigned length);
    int lib_fixed(char text[32]);
    int lib_first(unsigned long length, char *text);
    int lib_sized(char *text, unsigned *length);
    int lib_single(int *number);
    int lib_lent(const char **text);
    const char *lib_text(void);
    long lib_number(void);
    int lib_start(void);";

/// The library's C source. `lib_buffer` aborts unless `lib_start` has been called.
const SOURCE: &str = "#include \"lib.h\"\n#include <stdio.h>\n#include <stdlib.h>
    static int is_started;
    int lib_struct(struct version *out) { *out = (struct version){\"x\", LIB_MAJOR, 4, 77}; return 0; }
    void lib_pair(int *major, unsigned short *minor) { *major = LIB_MAJOR, *minor = 4; }
    int lib_buffer(char *text, unsigned length) {
        if (!is_started) abort();
        return snprintf(text, length, \"%d.4.9\", LIB_MAJOR) < 0;
    }
    const char *lib_text(void) { static char text[32]; sprintf(text, \"v%d.4-rc1\", LIB_MAJOR); return text; }
    int lib_lent(const char **text) { *text = lib_text(); return 0; }
    int lib_first(unsigned long length, char *text) { return snprintf(text, length, \"%s\", lib_text()) < 0; }
    int lib_fixed(char text[32]) { return lib_first(32, text); }
    int lib_sized(char *text, unsigned *length) { return lib_first(*length, text); }
    int lib_single(int *number) { *number = LIB_MAJOR; return 0; }
    long lib_number(void) { return LIB_MAJOR * 10000000000; }
    int lib_start(void) { is_started = 1; return 0; }";

#[test]
fn a_version_is_read_from_a_struct_a_string_or_integers() {
    let forms =
        ["struct", "pair", "buffer", "fixed", "first", "sized", "single", "lent", "text", "number"];
    let (project, mut program) = (bindsmith_tests::scratch(), Downstream::new("version-forms"));
    let (root, mut main) = (project.path(), String::new());
    for form in forms {
        let signs = match form {
            "number" => {
                "[releases]\n1.versions = [\"50000000000\"]\n2.versions = [\"20000000000\"]"
            }
            "single" => "macros = [\"LIB_MAJOR\"]",
            "buffer" => "macros = [\"LIB_MAJOR\", \"LIB_MINOR\"]\nneeds_start = true",
            _ => "macros = [\"LIB_MAJOR\", \"LIB_MINOR\"]",
        };
        let folder = root.join(format!("headers/by_{form}"));
        write(
            folder.join("rules.toml"),
            format!(
                "format = 1\nlibrary = {{ header = \"lib.h\", root = \"2\" }}\nload.sonames = [\"lib.so\"]\n\
             [probes.version]\nfunction = \"lib_{form}\"\n{signs}"
            ),
        );
        // The later release has the lower version.
        for (release, major) in [("1", "5"), ("2", "2")] {
            write(folder.join(release).join("lib.h"), VERSIONS.replace("VERSION", major));
        }
        program = program.on(&root.join(format!("generated/by-{form}-sys")), &[]);
        main += &format!(
            "let library = by_{form}_sys::Library::open(&file).unwrap();
             print!(\"{form}: {{}}, \", library.release());
             library.lib_start().unwrap();
             println!(\"{{}}\", library.detect_again().unwrap().release());"
        );
    }
    let printed = bindsmith(root, &["regen"]).exits(0).out;
    assert!(!printed.contains("warning"), "{printed}");
    let program = program.build(&format!(
        "fn main() {{ let file = std::env::var(\"BINDSMITH_LIB_LIBRARY\").unwrap(); unsafe {{ {main} }} }}"
    ));
    for (major, shown) in [("5", "1"), ("2", "2"), ("3", "unknown")] {
        write(root.join("lib.h"), VERSIONS.replace("VERSION", major));
        let line = |form| {
            let at_first = if form == "buffer" { "1 or later" } else { shown };
            format!("{form}: {at_first}, {shown}\n")
        };
        let library = shared_library(root, "lib.so", SOURCE);
        assert_eq!(run_on(&program, &library, "").exits(0).out, forms.map(line).concat());
    }
}

const MODEL: &str = "int get_model(int *model);";
const HEAT: &str = "#define get_model get_model_v2
    struct heat { int degrees; }; int get_heat(struct heat *heat); int get_model(long *model);";

#[test]
fn an_old_symbol_beside_its_successor_is_no_evidence() {
    let project = bare_project("2", "");
    let root = project.path();
    write(root.join("headers/lib/1/lib.h"), MODEL);
    write(root.join("headers/lib/2/lib.h"), HEAT);
    bindsmith(root, &["regen"]).exits(0).says("warning: nothing would show a release after 2");
    let readme = &read_tree(root.join("generated"))["lib-sys/README.md"];
    assert!(readme.contains("`release()` says \"2 or later\""), "{readme}");

    let program = Downstream::new("kept-symbol").on(&root.join("generated/lib-sys"), &[]).build(
        "fn main() { unsafe {
            let (library, mut heat) = (lib_sys::Library::load().unwrap(), Default::default());
            let outcome = library.get_heat(&mut heat).map_err(|error| error.kind());
            println!(\"{} {:?} {outcome:?} {}\", library.release(), library.release().name(), heat.degrees);
        } }",
    );
    let old = "int get_model(int *model) { return 0; }";
    let new = format!(
        "{old} int get_model_v2(long *out) {{ return 0; }} int get_heat(int *out) {{ *out = 45; return 0; }}"
    );
    for (source, expected) in
        [(old, "1 Some(\"1\") Err(NotInRelease) 0\n"), (&new, "2 or later None Ok(0) 45\n")]
    {
        assert_eq!(run_on(&program, &shared_library(root, "lib.so", source), "").out, expected);
    }
}

/// An installation whose library exports only `lib_version` and `exported`.
fn install(prefix: &Path, version: u32, declared: &str, exported: &str) -> String {
    let header = format!("#define LIB_VERSION {version}\nint lib_version(void); {declared}");
    write(prefix.join("include/lib.h"), header);
    let source = format!("int lib_version(void) {{ return {version}; }} {exported}");
    shared_library(prefix, "lib/lib.so", &source);
    prefix.to_str().unwrap().into()
}

#[test]
fn a_bump_needs_no_version_or_optional_function_by_hand() {
    let project = bindsmith_tests::scratch();
    let (root, rules) = (project.path(), project.path().join("headers/lib/rules.toml"));
    let first = install(
        &root.join("a"),
        10,
        "int lib_old(int);",
        "int lib_old(int value) { return value; }",
    );
    let header = format!("{first}/include/lib.h");
    bindsmith(root, &["init", "lib", "1.0", "--header", &header, "--soname", "lib.so"]).exits(0);
    let drafted = std::fs::read_to_string(&rules).unwrap();
    assert!(
        drafted.contains("function = \"lib_version\"") && drafted.contains("[\"LIB_VERSION\"]")
    );

    let declared = "int lib_old(long); int lib_phantom(void);";
    let second =
        install(&root.join("b"), 30, declared, "int lib_old(long value) { return value; }");
    bindsmith(root, &["vendor", "lib", "2.0", "--from", &second]).exits(0).says("exports.txt");
    let record = &read_tree(root.join("headers"))["lib/2.0/exports.txt"];
    assert_eq!(record.lines().skip(1).collect::<Vec<_>>(), ["lib_old", "lib_version"]);
    assert!(!bindsmith(root, &["regen"]).exits(0).out.contains("warning"));

    let program = Downstream::new("recorded").on(&root.join("generated/lib-sys"), &[]).build(
        "fn main() { unsafe {
            let library: lib_sys::v2_0::Library = lib_sys::Library::load().unwrap().cast();
            println!(\"{} {:?}\", library.release(), library.lib_old(7).map_err(|error| error.kind()));
        } }",
    );
    let shown =
        |prefix: &str, stated| run_on(&program, &Path::new(prefix).join("lib/lib.so"), stated).out;
    assert_eq!(shown(&second, ""), "2.0 Ok(7)\n");
    // It takes a scalar alone, but its signature has changed before.
    let third = install(&root.join("c"), 31, "", "int lib_old(long value) { return value; }");
    assert_eq!(shown(&third, ""), "later than 2.0 Err(UnknownAbi)\n");
    assert_eq!(shown(&third, "2.0@31"), "2.0 Ok(7)\n");

    // Its ABI is older than its number says.
    let preview = install(
        &root.join("d"),
        20,
        "int lib_old(int);",
        "int lib_old(int value) { return value; }",
    );
    bindsmith(root, &["vendor", "lib", "9.0", "--from", &preview])
        .exits(0)
        .says("write `\"9.0\".before = \"2.0\"` under [releases]");
    append(&rules, "[releases.\"9.0\"]\nbefore = \"2.0\"\n");
    assert_eq!(bindsmith(root, &["releases", "lib"]).exits(0).out, "1.0\n9.0\n2.0\n");
    append(&rules, "[releases.\"2.0\"]\nbefore = \"9.0\"\n");
    bindsmith(root, &["regen"]).exits(2).says("before itself");
}

#[test]
fn regen_warns_of_a_release_whose_own_fingerprint_is_taken_for_another() {
    let project =
        bare_project("1", "[probes.version]\nfunction = \"version\"\nmacros = \"VERSION\"\n");
    let (root, library) = (project.path(), project.path().join("headers/lib"));
    for (release, ty) in [("1", "int"), ("2", "long")] {
        write(
            library.join(release).join("lib.h"),
            format!("#define VERSION 1\nint version(void); int f({ty});"),
        );
    }
    bindsmith(root, &["regen"]).exits(0).says("nothing tells 1 from 2").says("refused: f");
    append(library.join("rules.toml"), "[releases]\n2.symbols = \"sign\"\n");
    let said = bindsmith(root, &["regen"]).exits(0).says("`macros` are the same in 1 and 2").out;
    assert_eq!(said.matches("warning").count(), 1, "{said}");

    // The recorded exports lack the symbol that the rule names.
    write(library.join("2/exports.txt"), "\u{feff}f\r\n\r\nversion@@LIB_1\r\n");
    bindsmith(root, &["regen"]).exits(0).says("2, by its own fingerprint, is taken for \"1\"");
    write(library.join("2/exports.txt"), "f\n0000000000001139 T version\n");
    bindsmith(root, &["regen"]).exits(2).says("2/exports.txt:2:1: this line is not one symbol");
}

#[test]
fn mistakes_in_the_rules_about_releases_are_reported() {
    let rules = "[probes.version]\nfunction = \"lib_struct\"\nfields = [\"major\"]\n";
    let project = bare_project("1", rules);
    let (root, rules) = (project.path(), project.path().join("headers/lib/rules.toml"));
    write(root.join("headers/lib/1/lib.h"), VERSIONS.replace("VERSION", "1"));
    write(
        root.join("headers/lib/2/lib.h"),
        VERSIONS.replace("VERSION", "2").replace("char minor", "int minor"),
    );
    bindsmith(root, &["regen"]).exits(0);
    let unstable =
        "[functions.lib_text]\nunstable = { after = \"2\", before = \"1\", reason = \"A.\" }";
    for (wrong, message) in [
        ("fields = [\"major\", \"minor\"]", "every release must declare it alike"),
        ("fields = [\"name\"]", "fills no struct with an integer `name`"),
        ("major = \"major\"", "`major` and `minor` go together"),
        ("macros = [\"LIB_MAJRO\"]", "did you mean `LIB_MAJOR`?"),
        (unstable, "`after` must name a release that comes before"),
        ("[functions.lib_text]\nwritten_for = \"1\"", "add `manual`"),
        (
            "[types.version]\nfields.major.also = [\"build.major\"]",
            "leads to no field of `version`",
        ),
    ] {
        edit(&rules, "fields = [\"major\"]", wrong);
        bindsmith(root, &["regen"]).exits(2).says(message);
        edit(&rules, wrong, "fields = [\"major\"]");
    }
}
