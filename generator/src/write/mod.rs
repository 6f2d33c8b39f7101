//! Compares the output with the disk, and writes what differs, all or nothing.

mod commit;
pub mod folder;
mod lock;
mod staging;
mod survey;

pub use commit::commit;
pub use lock::{LockedFolder, recover};
pub use survey::{Difference, FileState, OutputScope, first_line, is_copy, survey};
