//! Takes one call of a method to the session's recorder or fake.

use std::cell::RefCell;
use std::sync::{Mutex, Weak};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::answer::Answer;
use super::library::{Answers, FakeState};
use super::replay::CallKey;
use super::target::{Receiver, Target};
use super::{FakeLibrary, Recorder, Subject, handles, scoped};
use crate::safe::{Session, UNANSWERED, lock};
use crate::{Error, ErrorKind};

thread_local! {
    /// The recorder of a call that is running. The calls that this one makes are not recorded.
    static RECORDING: RefCell<Option<Recorder>> = const { RefCell::new(None) };
    /// The type and method whose own code a fake is running.
    static RUNNING: RefCell<Option<(&'static str, &'static str)>> = const { RefCell::new(None) };
    /// Set while a precondition runs. A recording has none of its calls, so they must use none up.
    static CHECKING: RefCell<Option<()>> = const { RefCell::new(None) };
    static ASKED: RefCell<Option<Asked>> = const { RefCell::new(None) };
}

/// What comes between a session's methods and the library. By default, nothing does.
#[derive(Clone, Default)]
pub(crate) struct Interception {
    pub(super) fake: Option<FakeLink>,
    pub(super) recorder: Option<Recorder>,
}

#[derive(Clone)]
pub(super) struct FakeLink {
    pub(super) state: Weak<FakeState>,
    pub(super) _owner: Option<FakeLibrary>,
    /// What had vanished when the session started, in the order of the numbers.
    pub(super) absent: Vec<Target>,
}

impl Interception {
    pub(super) fn library(&self) -> Option<FakeLibrary> {
        self.fake.as_ref()?.state.upgrade().map(FakeLibrary)
    }

    pub(super) fn absent(&self) -> &[Target] {
        self.fake.as_ref().map_or(&[], |link| &link.absent)
    }

    fn idle_recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref().filter(|own| scoped::get(&RECORDING).as_ref() != Some(own))
    }
}

/// Whether `method` must hand its call to a [`Question`], and not run its own code.
pub fn is_intercepted<R: Receiver>(receiver: &R, method: &'static str) -> bool {
    let session = receiver.session_of();
    session.interception().idle_recorder().is_some()
        || session.is_fake() && scoped::get(&RUNNING) != Some((R::KIND, method))
}

pub(crate) fn while_checking<T>(check: impl FnOnce() -> T) -> T {
    scoped::with(&CHECKING, Some(()), check)
}

/// The call that a closure is answering, for the answers that a crate gives itself.
#[derive(Clone)]
pub struct Asked {
    pub session: Session,
    /// The number of its device or handle.
    pub number: u64,
    /// The fake's session.
    pub fake: Subject,
}

/// # Panics
///
/// Outside an answer.
pub fn asked() -> Asked {
    scoped::get(&ASKED).expect("only an answer asks which call it is for")
}

impl Asked {
    /// The numbers of this kind that had vanished when the session started.
    pub fn absent(&self, kind: &str) -> Vec<u64> {
        let absent = self.session.interception().absent().iter();
        absent.filter(|gone| gone.kind == kind).filter_map(|gone| gone.number).collect()
    }
}

/// What a fake does with a method's own code, and which faults apply to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Nature {
    /// It runs first, up to the C call, to check the arguments.
    Wrapper,
    /// A wrapper that asks no device. If it has an answer, it gives that whatever its device does.
    InMemory,
    /// It runs if there is no answer, since it may build on methods that have one.
    HandWritten,
}

/// What a [`Question`] wants done with the call's inputs. `F` is the `dyn FnMut` of an answer.
pub enum Step<'a, F: ?Sized> {
    Run,
    /// Runs the method without the corrections for the library's faults.
    RunUncorrected,
    Answer(&'a mut F),
}

pub struct Question {
    session: Session,
    target: Target,
    method: &'static str,
    nature: Nature,
    recorder: Option<Recorder>,
    /// The inputs as a JSON array, if they can be written.
    inputs: Option<String>,
}

