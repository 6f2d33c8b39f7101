//! The `[functions]` section.

use std::sync::Arc;

use super::api::{self, Needs};
use super::concern::Concern;
use super::member::Members;
use super::param::ParamRule;
use super::quirks::{self, Correction, Unless};
use super::reader::{Located, Table, Text, Value};
use super::setting::{Key, Setting, Switch};
use super::shape_key::KeySpec;
use crate::names::is_c_identifier;
use crate::problem::Problem;
use crate::release::{ReleaseId, ReleaseSet};

#[derive(Debug)]
pub struct FunctionRule {
    pub key: Text,
    pub scope: ReleaseSet,
    /// The `since` and `until` that make `scope`.
    pub scope_keys: [Switch; 2],
    pub symbols: Vec<SymbolRule>,
    pub exposure: Exposure,
    pub doc: Setting<Text>,
    pub module: Setting<Text>,
    /// The name of the struct that holds several results.
    pub returns: Setting<Text>,
    /// The wrapper returns `false` for "not supported", and `true` for success.
    pub asks_support: Switch,
    /// What it returns is a result, though it has the type of a status.
    pub returns_value: Switch,
    /// The handle that it returns is not the caller's to release.
    pub borrowed: Switch,
    /// It is first called with null results, which asks whether the device supports it.
    pub ask_first: Switch,
    pub needs: Setting<Needs>,
    /// The hazards that somebody has looked into, and of which `regen` no longer warns.
    pub checked: Setting<Vec<Concern>>,
    /// Without this, a call holds its device's lock and the library's.
    pub concurrency: Setting<Concurrency>,
    /// The device's files whose failure it does not report.
    pub reads: Vec<Text>,
    /// The milliseconds for which the library would answer from a cache of another call.
    pub pause: Setting<u64>,
    /// The function whose wrapper must succeed first, or a hand-written method that must.
    pub requires: Option<Text>,
    /// The hand-written methods that get the inputs first, and can refuse the call.
    pub checks: Setting<Vec<Correction>>,
    pub corrections: Setting<Vec<Correction>>,
    /// The hand-written method that makes a hand-written handle of each number that C gives.
    pub adopt: Setting<Text>,
    /// What the caller of an `unsafe` wrapper must see to.
    pub contract: Setting<Text>,
    /// It had, or may have, another form in unknown releases that come directly after these.
    pub unstable_after: ReleaseSet,
    pub params: Members<ParamRule>,
    /// The keys of this rule and of its parameters that must have an effect.
    pub keys: Vec<Arc<Key>>,
}

/// How the safe crate offers a function, as the keys `name`, `manual` and `skip` say.
#[derive(Debug)]
pub enum Exposure {
    /// The rule does not say.
    Undecided,
    Skipped {
        reason: Text,
    },
    Wrapped {
        name: Text,
    },
    HandWritten(HandWrittenRule),
}

#[derive(Debug)]
pub struct HandWrittenRule {
    pub reason: Setting<Text>,
    /// The name of the private wrapper that the hand-written code calls, if it gets one.
    pub wrapper: Option<Text>,
    /// The releases that the hand-written code was checked against.
    pub written_for: Vec<Located<ReleaseId>>,
}

/// Why a call can do without the library's lock. `overlaps` and `in_memory` exclude each other.
#[derive(Clone, Debug)]
pub enum Concurrency {
    /// It shares no state with other calls.
    Overlaps { unless: Option<Unless> },
    /// It answers from the library's memory, and so waits for no device.
    InMemory,
}

/// One candidate for a function's symbol.
#[derive(Debug)]
pub struct SymbolRule {
    pub symbol: Text,
    pub scope: ReleaseSet,
    /// The function whose declaration gives the signature.
    pub signature: Option<Text>,
    /// The release from whose header that declaration is taken, whichever is loaded.
    pub release: Option<ReleaseId>,
}

