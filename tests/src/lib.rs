//! What the end-to-end tests share. `docs/testing.md` says what each of them shows.

mod agreement;
mod double;
mod downstream;
mod facts;
mod files;
mod headers;
mod manual;
mod process;
mod transcript;

pub use agreement::{Subject, assert_agreement};
pub use double::{Built, Double};
pub use downstream::{
    Downstream, assert_lints_pass, cargo, cargo_allowing_warnings, cargo_without_c_compiler,
};
pub use files::{append, copy_tree, read_tree, scratch, write};
pub use headers::{Declared, releases};
pub use manual::examples;
pub use process::{Ran, run, valgrind};
pub use transcript::{Transcript, side_by_side};
pub use unpack::repository;
