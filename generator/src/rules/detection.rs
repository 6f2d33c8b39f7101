//! The sections that tell a library's releases apart: `[probes]`, `[releases]` and `[later]`.

use std::collections::BTreeMap;

use super::reader::{Table, Text, Value};
use crate::problem::Problem;
use crate::release::ReleaseId;

/// A version's numbers, most significant first.
pub type Version = Vec<u64>;

#[derive(Debug, Default)]
pub struct Detection {
    pub version_probe: Option<VersionProbe>,
    pub name_probe: Option<Text>,
    /// Patterns for functions that builds export whether or not their release declares them.
    pub ignored_exports: Vec<Text>,
    pub releases: BTreeMap<ReleaseId, Signs>,
    pub later: Option<Later>,
}

#[derive(Debug)]
pub struct VersionProbe {
    pub function: Text,
    /// The fields of its struct that make the version. Empty for all its integers.
    pub fields: Vec<Text>,
    /// Whose names for the fields these are, if other releases call them otherwise.
    pub named_as_in: Option<ReleaseId>,
    /// The macros whose values, in a release's header, make the version that it reports.
    pub macros: Vec<Text>,
    /// A release with no other version reports the numbers in its name.
    pub reports_release_names: bool,
    pub needs_start: bool,
    pub ignore: Vec<Version>,
}

/// How to recognise one release.
#[derive(Debug)]
pub struct Signs {
    pub key: Text,
    pub versions: Vec<Version>,
    pub optional: Vec<Text>,
    pub names: Vec<Text>,
    pub symbols: Vec<UndeclaredSymbol>,
    /// It is a state of development, and no release.
    pub is_development: bool,
}

/// Something that a release exports, and its header here does not declare.
#[derive(Debug)]
pub struct UndeclaredSymbol {
    pub symbol: Text,
    /// Only the builds that export this have it.
    pub beside: Option<Text>,
}

/// What is known of the releases that follow `after`. It lapses once one of them has a header.
#[derive(Debug)]
pub struct Later {
    pub after: ReleaseId,
    pub names: Vec<Text>,
    pub symbols: Vec<String>,
    pub vouch: Option<Vouch>,
}

#[derive(Debug)]
pub struct Vouch {
    /// Names or patterns. Empty for all of them.
    pub functions: Vec<Text>,
}

impl Detection {
    pub fn later_than(&self, newest: ReleaseId) -> Option<&Later> {
        self.later.as_ref().filter(|later| later.after == newest)
    }
}

pub fn read(root: &Table) -> Detection {
    let probes = root.table("probes");
    let probe = |key| probes.as_ref()?.table(key);
    let releases = root.named("releases").into_iter();
    Detection {
        version_probe: probe("version").map(|table| version_probe(&table)),
        ignored_exports: probe("exports").map(|table| table.texts("ignore")).unwrap_or_default(),
        name_probe: probe("name").map(|table| table.required_text("function")),
        releases: releases.filter_map(|(key, value)| signs(key, &value.table())).collect(),
        later: root.table("later").map(|table| Later {
            after: table.require("after").and_then(Value::release).unwrap_or_default(),
            names: table.texts("names"),
            symbols: table.strings("symbols"),
            vouch: table.table("vouch").map(|vouch| {
                vouch.require("reason").and_then(Value::prose);
                Vouch { functions: vouch.texts("functions") }
            }),
        }),
    }
}

fn version(value: Value) -> Option<Version> {
    let parse = |text: &str| {
        let numbers: Version =
            text.split('.').map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
        (numbers.len() <= bindsmith_runtime::detect::MOST_NUMBERS).then_some(numbers)
    };
    parse(&value.text_that("versions such as \"7.2\"", |text| parse(text).is_some())?)
}

fn version_probe(table: &Table) -> VersionProbe {
    let fields = match (table.text("major"), table.text("minor"), table.texts("fields")) {
        (None, None, fields) => fields,
        (Some(major), Some(minor), fields) if fields.is_empty() => vec![major, minor],
        _ => {
            let problem = Problem::new("`major` and `minor` go together, and not with `fields`");
            table.file.report(problem.at(table.at).help("list the fields under `fields` alone"));
            Vec::new()
        }
    };
    VersionProbe {
        function: table.required_text("function"),
        fields,
        named_as_in: table.get("release").and_then(Value::release),
        macros: table.texts("macros"),
        reports_release_names: table.flag("release_names"),
        needs_start: table.flag("needs_start"),
        ignore: table.list("ignore", version),
    }
}

fn signs(key: Text, table: &Table) -> Option<(ReleaseId, Signs)> {
    let releases = table.file.releases;
    let signs = Signs {
        versions: table.list("versions", version),
        optional: table.texts("optional"),
        names: table.texts("names"),
        symbols: table.list("symbols", undeclared_symbol),
        is_development: table.flag("development"),
        key,
    };
    // The releases were put in order before this file was read, as far as that was possible.
    let next = table.get("before").and_then(Value::release);
    let Some(release) = releases.find(&signs.key) else {
        let problem = signs.key.problem(format!("there is no folder for release {}", &*signs.key));
        table.file.report(problem.suggest(&signs.key, releases.names()));
        return None;
    };
    if next.is_some_and(|next| next <= release) {
        let problem = signs.key.problem(format!("`before` puts {} before itself", &*signs.key));
        table.file.report(problem.help("remove one `before` of those that form the circle"));
    }
    Some((release, signs))
}

fn undeclared_symbol(value: Value) -> Option<UndeclaredSymbol> {
    if value.is_text() {
        return Some(UndeclaredSymbol { symbol: value.text()?, beside: None });
    }
    let table = value.table();
    let beside = table.text("beside");
    Some(UndeclaredSymbol { symbol: table.require("symbol")?.text()?, beside })
}

/// Each release that the rule file puts `before` another, with that one. [`read`] reports mistakes.
pub fn stated_order(rule_file: &str) -> BTreeMap<String, String> {
    let file: toml::Table = rule_file.parse().unwrap_or_default();
    let releases = file.get("releases").and_then(toml::Value::as_table).into_iter().flatten();
    let pair = |(name, signs): (&String, &toml::Value)| {
        Some((name.clone(), signs.get("before")?.as_str()?.into()))
    };
    releases.filter_map(pair).collect()
}
