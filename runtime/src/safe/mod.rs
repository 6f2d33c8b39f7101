//! The mechanics that generated safe wrappers share.

#![allow(missing_docs, reason = "plumbing whose names say what it is")]

mod access;
mod api;
mod arguments;
mod array;
mod buffer;
mod call;
mod call_state;
mod claim;
mod closure;
mod devices;
mod enumeration;
mod folder;
mod handle;
mod integers;
#[cfg(feature = "fake")]
mod intercepted;
mod list_fields;
mod lists;
mod loaded;
mod lock;
mod names;
mod place;
mod pointer;
mod process;
mod record;
mod resource;
mod results;
mod session;
#[cfg(feature = "tracing")]
mod span;
mod store;
mod tag;
mod value;

pub use access::Access;
pub use api::{Api, Describe, Folders, KeepRunning, Meaning, Needs, Statuses};
pub use buffer::Buffer;
pub use call::Call;
pub use closure::Closures;
pub use devices::DeviceKey;
pub use enumeration::{Variants, decode_flags, each_bit, encode_flags};
pub use list_fields::ListField;
pub use loaded::{never_shut_down, without_sessions};
pub use lock::lock;
#[cfg(feature = "fake")]
pub(crate) use lock::{CallLock, WaitBudget};
pub use names::Names;
pub use place::{Kind, Place, Pointee, at};
pub use record::{Field, Record};
pub use resource::Resource;
pub use session::Session;
pub use store::{Slot, Store};
pub use value::{Decode, Encode, Value};

pub use crate::load::pin;
pub use crate::report::report;
use crate::table::Span;
use crate::{Error, ErrorKind, Release};

/// An error of a hand-written module's own.
pub fn error(kind: ErrorKind, function: &'static str, message: impl Into<String>) -> Error {
    Error::new(kind, message).in_function(function)
}

/// A failure that a hand-written module finds, in a check that serves several C functions.
pub fn failure(kind: ErrorKind, message: &str) -> Error {
    Error::new(kind, message)
}

/// An argument that a hand-written module rejects, with no C function in sight.
pub fn rejection(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// The same failure, of which a hand-written module knows more.
pub fn explained(error: Error, kind: ErrorKind, message: impl Into<String>) -> Error {
    error.explained(kind, message.into())
}

pub(crate) const UNANSWERED: &str = "the fake has no answer for this call";

/// What a call gives on a fake in place of entering C. An answer that gives this leaves the call to
/// the next answer.
#[cold]
pub fn unanswered() -> Error {
    Error::new(ErrorKind::NotSupported, UNANSWERED)
}

/// Whether the library is held to any of these releases, for what no table describes.
pub fn is_held_to(release: &Release, releases: Span) -> bool {
    release.indices().any(|index| releases.contains(index))
}

/// What the candidate releases say about one fact.
enum Verdict<T> {
    Agreed(T),
    /// No candidate has it.
    Absent,
    Disputed,
}

/// Holds the candidates' answers against each other. `reconcile` gives what two answers share.
fn verdict<T>(
    release: &Release,
    answers: impl Iterator<Item = (Span, T)> + Clone,
    reconcile: impl Fn(T, T) -> Option<T>,
) -> Verdict<T> {
    let each = release.indices().map(|index| {
        let answer = answers.clone().find(|(span, _)| span.contains(index));
        answer.map_or(Verdict::Absent, |(_, answer)| Verdict::Agreed(answer))
    });
    let combined = each.reduce(|a, b| match (a, b) {
        (Verdict::Agreed(a), Verdict::Agreed(b)) => {
            reconcile(a, b).map_or(Verdict::Disputed, Verdict::Agreed)
        }
        (Verdict::Absent, Verdict::Absent) => Verdict::Absent,
        _ => Verdict::Disputed,
    });
    combined.unwrap_or(Verdict::Absent)
}

fn if_equal<T: PartialEq>(a: T, b: T) -> Option<T> {
    (a == b).then_some(a)
}
