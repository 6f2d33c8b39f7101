//! How each function of each release is served by the safe crate.

use std::collections::{BTreeMap, BTreeSet};

use super::safe::SafeCrate;
use super::safe::definition::SafeTypeDef;
use crate::history::History;
use crate::names::matches;
use crate::rules::{Exposure, FunctionRule, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Generated,
    Manual,
    Skipped,
    /// It has no wrapper, and no rule says why.
    Raw,
}

pub struct Covered {
    pub status: Status,
    pub reason: Option<String>,
}

/// By function.
pub struct Coverage(pub BTreeMap<String, Covered>);

impl Status {
    pub const ALL: [Self; 4] = [Self::Generated, Self::Manual, Self::Skipped, Self::Raw];

    pub fn word(self) -> &'static str {
        match self {
            Self::Generated => "generated",
            Self::Manual => "manual",
            Self::Skipped => "skipped",
            Self::Raw => "raw",
        }
    }
}

impl Coverage {
    pub fn of(history: &History, rules: &Rules, safe: Option<&SafeCrate>) -> Self {
        let raw = |name: &String| (name.clone(), Covered { status: Status::Raw, reason: None });
        let mut entries: BTreeMap<_, _> = history.functions.0.keys().map(raw).collect();
        let mut mark = |name: &str, status, reason: Option<&str>| {
            let reason = reason.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
            entries.insert(name.into(), Covered { status, reason });
        };
        for (name, function) in history.headers.iter().flat_map(|header| &header.functions) {
            if let Some(reason) = function.form.lacks_shape() {
                mark(name, Status::Skipped, Some(reason));
            }
        }
        // What a later release adds has not been looked at, so no pattern covers it.
        let reviewed = rules
            .api
            .as_ref()
            .map_or_else(|| history.releases.all(), |api| api.reviewed.releases.clone());
        for skipped in &rules.skipped {
            let names =
                reviewed.iter().flat_map(|release| history.headers[*release].functions.keys());
            let names = names.filter(|name| matches(&skipped.pattern, name));
            names.for_each(|name| mark(name, Status::Skipped, Some(&skipped.reason)));
        }
        let mut mark_called = |function: &str, c_names: &BTreeSet<String>| {
            let code = rules.functions.get(function).and_then(FunctionRule::hand_written);
            let is_implemented =
                safe.is_some_and(|safe| safe.implemented_by_hand.contains(function));
            let (status, reason) = match code {
                None => (Status::Generated, None),
                Some(code) if is_implemented => {
                    (Status::Manual, code.reason.peek().map(|reason| &**reason))
                }
                Some(_) => (Status::Raw, None),
            };
            c_names.iter().for_each(|name| mark(name, status, reason));
        };
        if let Some(SafeCrate { wrappers, hooks, types, .. }) = safe {
            for wrapper in wrappers.iter().chain(types.iter().filter_map(SafeTypeDef::destructor)) {
                mark_called(&wrapper.function, &wrapper.c_names);
            }
            for hook in hooks.init.iter().chain(&hooks.shutdown) {
                mark_called(&hook.arm.signature.function, &hook.c_names);
            }
            for function in hooks.describe.iter().map(|describe| &describe.signature.function) {
                mark_called(function, &[function.clone()].into());
            }
        }
        for (name, _) in rules.functions.iter().filter(|(_, rule)| rule.hand_written().is_some()) {
            mark_called(name, &[name.clone()].into());
        }
        for (name, rule) in &rules.functions {
            if let Exposure::Skipped { reason } = &rule.exposure {
                mark(name, Status::Skipped, Some(reason));
            }
        }
        Self(entries)
    }

    pub fn count(&self, status: Status) -> usize {
        self.0.values().filter(|covered| covered.status == status).count()
    }

    /// Such as `3 generated, 1 manual, 0 skipped, 0 raw`.
    pub fn totals(&self) -> String {
        Status::ALL.map(|status| format!("{} {}", self.count(status), status.word())).join(", ")
    }
}
