//! Puts each key of the rule file on each kind of parameter, field, type and function, and finds
//! that it changes the output or is reported. `tests/keys/matrix.toml` has the cases.

use std::collections::{BTreeMap, BTreeSet};

use bindsmith::testing::Parsed;
use bindsmith_tests::{scratch, write};
use toml::{Table, Value};

use super::manual::schema;

#[derive(Debug, PartialEq)]
enum Outcome {
    ChangesOutput,
    /// An error in both formats.
    Refused,
    /// An error in format 2, and a warning in format 1.
    Reported,
    Silent,
}

/// A string, a list of them, or nothing.
fn strings(value: Option<&Value>) -> Vec<&str> {
    match value {
        Some(Value::Array(items)) => items.iter().map(|item| item.as_str().unwrap()).collect(),
        other => other.map(|one| one.as_str().unwrap()).into_iter().collect(),
    }
}

/// A library whose rules end in the table of the subject, so that one more key can be appended.
struct Subject {
    parsed: Parsed,
    rules: String,
    baseline: BTreeMap<String, String>,
    _project: tempfile::TempDir,
}

impl Subject {
    fn new(matrix: &Table, group: &Value, kind: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let header =
            text(&matrix["header"]) + &text(&group["header"]).replace("KIND", &text(&kind["c"]));
        let lines =
            |key| String::from_iter(strings(kind.get(key)).iter().map(|line| format!("{line}\n")));
        let rules =
            [text(&matrix["rules"]), lines("other"), text(&group["rules"]), lines("rule")].concat();
        let project = scratch();
        write(project.path().join("headers/lib/1/lib.h"), header);
        write(project.path().join("headers/lib/rules.toml"), format!("format = 2\n{rules}"));
        write(project.path().join("templates/lib/own.rs"), text(&matrix["module"]));
        let parsed = Parsed::new(project.path(), "lib").unwrap();
        // A rule that is there only for other kinds has no effect on this one.
        let baseline = parsed.generate_with_warnings(&format!("format = 1\n{rules}")).unwrap();
        let is_idle = |line: usize| {
            baseline.warnings.iter().any(|warning| warning.contains(&format!(".toml:{line}:")))
        };
        let kept = rules.lines().zip(2..).filter(|(_, number)| !is_idle(*number));
        let rules: String = kept.map(|(line, _)| format!("{line}\n")).collect();
        let baseline = parsed.generate(&format!("format = 2\n{rules}")).unwrap();
        Self { parsed, rules, baseline, _project: project }
    }

    fn outcome(&self, setting: &str, has_side_effect: bool) -> Outcome {
        let generate = |format| {
            self.parsed
                .generate_with_warnings(&format!("format = {format}\n{}{setting}\n", self.rules))
        };
        let messages = match generate(2) {
            Ok(output) if output.files == self.baseline => return Outcome::Silent,
            Ok(_) => return Outcome::ChangesOutput,
            Err(messages) => messages,
        };
        assert!(messages.starts_with("error: ") && messages.contains("rules.toml:"), "{messages}");
        let line = self.rules.lines().count() + 2;
        let is_own = |message: &str| {
            message.contains(&format!("rules.toml:{line}:")) && message.contains("has no effect")
        };
        if !messages.contains("has no effect") {
            return Outcome::Refused;
        }
        let lenient =
            generate(1).unwrap_or_else(|messages| panic!("{setting} in format 1: {messages}"));
        assert!(!lenient.warnings.is_empty(), "{setting}");
        // The key may instead have taken the effect from one that the subject had.
        if !messages.lines().any(is_own) {
            return Outcome::ChangesOutput;
        }
        assert!(lenient.warnings.iter().any(|warning| is_own(warning)), "{setting}");
        assert!(
            has_side_effect || lenient.files == self.baseline,
            "{setting} is reported, and has an effect"
        );
        Outcome::Reported
    }
}

/// Checks one group of the matrix, and gives the keys that work on each of its kinds.
fn check(group_name: &str) -> String {
    let matrix: Table = include_str!("../../keys/matrix.toml").parse().unwrap();
    let group = &matrix[group_name];
    let samples = group["samples"].as_table().unwrap();
    let side_effects = strings(matrix.get("side_effects"));
    let schema = schema();
    let described = schema.pointer(group["schema"].as_str().unwrap()).unwrap().as_object().unwrap();
    assert_eq!(
        BTreeSet::from_iter(samples.keys()),
        BTreeSet::from_iter(described.keys()),
        "each key needs a sample"
    );

    let (mut table, mut silent, mut effective_somewhere) =
        (String::new(), Vec::new(), BTreeSet::new());
    for (name, kind) in group["kinds"].as_table().unwrap() {
        let subject = Subject::new(&matrix, group, kind);
        let has_key = |key: &str| {
            strings(kind.get("rule")).iter().any(|line| line.starts_with(&format!("{key} =")))
        };
        let restating = [strings(matrix.get("restates")), strings(kind.get("restates"))].concat();
        let mut effective = BTreeSet::new();
        for (key, values) in samples.iter().filter(|(key, _)| !has_key(key)) {
            for setting in strings(Some(values)).iter().map(|value| format!("{key} = {value}")) {
                match subject.outcome(&setting, side_effects.contains(&key.as_str())) {
                    Outcome::ChangesOutput => _ = effective.insert(key.as_str()),
                    Outcome::Silent if !restating.contains(&&*setting) => {
                        silent.push(format!("{setting} on {name}"));
                    }
                    Outcome::Silent | Outcome::Refused | Outcome::Reported => {}
                }
            }
        }
        table += &format!("{name}: {}\n", Vec::from_iter(effective.iter().copied()).join(" "));
        effective_somewhere.extend(effective);
    }
    assert!(silent.is_empty(), "these change nothing, and are not reported: {silent:#?}");
    let never = samples.keys().map(String::as_str).filter(|key| !effective_somewhere.contains(key));
    assert_eq!(
        BTreeSet::from_iter(never),
        BTreeSet::from_iter(strings(group.get("never_effective")))
    );
    table
}

#[test]
fn each_key_of_a_parameter_changes_the_output_or_is_reported() {
    insta::assert_snapshot!("keys_that_work_on_parameters", check("param"));
}

#[test]
fn each_key_of_a_field_changes_the_output_or_is_reported() {
    insta::assert_snapshot!("keys_that_work_on_fields", check("field"));
}

#[test]
fn each_key_of_a_type_changes_the_output_or_is_reported() {
    insta::assert_snapshot!("keys_that_work_on_types", check("type"));
}

#[test]
fn each_key_of_a_function_changes_the_output_or_is_reported() {
    insta::assert_snapshot!("keys_that_work_on_functions", check("function"));
}
