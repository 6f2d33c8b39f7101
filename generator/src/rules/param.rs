//! The keys of a parameter, other than those that belong to one shape.

use super::cases::{self, CaseRule};
use super::member::{MemberRule, keys};
use super::quirks::{self, ArgumentTest, Confirm, When};
use super::reader::{Table, Text, Value};
use super::setting::{Setting, Switch};
use super::shape_key::{KeySpec, ShapeSettings};
use super::value::ValueRule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// What becomes of an input in a release whose signature has no such parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfAbsent {
    Ignore,
    MustBeEmpty,
}

keys! {
    pub struct ParamRule {
        pub ty: Setting<Text>,
        /// Its name in the safe crate.
        pub name: Setting<Text>,
        pub doc: Setting<Text>,
        /// The Rust type that it keeps, whatever later releases make of it.
        pub keep: Setting<Text>,
        pub value: ValueRule,
        /// The parameter that holds its length.
        pub count: Setting<Text>,
        /// The parameter through which C says how many elements it filled.
        pub written: Setting<Text>,
        /// Its characters are bytes, and no string.
        pub bytes: Switch,
        /// The parameter that C passes on to this closure.
        pub user_data: Setting<Text>,
        /// The enum parameter that says how its unions or numbers are read.
        pub tag: Setting<Text>,
        pub cases: Setting<Vec<CaseRule>>,
        /// The name of the enum that its `cases` make.
        pub type_name: Setting<Text>,
        /// How many elements the array really has, or 0 for no limit.
        pub bound: Setting<u64>,
        pub direction: Setting<Direction>,
        pub if_absent: Setting<IfAbsent>,
        /// It comes before the wrapper's other parameters.
        pub first: Switch,
        /// The only values of its enum that may be passed. The list is never empty.
        pub allowed: Setting<Vec<Text>>,
        pub nonzero: Switch,
        /// The parameter that it must be less than.
        pub below: Setting<Text>,
        pub when: Setting<When<ArgumentTest>>,
        pub confirm: Setting<Confirm>,
        pub of_shapes: ShapeSettings,
    }
}

impl ParamRule {
    pub(super) fn read(table: &Table, shape_keys: &[KeySpec]) -> Self {
        const DIRECTIONS: [(&str, Direction); 3] =
            [("in", Direction::In), ("out", Direction::Out), ("inout", Direction::InOut)];
        const IF_ABSENT: [(&str, IfAbsent); 2] =
            [("ignore", IfAbsent::Ignore), ("must_be_empty", IfAbsent::MustBeEmpty)];
        let shown = "an input or result of the wrapper, in the newest reviewed release";
        let (input, result) = ("an input of the wrapper", "a result that is one integer");
        let one_way = "a pointer whose data can go that way";
        let sometimes_absent = "an input that some release's signature lacks";
        Self {
            ty: table.setting("type", "an integer or enum", Value::text),
            name: table.setting(
                "name",
                "a parameter that the wrapper shows or holds in a local",
                Value::identifier,
            ),
            doc: table.setting("doc", shown, Value::prose),
            keep: table.setting("keep", shown, Value::text),
            value: ValueRule::read(table),
            count: table.setting("count", "a pointer to an array", Value::text),
            written: table.setting("written", "an array result whose `count` goes in", Value::text),
            bytes: table.switch("bytes", "a `char *` that has a `count` or a bound"),
            user_data: table.setting("user_data", "a `closure`", Value::text),
            tag: table.setting(
                "tag",
                "a result that has `cases`, or a field with `tag_type`",
                Value::text,
            ),
            cases: table.setting(
                "cases",
                "one union or number that C writes, with a `tag`",
                cases::read,
            ),
            type_name: table.setting("type_name", "a result that has `cases`", Value::identifier),
            bound: table.setting("bound", "an array, or a string that goes in", Value::size),
            direction: table.setting("direction", one_way, |value| value.keyword(&DIRECTIONS)),
            if_absent: table
                .setting("if_absent", sometimes_absent, |value| value.keyword(&IF_ABSENT)),
            first: table.switch("first", "an input that another input precedes"),
            allowed: table.setting("allowed", "an enum input, and must list a value", |list| {
                let values: Vec<_> = list.items().into_iter().filter_map(Value::text).collect();
                (!values.is_empty()).then_some(values)
            }),
            nonzero: table.switch("nonzero", input),
            below: table.setting("below", input, Value::text),
            when: table.setting("when", result, |value| {
                Some(quirks::when(&value.table(), quirks::argument_test))
            }),
            confirm: table.setting("confirm", result, |value| quirks::confirm(&value.table())),
            of_shapes: ShapeSettings::read(table, shape_keys),
        }
    }
}

impl MemberRule for ParamRule {
    fn or(self, fallback: &Self) -> Self {
        self.merged(fallback)
    }

    fn siblings(&self) -> Vec<&Text> {
        let tested = self.when.peek().map(|when| &when.test.param);
        let own = [&self.count, &self.written, &self.user_data, &self.tag, &self.below];
        own.into_iter().filter_map(Setting::peek).chain(tested).collect()
    }
}
