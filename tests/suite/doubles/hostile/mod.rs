//! A library that misbehaves gets errors or clamped values.

mod amd_smi;
mod rocm_smi;

use bindsmith_tests::Transcript;
use serde_json::Value;

fn errors(transcript: &Transcript, kind: &str) -> usize {
    transcript.results().filter(|(_, result)| **result == format!("error: {kind}")).count()
}

fn length(value: &Value) -> usize {
    value.as_array().map(Vec::len).or(value.as_str().map(str::len)).unwrap()
}
