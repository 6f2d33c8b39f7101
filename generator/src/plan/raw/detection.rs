//! The tables from which the runtime tells releases apart.

use std::collections::{BTreeMap, BTreeSet};

use crate::history::History;
use crate::model::{Function, Header, Record, Type};
use crate::names::matches;
use crate::problem::{Problem, Problems};
use crate::release::{ReleaseId, ReleaseSet};
use crate::rules::{Rules, Text, Version};

#[derive(Default)]
pub struct Detection {
    /// By symbol.
    pub declared: BTreeMap<String, Declared>,
    pub version_probe: Option<VersionProbe>,
    pub name_probe: Option<NameProbe>,
    pub later_symbols: Vec<String>,
}

#[derive(Default)]
pub struct Declared {
    pub releases: ReleaseSet,
    pub optional: ReleaseSet,
}

pub struct VersionProbe {
    pub function: String,
    pub struct_size: u64,
    pub offsets: (u64, u64),
    pub ignored: Vec<Version>,
    pub versions: Vec<(ReleaseId, Version)>,
}

pub struct NameProbe {
    pub function: String,
    pub names: Vec<(ReleaseId, String)>,
    pub later_names: Vec<String>,
}

impl Detection {
    /// The releases that a library with these exports may be, oldest first, as the runtime finds them.
    pub fn matching(&self, all: &ReleaseSet, exports: impl Fn(&str) -> bool) -> ReleaseSet {
        let (exported, missing): (Vec<_>, Vec<_>) =
            self.declared.iter().partition(|it| exports(it.0));
        let is_viable = |release: &&ReleaseId| {
            !missing
                .iter()
                .any(|(_, it)| it.releases.contains(release) && !it.optional.contains(release))
        };
        let explained = |release: &ReleaseId| -> (ReleaseId, BTreeSet<_>) {
            (
                *release,
                exported
                    .iter()
                    .filter(|it| it.1.releases.contains(release))
                    .map(|it| it.0)
                    .collect(),
            )
        };
        let viable: Vec<_> = all.iter().filter(is_viable).map(explained).collect();
        let is_best = |own: &BTreeSet<_>| {
            !viable.iter().any(|(_, other)| other != own && other.is_superset(own))
        };
        viable.iter().filter(|it| is_best(&it.1)).map(|it| it.0).collect()
    }

    /// Whether some build of one of two neighbouring releases has exports that fit the other.
    pub fn exports_confuse(&self, all: &ReleaseSet, older: ReleaseId) -> bool {
        let builds = [(older, older + 1), (older + 1, older)].into_iter();
        builds.flat_map(|it| [(it, true), (it, false)]).any(|((own, other), is_whole)| {
            let exports = |symbol: &str| {
                let it = &self.declared[symbol];
                it.releases.contains(&own) && (is_whole || !it.optional.contains(&own))
            };
            self.matching(all, exports).contains(&other)
        })
    }

    /// The function whose answer tells a release from the next.
    pub fn probe_between(&self, older: ReleaseId) -> Option<&str> {
        let by_version = self.version_probe.as_ref().filter(|probe| {
            let of = |release| -> BTreeSet<_> {
                probe.versions.iter().filter(|it| it.0 == release).map(|it| it.1).collect()
            };
            let (a, b) = (of(older), of(older + 1));
            !a.is_empty() && !b.is_empty() && a.is_disjoint(&b)
        });
        let by_name =
            self.name_probe.as_ref().filter(|it| it.names.iter().any(|it| it.0 == older + 1));
        by_version.map(|it| &*it.function).or(by_name.map(|it| &*it.function))
    }
}

pub fn plan(history: &History, rules: &Rules) -> Result<Detection, Problems> {
    let mut problems = Problems::default();
    let later = rules.detection.later_than(history.releases.newest());
    let detection = Detection {
        declared: declared(history, rules),
        version_probe: problems.take(version_probe(history, rules)).flatten(),
        name_probe: problems.take(name_probe(history, rules)).flatten(),
        later_symbols: later.map(|it| it.symbols.clone()).unwrap_or_default(),
    };
    problems.or(detection)
}

