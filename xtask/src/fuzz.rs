//! `cargo xtask fuzz`.

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::{cargo, hand_over, libclang};

const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=1";
const SEEDS: [&str; 3] = [
    "tests/acme/headers/acme/rules.toml",
    "tests/header-cases/doxygen-comments.h",
    "tests/header-cases/text-in-comments.h",
];

#[derive(clap::Args)]
pub struct Fuzz {
    /// How long to go on
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

impl Fuzz {
    pub fn run(&self) -> Result<ExitCode> {
        if let Some(status) = libclang::restart_if_missing()? {
            return Ok(status);
        }
        let (root, work) = (unpack::repository(), unpack::target().join("fuzz"));
        fs::create_dir_all(work.join("corpus"))?;
        for (index, seed) in SEEDS.iter().enumerate() {
            fs::copy(root.join(seed), work.join(format!("corpus/seed-{index}"))).context(*seed)?;
        }
        fs::write(work.join("dictionary"), dictionary()?)?;

        // With a target named, build scripts are not instrumented.
        let mut fuzzer = cargo("run --package bindsmith-fuzz --target host-tuple --target-dir .");
        fuzzer.arg("--manifest-path").arg(root.join("Cargo.toml")).env("RUSTFLAGS", COVERAGE);
        fuzzer.args(["--", "corpus", "-dict=dictionary", "-max_len=4096", "-timeout=10"]);
        hand_over(fuzzer.arg(format!("-max_total_time={}", self.seconds)).current_dir(work))
    }
}

/// Doxygen's and Markdown's words, and the keys of the rule file.
fn dictionary() -> Result<String> {
    let read = |path| fs::read_to_string(unpack::repository().join(path));
    let (words, schema) = (read("fuzz/words.txt")?, read("headers/rules.schema.json")?);
    let keys =
        schema.split('"').filter(|piece| piece.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
    let all = words.split_whitespace().chain(keys).filter(|word| !word.is_empty());
    Ok(std::collections::BTreeSet::from_iter(all)
        .iter()
        .map(|word| format!("{word:?}\n"))
        .collect())
}
