//! The end-to-end tests. `docs/testing.md` is their guide.

mod detection;
mod doubles;
mod fakes;
mod foreign;
mod generator;
mod migration;
mod packaging;
mod projects;
mod raw;
mod released;
mod safe_types;
mod simulated;

const BINDSMITH: &str = env!("CARGO_BIN_EXE_bindsmith-under-test");
const EXAMPLE: &str = env!("CARGO_BIN_EXE_example-under-test");
const PROBE: &str = env!("CARGO_BIN_EXE_gpu-probe-under-test");
const SURVEY: &str = env!("CARGO_BIN_EXE_survey");
const LIBRARY_VARIABLE: &str = "BINDSMITH_ROCM_SMI_LIBRARY";
