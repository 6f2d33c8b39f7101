//! A library that is made of closures and a recording.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::faults::Faults;
use super::question::{FakeLink, Interception};
use super::replay::Replay;
use super::target::Target;
use super::{Catalog, Nature, file};
use crate::detect::Candidates;
use crate::safe::{Session, lock};
use crate::{Error, Release, Shim};

#[derive(Clone)]
pub struct FakeLibrary(pub(super) Arc<FakeState>);

pub(super) struct FakeState {
    pub(super) catalog: &'static Catalog,
    release: Release,
    /// The test's answers, which come first.
    pub(super) answers: Mutex<Answers>,
    /// The crate's own answers for what a test has added to a recording.
    pub(super) overlay: Mutex<Answers>,
    pub(super) replay: Mutex<Replay>,
    /// The crate's own answers, which come after the recording.
    pub(super) defaults: Mutex<Answers>,
    pub(super) faults: Faults,
    /// The methods whose first input is the number of a device, with that device's kind.
    pub(super) device_inputs: Mutex<BTreeMap<&'static str, &'static str>>,
    /// The lowest number of each kind that is above all those in use.
    next_numbers: Mutex<BTreeMap<&'static str, u64>>,
    /// What hand-written modules keep, by its type.
    extensions: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// An `Answer` for each target and method.
pub(super) type Answers = BTreeMap<(Target, &'static str), Arc<dyn Any + Send + Sync>>;

impl FakeLibrary {
    /// A fake of the newest release, with no answer.
    pub fn new(catalog: &'static Catalog) -> Self {
        Self::of_release(catalog, Candidates::newest(&catalog.library.fingerprints))
    }

    fn of_release(catalog: &'static Catalog, candidates: Candidates) -> Self {
        let release = Release { library: catalog.library, candidates };
        let (answers, overlay, replay, defaults, faults, device_inputs, next_numbers, extensions) =
            Default::default();
        Self(Arc::new(FakeState {
            catalog,
            release,
            answers,
            overlay,
            device_inputs,
            replay,
            defaults,
            faults,
            next_numbers,
            extensions,
        }))
    }

    pub fn load(catalog: &'static Catalog, path: &Path) -> Result<Self, Error> {
        let text =
            std::fs::read_to_string(path).map_err(|error| file::io_error("read", path, &error))?;
        Self::parse(catalog, &text)
            .map_err(|error| Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    pub fn parse(catalog: &'static Catalog, text: &str) -> Result<Self, Error> {
        let (candidates, calls) = file::parse(catalog, text)?;
        let fake = Self::of_release(catalog, candidates);
        let replay = Replay::new(&fake, calls)?;
        *lock(&fake.0.replay) = replay;
        Ok(fake)
    }

    /// A session that keeps the fake alive. It does not list what has vanished before.
    pub fn session(&self, time_limit: Option<Duration>) -> Session {
        let link = FakeLink {
            state: Arc::downgrade(&self.0),
            _owner: Some(self.clone()),
            absent: self.0.faults.vanished(),
        };
        self.linked_session(link, time_limit)
    }

    /// A session for the handles that answers hold. If those kept the fake alive, it would never be
    /// dropped.
    pub fn weak_session(&self) -> Session {
        self.linked_session(
            FakeLink { state: Arc::downgrade(&self.0), _owner: None, absent: Vec::new() },
            None,
        )
    }

    fn linked_session(&self, link: FakeLink, time_limit: Option<Duration>) -> Session {
        let (identity, api) = (Weak::as_ptr(&link.state).addr(), self.0.catalog.api);
        let shim = Shim::without_file(identity, self.0.release, api.signatures);
        Session::of_fake(shim, api, time_limit, Interception { fake: Some(link), recorder: None })
    }

    /// Puts the answers that were given so far between those of the test and the recording.
    pub fn keep_as_overlay(&self) {
        let answers = std::mem::take(&mut *lock(&self.0.answers));
        lock(&self.0.overlay).extend(answers);
    }

    /// The faults of a device of this kind apply to these methods, whose first input is its number.
    pub fn take_device_input(&self, kind: &'static str, methods: &[&'static str]) {
        lock(&self.0.device_inputs).extend(methods.iter().map(|method| (*method, kind)));
    }

    /// Whether a call with no answer from a test or a recording may still succeed.
    pub(super) fn has_own_answer(&self, kind: &'static str, method: &'static str) -> bool {
        let mut methods = self.0.catalog.methods.iter();
        methods.any(|own| (own.kind, own.name, own.nature) == (kind, method, Nature::HandWritten))
            || lock(&self.0.defaults).contains_key(&(Target { kind, number: None }, method))
    }

    pub fn has_recording(&self) -> bool {
        !lock(&self.0.replay).is_empty()
    }

    /// Runs `work` without using up the recording.
    pub fn peek<T>(&self, work: impl FnOnce(Session) -> T) -> T {
        let before = lock(&self.0.replay).clone();
        let result = work(self.weak_session());
        *lock(&self.0.replay) = before;
        result
    }

    /// Puts the answers that were given so far behind the recording.
    pub fn keep_as_defaults(&self) {
        let answers = std::mem::take(&mut *lock(&self.0.answers));
        lock(&self.0.defaults).extend(answers);
    }

    /// The last recorded outcome of this method is not repeated, since it is an event.
    pub fn replay_once(&self, method: &'static str) {
        lock(&self.0.replay).unrepeated.push(method);
    }

    /// The first result that was recorded for a method of any one of this kind, without using it up.
    pub fn recorded<T: serde::de::DeserializeOwned>(&self, kind: &str, method: &str) -> Option<T> {
        let text = lock(&self.0.replay).first(kind, method)?;
        super::handles::read(&text, &self.weak_session()).ok()
    }

    /// How many numbers of this kind there are, counting from 0.
    pub fn count(&self, kind: &str) -> u64 {
        lock(&self.0.next_numbers).get(kind).copied().unwrap_or(0)
    }

    /// Counts `number` as in use.
    pub fn reserve(&self, kind: &'static str, number: u64) {
        let mut numbers = lock(&self.0.next_numbers);
        let next = numbers.entry(kind).or_default();
        *next = number.saturating_add(1).max(*next);
    }

    /// A number that is not in use, and at least `lowest`.
    pub fn allot(&self, kind: &'static str, lowest: u64) -> u64 {
        let mut numbers = lock(&self.0.next_numbers);
        let number = numbers.get(kind).map_or(lowest, |next| lowest.max(*next));
        numbers.insert(kind, number.saturating_add(1));
        number
    }

    /// The fake's one value of a hand-written module's type.
    pub fn extension<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut all = lock(&self.0.extensions);
        let own = all.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        own.clone().downcast().expect("it is kept under its own type")
    }
}
