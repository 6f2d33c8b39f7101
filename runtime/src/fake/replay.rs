//! Checks a recording's calls against the crate, and gives their outcomes in order.

use std::collections::{BTreeMap, VecDeque};

use super::FakeLibrary;
use super::file::{Line, damaged};
use super::target::Target;
use crate::Error;
use crate::safe::Session;

const MOST_DEVICES: u64 = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Replay {
    outcomes: BTreeMap<CallKey, VecDeque<Run>>,
    /// The methods whose last outcome is not repeated.
    pub(super) unrepeated: Vec<&'static str>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CallKey {
    pub(super) target: Target,
    pub(super) method: &'static str,
    /// A JSON array.
    pub(super) inputs: String,
}

/// An outcome that came several times in a row. A result is JSON.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) outcome: Result<String, Error>,
    pub(super) times: u64,
}

impl Replay {
    pub(super) fn new(fake: &FakeLibrary, lines: Vec<Line>) -> Result<Self, Error> {
        let (mut replay, session) = (Self::default(), fake.weak_session());
        for (index, line) in lines.iter().enumerate() {
            let (key, run) = checked(fake, &session, line).map_err(|reason| {
                damaged(format!("call {}, {:?} on {:?}: {reason}", index + 1, line.call, line.on))
            })?;
            key.target.number.into_iter().for_each(|number| fake.reserve(key.target.kind, number));
            replay.outcomes.entry(key).or_default().push_back(run);
        }
        Ok(replay)
    }

    pub(super) fn peek(&self, key: &CallKey) -> Option<Result<String, Error>> {
        Some(self.outcomes.get(key)?.front()?.outcome.clone())
    }

    pub(super) fn next(&mut self, key: &CallKey) -> Option<Result<String, Error>> {
        let runs = self.outcomes.get_mut(key)?;
        let may_end = runs.len() > 1 || self.unrepeated.contains(&key.method);
        let run = runs.front_mut()?;
        let outcome = run.outcome.clone();
        run.times = run.times.saturating_sub(1);
        if run.times == 0 && may_end {
            runs.pop_front();
        }
        Some(outcome)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    pub(super) fn first(&self, kind: &str, method: &str) -> Option<String> {
        let mut all = self.outcomes.iter();
        let (_, runs) = all.find(|(key, _)| (key.target.kind, key.method) == (kind, method))?;
        runs.iter().find_map(|run| run.outcome.clone().ok())
    }
}

fn checked(fake: &FakeLibrary, session: &Session, line: &Line) -> Result<(CallKey, Run), String> {
    let catalog = fake.0.catalog;
    let named = catalog.methods.iter().filter(|method| method.name == line.call);
    let mut fitting =
        named.filter_map(|method| Some((method, Target::parse(method.kind, &line.on)?)));
    let (method, target) = fitting
        .find(|(_, target)| target.number.is_none() == (target.kind == catalog.session))
        .ok_or_else(|| format!("this version of {} has no such method", catalog.crate_name))?;
    if method.is_indexed && target.number >= Some(MOST_DEVICES) {
        return Err("its number is too high for a device".into());
    }
    if line.with.len() != method.inputs.len() {
        return Err(format!(
            "it takes {} inputs, and `with` has {}",
            method.inputs.len(),
            line.with.len()
        ));
    }
    // The position in serde's message would be that within one value.
    let reason = |key, error: serde_json::Error| {
        format!("in `{key}`, {}", error.to_string().split(" at line ").next().unwrap_or_default())
    };
    let inputs =
        line.with.iter().zip(method.inputs).map(|(input, check)| check(input.get(), session));
    let inputs = inputs.collect::<Result<Vec<_>, _>>().map_err(|error| reason("with", error))?;
    let outcome = match (&line.gives, &line.fails) {
        (Some(result), None) => {
            Ok((method.result)(result.get(), session).map_err(|error| reason("gives", error))?)
        }
        (None, Some(error)) => Err(error.clone()),
        _ => return Err("it needs either `gives` or `fails`".into()),
    };
    let key = CallKey { target, method: method.name, inputs: format!("[{}]", inputs.join(",")) };
    Ok((key, Run { outcome, times: line.times.map_or(1, u64::from) }))
}
