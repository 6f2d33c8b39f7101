//! Keeps the calls of sessions, and writes them as a recording.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use serde_json::value::RawValue;

use super::file::{self, Line};
use super::question::Interception;
use super::replay::{CallKey, Run};
use super::target::{Receiver, Target};
use super::{Catalog, FakeLibrary, Method};
use crate::detect::Candidates;
use crate::safe::{Session, lock, rejection};
use crate::{Error, ErrorKind};

#[derive(Clone)]
pub struct Recorder {
    catalog: &'static Catalog,
    tape: Arc<Mutex<Tape>>,
}

#[derive(Default)]
struct Tape {
    note: String,
    release: Option<Candidates>,
    calls: Vec<(CallKey, Run)>,
    /// Where in `calls` the newest outcome of each call is.
    newest: BTreeMap<CallKey, usize>,
    /// The real numbers of each kind of handle, in the order in which they were met.
    handles: BTreeMap<&'static str, Vec<u64>>,
    omissions: Vec<Omission>,
    omits_unsupported: bool,
}

/// A method that is not written, or a field that is blanked wherever its results have it.
struct Omission {
    method: String,
    field: Option<String>,
}

impl Recorder {
    pub fn new(catalog: &'static Catalog) -> Self {
        Self { catalog, tape: Arc::default() }
    }

    /// A session like this one, whose calls are kept.
    pub fn record(&self, session: &Session) -> Session {
        lock(&self.tape).release.get_or_insert(session.release().candidates);
        session.intercepted_by(Interception {
            recorder: Some(self.clone()),
            ..session.interception().clone()
        })
    }

    pub fn set_note(&self, note: &str) {
        lock(&self.tape).note = note.into();
    }

    pub fn leave_out(&self, name: &str) -> Result<(), Error> {
        let (method, field) = name
            .split_once('.')
            .map_or((name, None), |(method, field)| (method, Some(field.into())));
        if self.catalog.methods.iter().all(|known| known.name != method) {
            return Err(rejection(format!(
                "{} records no method {method:?}",
                self.catalog.crate_name
            )));
        }
        lock(&self.tape).omissions.push(Omission { method: method.into(), field });
        Ok(())
    }

    pub fn leave_out_unsupported(&self) {
        lock(&self.tape).omits_unsupported = true;
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        std::fs::write(path, self.text()?).map_err(|error| file::io_error("write", path, &error))
    }

    pub fn text(&self) -> Result<String, Error> {
        let fake = (self.catalog.new_fake)();
        let (tape, reader) = (lock(&self.tape), fake.weak_session());
        tape.omissions.iter().try_for_each(|omission| tape.check(omission))?;
        let lines =
            tape.kept(&fake).map(|(key, run)| self.line(key, run, &tape.omissions, &reader));
        let lines = lines.collect::<Result<Vec<_>, _>>()?;
        let release = tape.release.unwrap_or(reader.release().candidates);
        Ok(file::print(self.catalog, &tape.note, release, &lines))
    }

    fn line(
        &self,
        key: &CallKey,
        run: &Run,
        omissions: &[Omission],
        reader: &Session,
    ) -> Result<Line, Error> {
        let mut methods = self.catalog.methods.iter();
        let method =
            methods.find(|method| (method.kind, method.name) == (key.target.kind, key.method));
        let method = method.expect("only the methods of the catalog are recorded");
        let own = omissions.iter().filter(|omission| omission.method == key.method);
        let mut fields = own.filter_map(|omission| omission.field.as_deref());
        let outcome = match &run.outcome {
            Ok(text) => {
                let text = fields
                    .try_fold(text.clone(), |text, field| blanked(&text, field, method, reader))?;
                // JSON has no NaN or infinity. One such result must not spoil the whole file.
                (method.result)(&text, reader).map(|_| text).map_err(|reason| {
                    Error::new(
                        ErrorKind::InvalidData,
                        format!("the result could not be recorded: {reason}"),
                    )
                })
            }
            Err(error) => Err(error.clone()),
        };
        let is_json = "it was written as JSON";
        Ok(Line {
            on: key.target.to_string(),
            call: key.method.into(),
            with: serde_json::from_str(&key.inputs).expect(is_json),
            fails: outcome.clone().err(),
            gives: outcome.ok().map(|text| RawValue::from_string(text).expect(is_json)),
            times: run.times.try_into().ok().filter(|_| run.times > 1),
        })
    }

