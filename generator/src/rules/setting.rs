//! Rule keys that remember whether they had an effect.
//!
//! A stage reads a [`Setting`] with `apply` where the key changes the result, and with `peek`
//! where it only looks. A key that was never applied is reported, so none is ignored silently.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::problem::{Position, Problem};

/// The version of a rule file's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A key with no effect is a warning.
    One,
    /// A key with no effect is an error.
    Two,
}

impl Format {
    /// The number of the format that new rule files get.
    pub const NEWEST: i128 = 2;

    pub fn numbered(number: i128) -> Option<Self> {
        match number {
            1 => Some(Self::One),
            2 => Some(Self::Two),
            _ => None,
        }
    }
}

/// One key, as it stands in the rule file.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    /// The function, type or member whose table it is in.
    subject: String,
    at: Position,
    /// What the key is for, as the end of the sentence "It is for …".
    purpose: &'static str,
    format: Format,
    is_applied: AtomicBool,
    /// Why it had no effect, where more is known than its purpose.
    no_effect_reason: OnceLock<String>,
}

impl Key {
    pub(super) fn new(
        name: &'static str,
        subject: &str,
        at: Position,
        purpose: &'static str,
        format: Format,
    ) -> Arc<Self> {
        let (is_applied, no_effect_reason) = Default::default();
        Arc::new(Self {
            name,
            subject: subject.into(),
            at,
            purpose,
            format,
            is_applied,
            no_effect_reason,
        })
    }

    /// Says why it has no effect. The first reason is kept.
    pub(super) fn explain(&self, reason: impl Into<String>) {
        _ = self.no_effect_reason.set(reason.into());
    }

    pub fn is_applied(&self) -> bool {
        self.is_applied.load(Relaxed)
    }

    /// `None` if the key had an effect. `common_cause` explains all such keys of its rule.
    pub fn report(&self, common_cause: Option<&str>) -> Option<Problem> {
        let purpose = || format!("it is for {}", self.purpose);
        let cause = self.no_effect_reason.get().map(String::as_str).or(common_cause);
        (!self.is_applied()).then(|| {
            Problem::new(format!("`{}` has no effect on `{}`", self.name, self.subject))
                .at(self.at)
                .help(cause.map_or_else(purpose, String::from))
        })
    }
}

/// The value of an optional key. Its copies share the record of whether it was applied.
#[derive(Clone, Debug)]
pub struct Setting<T>(Option<(T, Arc<Key>)>);

/// A key that is `true`, or else counts as absent.
pub type Switch = Setting<()>;

impl<T> Default for Setting<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Setting<T> {
    pub(super) fn new(value: Option<T>, key: Arc<Key>) -> Self {
        Self(value.map(|value| (value, key)))
    }

    pub fn key(&self) -> Option<&Key> {
        self.0.as_ref().map(|(_, key)| &**key)
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// The value, for a reader that gives it no effect.
    pub fn peek(&self) -> Option<&T> {
        self.0.as_ref().map(|(value, _)| value)
    }

    /// The value, for a reader that acts on it.
    pub fn apply(&self) -> Option<&T> {
        self.apply_if(|_| true)
    }

    /// The value, if it passes `test`. Only then does it count as applied.
    pub fn apply_if(&self, test: impl FnOnce(&T) -> bool) -> Option<&T> {
        let (value, key) = self.0.as_ref().filter(|(value, _)| test(value))?;
        key.is_applied.store(true, Relaxed);
        Some(value)
    }

    /// Says why it has no effect, should no other reader apply it.
    pub fn explain(&self, reason: impl Into<String>) {
        if let Some(key) = self.key() {
            key.explain(reason);
        }
    }

    /// The same key with another value.
    pub fn map<U>(&self, convert: impl FnOnce(&T) -> Option<U>) -> Setting<U> {
        Setting(self.0.as_ref().and_then(|(value, key)| Some((convert(value)?, key.clone()))))
    }
}

impl<T: Clone> Setting<T> {
    pub fn or(self, fallback: &Self) -> Self {
        if self.is_set() { self } else { fallback.clone() }
    }

    /// For a place where format 1 ignores the key. Applying it there would change the API of a
    /// crate that was generated from such a file.
    pub fn unless_format_1(&self) -> Self {
        if self.key().is_some_and(|key| key.format == Format::One) {
            self.explain("format 1 ignores it here; write `format = 2`, which may change the API");
            return Self::default();
        }
        self.clone()
    }
}

impl Switch {
    /// Whether it is on, for a reader that acts on that.
    pub fn apply_switch(&self) -> bool {
        self.apply().is_some()
    }
}
