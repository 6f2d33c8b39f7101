//! Writes the handles within a value as text, and makes them anew for the session that reads it.
//!
//! Serde passes no context, so the thread has it. Without one, no handle is written or read.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::target::{Receiver, Target};
use super::{Recorder, scoped};
use crate::safe::Session;

thread_local! {
    static WRITING: RefCell<Option<Rc<Writing>>> = const { RefCell::new(None) };
    /// It is always a fake's session, so no number from a file reaches a real library.
    static READING: RefCell<Option<Session>> = const { RefCell::new(None) };
}

struct Writing {
    /// It gives the handles their numbers, if they are written for a recording.
    recorder: Option<Recorder>,
    has_handle: Cell<bool>,
}

/// A value as JSON.
pub(super) struct Json {
    pub(super) text: String,
    pub(super) has_handle: bool,
}

pub(super) fn write(
    value: &impl Serialize,
    recorder: Option<&Recorder>,
) -> serde_json::Result<Json> {
    let writing = Rc::new(Writing { recorder: recorder.cloned(), has_handle: false.into() });
    let text = scoped::with(&WRITING, Some(writing.clone()), || serde_json::to_string(value))?;
    Ok(Json { text, has_handle: writing.has_handle.get() })
}

pub(super) fn read<T: DeserializeOwned>(text: &str, session: &Session) -> serde_json::Result<T> {
    let session = Some(session.clone()).filter(Session::is_fake);
    scoped::with(&READING, session, || serde_json::from_str(text))
}

pub fn write_handle<R: Receiver, S: Serializer>(
    handle: &R,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let outside = || ser::Error::custom("only a recording can hold a device or handle");
    let writing = scoped::get(&WRITING).ok_or_else(outside)?;
    writing.has_handle.set(true);
    let target =
        writing.recorder.as_ref().map_or_else(|| Target::of(handle), |own| own.target(handle));
    serializer.collect_str(&target)
}

/// The session and the number of a handle of type `R`.
pub fn read_handle<'de, R: Receiver, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<(Session, u64), D::Error> {
    let outside = || de::Error::custom("only a recording can hold a device or handle");
    let (session, text) =
        (scoped::get(&READING).ok_or_else(outside)?, String::deserialize(deserializer)?);
    let number = Target::parse(R::KIND, &text).and_then(|target| target.number);
    let number = number
        .ok_or_else(|| de::Error::custom(format!("{text:?} is no `{} 1` or the like", R::KIND)))?;
    session.interception().library().into_iter().for_each(|fake| fake.reserve(R::KIND, number));
    Ok((session, number))
}