    /// The target that `receiver` is in this recording.
    pub(super) fn target<R: Receiver>(&self, receiver: &R) -> Target {
        let renumbered = |real: u64| {
            let mut tape = lock(&self.tape);
            let known = tape.handles.entry(R::KIND).or_default();
            let position = known.iter().position(|number| *number == real).unwrap_or(known.len());
            known.extend((position == known.len()).then_some(real));
            position as u64 + 1
        };
        let number = receiver.number_of();
        Target {
            kind: R::KIND,
            number: if R::IS_RENUMBERED { number.map(renumbered) } else { number },
        }
    }

    pub(super) fn keep(
        &self,
        target: Target,
        method: &'static str,
        inputs: String,
        outcome: Result<String, Error>,
    ) {
        let key = CallKey { target, method, inputs };
        let Tape { calls, newest, .. } = &mut *lock(&self.tape);
        match newest.get(&key).map(|index| &mut calls[*index].1) {
            Some(run) if run.outcome == outcome => run.times += 1,
            _ => {
                newest.insert(key.clone(), calls.len());
                calls.push((key, Run { outcome, times: 1 }));
            }
        }
    }
}

impl Tape {
    /// A misspelt field would leave the secret in the file. A result with an empty list proves nothing.
    fn check(&self, Omission { method, field }: &Omission) -> Result<(), Error> {
        let Some(field) = field else { return Ok(()) };
        let own = self.calls.iter().filter(|(key, _)| key.method == method);
        let results: Vec<_> = own.filter_map(|(_, run)| run.outcome.as_ref().ok()).collect();
        let is_whole = |text: &&String| text.contains('{') && !text.contains("[]");
        let is_unknown = results.iter().any(is_whole)
            && !results.iter().any(|text| text.contains(&format!("\"{field}\":")));
        if is_unknown {
            Err(rejection(format!("the results of `{method}` have no field `{field}`")))
        } else {
            Ok(())
        }
    }

    /// The calls that are to be written, for a replay that starts out as `fake`.
    fn kept(&self, fake: &FakeLibrary) -> impl Iterator<Item = &(CallKey, Run)> {
        // A call that was ever supported keeps all its outcomes, since their order counts.
        let is_wanted = |(key, run): &&(CallKey, Run)| {
            !(self.omits_unsupported && run.outcome.as_ref().is_err_and(Error::is_not_supported))
                || fake.has_own_answer(key.target.kind, key.method)
        };
        let wanted: BTreeSet<_> = self.calls.iter().filter(is_wanted).map(|(key, _)| key).collect();
        self.calls.iter().filter(move |(key, _)| {
            let is_named =
                |omission: &Omission| omission.method == key.method && omission.field.is_none();
            wanted.contains(key) && !self.omissions.iter().any(is_named)
        })
    }
}

/// The result `text`, with the first blank that the type of `field` accepts in each such field.
fn blanked(text: &str, field: &str, method: &Method, reader: &Session) -> Result<String, Error> {
    fn replace(value: &mut Value, field: &str, blank: &Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| replace(item, field, blank)),
            Value::Object(fields) => {
                fields.get_mut(field).into_iter().for_each(|own| *own = blank.clone());
                fields.values_mut().for_each(|inner| replace(inner, field, blank));
            }
            _ => {}
        }
    }
    let blanks = [Value::Null, "".into(), 0.into(), Value::Array(Vec::new())];
    let attempt = |blank| {
        let mut value = serde_json::from_str(text).ok()?;
        replace(&mut value, field, blank);
        (method.result)(&value.to_string(), reader).ok()
    };
    blanks.iter().find_map(attempt).ok_or_else(|| {
        rejection(format!(
            "`{}.{field}` cannot be left out, since its type has no blank value",
            method.name
        ))
    })
}

impl PartialEq for Recorder {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tape, &other.tape)
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} calls of {}", lock(&self.tape).calls.len(), self.catalog.crate_name)
    }
}
