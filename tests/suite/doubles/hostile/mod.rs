//! A library that misbehaves gets errors or clamped values.

mod amd_smi;
mod rocm_smi;

use bindsmith_tests::{Built, Transcript};
use serde_json::Value;

use super::survey;

/// Most of valgrind's time goes into translating the program, so behaviours share a run unless one
/// would end a call before another could affect it.
const COMBINED: [&str; 5] = [
    "enums bool unterminated growth changing",
    "counts bad-utf8",
    "numbers huge-count",
    "null",
    "status",
];

/// Asserts that valgrind finds no fault, and sees the results of a run without it.
fn assert_clean_under_valgrind(double: &Built, behaviours: &str) {
    let [plain, checked] = [false, true].map(|is_checked| survey(double, behaviours, is_checked));
    assert!(plain.results().eq(checked.results()), "{behaviours}");
}

fn errors(transcript: &Transcript, kind: &str) -> usize {
    transcript.results().filter(|(_, result)| **result == format!("error: {kind}")).count()
}

fn length(value: &Value) -> usize {
    value.as_array().map(Vec::len).or(value.as_str().map(str::len)).unwrap()
}
