//! Seeded random function signatures. Rust calls each function of a library that gcc built, and
//! both sides must see the values that they see when C makes the same call.

mod header;
mod programs;
mod random;

use std::env;
use std::process::Command;

use bindsmith_tests::{Downstream, run, scratch, write};
use fastrand::Rng;

use super::{compile, init};
use crate::generator::bindsmith;
use random::Interface;

#[test]
fn rust_and_gcc_agree_on_each_call() {
    let seed = env::var("BINDSMITH_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let interface = Interface::new(&mut random);
    let (folder, text) = (scratch(), header::text(&interface, random));
    let project = folder.path();
    println!("seed {seed}:\n{text}");
    write(project.join("calls.h"), &text);
    init(project, "calls", &project.join("calls.h"), &[]).exits(0);
    bindsmith(project, &["regen"]).exits(0);

    let model = bindsmith::testing::read_header(project, "calls", "1.0").unwrap();
    let (bound, left_out): (Vec<_>, Vec<_>) = (0..interface.functions.len())
        .partition(|index| model.functions.contains_key(&format!("function{index}")));
    for index in &left_out {
        let reason = &model.left_out[&format!("function{index}")];
        assert!(reason.contains("passes a record that"), "function{index}: {reason}");
    }
    assert!(left_out.len() * 4 < bound.len(), "{:#?}", model.left_out);

    compile(project, &programs::library(&interface), "libcalls.so", &["-Wno-psabi"]);
    let program = Downstream::new("random-signatures")
        .on(&project.join("generated/calls-sys"), &[])
        .build(&programs::caller(&interface, &bound));
    run(Command::new(program).arg(project.join("libcalls.so")))
        .exits(0)
        .says(&format!("{} calls agree", bound.len()));
}
