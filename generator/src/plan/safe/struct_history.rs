//! One struct in all the releases that have it, and each field merged over those.

use super::context::Context;
use super::safe_type::SafeType;
use super::storage::{self, Places, StoredValue};
use super::values::ValueTyper;
use crate::model::{Field, Record, TypeKind};
use crate::problem::Problem;
use crate::release::ReleaseId;
use crate::rules::{FieldRule, Text, ValueRule};

pub struct StructHistory<'a> {
    pub context: Context<'a>,
    /// The C name under which its rule is, or would be.
    pub key: &'a str,
    /// The place in the rule file at which its problems are reported.
    pub blamed: &'a Text,
    pub versions: Vec<StructVersion<'a>>,
}

#[derive(Clone, Copy)]
pub struct StructVersion<'a> {
    pub release: ReleaseId,
    pub record: &'a Record,
}

/// A field with a `becomes` rule has two meanings, each of which is a field of the safe struct.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldMeaning {
    Original,
    Successor,
}

/// A field's type over the reviewed releases, and its places in every release where it fits that.
pub struct MergedField {
    pub ty: SafeType,
    pub places: Places,
    /// Every reviewed release has it.
    pub is_everywhere: bool,
}

impl<'a> StructHistory<'a> {
    pub fn new(context: Context<'a>, key: &'a str, blamed: &'a Text) -> Self {
        let versions = context.versions(key).into_iter().filter_map(|version| {
            let TypeKind::Record(record) = &version.header.types[version.c_name].kind else {
                return None;
            };
            Some(StructVersion { release: version.release, record })
        });
        Self { context, key, blamed, versions: versions.collect() }
    }

    /// Newest first.
    pub fn reviewed(&self) -> impl Iterator<Item = StructVersion<'a>> {
        self.versions
            .iter()
            .rev()
            .copied()
            .filter(|version| self.context.is_reviewed(version.release))
    }

    pub fn find(&self, version: StructVersion, name: &str) -> Option<Field> {
        self.context.find_field(version.release, self.key, version.record, name)
    }

    pub fn rule_in(&self, release: ReleaseId, name: &str) -> FieldRule {
        self.context.field_rule(release, self.key, name)
    }

    /// A field's rule in the newest reviewed release that has the field.
    pub fn rule(&self, name: &str) -> FieldRule {
        let newest = self.reviewed().find(|version| self.find(*version, name).is_some());
        newest.map(|version| self.rule_in(version.release, name)).unwrap_or_default()
    }

    pub fn problem(&self, name: &str, reason: &str) -> Problem {
        let key = self.key;
        let problem =
            self.blamed.problem(format!("the field `{name}` of `{key}` cannot be read: {reason}"));
        problem.help(format!("add to the rule `types.{key}.fields.{name}`, or `skip` the field"))
    }

    /// A field, or as `outer.inner` a field of one.
    pub fn field(&self, path: &str, meaning: FieldMeaning) -> Result<MergedField, Problem> {
        self.field_as(path, meaning, &ValueRule::default())
    }

    /// Like [`Self::field`], where `rule` comes before the field's own.
    pub fn field_as(
        &self,
        path: &str,
        meaning: FieldMeaning,
        rule: &ValueRule,
    ) -> Result<MergedField, Problem> {
        match path.split_once('.') {
            None => self.merged(path, meaning, |typer, field| typer.field(self.key, field, rule)),
            Some((outer, inner)) => self.merged(outer, meaning, |typer, outer| {
                let mut value = typer.named_field(&outer.ty, inner, rule)?;
                value.storage.offset += outer.offset();
                Ok(value)
            }),
        }
    }

    fn merged(
        &self,
        name: &str,
        meaning: FieldMeaning,
        read: impl Fn(ValueTyper, &Field) -> Result<StoredValue, String>,
    ) -> Result<MergedField, Problem> {
        let (mut ty, mut by_release, mut is_everywhere) = (None::<SafeType>, Vec::new(), true);
        // The reviewed releases come first, since their type is what the others must fit.
        let mut versions = self.versions.clone();
        versions.sort_by_key(|version| !self.context.is_reviewed(version.release));
        for version in versions {
            let (release, is_reviewed) =
                (version.release, self.context.is_reviewed(version.release));
            let rule = self.rule_in(release, name);
            let meaning_here = if rule.successor.apply().is_some() {
                FieldMeaning::Successor
            } else {
                FieldMeaning::Original
            };
            let is_wanted = rule.skip.apply().is_none() && meaning_here == meaning;
            let Some(field) = self.find(version, name).filter(|_| is_wanted) else {
                is_everywhere &= !is_reviewed;
                continue;
            };
            let widened =
                read(ValueTyper { context: self.context, release }, &field).and_then(|value| {
                    let wide =
                        ty.as_ref().map_or(Some(value.ty.clone()), |ty| ty.widened(&value.ty));
                    Ok(StoredValue {
                        ty: wide.ok_or("its type differs too much between releases")?,
                        ..value
                    })
                });
            match widened {
                Ok(value) => {
                    by_release.push((release, value.storage));
                    ty = if is_reviewed { Some(value.ty) } else { ty };
                }
                Err(reason) if is_reviewed => return Err(self.problem(name, &reason)),
                // With no place in this release, reading it there is refused or gives `None`.
                Err(_) => {}
            }
        }
        let ty = ty.ok_or_else(|| self.problem(name, "no reviewed release has it"))?;
        Ok(MergedField { ty, places: storage::places(by_release), is_everywhere })
    }
}
