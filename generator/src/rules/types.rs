//! The `[types]` section.

use std::sync::Arc;

use super::constant::VariantRule;
use super::field::FieldRule;
use super::member::Members;
use super::quirks::{self, Stride};
use super::reader::{Table, Text, Value};
use super::setting::{Key, Setting, Switch};
use crate::release::ReleaseSet;

#[derive(Debug)]
pub struct TypeRule {
    pub key: Text,
    /// Its C names in other releases.
    pub also: Vec<Text>,
    pub scope: ReleaseSet,
    /// The integer that holds an enum or integer typedef.
    pub ty: Option<Text>,
    /// Its name in the raw crate, and by default in the safe one.
    pub rename: Option<Text>,
    pub is_flags: bool,
    /// Patterns for the macros that are its values, if it is an enum that no header declares.
    pub macros: Vec<Text>,
    /// Its name in the safe crate.
    pub name: Setting<Text>,
    pub doc: Setting<Text>,
    /// What an enum's values start with.
    pub prefix: Setting<Text>,
    /// What they start with in other releases.
    pub also_prefix: Option<Text>,
    /// The name of the type that holds several of a flag enum's values.
    pub set_name: Setting<Text>,
    /// Any field of the struct may have no value.
    pub telemetry: Switch,
    /// The struct or enum is `Copy`, `Eq` and `Hash`, and is passed by value.
    pub copy: Switch,
    /// The struct is the enum of its one tagged field.
    pub transparent: Switch,
    /// The method of a hand-written handle through which its wrappers make their calls.
    pub through: Setting<Text>,
    /// It is a handle.
    pub ownership: Setting<Ownership>,
    /// The member as which a union is always read and written.
    pub member: Setting<Text>,
    /// An enum gets `Display` and `FromStr`.
    pub text: Switch,
    /// A struct has no value where this field has none.
    pub missing_with: Setting<Text>,
    /// The field that says whether the others are valid.
    pub status: Setting<Text>,
    /// The name of the struct that has only its `input` fields.
    pub query_name: Setting<Text>,
    /// Only hand-written modules see it.
    pub internal: Switch,
    pub stride: Setting<Stride>,
    pub fields: Members<FieldRule>,
    pub variants: Members<VariantRule>,
    /// The keys of this rule and of its members that must have an effect.
    pub keys: Vec<Arc<Key>>,
}

/// Who frees a handle. The keys `destructor`, `shared`, `borrowed` and `manual` exclude each other.
#[derive(Clone, Debug)]
pub enum Ownership {
    /// The safe type does, with this function.
    Destructor(Text),
    /// The library does, when it shuts down.
    Shared,
    /// The library does, with the handles from which this one came.
    Borrowed,
    /// A hand-written struct does.
    HandWritten,
}

impl TypeRule {
    pub(super) fn read(key: Text, table: &Table) -> Self {
        let scope = table.scope(&table.file.releases.all());
        let limits = table.scope_keys("limiting `type`, `rename`, `flags`, `stride` and members");
        let defined = "a struct, enum, handle or tagged union that the safe crate has";
        let (an_enum, a_struct) = ("an enum that the safe crate has", "a struct that is read");
        let rule = Self {
            also: table.texts("also"),
            ty: table.text("type"),
            rename: table.identifier("rename"),
            is_flags: table.flag("flags"),
            macros: table.texts("macros"),
            name: table.setting("name", defined, Value::identifier),
            doc: table.setting("doc", defined, Value::prose),
            prefix: table.setting("prefix", an_enum, Value::text),
            also_prefix: table.text("also_prefix"),
            set_name: table.setting("set_name", "an enum", Value::identifier),
            telemetry: table.switch("telemetry", a_struct),
            copy: table.switch("copy", "a struct that the safe crate has"),
            transparent: table.switch("transparent", "a struct that the safe crate has"),
            through: table.setting(
                "through",
                "a `manual` handle that has wrappers",
                Value::identifier,
            ),
            ownership: ownership(&key, table),
            member: table.setting("member", "a union that is read, and has no `tag`", Value::text),
            text: table.switch("text", an_enum),
            missing_with: table.setting("missing_with", a_struct, Value::text),
            status: table.setting("status", a_struct, Value::text),
            query_name: table.setting(
                "query_name",
                "a struct whose `input` fields are used",
                Value::identifier,
            ),
            internal: table.switch("internal", defined),
            stride: table
                .setting("stride", a_struct, |value| quirks::stride(&value.table(), &scope)),
            fields: Members::read(table, "fields", &scope, FieldRule::read),
            variants: Members::read(table, "variants", &scope, VariantRule::read),
            keys: table.file.keys.take(),
            key,
            scope,
        };
        let limited = ["type", "rename", "flags", "stride", "fields", "variants"];
        let is_limited = table.key_names().iter().any(|key| limited.contains(key));
        for limit in limits {
            limit.apply_if(|()| is_limited);
        }
        rule
    }

    /// The function that frees it, if it is a handle that has one.
    pub fn destructor(&self) -> Option<&Text> {
        match self.ownership.peek()? {
            Ownership::Destructor(function) => Some(function),
            Ownership::Shared | Ownership::Borrowed | Ownership::HandWritten => None,
        }
    }

    /// The name of one of an enum's values, with `prefix` in place of `also_prefix`.
    pub fn with_own_prefix(&self, name: &str) -> String {
        let renamed =
            self.prefix.peek().zip(self.also_prefix.as_deref()).and_then(|(own, other)| {
                let rest = name.strip_prefix(other).filter(|_| !name.starts_with(&**own))?;
                self.prefix.apply().map(|own| format!("{}{rest}", &**own))
            });
        renamed.unwrap_or(name.into())
    }

    /// Its own name, then those in other releases.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        [&self.key].into_iter().chain(&self.also)
    }
}

fn ownership(name: &Text, table: &Table) -> Setting<Ownership> {
    let handle = "a struct, or a typedef of a pointer or an integer";
    let choices = [
        table.setting("manual", handle, |reason| reason.prose().map(|_| Ownership::HandWritten)),
        table.switch("shared", handle).map(|()| Some(Ownership::Shared)),
        table.switch("borrowed", handle).map(|()| Some(Ownership::Borrowed)),
        table.setting("destructor", handle, |function| function.text().map(Ownership::Destructor)),
    ];
    if choices.iter().filter(|choice| choice.is_set()).count() > 1 {
        let problem = name.problem("`borrowed`, `shared`, `destructor` and `manual` conflict");
        table.file.report(problem.help("keep one"));
    }
    choices.iter().fold(Setting::default(), Setting::or)
}
