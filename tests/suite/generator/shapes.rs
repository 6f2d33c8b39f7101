//! Shapes and keys whose effect shows only when the crate runs, on the C double in `tests/shapes/`.

use std::fs;
use std::process::Command;

use bindsmith_tests::{Downstream, copy_tree, repository, run, scratch, write};

use super::{bare_project, bindsmith};

#[test]
fn each_shape_gives_c_and_the_caller_the_right_values() {
    let (project, sources) = (scratch(), repository().join("tests/shapes"));
    copy_tree(sources.join("headers"), project.path().join("headers"));
    bindsmith(project.path(), &["regen"]).exits(0);
    let library = project.path().join("libshapes.so");
    let mut cc = Command::new("gcc");
    cc.args(["-shared", "-fPIC", "-Iheaders/shapes/1", "shapes.c", "-o"]).arg(&library);
    run(cc.current_dir(sources)).exits(0);
    let program = Downstream::new("shapes-user").on(&project.path().join("generated/shapes"), &[]);
    run(Command::new(program.build(include_str!("../../shapes/program.rs"))).arg(library)).exits(0);
}

const API: &str = "status = \"int\"\n[api]\ncrate = \"lib\"\nreviewed = \"1\"\nsession.name = \"Lib\"\n\
    status.success = [0]\n[functions.f]\nname = \"f\"\ndoc = \"Does it.\"\n";

#[test]
fn an_array_of_handles_is_not_taken_for_one_handle() {
    for (param, rule) in [
        ("ports[4]", ""),
        ("ports[]", "params.ports.bound = 4"),
        ("*ports", "params.ports.bound = 4"),
    ] {
        let project = bare_project("1", &format!("{API}{rule}\n[types.port_t]\nshared = true"));
        write(
            project.path().join("headers/lib/1/lib.h"),
            format!("typedef void *port_t; int f(port_t {param});"),
        );
        bindsmith(project.path(), &["regen"])
            .exits(2)
            .says("only a list that grows can hold handles");
    }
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