impl Question {
    pub fn new<R: Receiver>(receiver: &R, method: &'static str, nature: Nature) -> Self {
        let session = receiver.session_of();
        let recorder = session.interception().idle_recorder().cloned();
        let target =
            recorder.as_ref().map_or_else(|| Target::of(receiver), |own| own.target(receiver));
        Self { session, target, method, nature, recorder, inputs: None }
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    pub fn set_inputs(&mut self, inputs: &[Option<String>]) {
        let inputs: Option<Vec<_>> = inputs.iter().cloned().collect();
        self.inputs = inputs.map(|inputs| format!("[{}]", inputs.join(",")));
    }

    pub fn ask<F: ?Sized + 'static, T: Serialize + DeserializeOwned>(
        self,
        step: &mut dyn FnMut(Step<'_, F>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(recorder) = &self.recorder else { return self.ask_fake(step) };
        let outcome = scoped::with(&RECORDING, Some(recorder.clone()), || step(Step::Run));
        let written = outcome.as_ref().map(|value| handles::write(value, Some(recorder)));
        let kept = match written {
            Ok(json) => json.ok().map(|json| Ok(json.text)),
            Err(error) => Some(Err(error.clone())),
        };
        if let Some((inputs, kept)) = self.inputs.zip(kept) {
            recorder.keep(self.target, self.method, inputs, kept);
        }
        outcome
    }

    fn ask_fake<F: ?Sized + 'static, T: Serialize + DeserializeOwned>(
        &self,
        step: &mut dyn FnMut(Step<'_, F>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let own_code = Some((self.target.kind, self.method));
        let checked = (self.nature != Nature::HandWritten)
            .then(|| scoped::with(&RUNNING, own_code, || step(Step::RunUncorrected)));
        let function = function_of(checked.and_then(Result::err))?;
        let fake = self.session.interception().library().ok_or_else(|| {
            Error::new(ErrorKind::NoLibrary, "the fake and all its sessions have been dropped")
        })?;
        let admit =
            |asks_device| self.admit(&fake, asks_device).map_err(|error| named(error, function));
        admit(self.nature != Nature::InMemory)?;
        let outcome = (self.ask_closures(&fake, &fake.0.answers, step))
            .or_else(|| self.ask_closures(&fake, &fake.0.overlay, step))
            .or_else(|| self.replayed(&fake).map(|text| self.read(&text?)))
            .or_else(|| self.ask_closures(&fake, &fake.0.defaults, step));
        let outcome = outcome.or_else(|| match self.nature {
            Nature::Wrapper => None,
            Nature::InMemory => admit(true).err().map(Err),
            Nature::HandWritten => answered(scoped::with(&RUNNING, own_code, || step(Step::Run))),
        });
        outcome.unwrap_or_else(|| Err(self.without_answer(function)))
    }

    /// Asks the target's own closure, and then the one for its whole kind.
    fn ask_closures<F: ?Sized + 'static, T: Serialize + DeserializeOwned>(
        &self,
        fake: &FakeLibrary,
        answers: &Mutex<Answers>,
        step: &mut dyn FnMut(Step<'_, F>) -> Result<T, Error>,
    ) -> Option<Result<T, Error>> {
        let find = |target| lock(answers).get(&(target, self.method)).cloned();
        let targets = [Some(self.target), self.target.number.map(|_| self.target.every())];
        let outcome = targets.into_iter().flatten().filter_map(find).find_map(|answer| {
            let answer: &Answer<F> = answer.downcast_ref()?;
            let (session, number) = (self.session.clone(), self.target.number.unwrap_or(0));
            let asked = Asked { session, number, fake: Subject::session(fake.clone()) };
            let ask =
                || answer.run(self.session.time_limit(), |closure| step(Step::Answer(closure)));
            let run = || scoped::with(&RUNNING, None, ask);
            answered(scoped::with(&ASKED, Some(asked), run))
        });
        outcome.map(|outcome| self.rebound(outcome?))
    }

    /// Applies the faults of the whole fake, and if it `asks_device` those of the call's devices.
    fn admit(&self, fake: &FakeLibrary, asks_device: bool) -> Result<(), Error> {
        let first_input = self
            .inputs
            .as_deref()
            .and_then(|list| list.split(['[', ',', ']']).nth(1)?.parse().ok());
        let kind = lock(&fake.0.device_inputs).get(self.method).copied();
        let of_input = kind.map(|kind| Target { kind, number: first_input });
        let devices = [Some(self.target), of_input].into_iter().flatten().filter(|_| asks_device);
        let mut targets = vec![Target { kind: fake.0.catalog.session, number: None }];
        targets.extend(devices.flat_map(|device| [device.every(), device]));
        let is_input = |target: &Target| {
            self.inputs.iter().any(|inputs| inputs.contains(&format!("\"{target}\"")))
        };
        targets
            .extend(fake.0.faults.targets().into_iter().filter(is_input).filter(|_| asks_device));
        targets.dedup();
        targets
            .into_iter()
            .try_for_each(|target| fake.0.faults.admit(target, self.session.time_limit()))
    }

    fn replayed(&self, fake: &FakeLibrary) -> Option<Result<String, Error>> {
        let key =
            CallKey { target: self.target, method: self.method, inputs: self.inputs.clone()? };
        let mut replay = lock(&fake.0.replay);
        if scoped::get(&CHECKING).is_some() { replay.peek(&key) } else { replay.next(&key) }
    }

    /// Moves the handles in a closure's answer to the asking session, whose time limit they need.
    fn rebound<T: Serialize + DeserializeOwned>(&self, value: T) -> Result<T, Error> {
        match handles::write(&value, None) {
            Ok(json) if json.has_handle => self.read(&json.text),
            _ => Ok(value),
        }
    }

    fn read<T: DeserializeOwned>(&self, text: &str) -> Result<T, Error> {
        if let Some(gone) =
            self.session.interception().absent().iter().find(|gone| text == format!("\"{gone}\""))
        {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("the fake {gone} had vanished when the session started"),
            ));
        }
        let listed = self.without_absent(text);
        handles::read(listed.as_deref().unwrap_or(text), &self.session).map_err(|error| {
            Error::new(
                ErrorKind::InvalidData,
                format!("the answer to `{}` cannot be read: {error}", self.method),
            )
        })
    }

    /// If `text` is a list, the same without the handles that vanished before the session started.
    fn without_absent(&self, text: &str) -> Option<String> {
        let absent: Vec<_> =
            self.session.interception().absent().iter().map(|gone| format!("\"{gone}\"")).collect();
        let mut items: Vec<&RawValue> =
            serde_json::from_str(text).ok().filter(|_| !absent.is_empty())?;
        items.retain(|item| absent.iter().all(|gone| gone != item.get()));
        serde_json::to_string(&items).ok()
    }

    fn without_answer(&self, function: Option<&'static str>) -> Error {
        let Self { target, method, .. } = self;
        let inputs = self.inputs.as_deref().and_then(|list| list.get(1..list.len() - 1));
        let message =
            format!("the fake {target} has no answer for {method}({})", inputs.unwrap_or(".."));
        named(Error::new(ErrorKind::NotSupported, message), function)
    }
}

/// The C function that a wrapper was about to call when `stop` ended it. It fails if that was for a
/// bad argument.
fn function_of(stop: Option<Error>) -> Result<Option<&'static str>, Error> {
    let Some(stop) = stop else { return Ok(None) };
    // A test can answer any call, whichever release has it.
    let is_about_release = matches!(stop.kind(), ErrorKind::NotInRelease | ErrorKind::UnknownAbi);
    if is_about_release || stop.message() == UNANSWERED { Ok(stop.function()) } else { Err(stop) }
}

fn answered<T>(outcome: Result<T, Error>) -> Option<Result<T, Error>> {
    Some(outcome)
        .filter(|outcome| !outcome.as_ref().is_err_and(|error| error.message() == UNANSWERED))
}

fn named(error: Error, function: Option<&'static str>) -> Error {
    function.into_iter().fold(error, Error::in_function)
}
