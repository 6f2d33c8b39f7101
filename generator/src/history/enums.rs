//! Whether two releases' definitions of an enum give their numbers the same meanings.

use std::collections::HashMap;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use crate::model::Enum;

/// Remembers the results of [`enums_agree`]. Planning compares every function between every two
/// releases, and nearly all of those comparisons reach the same few enums.
///
/// An enum is known by its address, so the headers must stay unchanged for as long as this lives.
#[derive(Default)]
pub(super) struct AgreementCache(Mutex<HashMap<[usize; 2], bool>>);

impl AgreementCache {
    pub(super) fn enums_agree(&self, a: &Enum, b: &Enum) -> bool {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let addresses = [a, b].map(|definition| ptr::from_ref(definition).addr());
        *known.entry(addresses).or_insert_with(|| enums_agree(a, b))
    }
}

/// Whether no number has changed its meaning, and no name its number.
///
/// A status may move to a number that was free, since a caller treats that as an unknown failure.
pub(super) fn enums_agree(a: &Enum, b: &Enum) -> bool {
    a.repr.bits() == b.repr.bits()
        && (values(a).eq(values(b)) || keeps_meanings(a, b) && keeps_meanings(b, a))
}

#[derive(PartialEq)]
struct NamedValue<'a> {
    /// The name by which the rules know it.
    name: &'a str,
    number: i128,
}

fn values(definition: &Enum) -> impl DoubleEndedIterator<Item = NamedValue<'_>> {
    definition.variants.iter().map(|variant| NamedValue {
        name: variant.same_as.as_deref().unwrap_or(&variant.name),
        number: variant.value,
    })
}

/// The first name of each number. Later ones, such as `X_LAST`, move whenever a value is added.
fn primary_names(definition: &Enum) -> HashMap<i128, &str> {
    values(definition).rev().map(|value| (value.number, value.name)).collect()
}

fn keeps_meanings(from: &Enum, to: &Enum) -> bool {
    let new_numbers: HashMap<_, _> = values(to).map(|value| (value.name, value.number)).collect();
    let new_names = primary_names(to);
    primary_names(from).into_iter().all(|(number, name)| {
        match (new_numbers.get(name), new_names.get(&number)) {
            (Some(_), None) => from.is_status,
            (Some(&new_number), Some(_)) => new_number == number,
            (None, Some(&name)) => values(from).any(|value| value == NamedValue { name, number }),
            (None, None) => true,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Doc, Int, Variant};

    fn of(values: &[(&str, i128)]) -> Enum {
        let variant = |&(name, value): &(&str, i128)| Variant {
            name: name.into(),
            same_as: None,
            value,
            doc: Doc::default(),
        };
        let variants = values.iter().map(variant).collect();
        Enum { repr: Int::new(false, 32), variants, is_flags: false, is_status: false }
    }

    fn agree(a: &[(&str, i128)], b: &[(&str, i128)]) -> bool {
        enums_agree(&of(a), &of(b))
    }

    #[test]
    fn a_value_that_the_rules_know_by_two_names_is_one() {
        let (mut old, new) = (of(&[("OLD", 1)]), of(&[("NEW", 1)]));
        old.variants[0].same_as = Some("NEW".into());
        assert!(enums_agree(&old, &new));
    }

    #[test]
    fn a_status_may_move_only_to_a_free_number() {
        let status = |values| Enum { is_status: true, ..of(values) };
        let old = status(&[("OK", 0), ("MORE", 57)]);
        assert!(enums_agree(&old, &status(&[("OK", 0), ("MORE", 39)])));
        assert!(!enums_agree(&old, &status(&[("OK", 0), ("MORE", 39), ("BUSY", 57)])));
    }

    #[test]
    fn an_enum_may_gain_values_and_move_its_markers() {
        assert!(agree(&[("A", 0), ("LAST", 0)], &[("A", 0), ("B", 1), ("LAST", 1)]));
        assert!(agree(&[("A", 0)], &[("FIRST", 0), ("A", 0)]));
    }

    #[test]
    fn an_enum_may_not_renumber_or_reuse_a_value() {
        assert!(!agree(&[("A", 0), ("B", 1)], &[("A", 0), ("B", 2)]));
        assert!(!agree(&[("A", 0), ("OLD", 1)], &[("A", 0), ("NEW", 1)]));
        assert!(!agree(&[("FIRST", 0), ("A", 0)], &[("FIRST", 0), ("NEW", 0), ("A", 1)]));
    }
}
