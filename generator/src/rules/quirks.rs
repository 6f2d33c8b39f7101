//! The keys for a library that behaves otherwise than its header says: conditions, checks and
//! corrections.

use std::ops::RangeInclusive;

use super::reader::{Located, Table, Text, Value};
use super::value::{self, Markers};
use crate::problem::Problem;
use crate::release::ReleaseSet;
use crate::units::Unit;

/// What a wrapper's enum argument must be for a rule to apply.
#[derive(Clone, Debug)]
pub struct ArgumentTest {
    pub param: Text,
    pub values: Vec<Text>,
}

/// What another field of the same struct must hold for a rule to apply.
#[derive(Clone, Debug)]
pub struct SiblingTest {
    pub field: Text,
    pub range: RangeInclusive<i64>,
}

/// Another way to read a number, which is used while `test` holds.
#[derive(Clone, Debug)]
pub struct When<Test> {
    pub test: Test,
    pub unit: Option<Located<&'static Unit>>,
    pub missing: Option<Markers>,
    /// Why it has no value there.
    pub skip: Option<Text>,
}

/// The arguments for which a function that `overlaps` does not, with the files that it then reads.
#[derive(Clone, Debug)]
pub struct Unless {
    pub test: ArgumentTest,
    pub reads: Vec<Text>,
}

/// A value that the library also reports when it failed to read these files.
#[derive(Clone, Debug)]
pub struct Confirm {
    pub value: Located<i128>,
    pub reads: Vec<Text>,
}

/// A hand-written method that gets a wrapper's inputs and outcome, and gives the right outcome.
#[derive(Clone, Debug)]
pub struct Correction {
    pub releases: ReleaseSet,
    pub method: Text,
}

/// The size that the library really gives a struct.
#[derive(Debug)]
pub struct Stride {
    pub releases: ReleaseSet,
    pub bytes: u64,
}

/// The new field of the safe struct into which a C field is read once its meaning has changed.
#[derive(Clone, Debug)]
pub struct Successor {
    pub name: Text,
    pub doc: Option<Text>,
}

/// Patterns for files in a device's folder.
pub fn files(table: &Table, key: &'static str) -> Vec<Text> {
    let is_part = |part: &str| !["", ".", ".."].contains(&part) && part.matches('*').count() <= 1;
    let expected = "a relative path with at most one `*` in each part";
    table.list(key, |value| value.text_that(expected, |path| path.split('/').all(is_part)))
}

fn at_least_one(table: &Table, key: &'static str, items: Vec<Text>) -> Vec<Text> {
    if let Some(value) = table.require(key).filter(|value| value.items().is_empty()) {
        table.file.report(Problem::new(format!("`{key}` is empty")).at(value.at()));
    }
    items
}

pub fn argument_test(table: &Table) -> ArgumentTest {
    ArgumentTest {
        param: table.required_text("param"),
        values: at_least_one(table, "is", table.texts("is")),
    }
}

pub fn sibling_test(table: &Table) -> SiblingTest {
    let end = |key, default| table.get(key).and_then(Value::small_integer).unwrap_or(default);
    let test = SiblingTest {
        field: table.required_text("field"),
        range: end("from", i64::MIN)..=end("to", i64::MAX),
    };
    if test.range.is_empty() || test.range == (i64::MIN..=i64::MAX) {
        table
            .file
            .report(test.field.problem("`from` and `to` must leave some numbers, and not all"));
    }
    test
}

pub fn when<Test>(table: &Table, test: fn(&Table) -> Test) -> When<Test> {
    let when = When {
        test: test(table),
        unit: table.get("unit").and_then(value::unit),
        missing: table.get("missing").and_then(value::markers),
        skip: table.prose("skip"),
    };
    if when.skip.is_some() == (when.unit.is_some() || when.missing.is_some()) {
        let message = "`when` needs either `skip`, or a `unit` or `missing`";
        table.file.report(Problem::new(message).at(table.at));
    }
    when
}

pub fn unless(parent: &Table) -> Option<Unless> {
    let table = parent.table("unless")?;
    Some(Unless { test: argument_test(&table), reads: files(&table, "reads") })
}

pub fn confirm(table: &Table) -> Option<Confirm> {
    let reads = at_least_one(table, "reads", files(table, "reads"));
    Some(Confirm { value: table.require("value").and_then(Value::integer)?, reads })
}

pub fn correction(value: Value, within: &ReleaseSet) -> Option<Correction> {
    if value.is_text() {
        return Some(Correction { releases: within.clone(), method: value.identifier()? });
    }
    let table = value.table();
    let releases = table.scope(within);
    Some(Correction { releases, method: table.require("with").and_then(Value::identifier)? })
}

pub fn stride(table: &Table, within: &ReleaseSet) -> Option<Stride> {
    let releases = table.scope(within);
    Some(Stride { releases, bytes: table.require("bytes").and_then(Value::size)? })
}

pub fn successor(table: &Table) -> Option<Successor> {
    let doc = table.prose("doc");
    Some(Successor { name: table.require("name").and_then(Value::identifier)?, doc })
}
