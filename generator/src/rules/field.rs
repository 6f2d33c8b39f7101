//! The keys of a field of a struct or union.

use super::member::{MemberRule, keys};
use super::quirks::{self, SiblingTest, Successor, When};
use super::reader::{Table, Text, Value};
use super::setting::Setting;
use super::value::ValueRule;

/// The `preset` of a field that holds its struct's size.
pub const OWN_SIZE: &str = "size";

keys! {
    pub struct FieldRule {
        pub ty: Setting<Text>,
        /// Its name in the raw crate, and by default in the safe one.
        pub rename: Setting<Text>,
        /// Its name in the safe crate.
        pub name: Setting<Text>,
        pub doc: Setting<Text>,
        pub skip: Setting<Text>,
        /// The Rust type that it keeps, whatever later releases make of it.
        pub keep: Setting<Text>,
        pub value: ValueRule,
        /// The field that says how many elements are valid.
        pub count: Setting<Text>,
        /// How many elements the array really has.
        pub bound: Setting<u64>,
        /// Where the library really puts it.
        pub offset: Setting<u64>,
        /// What it is set to before C gets its struct: a constant's name, or [`OWN_SIZE`].
        pub preset: Setting<Text>,
        /// The enum field that says which member of this union is valid.
        pub tag: Setting<Text>,
        pub cases: Setting<Vec<CaseRule>>,
        pub when: Setting<When<SiblingTest>>,
        pub successor: Setting<Successor>,
    }
}

/// The member of a union that is valid while its tag has one value.
#[derive(Clone, Debug)]
pub struct CaseRule {
    pub tag_value: Text,
    pub member: Text,
}

impl FieldRule {
    pub(super) fn read(table: &Table) -> Self {
        let shown =
            "a field that the safe struct shows, in the newest reviewed release that has it";
        let read = "a field that is read, other than a union with a `tag`";
        let in_struct = "a field of a struct that the safe API has";
        Self {
            ty: table.setting("type", "an integer or enum", Value::text),
            rename: table.setting("rename", "a field of a struct or union", Value::identifier),
            name: table.setting("name", shown, Value::identifier),
            doc: table.setting("doc", shown, Value::prose),
            skip: table.setting("skip", in_struct, Value::prose),
            keep: table.setting("keep", shown, Value::text),
            value: ValueRule::read_with_decoder(table),
            count: table.setting("count", "an array that the safe struct shows", Value::text),
            bound: table.setting("bound", "an array that is read", Value::size),
            offset: table.setting("offset", read, Value::size),
            preset: table.setting("preset", in_struct, Value::text),
            tag: table.setting("tag", "a union that the safe struct shows", Value::text),
            cases: table.setting("cases", "a union that has a `tag`", cases),
            when: table.setting("when", "an integer that the safe struct shows", |value| {
                Some(quirks::when(&value.table(), quirks::sibling_test))
            }),
            successor: table.setting("becomes", shown, |value| quirks::successor(&value.table())),
        }
    }
}

fn cases(table: Value) -> Option<Vec<CaseRule>> {
    let case =
        |(tag_value, member): (Text, Value)| Some(CaseRule { tag_value, member: member.text()? });
    let cases: Vec<_> = table.named().into_iter().filter_map(case).collect();
    (!cases.is_empty()).then_some(cases)
}

impl MemberRule for FieldRule {
    fn or(self, fallback: &Self) -> Self {
        self.merged(fallback)
    }

    fn siblings(&self) -> Vec<&Text> {
        let tested = self.when.peek().map(|when| &when.test.field);
        [self.count.peek(), self.tag.peek(), tested].into_iter().flatten().collect()
    }
}
