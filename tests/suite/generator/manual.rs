//! The reference of the rule file, and its JSON Schema.

use std::fs;

use bindsmith_tests::{examples, repository, write};
use serde_json::Value;

use super::{acme_project, bindsmith};

const PAGE: &str = "docs/rules.md";

fn as_json(toml: &str) -> Value {
    serde_json::to_value(toml.parse::<toml::Table>().unwrap()).unwrap()
}

/// Those whose crates the other tests build and run.
fn rule_files() -> Vec<Value> {
    let libraries = ["headers", "tests/acme/headers", "tests/shapes/headers"]
        .map(|folder| unpack::entries(&repository().join(folder)));
    let texts = libraries
        .iter()
        .flatten()
        .filter_map(|library| fs::read_to_string(library.join("rules.toml")).ok());
    texts.map(|text| as_json(&text)).collect()
}

pub fn schema() -> Value {
    serde_json::from_str(&bindsmith(repository(), &["schema"]).exits(0).out).unwrap()
}

/// Each setting, by its JSON pointer.
fn settings(value: &Value, path: &str) -> Vec<(String, Value)> {
    match value.as_object() {
        Some(table) => table
            .iter()
            .flat_map(|(key, inner)| settings(inner, &format!("{path}/{key}")))
            .collect(),
        None => vec![(path.into(), value.clone())],
    }
}

#[test]
fn each_example_is_from_a_rule_file_that_is_tested() {
    let (mut files, examples) = (rule_files(), examples(PAGE));
    files.push(as_json(include_str!("../../numa/more-rules.toml")));
    assert!(examples.len() >= 6 && examples.iter().all(|(language, _)| language == "toml"));
    for (path, value) in examples.iter().flat_map(|(_, text)| settings(&as_json(text), "")) {
        assert!(files.iter().any(|file| file.pointer(&path) == Some(&value)), "{path} = {value}");
    }
    let project = acme_project();
    write(project.path().join("headers/acme/rules.toml"), &examples[0].1);
    bindsmith(project.path(), &["regen"]).exits(0).says("acme-sys: 17 functions");
}

#[test]
fn the_page_has_every_key_of_the_schema() {
    let page = fs::read_to_string(repository().join(PAGE)).unwrap();
    let code: Vec<_> = page
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(|span| span.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect();
    let paths = settings(&schema(), "").into_iter().map(|(path, _)| path);
    let keys = paths.flat_map(|path| {
        Vec::from_iter(
            path.split("/properties/")
                .skip(1)
                .filter_map(|rest| rest.split('/').next())
                .map(String::from),
        )
    });
    let keys: std::collections::BTreeSet<_> = keys.collect();
    let missing: Vec<_> = keys.iter().filter(|key| !code.contains(&key.as_str())).collect();
    assert!(keys.len() > 100 && missing.is_empty(), "{missing:?}");
}

#[test]
fn the_schema_that_this_repositorys_rules_name_is_current() {
    let committed = fs::read_to_string(repository().join("headers/rules.schema.json")).unwrap();
    let is_current = serde_json::from_str::<Value>(&committed).unwrap() == schema();
    assert!(is_current, "run: cargo xtask schema > headers/rules.schema.json");
}

#[test]
fn the_schema_takes_the_rule_files_and_refuses_mistakes() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:rules", schema()).unwrap();
    let index = compiler.compile("urn:rules", &mut schemas).unwrap();
    let files = rule_files();
    assert_eq!(files.len(), 7);
    files
        .iter()
        .for_each(|file| schemas.validate(file, index).unwrap_or_else(|error| panic!("{error:#}")));
    let good = include_str!("../../acme/headers/acme/rules.toml");
    for (old, new) in
        [("root =", "roots ="), ("kibibytes", "kibibyte"), ("flags = true", "flags = 1")]
    {
        assert!(schemas.validate(&as_json(&good.replace(old, new)), index).is_err(), "{new}");
    }
}