impl FunctionRule {
    pub(super) fn read(key: Text, table: &Table, shape_keys: &[KeySpec]) -> Self {
        let scope = table.scope(&table.file.releases.all());
        let wrapper = "a function that has a `name`";
        let rule = Self {
            key,
            scope_keys: table.scope_keys("limiting a wrapper, `symbols` and `params`"),
            symbols: table.list("symbols", |value| symbol_rule(value, &scope)),
            exposure: exposure(table),
            doc: table.setting("doc", wrapper, Value::prose),
            module: table.setting("module", wrapper, Value::identifier),
            returns: table.setting("returns", wrapper, Value::identifier),
            asks_support: table.switch("asks_support", wrapper),
            returns_value: table.switch("returns_value", "a function that returns a status's type"),
            borrowed: table.switch("borrowed", "a function that returns a handle of an owned type"),
            ask_first: table.switch("ask_first", wrapper),
            needs: table.setting("needs", wrapper, |value| Some(api::needs(&value.table()))),
            checked: table.setting("checked", "a function that has a public wrapper", |list| {
                let words = Concern::ALL.map(|concern| (concern.word(), concern));
                Some(list.items().into_iter().filter_map(|word| word.keyword(&words)).collect())
            }),
            concurrency: concurrency(table),
            reads: quirks::files(table, "reads"),
            pause: table.setting("pause_ms", "a function that returns a status", Value::size),
            requires: table.text("requires"),
            checks: hand_written_methods(table, "check", &scope),
            corrections: hand_written_methods(table, "correct", &scope),
            adopt: table.setting(
                "adopt",
                "a wrapper whose only result is a `manual` handle, or a list of them",
                Value::identifier,
            ),
            contract: table.setting("unsafe", "a function that has a public wrapper", Value::prose),
            unstable_after: table.list("unstable", unstable).into_iter().flatten().collect(),
            params: Members::read(table, "params", &scope, |table| {
                ParamRule::read(table, shape_keys)
            }),
            keys: table.file.keys.take(),
            scope,
        };
        for limit in &rule.scope_keys {
            limit.apply_if(|()| !rule.symbols.is_empty() || !rule.params.0.is_empty());
        }
        rule.report_conflicts(table);
        rule
    }

    /// The name of its wrapper, public or private.
    pub fn name(&self) -> Option<&Text> {
        match &self.exposure {
            Exposure::Wrapped { name } => Some(name),
            Exposure::HandWritten(rule) => rule.wrapper.as_ref(),
            Exposure::Undecided | Exposure::Skipped { .. } => None,
        }
    }

    pub fn hand_written(&self) -> Option<&HandWrittenRule> {
        if let Exposure::HandWritten(rule) = &self.exposure { Some(rule) } else { None }
    }

    fn report_conflicts(&self, table: &Table) {
        if let (Exposure::Wrapped { name }, false) = (&self.exposure, self.doc.is_set()) {
            let problem = name.problem("a wrapper needs a `doc`");
            table.file.report(problem.help("say in one line what it does"));
        }
        let report = |message: &str| table.file.report(Problem::new(message).at(table.at));
        let is_in_memory = matches!(self.concurrency.peek(), Some(Concurrency::InMemory));
        if is_in_memory && !self.reads.is_empty() {
            report("`in_memory` conflicts with `overlaps` and `reads`");
        }
        let is_about_wrapper = is_in_memory
            || matches!(self.concurrency.peek(), Some(Concurrency::Overlaps { unless: Some(_) }))
            || self.pause.is_set()
            || self.requires.is_some()
            || !self.reads.is_empty()
            || self.corrections.is_set();
        if is_about_wrapper && self.name().is_none() {
            report(
                "`reads`, `unless`, `in_memory`, `pause_ms`, `requires` and `correct` need a wrapper, and so a `name`",
            );
        }
    }
}

