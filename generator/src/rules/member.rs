//! Rules for members: constants, parameters, fields and enum values. A member's rule is a list of
//! entries, each for some releases.

use std::collections::BTreeMap;

use super::reader::{Table, Text, Value};
use crate::problem::Problem;
use crate::release::{ReleaseId, ReleaseSet};

/// What the rules say about one member in one release.
pub trait MemberRule: Clone + Default {
    /// With the keys of `fallback` where this has none.
    fn or(self, fallback: &Self) -> Self;

    /// The other members of the same function or struct that it names.
    fn siblings(&self) -> Vec<&Text>;
}

/// Declares a struct of keys, with a method `merged` that takes each key from the first of two
/// such structs that has it.
macro_rules! keys {
    ($(#[$doc:meta])* pub struct $rule:ident {
        $($(#[$key_doc:meta])* pub $key:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub struct $rule {
            $($(#[$key_doc])* pub $key: $type,)*
        }

        impl $rule {
            fn merged(self, fallback: &Self) -> Self {
                Self { $($key: self.$key.or(&fallback.$key),)* }
            }
        }
    };
}
pub(super) use keys;

#[derive(Debug)]
pub struct Member<Rule> {
    pub key: Text,
    /// Its names in other releases.
    pub also: Vec<Text>,
    pub entries: Vec<MemberEntry<Rule>>,
}

#[derive(Debug)]
pub struct MemberEntry<Rule> {
    pub releases: ReleaseSet,
    pub rule: Rule,
}

impl<Rule: MemberRule> Member<Rule> {
    /// All its entries for this release, as one.
    pub fn rule(&self, release: ReleaseId) -> Rule {
        let entries = self.entries.iter().filter(|entry| entry.releases.contains(&release));
        entries.fold(Rule::default(), |rule, entry| rule.or(&entry.rule))
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.key.value == name || self.also.iter().any(|other| other.value == name)
    }
}

/// By the name under which the rule file lists each.
#[derive(Debug)]
pub struct Members<Rule>(pub BTreeMap<String, Member<Rule>>);

impl<Rule: MemberRule> Members<Rule> {
    /// Each member is a table, or an array of tables for different releases.
    pub fn read(
        parent: &Table,
        key: &'static str,
        within: &ReleaseSet,
        read_rule: impl Fn(&Table) -> Rule,
    ) -> Self {
        let entry = |table: &Table| {
            let has_keys = table.key_names().iter().any(|key| *key != "also");
            for limit in table.scope_keys("limiting the keys beside it, other than `also`") {
                limit.apply_if(|()| has_keys);
            }
            MemberEntry { releases: table.scope(within), rule: read_rule(table) }
        };
        let member = |(key, value): (Text, Value)| {
            let tables: Vec<_> = value.items().into_iter().map(Value::table).collect();
            let entries: Vec<_> = tables.iter().map(entry).collect();
            report_overlaps(&key, &tables, &entries);
            let also = tables.iter().flat_map(|table| table.texts("also")).collect();
            (key.value.clone(), Member { key, also, entries })
        };
        Self(parent.named(key).into_iter().map(member).collect())
    }

    /// By any of its names.
    pub fn find(&self, name: &str) -> Option<&Member<Rule>> {
        self.0.get(name).or_else(|| self.0.values().find(|member| member.is_named(name)))
    }

    pub fn rule(&self, name: &str, release: ReleaseId) -> Rule {
        self.find(name).map(|member| member.rule(release)).unwrap_or_default()
    }

    /// The one name by which a member goes in every release.
    pub fn canonical<'a>(&'a self, name: &'a str) -> &'a str {
        self.find(name).map_or(name, |member| &member.key)
    }

    /// The entries of all members.
    pub fn entries(&self) -> impl Iterator<Item = &MemberEntry<Rule>> {
        self.0.values().flat_map(|member| &member.entries)
    }
}

/// Two entries of one member must not give the same key for the same release.
fn report_overlaps<Rule>(member: &Text, tables: &[Table], entries: &[MemberEntry<Rule>]) {
    for (index, (table, entry)) in tables.iter().zip(entries).enumerate() {
        for (earlier_table, earlier) in tables.iter().zip(entries).take(index) {
            let earlier_keys = earlier_table.key_names();
            let shared_key = table.key_names().into_iter().find(|key| earlier_keys.contains(key));
            let shared_release = entry.releases.intersection(&earlier.releases).next();
            if let (Some(key), Some(release)) = (shared_key, shared_release) {
                let release = table.file.releases.name(*release);
                let message = format!("two rules give `{}` a `{key}` in {release}", &**member);
                let problem = Problem::new(message).at(table.at);
                table.file.report(problem.help("separate them with `since` and `until`"));
            }
        }
    }
}
