//! Checks that gcc and rustc agree on the sizes, offsets and constants of a header and its raw
//! crate.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith::model::Header;

use crate::facts::{self, Fact};
use crate::{Downstream, run, scratch, write};

const C_HELPERS: &str = include_str!("../agreement/helpers.h");
const RUST_HELPERS: &str = include_str!("../agreement/helpers.rs");

/// A header, and the module that was generated from it.
pub struct Subject {
    /// The header's file.
    pub path: PathBuf,
    /// What the generator read.
    pub model: Header,
    /// Such as `acme_sys::v1_0`.
    pub module: String,
    /// Whether no rule has changed a constant's type, so that the types are compared too.
    pub has_compilers_types: bool,
    /// Extra flags for gcc.
    pub flags: Vec<String>,
}

impl Subject {
    /// The only release of a library in `project`, which has one header.
    pub fn of(project: &Path, library: &str, release: &str, header: &str) -> Self {
        Self {
            path: project.join("headers").join(library).join(release).join(header),
            model: bindsmith::testing::read_header(project, library, release).unwrap(),
            module: format!("{}_sys", library.replace('-', "_")),
            has_compilers_types: true,
            flags: Vec::new(),
        }
    }

    /// Runs gcc in `folder` on `source`, with the header included before it.
    pub(crate) fn gcc(&self, folder: &Path, source: &str, flags: &[&str]) -> crate::Ran {
        write(folder.join("facts.c"), source);
        let mut gcc = Command::new("gcc");
        gcc.args(&self.flags).args(["-w", "-include"]).arg(&self.path).args(flags).arg("facts.c");
        run(gcc.env("LC_ALL", "C").current_dir(folder))
    }

    fn answers(&self, facts: &[Fact]) -> String {
        let shown: String = facts.iter().map(|fact| format!("SHOW({});\n", fact.c)).collect();
        let (folder, source) = (scratch(), format!("{C_HELPERS}int main(void) {{\n{shown}}}\n"));
        self.gcc(folder.path(), &source, &["-o", "facts"]).exits(0);
        run(&mut Command::new(folder.path().join("facts"))).exits(0).out
    }
}

/// Asserts that gcc and rustc give the same values, and returns each C expression with its value.
pub fn assert_agreement(program: Downstream, subjects: &[Subject]) -> Vec<(String, String)> {
    let mut main = format!("#![allow(unused, deprecated)]\n{RUST_HELPERS}fn main() {{\n");
    let mut expected = Vec::new();
    for subject in subjects {
        let (facts, module) = (facts::of(subject), &subject.module);
        // rustc's compile time grows faster than a function's length, so keep the functions short.
        for some in facts.chunks(50) {
            let shown: String = some.iter().map(|fact| format!("show({});\n", fact.rust)).collect();
            writeln!(main, "{{ fn some() {{ use {module} as c; unsafe {{ {shown} }} }} some() }}")
                .unwrap();
        }
        let answers = subject.answers(&facts);
        assert_eq!(answers.lines().count(), facts.len());
        expected.extend(
            facts
                .into_iter()
                .zip(answers.lines())
                .map(|(fact, answer)| (module, fact.c, answer.to_owned())),
        );
    }
    let found = run(&mut Command::new(program.build(&(main + "}")))).exits(0).out;
    assert_eq!(found.lines().count(), expected.len());
    for ((module, fact, gcc), rust) in expected.iter().zip(found.lines()) {
        assert_eq!(rust, gcc, "{module}: {fact}");
    }
    println!("{} facts agree", expected.len());
    expected.into_iter().map(|(_, fact, answer)| (fact, answer)).collect()
}
