//! What the `survey` program printed, and how runs on several releases compare.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use serde_json::Value;

/// One run of `survey`.
pub struct Transcript {
    /// Each wrapper call, in order.
    calls: Vec<WrapperCall>,
}

struct WrapperCall {
    /// The call as it is written in `survey`.
    expression: String,
    /// The C calls that a double printed during it.
    c_calls: Vec<String>,
    result: Value,
}

/// One line of a snapshot: a field of a result, or the C calls of a wrapper.
struct SnapshotLine {
    key: String,
    text: String,
}

impl Transcript {
    /// Parses its standard output, skipping anything that a vendor's library printed there.
    pub fn parse(output: &str) -> Self {
        let mut calls = Vec::new();
        let mut traced = Vec::new();
        for line in output.lines() {
            if let Some(call) = line.strip_prefix("# ") {
                traced.extend(Some(call.to_owned()).filter(|call| !traced.contains(call)));
            } else if let Some((call, result)) = line.split_once(" => ") {
                let result = serde_json::from_str(result).unwrap();
                let c_calls = std::mem::take(&mut traced);
                calls.push(WrapperCall { expression: call.into(), c_calls, result });
            }
        }
        assert_eq!(
            calls.last().map(|last| &*last.expression),
            Some("the end"),
            "the survey was cut short"
        );
        Self { calls }
    }

    /// The result of a call. An error is a string: `error: ` and its kind.
    #[track_caller]
    pub fn result(&self, call: &str) -> &Value {
        let found = self.calls.iter().find(|entry| entry.expression == call);
        &found.unwrap_or_else(|| panic!("no call {call}")).result
    }

    /// Every call, with its result.
    pub fn results(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.calls.iter().map(|call| (&*call.expression, &call.result))
    }

    /// The C functions that a double saw.
    pub fn functions(&self) -> BTreeSet<&str> {
        self.calls
            .iter()
            .flat_map(|entry| &entry.c_calls)
            .filter_map(|call| call.split('(').next())
            .collect()
    }

    /// Each field of each result, and what C was called with, as a key and a text.
    fn lines(&self) -> Vec<SnapshotLine> {
        let mut lines = Vec::new();
        for WrapperCall { expression, c_calls, result } in &self.calls {
            if !c_calls.is_empty() {
                lines.push(SnapshotLine {
                    key: format!("{expression} calls"),
                    text: c_calls.join(", "),
                });
            }
            flatten(expression, result, &mut lines);
        }
        lines
    }
}

fn flatten(key: &str, value: &Value, lines: &mut Vec<SnapshotLine>) {
    const SHORT: usize = 100;
    let text = value.to_string().replace('"', "");
    match value {
        Value::Object(fields) if text.len() > SHORT => {
            fields.iter().for_each(|(name, field)| flatten(&format!("{key}.{name}"), field, lines));
        }
        Value::Array(items) if items.len() > 2 && items.iter().all(|item| *item == items[0]) => {
            flatten(&format!("{key}[each of {}]", items.len()), &items[0], lines);
        }
        Value::Array(items) if text.len() > SHORT && items[0].is_object() => {
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| flatten(&format!("{key}[{at}]"), item, lines));
        }
        _ => lines.push(SnapshotLine { key: key.into(), text }),
    }
}

/// A line for each key and value, naming the releases unless all have that value.
pub fn side_by_side(runs: &[(String, Transcript)]) -> String {
    let lines: Vec<_> = runs.iter().map(|(_, transcript)| transcript.lines()).collect();
    let mut keys: Vec<&String> = Vec::new();
    for run in lines.iter().rev() {
        let mut next = 0;
        for SnapshotLine { key, .. } in run {
            // Most keys follow the same key in every release.
            if keys.get(next) == Some(&key) {
                next += 1;
                continue;
            }
            next = 1 + keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                keys.insert(next, key);
                next
            });
        }
    }
    let texts: Vec<HashMap<_, _>> = lines
        .iter()
        .map(|run| run.iter().rev().map(|line| (&line.key, &line.text)).collect())
        .collect();
    let release = |index: usize| &runs[index].0;
    let mut text = String::new();
    for key in keys {
        let value = |index: usize| texts[index].get(key);
        let indices: Vec<usize> = (0..runs.len()).collect();
        for run in indices.chunk_by(|a, b| value(*a) == value(*b)) {
            let (first, last) = (release(run[0]), release(run[run.len() - 1]));
            let releases = match run.len() {
                length if length == runs.len() => String::new(),
                1 => format!(" [{first}]"),
                _ => format!(" [{first} to {last}]"),
            };
            value(run[0])
                .into_iter()
                .for_each(|value| writeln!(text, "{key}{releases}: {value}").unwrap());
        }
    }
    text
}
