//! The part of a fake that a test is changing.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::FakeLibrary;
use super::answer::Answer;
use super::faults::Fault;
use super::target::{Receiver, Target};
use crate::ErrorKind;
use crate::safe::lock;

/// A fake's session, one of its devices or handles, or all those of one kind.
#[derive(Clone)]
pub struct Subject {
    pub library: FakeLibrary,
    target: Target,
}

impl Subject {
    pub fn session(library: FakeLibrary) -> Self {
        Self { target: Target { kind: library.0.catalog.session, number: None }, library }
    }

    /// Without a number, it is every one of that kind.
    pub fn other(&self, kind: &'static str, number: Option<u64>) -> Self {
        Self { library: self.library.clone(), target: Target { kind, number } }
    }

    /// # Panics
    ///
    /// If `receiver` is not from this fake.
    #[track_caller]
    pub fn of<R: Receiver>(&self, receiver: &R) -> Self {
        assert!(
            receiver.session_of() == self.library.weak_session(),
            "this {} is not from this fake",
            R::KIND
        );
        Self { library: self.library.clone(), target: Target::of(receiver) }
    }

    /// # Panics
    ///
    /// If it stands for every one of its kind.
    #[track_caller]
    pub fn number(&self) -> u64 {
        let kind = self.target.kind;
        self.target
            .number
            .unwrap_or_else(|| panic!("this stands for every {kind}, and not for one"))
    }

    /// Whether it stands for the one that has this number.
    pub fn includes(&self, number: u64) -> bool {
        self.target.number.is_none_or(|own| own == number)
    }

    /// The one of this kind that was added or recorded with this number.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn device(&self, kind: &'static str, index: u32) -> Self {
        let count = self.library.count(kind);
        assert!(u64::from(index) < count, "there is no device {index}: the fake has {count}");
        self.other(kind, Some(index.into()))
    }

    /// A new one of this kind, whose number is at least `lowest`.
    pub fn add(&self, kind: &'static str, lowest: u64) -> Self {
        self.other(kind, Some(self.library.allot(kind, lowest)))
    }

    /// `F` is the `dyn FnMut` of the method's signature.
    pub fn answer<F: ?Sized + Send + 'static>(&self, method: &'static str, answer: Box<F>) {
        let answer = Arc::new(Answer::new(answer));
        // The closure that it replaces may own handles, whose drop calls the fake.
        let replaced = lock(&self.library.0.answers).insert((self.target, method), answer);
        drop(replaced);
    }

    pub fn set_failure(&self, failure: Option<ErrorKind>) {
        self.change(|fault| fault.failure = failure);
    }

    pub fn set_hung(&self, is_hung: bool) {
        self.change(|fault| fault.is_hung = is_hung);
    }

    pub fn vanish(&self) {
        self.change(|fault| fault.has_vanished = true);
    }

    pub fn await_stuck_call(&self, timeout: Duration) -> bool {
        self.library.0.faults.await_stuck_call(self.target, timeout)
    }

    fn change(&self, change: impl FnOnce(&mut Fault)) {
        self.library.0.faults.change(self.target, change);
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.target)
    }
}
