//! What the `survey` program printed, and how runs on several releases compare.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value;

/// One run of `survey`.
pub struct Transcript {
    /// Each wrapper call, in order.
    calls: Vec<(String, Vec<String>, Value)>,
}

impl Transcript {
    /// Parses its standard output, skipping anything that a vendor's library printed there.
    pub fn parse(output: &str) -> Self {
        let mut calls: Vec<(String, _, _)> = Vec::new();
        let mut traced = Vec::new();
        for line in output.lines() {
            if let Some(call) = line.strip_prefix("# ") {
                traced.extend(Some(call.to_owned()).filter(|call| !traced.contains(call)));
            } else if let Some((call, result)) = line.split_once(" => ") {
                let result = serde_json::from_str(result).unwrap();
                calls.push((call.into(), std::mem::take(&mut traced), result));
            }
        }
        assert_eq!(calls.last().map(|it| &*it.0), Some("the end"), "the survey was cut short");
        Self { calls }
    }

    /// The result of a call. An error is a string: `error: ` and its kind.
    #[track_caller]
    pub fn result(&self, call: &str) -> &Value {
        &self.calls.iter().find(|it| it.0 == call).unwrap_or_else(|| panic!("no call {call}")).2
    }

    /// Every call, with its result.
    pub fn results(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.calls.iter().map(|(call, _, result)| (&**call, result))
    }

    /// The C functions that a double saw.
    pub fn functions(&self) -> BTreeSet<&str> {
        self.calls.iter().flat_map(|it| &it.1).filter_map(|call| call.split('(').next()).collect()
    }

    /// Each field of each result, and what C was called with, as a key and a text.
    fn facts(&self) -> Vec<(String, String)> {
        let mut facts = Vec::new();
        for (call, traced, result) in &self.calls {
            if !traced.is_empty() {
                facts.push((format!("{call} calls"), traced.join(", ")));
            }
            flatten(call, result, &mut facts);
        }
        facts
    }
}

fn flatten(key: &str, value: &Value, facts: &mut Vec<(String, String)>) {
    const SHORT: usize = 100;
    let text = value.to_string().replace('"', "");
    match value {
        Value::Object(fields) if text.len() > SHORT => {
            fields.iter().for_each(|(name, it)| flatten(&format!("{key}.{name}"), it, facts));
        }
        Value::Array(items) if items.len() > 2 && items.iter().all(|it| *it == items[0]) => {
            flatten(&format!("{key}[each of {}]", items.len()), &items[0], facts);
        }
        Value::Array(items) if text.len() > SHORT && items[0].is_object() => {
            items
                .iter()
                .enumerate()
                .for_each(|(at, it)| flatten(&format!("{key}[{at}]"), it, facts));
        }
        _ => facts.push((key.into(), text)),
    }
}

/// A line for each fact and value, naming the releases unless all have that value.
pub fn side_by_side(runs: &[(String, Transcript)]) -> String {
    let facts: Vec<_> = runs.iter().map(|(_, transcript)| transcript.facts()).collect();
    let mut keys: Vec<&String> = Vec::new();
    for run in facts.iter().rev() {
        let mut next = 0;
        for (key, _) in run {
            next = 1 + keys.iter().position(|it| *it == key).unwrap_or_else(|| {
                keys.insert(next, key);
                next
            });
        }
    }
    let mut text = String::new();
    for key in keys {
        let value = |index: usize| facts[index].iter().find(|it| it.0 == *key).map(|it| &it.1);
        let indices: Vec<usize> = (0..runs.len()).collect();
        for run in indices.chunk_by(|a, b| value(*a) == value(*b)) {
            let (first, last) = (&runs[run[0]].0, &runs[run[run.len() - 1]].0);
            let releases = match run.len() {
                length if length == runs.len() => String::new(),
                1 => format!(" [{first}]"),
                _ => format!(" [{first} to {last}]"),
            };
            value(run[0])
                .into_iter()
                .for_each(|it| writeln!(text, "{key}{releases}: {it}").unwrap());
        }
    }
    text
}
