//! What the end-to-end tests share. `docs/testing.md` says what each of them shows.

mod double;
mod downstream;
mod files;
mod headers;
mod process;
mod transcript;

pub use double::{Built, Double};
pub use downstream::Downstream;
pub use files::{copy_tree, read_tree, scratch, write};
pub use headers::{Declared, releases};
pub use process::{Ran, run, valgrind};
pub use transcript::{Transcript, side_by_side};
pub use unpack::repository;
