//! The keys of a field of a struct or union.

use super::cases::{self, CaseRule};
use super::member::{MemberRule, keys};
use super::quirks::{self, SiblingTest, Successor, When};
use super::reader::{Table, Text, Value};
use super::setting::{Setting, Switch};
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
        /// For a pointer: the elements to make room for, where null does not give the count.
        pub capacity: Setting<u64>,
        /// The field that tells C of that room, if it is not the `count`.
        pub capacity_field: Setting<Text>,
        /// The library allocates its array with `malloc`.
        pub allocated: Switch,
        /// C accepts null for this string.
        pub nullable: Switch,
        /// The caller supplies it where its struct goes both ways.
        pub input: Switch,
        /// How many elements the array really has.
        pub bound: Setting<u64>,
        /// Where the library really puts it.
        pub offset: Setting<u64>,
        /// What it is set to before C gets its struct: a constant's name, or [`OWN_SIZE`].
        pub preset: Setting<Text>,
        /// The enum field that says how this union or number is read.
        pub tag: Setting<Text>,
        /// The enum of that tag, if it is a parameter and no field.
        pub tag_type: Setting<Text>,
        pub cases: Setting<Vec<CaseRule>>,
        pub when: Setting<When<SiblingTest>>,
        pub successor: Setting<Successor>,
    }
}

impl FieldRule {
    pub fn is_tagged(&self) -> bool {
        self.tag.is_set() || self.tag_type.is_set()
    }

    pub(super) fn read(table: &Table) -> Self {
        let shown =
            "a field that the safe struct shows, in the newest reviewed release that has it";
        let read = "a field that is read, other than a union with a `tag`";
        let in_struct = "a field of a struct that the safe API has";
        let provided = "a pointer that has a `count`, and whose array the wrapper provides";
        let tagged = "a union or number that the safe struct shows";
        Self {
            ty: table.setting("type", "an integer or enum", Value::text),
            rename: table.setting("rename", "a field of a struct or union", Value::identifier),
            name: table.setting("name", shown, Value::identifier),
            doc: table.setting("doc", shown, Value::prose),
            skip: table.setting("skip", in_struct, Value::prose),
            keep: table.setting("keep", shown, Value::text),
            value: ValueRule::read_with_decoder(table),
            count: table.setting("count", "an array that the safe struct shows", Value::text),
            capacity: table.setting("capacity", provided, Value::size),
            capacity_field: table.setting("capacity_field", provided, Value::text),
            allocated: table
                .switch("allocated", "a pointer that has a `count`, and is not `borrowed`"),
            nullable: table.switch("nullable", "a string pointer in a struct that C reads"),
            input: table.switch("input", "a field of a struct that a parameter has as \"inout\""),
            bound: table.setting("bound", "an array that is read", Value::size),
            offset: table.setting("offset", read, Value::size),
            preset: table.setting("preset", in_struct, Value::text),
            tag: table.setting("tag", tagged, Value::text),
            tag_type: table.setting("tag_type", "a union or number that has no `tag`", Value::text),
            cases: table.setting("cases", "a value that has a `tag` or `tag_type`", cases::read),
            when: table.setting("when", "an integer that the safe struct shows", |value| {
                Some(quirks::when(&value.table(), quirks::sibling_test))
            }),
            successor: table.setting("becomes", shown, |value| quirks::successor(&value.table())),
        }
    }
}

impl MemberRule for FieldRule {
    fn or(self, fallback: &Self) -> Self {
        self.merged(fallback)
    }

    fn siblings(&self) -> Vec<&Text> {
        let tested = self.when.peek().map(|when| &when.test.field);
        [self.count.peek(), self.capacity_field.peek(), self.tag.peek(), tested]
            .into_iter()
            .flatten()
            .collect()
    }
}
