//! Finds the rules that match nothing in any release.

use std::collections::BTreeSet;

use super::{FunctionRule, MemberRule, Members, OWN_SIZE, PLAIN_STATUS, Rules, Text, TypeRule};
use crate::model::{Header, TypeKind};
use crate::names::matches;
use crate::problem::Problems;
use crate::release::ReleaseSet;

type Names<'a> = BTreeSet<&'a str>;

struct Checker<'a> {
    headers: &'a [Header],
    all: ReleaseSet,
    problems: Problems,
}

pub fn check(rules: &Rules, headers: &[Header]) -> Result<(), Problems> {
    let mut checker =
        Checker { headers, all: (0..headers.len()).collect(), problems: Problems::default() };
    checker.members(&rules.constants, "constant", true, |header| keys(&header.constants));
    rules.types.values().for_each(|rule| checker.type_rule(rule));
    rules.functions.values().for_each(|rule| checker.function_rule(rule));
    for skipped in &rules.skipped {
        checker.expect(&skipped.pattern, "function", &checker.all.clone(), |header| {
            keys(&header.functions)
        });
    }
    checker.detection(rules);
    checker.api(rules);
    checker.problems.or(())
}

fn keys<T>(map: &std::collections::BTreeMap<String, T>) -> Names<'_> {
    map.keys().map(String::as_str).collect()
}

fn variants(header: &Header) -> Names<'_> {
    let enums = header.types.keys().filter_map(|name| header.enum_named(name));
    enums.flat_map(|definition| &definition.variants).map(|variant| &*variant.name).collect()
}

