//! What the fakes and recorders of all safe crates share.
//!
//! Each method that can be answered starts by asking [`is_intercepted`], and if so hands its call to
//! a [`Question`]. That goes to the session's recorder, or else to its [`FakeLibrary`].

#![allow(missing_docs, reason = "plumbing whose names say what it is")]

mod answer;
mod catalog;
mod events;
mod faults;
mod file;
mod handles;
mod library;
mod macros;
mod question;
mod recorder;
mod replay;
mod scoped;
mod subject;
mod target;

pub use catalog::{Catalog, Ignored, Method, Named, Recorded, Unrecordable, check_result};
pub use events::EventQueue;
pub use handles::{read_handle, write_handle};
pub use library::FakeLibrary;
pub use question::{Asked, Nature, Question, Step, asked, is_intercepted};
pub(crate) use question::{Interception, while_checking};
pub use recorder::Recorder;
pub use subject::Subject;
pub use target::Receiver;
