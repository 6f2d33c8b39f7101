//! The `cases` of a tagged value. Parameters and fields share them.

use super::reader::{Text, Value};
use super::setting::Setting;
use super::value::ValueRule;

/// How a union or number is read while its tag has one value.
#[derive(Clone, Debug)]
pub struct CaseRule {
    pub tag_value: Text,
    /// The member that is valid, if it is a union.
    pub member: Option<Text>,
    pub value: ValueRule,
    /// Its Rust type, if that is another integer than C's.
    pub keep: Setting<Text>,
}

pub(super) fn read(cases: Value) -> Option<Vec<CaseRule>> {
    let case = |(tag_value, case): (Text, Value)| {
        if case.is_text() {
            return CaseRule {
                tag_value,
                member: case.text(),
                value: ValueRule::default(),
                keep: Setting::default(),
            };
        }
        let table = case.table();
        CaseRule {
            tag_value,
            member: table.text("member"),
            value: ValueRule::read_number(&table),
            keep: table.setting("keep", "a case that the safe API shows", Value::text),
        }
    };
    let cases: Vec<_> = cases.named().into_iter().map(case).collect();
    (!cases.is_empty()).then_some(cases)
}