fn hand_written_methods(
    table: &Table,
    key: &'static str,
    scope: &ReleaseSet,
) -> Setting<Vec<Correction>> {
    table.setting(key, "releases that the wrapper serves", |list| {
        let each = list.items().into_iter().filter_map(|value| quirks::correction(value, scope));
        Some(Vec::from_iter(each)).filter(|all| !all.is_empty())
    })
}

fn exposure(table: &Table) -> Exposure {
    let (name, skip) = (table.identifier("name"), table.prose("skip"));
    let purpose = "a function that a module in the library's folder of templates/ calls";
    let reason = table.setting("manual", purpose, Value::prose);
    let written_for = table.list("written_for", Value::located_release);
    if let Some(skip) = skip.as_ref().filter(|_| name.is_some() || reason.is_set()) {
        let problem = skip.problem("`skip` conflicts with `name` and `manual`");
        table
            .file
            .report(problem.help("a skipped function has no wrapper: remove one or the other"));
    }
    if reason.is_set() {
        return Exposure::HandWritten(HandWrittenRule { reason, wrapper: name, written_for });
    }
    if let Some(release) = written_for.first() {
        let problem = release.problem("`written_for` is about hand-written code");
        table.file.report(problem.help("add `manual`, or remove it"));
    }
    match (name, skip) {
        (Some(name), _) => Exposure::Wrapped { name },
        (None, Some(reason)) => Exposure::Skipped { reason },
        (None, None) => Exposure::Undecided,
    }
}

fn concurrency(table: &Table) -> Setting<Concurrency> {
    let wrapper = "a function that has a `name`";
    let (overlaps, in_memory) =
        (table.switch("overlaps", wrapper), table.switch("in_memory", wrapper));
    let unless = quirks::unless(table);
    let report = |message: &str| table.file.report(Problem::new(message).at(table.at));
    if overlaps.is_set() && in_memory.is_set() {
        report("`in_memory` conflicts with `overlaps` and `reads`");
    }
    if unless.is_some() && !overlaps.is_set() {
        report("`unless` needs `overlaps`");
    }
    let overlaps = overlaps.map(|()| Some(Concurrency::Overlaps { unless }));
    overlaps.or(&in_memory.map(|()| Some(Concurrency::InMemory)))
}

/// The releases after each of which the function is unstable.
fn unstable(value: Value) -> Option<std::ops::Range<ReleaseId>> {
    let table = value.table();
    table.require("reason").and_then(Value::prose);
    let end = table.get("before").and_then(Value::release);
    let start = table.require("after").and_then(Value::release)?;
    let releases = start..end.unwrap_or(table.file.releases.newest() + 1);
    if releases.is_empty() {
        let problem = Problem::new("`after` must name a release that comes before `before`");
        table.file.report(problem.at(table.at));
    }
    Some(releases)
}

fn symbol_rule(value: Value, within: &ReleaseSet) -> Option<SymbolRule> {
    let symbol = |value: Value| {
        let is_version = |version: &str| {
            !version.is_empty() && version.chars().all(|c| c.is_ascii_graphic() && c != '@')
        };
        value.text_that("`name` or `name@VERSION`", |text| match text.split_once('@') {
            Some((name, version)) => is_c_identifier(name) && is_version(version),
            None => is_c_identifier(text),
        })
    };
    if value.is_text() {
        return Some(SymbolRule {
            symbol: symbol(value)?,
            scope: within.clone(),
            signature: None,
            release: None,
        });
    }
    let table = value.table();
    let (scope, signature) = (table.scope(within), table.text("signature"));
    let release = table.get("release").and_then(Value::release);
    Some(SymbolRule {
        symbol: table.require("symbol").and_then(symbol)?,
        scope,
        signature,
        release,
    })
}

impl SymbolRule {
    /// The symbol without its ELF version.
    pub fn base_name(&self) -> &str {
        self.symbol.split('@').next().unwrap_or_default()
    }
}
