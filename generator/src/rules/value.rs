//! The keys that say how a C value is read. Parameters and fields share them.

use super::reader::{Located, Table, Text, Value};
use super::setting::{Key, Setting, Switch};
use crate::problem::Problem;
use crate::units::{UNITS, Unit};

/// The values that mean "no value".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Markers {
    /// The highest number that its type holds.
    pub max: bool,
    pub number: Option<i64>,
    /// For text: it is empty, or one of the library's `blanks`.
    pub blank: bool,
}

impl Markers {
    pub const NONE: Self = Self { max: false, number: None, blank: false };
    pub const MAX: Self = Self { max: true, ..Self::NONE };
    pub const BLANK: Self = Self { blank: true, ..Self::NONE };
}

/// What a number stands for. The keys `set`, `unit`, `bool` and `decoder` exclude each other.
#[derive(Clone, Debug)]
pub enum Interpretation {
    /// Any number of its enum's values, as bits.
    Set,
    Quantity(&'static Unit),
    Bool,
    /// The name of a hand-written type that reads itself from the number.
    Decoder(Text),
}

impl Interpretation {
    /// Where a value is given several, the one of lowest rank holds and the others are reported.
    fn rank(&self) -> u8 {
        match self {
            Self::Set => 0,
            Self::Quantity(_) => 1,
            Self::Bool => 2,
            Self::Decoder(_) => 3,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ValueRule {
    pub interpretation: Setting<Interpretation>,
    pub missing: Setting<Markers>,
    /// The C enum whose safe enum it gets, in place of its own.
    pub read_as: Setting<Text>,
    /// A handle or pointer is taken as the number that it is.
    pub raw: Switch,
    /// The handle, or what the pointer leads to, is not the caller's to release.
    pub borrowed: Switch,
}

impl ValueRule {
    pub(super) fn read(table: &Table) -> Self {
        Self {
            raw: table.switch("raw", "a handle, or a parameter that is a pointer"),
            borrowed: table
                .switch("borrowed", "a handle of an owned type that C gives, or a pointer field"),
            ..Self::read_number(table)
        }
    }

    /// Only the keys that are about a number.
    pub(super) fn read_number(table: &Table) -> Self {
        let interpretations = [
            table.switch("set", "an enum").map(|()| Some(Interpretation::Set)),
            table.setting("unit", "an integer that the safe API shows", |value| {
                Some(Interpretation::Quantity(unit(value)?.value))
            }),
            table
                .switch("bool", "an integer that the safe API shows")
                .map(|()| Some(Interpretation::Bool)),
        ];
        let readable =
            "a number or enum that is read, or as \"blank\" for a string that C writes to a buffer";
        Self {
            interpretation: interpretations.iter().fold(Setting::default(), prevailing),
            missing: table.setting("missing", readable, markers),
            read_as: table.setting("as", "an enum, and must name another enum", Value::text),
            ..Self::default()
        }
    }

    /// With a field's `decoder` too.
    pub(super) fn read_with_decoder(table: &Table) -> Self {
        let interpretation = table.setting("decoder", "an integer", |value| {
            value.identifier().map(Interpretation::Decoder)
        });
        Self::read(table).or(&Self { interpretation, ..Self::default() })
    }

    pub fn or(self, fallback: &Self) -> Self {
        Self {
            interpretation: prevailing(self.interpretation, &fallback.interpretation),
            missing: self.missing.or(&fallback.missing),
            read_as: self.read_as.or(&fallback.read_as),
            raw: self.raw.or(&fallback.raw),
            borrowed: self.borrowed.or(&fallback.borrowed),
        }
    }

    /// [`Setting::unless_format_1`] for each key.
    pub fn unless_format_1(&self) -> Self {
        Self {
            interpretation: self.interpretation.unless_format_1(),
            missing: self.missing.unless_format_1(),
            read_as: self.read_as.unless_format_1(),
            raw: self.raw.unless_format_1(),
            borrowed: self.borrowed.clone(),
        }
    }
}

fn prevailing(
    first: Setting<Interpretation>,
    second: &Setting<Interpretation>,
) -> Setting<Interpretation> {
    let Some((one, other)) = first.peek().zip(second.peek()) else { return first.or(second) };
    let (winner, loser) =
        if other.rank() < one.rank() { (second, &first) } else { (&first, second) };
    // A rule may be merged with itself.
    let is_other = |key: &&Key| !loser.key().is_some_and(|own| std::ptr::eq(own, *key));
    if let Some(key) = winner.key().filter(is_other) {
        loser.explain(format!("a `{}` for the same value overrides it: keep one", key.name));
    }
    winner.clone()
}

pub(super) fn markers(missing: Value) -> Option<Markers> {
    let mut markers = Markers::NONE;
    for value in missing.items() {
        if value.is_text() {
            let words = [("max", Markers::MAX), ("blank", Markers::BLANK), ("none", Markers::NONE)];
            let named = value.keyword(&words)?;
            markers.max |= named.max;
            markers.blank |= named.blank;
        } else if markers.number.replace(value.small_integer()?).is_some() {
            value.report(Problem::new("`missing` can have one number"));
        }
    }
    Some(markers)
}

pub(super) fn unit(value: Value) -> Option<Located<&'static Unit>> {
    let find = |name: &str| UNITS.iter().find(|unit| unit.name == name);
    value.choice(UNITS.iter().map(|unit| unit.name), find)
}