fn declared(history: &History, rules: &Rules) -> BTreeMap<String, Declared> {
    let mut declared: BTreeMap<String, Declared> = BTreeMap::new();
    for (release, header) in history.headers.iter().enumerate() {
        let optional = rules.detection.releases.get(&release).map_or(&[][..], |it| &it.optional);
        let is_evidence =
            |name| !rules.detection.ignored_exports.iter().any(|it| matches(it, name));
        for (name, function) in header.functions.iter().filter(|it| is_evidence(it.0)) {
            // A function that may go by a mangled or versioned symbol need not have its plain one.
            let mut symbols = rules.functions.get(name).into_iter().flat_map(|rule| &rule.symbols);
            let has_stand_in = symbols.any(|it| {
                it.scope.contains(&release) && !history.functions.0.contains_key(&it.symbol.value)
            });
            let entry = declared.entry(function.symbol.clone()).or_default();
            entry.releases.insert(release);
            if has_stand_in || optional.iter().any(|it| matches(it, name)) {
                entry.optional.insert(release);
            }
        }
    }
    declared
}

/// A probe runs before the release is known, so it must look the same in all of them.
fn everywhere<T: PartialEq>(
    history: &History,
    name: &Text,
    expected: &str,
    describe: impl Fn(&Header, &Function) -> Option<T>,
) -> Result<(String, T), Problem> {
    let mut each = history.headers.iter().filter_map(|header| {
        let function = header.functions.get(&name.value)?;
        let returns_32_bits = header.integer(&function.returns).is_some_and(|it| it.bits() == 32);
        Some(
            describe(header, function)
                .filter(|_| returns_32_bits)
                .map(|it| (function.symbol.clone(), it)),
        )
    });
    let first =
        each.next().flatten().filter(|first| each.all(|other| other.as_ref() == Some(first)));
    first.ok_or_else(|| {
        let message = format!("`{}` cannot be this probe", name.value);
        name.problem(message)
            .help(format!("in every release it must return 32 bits and take only {expected}"))
    })
}

/// The struct that a function's only parameter points to.
fn filled<'a>(header: &'a Header, function: &'a Function) -> Option<&'a Record> {
    let [param] = &function.params[..] else { return None };
    header.record(header.pointee(&param.ty)?.0)
}

fn version_probe(history: &History, rules: &Rules) -> Result<Option<VersionProbe>, Problem> {
    let Some(probe) = &rules.detection.version_probe else { return Ok(None) };
    let struct_size = std::cell::Cell::new(0);
    let expected = format!(
        "a pointer to a struct whose 32-bit `{}` and `{}` do not move",
        &*probe.major, &*probe.minor
    );
    let (function, offsets) =
        everywhere(history, &probe.function, &expected, |header, function| {
            let record = filled(header, function)?;
            struct_size.set(record.layout.size.max(struct_size.get()));
            let names = match probe.named_as_in.map(|it| &history.headers[it]) {
                Some(other) => filled(other, other.functions.get(&probe.function.value)?)?,
                None => record,
            };
            let offset = |name: &str| {
                let offset = names.fields.iter().find(|it| it.name == name)?.bit_offset;
                let field = record.fields.iter().find(|it| it.bit_offset == offset)?;
                let is_whole = header.integer(&field.ty)?.bits() == 32 && field.bit_width.is_none();
                is_whole.then(|| field.offset())
            };
            offset(&probe.major).zip(offset(&probe.minor))
        })?;

    let mut versions: Vec<(ReleaseId, Version)> = Vec::new();
    for (release, signs) in &rules.detection.releases {
        if signs.versions.iter().any(|it| versions.iter().any(|(_, earlier)| earlier > it)) {
            let problem =
                signs.key.problem("a version here is lower than one of an earlier release");
            return Err(
                problem.help("list a version that says nothing under `ignore` in [probes.version]")
            );
        }
        versions.extend(signs.versions.iter().map(|version| (*release, *version)));
    }
    Ok(Some(VersionProbe {
        function,
        struct_size: struct_size.get(),
        offsets,
        ignored: probe.ignore.clone(),
        versions,
    }))
}

fn name_probe(history: &History, rules: &Rules) -> Result<Option<NameProbe>, Problem> {
    let Some(probe) = &rules.detection.name_probe else { return Ok(None) };
    let (function, ()) = everywhere(history, probe, "a `const char *`", |header, function| {
        let [param] = &function.params[..] else { return None };
        (header.pointee(&param.ty)? == (&Type::Char, true)).then_some(())
    })?;
    let names = (rules.detection.releases.iter())
        .flat_map(|(release, signs)| signs.names.iter().map(|name| (*release, name.value.clone())));
    let later = rules.detection.later_than(history.releases.newest());
    let later_names = later.iter().flat_map(|it| &it.names).map(|it| it.value.clone());
    Ok(Some(NameProbe { function, names: names.collect(), later_names: later_names.collect() }))
}
