//! The keys of constants and of enum values.

use super::member::{MemberRule, keys};
use super::reader::{Table, Text, Value};
use super::setting::Setting;

#[derive(Clone, Debug, Default)]
pub struct ConstantRule {
    pub ty: Option<Text>,
}

impl ConstantRule {
    pub(super) fn read(table: &Table) -> Self {
        Self { ty: table.require("type").and_then(Value::text) }
    }
}

impl MemberRule for ConstantRule {
    fn or(self, fallback: &Self) -> Self {
        Self { ty: self.ty.or_else(|| fallback.ty.clone()) }
    }

    fn siblings(&self) -> Vec<&Text> {
        Vec::new()
    }
}

keys! {
    pub struct VariantRule {
        pub name: Setting<Text>,
        pub doc: Setting<Text>,
        pub skip: Setting<Text>,
    }
}

impl VariantRule {
    pub(super) fn read(table: &Table) -> Self {
        let shown = "a value that the safe API shows, in the newest reviewed release that has it";
        Self {
            name: table.setting("name", shown, Value::identifier),
            doc: table.setting("doc", shown, Value::prose),
            skip: table.setting("skip", "a value of an enum that the safe API has", Value::prose),
        }
    }
}

impl MemberRule for VariantRule {
    fn or(self, fallback: &Self) -> Self {
        self.merged(fallback)
    }

    fn siblings(&self) -> Vec<&Text> {
        Vec::new()
    }
}