impl<'a> Checker<'a> {
    /// Whether `name`, which may be a pattern, is among the `names` of a release in `scope`.
    fn expect(
        &mut self,
        name: &Text,
        what: &str,
        scope: &ReleaseSet,
        names: impl Fn(&'a Header) -> Names<'a>,
    ) -> bool {
        let headers = self.headers;
        let is_in = |release: &usize| {
            names(&headers[*release]).iter().any(|declared| matches(name, declared))
        };
        // The reader gives an empty name for a missing key, which it has reported.
        if name.is_empty() || scope.iter().rev().any(is_in) {
            return true;
        }
        let left_out = headers.iter().find_map(|header| header.left_out.get(&name.value));
        let problem = name.problem(format!("`{}` matches no {what}", name.value));
        self.problems.add(match left_out {
            Some(reason) => problem.help(format!("it is left out: {reason}")),
            None if self.all.iter().any(is_in) => {
                problem.help("only releases that this rule does not cover have it")
            }
            None => problem.suggest(name, headers.iter().flat_map(&names)),
        });
        false
    }

    /// Like [`Self::expect`], where a pattern is not allowed.
    fn expect_exact(
        &mut self,
        name: &Text,
        what: &str,
        scope: &ReleaseSet,
        names: impl Fn(&'a Header) -> Names<'a>,
    ) -> bool {
        if name.contains('*') {
            self.problems.add(name.problem(format!("a {what} is named in full, not by a pattern")));
            return false;
        }
        self.expect(name, what, scope, names)
    }

    fn function(&mut self, name: &Text) {
        self.expect_exact(name, "function", &self.all.clone(), |header| keys(&header.functions));
    }

    fn members(
        &mut self,
        members: &Members<impl MemberRule>,
        what: &str,
        are_patterns: bool,
        names: impl Fn(&'a Header) -> Names<'a>,
    ) {
        let all = self.all.clone();
        let mut claimed = BTreeSet::new();
        for member in members.0.values() {
            for entry in &member.entries {
                let scope = &entry.releases;
                match (member.also.is_empty(), are_patterns) {
                    (true, true) => self.expect(&member.key, what, scope, &names),
                    (true, false) => self.expect_exact(&member.key, what, scope, &names),
                    (false, _) => self.expect_exact(&member.key, what, &all, &names),
                };
                for sibling in entry.rule.siblings() {
                    // In `outer.inner`, the planner checks the inner name.
                    let first = sibling.split('.').next().unwrap_or_default().into();
                    self.expect_exact(&Text { value: first, at: sibling.at }, what, &all, &names);
                }
            }
            for name in &member.also {
                // In `outer.inner`, `type_rule` checks the inner name.
                let first = name.split('.').next().unwrap_or_default().into();
                self.expect_exact(&Text { value: first, at: name.at }, what, &all, &names);
                if members.0.contains_key(&name.value) || !claimed.insert(&name.value) {
                    self.problems.add(
                        name.problem(format!("two rules are about `{}`", name.value))
                            .help("keep one"),
                    );
                }
            }
        }
    }

    fn type_rule(&mut self, rule: &'a TypeRule) {
        let exists =
            |name| self.expect_exact(name, "type", &rule.scope, |header| keys(&header.types));
        if rule.names().map(exists).filter(|found| !found).count() > 0 {
            return;
        }
        let kinds = |header: &'a Header| {
            rule.names().filter_map(|name| Some(&header.types.get(&name.value)?.kind))
        };
        let fields = |header| {
            let records = kinds(header).filter_map(|kind| {
                if let TypeKind::Record(record) = kind { Some(record) } else { None }
            });
            records.flat_map(|record| &record.fields).map(|field| &*field.name).collect()
        };
        let values = |header: &'a Header| {
            let enums = rule.names().filter_map(|name| header.enum_named(name));
            enums
                .flat_map(|definition| &definition.variants)
                .map(|variant| &*variant.name)
                .collect()
        };
        self.members(&rule.fields, &format!("field of `{}`", &*rule.key), false, fields);
        self.members(&rule.variants, &format!("value of `{}`", &*rule.key), false, values);
        for path in rule
            .fields
            .0
            .values()
            .flat_map(|member| &member.also)
            .filter(|other_name| other_name.contains('.'))
        {
            let leads_to_field = |header: &'a Header| {
                let has_it = |kind: &TypeKind| matches!(kind, TypeKind::Record(record) if header.nested_field(record, path).is_some());
                kinds(header).any(has_it)
            };
            if !self.headers.iter().any(leads_to_field) {
                let message = format!("`{}` leads to no field of `{}`", &**path, &*rule.key);
                self.problems.add(path.problem(message));
            }
        }
        for entry in rule.fields.entries() {
            if let Some(preset) = entry.rule.preset.peek().filter(|name| name.value != OWN_SIZE) {
                self.expect_exact(preset, "constant or enum value", &entry.releases, |header| {
                    &keys(&header.constants) | &variants(header)
                });
            }
        }
        for prefix in rule.prefix.peek().into_iter().chain(&rule.also_prefix) {
            let pattern = Text { value: format!("{}*", &**prefix), at: prefix.at };
            self.expect(&pattern, &format!("value of `{}`", &*rule.key), &rule.scope, values);
        }
        if let (Some(also), None) = (&rule.also_prefix, rule.prefix.peek()) {
            self.problems.add(also.problem("`also_prefix` needs `prefix`"));
        }
        for field in
            [&rule.missing_with, &rule.member, &rule.status].iter().filter_map(|key| key.peek())
        {
            self.expect_exact(field, &format!("field of `{}`", &*rule.key), &rule.scope, fields);
        }
        rule.destructor().into_iter().for_each(|name| self.function(name));
    }

