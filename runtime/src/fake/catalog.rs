//! What a safe crate says of its methods, so that a recording can be written and checked.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::target::{Receiver, Target};
use super::{FakeLibrary, Nature, Recorder, handles};
use crate::safe::{Api, Session};
use crate::table;

pub struct Catalog {
    pub crate_name: &'static str,
    /// The name of the session's type.
    pub session: &'static str,
    pub library: &'static table::Library,
    pub api: &'static Api,
    pub methods: &'static [Method],
    /// Makes a fake that has the crate's own answers.
    pub new_fake: fn() -> FakeLibrary,
}

/// Reads a value from a recording, and writes it as this version of the crate would.
type Check = fn(&str, &Session) -> serde_json::Result<String>;

pub struct Method {
    pub kind: &'static str,
    pub is_indexed: bool,
    pub nature: Nature,
    pub name: &'static str,
    pub inputs: &'static [Check],
    pub result: Check,
}

pub fn check_result<T: Serialize + DeserializeOwned>(
    text: &str,
    session: &Session,
) -> serde_json::Result<String> {
    Ok(handles::write(&handles::read::<T>(text, session)?, None)?.text)
}

/// The type as which a recording holds an input of type `Input`.
pub trait Recorded<Input> {
    /// `None` if a call with this input cannot be recorded.
    fn write(input: &Input, recorder: Option<&Recorder>) -> Option<String>;

    fn check(text: &str, session: &Session) -> serde_json::Result<String>;
}

impl<T: Serialize + DeserializeOwned, Input: Serialize> Recorded<Input> for T {
    fn write(input: &Input, recorder: Option<&Recorder>) -> Option<String> {
        Some(handles::write(input, recorder).ok()?.text)
    }

    fn check(text: &str, session: &Session) -> serde_json::Result<String> {
        check_result::<T>(text, session)
    }
}

/// For an input that is secret, or differs from run to run. It is written as `null`.
pub struct Ignored;

impl<Input> Recorded<Input> for Ignored {
    fn write(_: &Input, _: Option<&Recorder>) -> Option<String> {
        Some("null".into())
    }

    fn check(text: &str, session: &Session) -> serde_json::Result<String> {
        check_result::<()>(text, session)
    }
}

/// For a closure. A replay would not call it, so the call is not recorded.
pub struct Unrecordable;

impl<Input> Recorded<Input> for Unrecordable {
    fn write(_: &Input, _: Option<&Recorder>) -> Option<String> {
        None
    }

    fn check(_: &str, _: &Session) -> serde_json::Result<String> {
        Err(serde::de::Error::custom("a call that takes a closure cannot be replayed"))
    }
}

/// For a hand-written handle, which is written as its type and number.
pub struct Named;

impl<R: Receiver> Recorded<&R> for Named {
    fn write(input: &&R, _: Option<&Recorder>) -> Option<String> {
        serde_json::to_string(&Target::of(*input).to_string()).ok()
    }

    fn check(text: &str, session: &Session) -> serde_json::Result<String> {
        check_result::<String>(text, session)
    }
}
