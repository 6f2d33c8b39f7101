//! Keys of a parameter that belong to one shape. Each is declared in its shape's file, and the
//! pipeline hands the list of them to the reader, so that this module knows no shape.

use std::collections::BTreeMap;

use super::reader::{Table, Text};
use super::setting::Setting;

/// What the reader and the schema need to know of a shape's key.
#[derive(Clone, Copy, Debug)]
pub struct KeySpec {
    pub name: &'static str,
    /// What it does, for the schema.
    pub description: &'static str,
    /// What it is for, as the end of the sentence "It is for …".
    pub purpose: &'static str,
    pub(super) syntax: Syntax,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Syntax {
    Switch,
    Integer,
    Name,
    IntegerOrName,
}

#[derive(Clone, Debug)]
enum KeyValue {
    On,
    Integer(i128),
    Name(Text),
}

/// A shape's key, whose value is a `T`.
pub struct ShapeKey<T> {
    pub spec: KeySpec,
    extract: fn(&KeyValue) -> Option<T>,
}

impl ShapeKey<()> {
    pub const fn switch(
        name: &'static str,
        description: &'static str,
        purpose: &'static str,
    ) -> Self {
        let spec = KeySpec { name, description, purpose, syntax: Syntax::Switch };
        Self { spec, extract: |value| matches!(value, KeyValue::On).then_some(()) }
    }
}

impl ShapeKey<i128> {
    pub const fn integer(
        name: &'static str,
        description: &'static str,
        purpose: &'static str,
    ) -> Self {
        let spec = KeySpec { name, description, purpose, syntax: Syntax::Integer };
        let extract = |value: &KeyValue| match value {
            KeyValue::Integer(number) => Some(*number),
            _ => None,
        };
        Self { spec, extract }
    }
}

impl ShapeKey<Text> {
    /// A key whose value is the C name of something.
    pub const fn name(
        name: &'static str,
        description: &'static str,
        purpose: &'static str,
    ) -> Self {
        let spec = KeySpec { name, description, purpose, syntax: Syntax::Name };
        let extract = |value: &KeyValue| match value {
            KeyValue::Name(name) => Some(name.clone()),
            _ => None,
        };
        Self { spec, extract }
    }
}

/// A number, or the constant that has it.
#[derive(Clone, Debug)]
pub enum Limit {
    Number(i128),
    Constant(Text),
}

impl ShapeKey<Limit> {
    pub const fn limit(
        name: &'static str,
        description: &'static str,
        purpose: &'static str,
    ) -> Self {
        let spec = KeySpec { name, description, purpose, syntax: Syntax::IntegerOrName };
        let extract = |value: &KeyValue| match value {
            KeyValue::Integer(number) => Some(Limit::Number(*number)),
            KeyValue::Name(name) => Some(Limit::Constant(name.clone())),
            KeyValue::On => None,
        };
        Self { spec, extract }
    }
}

/// The values that one parameter's rule gives to shapes' keys.
#[derive(Clone, Debug, Default)]
pub struct ShapeSettings(BTreeMap<&'static str, Setting<KeyValue>>);

impl ShapeSettings {
    pub(super) fn read(table: &Table, specs: &[KeySpec]) -> Self {
        let read = |spec: &KeySpec| {
            let setting = table.setting(spec.name, spec.purpose, |value| match spec.syntax {
                Syntax::Switch => value.flag()?.then_some(KeyValue::On),
                Syntax::IntegerOrName if value.is_text() => value.text().map(KeyValue::Name),
                Syntax::Integer | Syntax::IntegerOrName => {
                    Some(KeyValue::Integer(value.integer()?.value))
                }
                Syntax::Name => value.text().map(KeyValue::Name),
            });
            setting.is_set().then_some((spec.name, setting))
        };
        Self(specs.iter().filter_map(read).collect())
    }

    pub(super) fn or(self, fallback: &Self) -> Self {
        Self(fallback.0.clone().into_iter().chain(self.0).collect())
    }

    pub fn get<T>(&self, key: &ShapeKey<T>) -> Setting<T> {
        self.0.get(key.spec.name).map(|setting| setting.map(key.extract)).unwrap_or_default()
    }
}
