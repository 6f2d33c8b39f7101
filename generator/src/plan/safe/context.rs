//! The headers and rules from which a safe crate is planned, and look-ups in them.

use heck::ToUpperCamelCase;

use super::safe_type::{Class, Named};
use crate::history::History;
use crate::history::abi::can_use;
use crate::model::{Field, Header, Record, Type};
use crate::names::{rust_name, without_prefix};
use crate::release::ReleaseId;
use crate::rules::{Api, FieldRule, Markers, Rules, Setting, TypeRule};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub history: &'a History,
    pub rules: &'a Rules,
    pub api: &'a Api,
    /// A release that counts as reviewed for the item that is being planned.
    also_reviewed: Option<ReleaseId>,
}

/// A type as one release has it.
#[derive(Clone, Copy)]
pub struct TypeVersion<'a> {
    pub release: ReleaseId,
    pub header: &'a Header,
    pub c_name: &'a str,
}

/// The name of a type that no rule names.
pub fn default_name(prefix: &str, c_name: &str) -> String {
    let short = without_prefix(prefix, c_name);
    rust_name(&short.strip_suffix("_t").unwrap_or(short).to_upper_camel_case())
}

impl<'a> Context<'a> {
    pub fn new(history: &'a History, rules: &'a Rules, api: &'a Api) -> Self {
        Self { history, rules, api, also_reviewed: None }
    }

    pub fn is_reviewed(self, release: ReleaseId) -> bool {
        self.api.reviewed.releases.contains(&release) || self.also_reviewed == Some(release)
    }

    /// The context for an item that these releases have. If none of them is reviewed, the first
    /// counts as reviewed, since somebody has written a rule that asks for the item.
    pub fn reviewing(self, releases: impl Iterator<Item = ReleaseId> + Clone) -> Self {
        let is_known =
            releases.clone().any(|release| self.api.reviewed.releases.contains(&release));
        Self { also_reviewed: releases.min().filter(|_| !is_known), ..self }
    }

    /// The safe type of this class for the C type `c_name`.
    pub fn named(self, c_name: &str, class: Class) -> Result<Named, String> {
        let rule = self.rules.for_type(c_name);
        let inner_key = self.rules.inner_key(c_name);
        let key = rule.map(|rule| &*rule.key).or(inner_key.as_deref()).unwrap_or(c_name);
        let chosen = match class {
            Class::Flags => Some(
                rule.and_then(|rule| rule.set_name.apply())
                    .ok_or_else(|| format!("`{key}` needs a `set_name` under [types]"))?,
            ),
            _ => rule.and_then(|rule| rule.name.apply().or(rule.rename.as_ref())),
        };
        let rust =
            chosen.map_or_else(|| default_name(&self.api.prefix, key), |name| name.value.clone());
        Ok(Named { rust, class, key: key.into() })
    }

    /// The type under `key` in each release that has it, by whichever name.
    pub fn versions(self, key: &str) -> Vec<TypeVersion<'a>> {
        let names = self.rules.type_names(key);
        let find = |(release, header): (ReleaseId, &'a Header)| {
            let (c_name, _) = names.iter().find_map(|name| header.types.get_key_value(name))?;
            Some(TypeVersion { release, header, c_name })
        };
        self.history.headers.iter().enumerate().filter_map(find).collect()
    }

    /// Fails if `also` joins the struct `c_name` to one that this release has too, with another
    /// layout. It would be read with the other's offsets.
    pub fn check_namesake(self, release: ReleaseId, c_name: &str) -> Result<(), String> {
        let header = &self.history.headers[release];
        let key = self.rules.for_type(c_name).map_or(c_name, |rule| &rule.key);
        let names = self.rules.type_names(key);
        let read = names.iter().find(|name| header.types.contains_key(*name));
        let [own, other] = [c_name, read.map_or(c_name, String::as_str)];
        let ty = |name: &str| Type::Named(name.into());
        match own == other || can_use((header, &ty(other)), (header, &ty(own))) {
            true => Ok(()),
            false => {
                Err(format!("`also` joins `{own}` and `{other}`, and they differ in one release"))
            }
        }
    }

    /// Whether the type under `key` is an enum in any release.
    pub fn is_enum(self, key: &str) -> bool {
        self.versions(key).iter().any(|version| version.header.enum_named(version.c_name).is_some())
    }

    /// The size that the library gives a struct, where that is not its header's.
    pub fn stride(self, release: ReleaseId, c_name: &str) -> Setting<u64> {
        let in_release = |rule: &TypeRule| {
            rule.stride.map(|stride| stride.releases.contains(&release).then_some(stride.bytes))
        };
        self.rules.for_type(c_name).map(in_release).unwrap_or_default()
    }

    /// The field of `record` that the rules for its struct `owner` know as `name`.
    pub fn find_field(
        self,
        release: ReleaseId,
        owner: &str,
        record: &Record,
        name: &str,
    ) -> Option<Field> {
        let member = self.rules.for_type(owner).and_then(|rule| rule.fields.find(name));
        let other_names = member.into_iter().flat_map(|member| &member.also);
        let mut paths = other_names.filter(|name| name.contains('.'));
        // A path comes first, since the struct that a field has moved into may have taken its name.
        let moved = paths.find_map(|path| self.history.headers[release].nested_field(record, path));
        moved.or_else(|| {
            let key = self.field_key(owner, name);
            record.fields.iter().find(|field| self.field_key(owner, &field.name) == key).cloned()
        })
    }

    /// The one name by which the rules know a field in every release.
    pub fn field_key<'n>(self, owner: &str, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.rules.for_type(owner).map_or(name, |rule| rule.fields.canonical(name))
    }

    /// A field's own rule, with what its struct's `telemetry` implies.
    pub fn field_rule(self, release: ReleaseId, owner: &str, name: &str) -> FieldRule {
        let Some(of_struct) = self.rules.for_type(owner) else { return FieldRule::default() };
        let mut rule = of_struct.fields.rule(name, release);
        rule.value.missing =
            rule.value.missing.or(&of_struct.telemetry.map(|()| Some(Markers::MAX)));
        rule
    }
}