    fn function_rule(&mut self, rule: &'a FunctionRule) {
        if !self.expect_exact(&rule.key, "function", &rule.scope, |header| keys(&header.functions))
        {
            return;
        }
        for release in rule.hand_written().iter().flat_map(|code| &code.written_for) {
            let name = Text { value: rule.key.value.clone(), at: release.at };
            self.expect(&name, "function", &[release.value].into(), |header| {
                keys(&header.functions)
            });
        }
        let mut declarations = vec![&*rule.key];
        for candidate in &rule.symbols {
            let base = Text { value: candidate.base_name().into(), at: candidate.symbol.at };
            let is_declared =
                self.headers.iter().any(|header| header.functions.contains_key(&base.value));
            // An undeclared symbol is a typing error, unless the rule says where its signature is.
            let own = if is_declared || candidate.release.is_none() { &base } else { &rule.key };
            let scope =
                candidate.release.map_or(candidate.scope.clone(), |release| [release].into());
            self.expect_exact(
                candidate.signature.as_ref().unwrap_or(own),
                "function",
                &scope,
                |header| keys(&header.functions),
            );
            declarations.push(candidate.signature.as_deref().unwrap_or(candidate.base_name()));
        }
        let params = |header: &'a Header| {
            let functions = declarations.iter().filter_map(|name| header.functions.get(*name));
            functions.flat_map(|function| &function.params).map(|param| &*param.name).collect()
        };
        self.members(&rule.params, &format!("parameter of `{}`", &*rule.key), false, params);
    }

    fn detection(&mut self, rules: &Rules) {
        let detection = &rules.detection;
        let probes = detection
            .version_probe
            .iter()
            .map(|probe| &probe.function)
            .chain(&detection.name_probe);
        let vouched = detection
            .later
            .iter()
            .flat_map(|later| &later.vouch)
            .flat_map(|vouch| &vouch.functions);
        probes.for_each(|name| self.function(name));
        for name in detection.version_probe.iter().flat_map(|probe| &probe.macros) {
            self.expect_exact(name, "constant", &self.all.clone(), |header| {
                keys(&header.constants)
            });
        }
        for pattern in vouched.chain(&detection.ignored_exports) {
            self.expect(pattern, "function", &self.all.clone(), |header| keys(&header.functions));
        }
        for (release, signs) in &detection.releases {
            let scope = [*release].into();
            for name in &signs.optional {
                self.expect(name, "function", &scope, |header| keys(&header.functions));
            }
            for name in &signs.names {
                self.expect_exact(name, "enum value", &scope, variants);
            }
            if !signs.versions.is_empty() && detection.version_probe.is_none() {
                self.problems.add(signs.key.problem("`versions` needs [probes.version]"));
            }
        }
        let names = detection.releases.values().flat_map(|signs| &signs.names);
        let mut names = names.chain(detection.later.iter().flat_map(|later| &later.names));
        if let (Some(name), None) = (names.next(), &detection.name_probe) {
            self.problems.add(name.problem("`names` needs [probes.name]"));
        }
    }

    fn api(&mut self, rules: &'a Rules) {
        let all = self.all.clone();
        if let Some(status) =
            rules.library.status.as_ref().filter(|name| name.value != PLAIN_STATUS)
        {
            self.expect_exact(status, "type", &all, |header| keys(&header.types));
        }
        let Some(api) = &rules.api else {
            for name in rules.functions.values().filter_map(FunctionRule::name) {
                self.problems
                    .add(name.problem("a wrapper needs a safe crate").help("add an [api] section"));
            }
            return;
        };
        let device = api.device.iter();
        let functions = [&api.session.init, &api.session.shutdown, &api.status.describe];
        functions
            .into_iter()
            .flatten()
            .chain(device.clone().flat_map(|device| &device.count))
            .for_each(|function| self.function(function));
        for name in api.lengths.iter().chain(device.flat_map(|device| &device.params)) {
            let params = |header: &'a Header| {
                header
                    .functions
                    .values()
                    .flat_map(|function| &function.params)
                    .map(|param| &*param.name)
                    .collect()
            };
            self.expect_exact(name, "parameter", &all, params);
        }
        for pattern in &api.markers {
            self.expect(pattern, "enum value", &all, variants);
        }
        for pattern in &api.unused {
            let fields = |header: &'a Header| {
                let records =
                    header.types.values().filter_map(|definition| match &definition.kind {
                        TypeKind::Record(record) => Some(record),
                        _ => None,
                    });
                records.flat_map(|record| &record.fields).map(|field| &*field.name).collect()
            };
            self.expect(pattern, "field", &all, fields);
        }
        for pattern in &api.status.constants {
            self.expect(pattern, "constant", &all, |header| keys(&header.constants));
        }
        let mut listed = BTreeSet::new();
        for name in api.status.listed.iter().map(|listed| &listed.status) {
            let statuses =
                |header| rules.statuses(header).into_iter().map(|(name, _)| name).collect();
            if name.parse::<i128>().is_err() {
                self.expect_exact(name, "status", &all, statuses);
            }
            if !listed.insert(&name.value) {
                self.problems.add(
                    name.problem(format!("`{}` has two meanings", name.value)).help("keep one"),
                );
            }
        }
    }
}
