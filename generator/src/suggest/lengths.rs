//! Pairs a function's pointers with the integers that may be their lengths.

use crate::hints::numbers::Measures;
use crate::hints::pointers::{self, Many};
use crate::hints::prototype::{Clues, Prototype};
use crate::hints::words::share_a_word;

/// A pointer that is drafted as an array.
pub struct Pairing<'p> {
    pub array: &'p Clues<'p>,
    pub length: &'p Clues<'p>,
    /// The pointer through which C says how much of it was filled.
    pub written: Option<&'p Clues<'p>>,
    /// What shows that the two belong together. `None` if that is only the best guess.
    pub evidence: Option<&'static str>,
}

/// `open` has the parameters that are no handles and have no fixed value.
pub fn pair<'p>(prototype: &'p Prototype<'p>, open: &[&'p Clues<'p>]) -> Vec<Pairing<'p>> {
    let header = prototype.header;
    let lengths: Vec<_> =
        open.iter().copied().filter(|param| param.measures != Measures::Nothing).collect();
    let candidates: Vec<_> = (open.iter().copied())
        .filter(|param| param.target.is_some() && param.measures != Measures::Likely)
        .collect();
    let pairer = Pairer { prototype, lengths: &lengths, candidates: &candidates };

    let is_many = |param: &&Clues| {
        pointers::many(header, param) != Many::No || param.declared.bound.is_some()
    };
    let (mut many, single): (Vec<&Clues>, Vec<_>) = candidates.iter().copied().partition(is_many);
    // A string needs no length, so the other arrays choose first.
    many.sort_by_key(|param| pointers::is_text(header, &param.declared.ty));
    let mut pairings: Vec<Pairing> = Vec::new();
    for array in many {
        pairings.extend(pairer.for_array(array, &pairings));
    }
    for length in &lengths {
        if pairings
            .iter()
            .all(|pairing| pairing.length.name != length.name && pairing.array.name != length.name)
        {
            pairer.for_length(length, &single, &mut pairings);
        }
    }
    pairings.sort_by_key(|pairing| pairer.position(pairing.array));
    pairings
}

struct Pairer<'l, 'p> {
    prototype: &'p Prototype<'p>,
    lengths: &'l [&'p Clues<'p>],
    candidates: &'l [&'p Clues<'p>],
}

impl<'p> Pairer<'_, 'p> {
    fn position(&self, param: &Clues) -> usize {
        self.prototype.params.iter().position(|other| other.name == param.name).unwrap_or(0)
    }

    /// Whether their names or comments link the two.
    fn are_linked(array: &Clues, length: &Clues) -> bool {
        share_a_word(array.name, length.name) || Self::do_comments_link(array, length)
    }

    fn do_comments_link(array: &Clues, length: &Clues) -> bool {
        length.remark.says_length() && length.remark.mentions(array.name)
            || array.remark.says_array() && array.remark.mentions(length.name)
    }

    fn follows(&self, length: &Clues, array: &Clues) -> bool {
        self.position(length) == self.position(array) + 1
    }

    /// Lower for a length that is more likely this array's.
    fn rank(&self, array: &Clues, length: &Clues) -> impl Ord + use<> {
        let distance = self.position(array).abs_diff(self.position(length));
        let is_other_text = array.is_const && length.target.is_some();
        (
            is_other_text,
            length.measures != Measures::Likely,
            !Self::do_comments_link(array, length),
            !Self::are_linked(array, length),
            distance,
            !self.follows(length, array),
        )
    }

    fn for_array(&self, array: &'p Clues<'p>, earlier: &[Pairing]) -> Option<Pairing<'p>> {
        if let Some(length) =
            self.prototype.others(array).find(|other| array.remark.range_end() == Some(other.name))
        {
            return Some(Pairing {
                array,
                length,
                written: None,
                evidence: Some("its comment gives that range"),
            });
        }
        let is_text = pointers::is_text(self.prototype.header, &array.declared.ty);
        let is_taken =
            |length: &Clues| earlier.iter().any(|pairing| pairing.length.name == length.name);
        let fits = |length: &&&Clues| {
            let is_near = self.position(length).abs_diff(self.position(array)) == 1;
            let is_written = length.target.is_some() && !length.is_const;
            length.name != array.name
                && (length.measures == Measures::Likely || is_near)
                // A string that goes in ends itself, and a size that C writes is a result.
                && !(is_text && (is_written || is_taken(length)))
                && (array.declared.bound.is_none() || is_written)
        };
        let length = self.lengths.iter().filter(fits).min_by_key(|length| {
            (is_taken(length) && !Self::are_linked(array, length), self.rank(array, length))
        })?;
        Some(self.pairing(array, length))
    }

    /// Gives a length that no array has to the pairing that it completes, or to a plain pointer.
    fn for_length(
        &self,
        length: &'p Clues<'p>,
        single: &[&'p Clues<'p>],
        pairings: &mut Vec<Pairing<'p>>,
    ) {
        let shares_length =
            matches!(&pairings[..], [.., one, other] if one.length.name == other.length.name);
        let last = pairings.last_mut().filter(|pairing| {
            !pairing.array.is_const && pairing.written.is_none() && !shares_length
        });
        if let Some(pairing) = last.filter(|pairing| {
            length.measures == Measures::Likely
                && !length.is_const
                && pairing.length.target.is_some() != length.target.is_some()
        }) {
            let (room, written) = if length.target.is_some() {
                (pairing.length, length)
            } else {
                (length, pairing.length)
            };
            *pairing = Pairing {
                array: pairing.array,
                length: room,
                written: Some(written),
                evidence: None,
            };
            return;
        }
        let is_free = |param: &&&Clues| {
            param.name != length.name
                && pairings.iter().all(|pairing| pairing.array.name != param.name)
        };
        let free: Vec<_> = single.iter().filter(is_free).copied().collect();
        let fits = |array: &&&Clues| match (length.measures, length.target) {
            (Measures::Likely, None) => true,
            // Beside several documented results, a count is more often one of them.
            (Measures::Likely, Some(_)) => {
                !array.is_const
                    && (free.len() == 1
                        || array.remark.is_empty()
                        || Self::are_linked(array, length))
            }
            _ => length.target.is_none() && self.follows(length, array),
        };
        let array = free.iter().filter(fits).min_by_key(|array| self.rank(array, length));
        pairings.extend(array.map(|array| self.pairing(array, length)));
    }

    fn pairing(&self, array: &'p Clues<'p>, length: &'p Clues<'p>) -> Pairing<'p> {
        let header = self.prototype.header;
        let is_only_choice = self.lengths.len() == 1 && length.measures == Measures::Likely;
        let is_linked = Self::are_linked(array, length);
        let has_no_rival = self.candidates.len() == 1;
        // Beside a string, a size is often that of something which the string names.
        let stands_alone = !pointers::is_text(header, &array.declared.ty)
            && pointers::many(header, array) != Many::No;
        let evidence = match (is_linked, stands_alone) {
            _ if !is_only_choice => None,
            (true, _) if has_no_rival || stands_alone => {
                Some("their names or comments link the two")
            }
            (false, true) if has_no_rival => Some("it is the only array, and that the only length"),
            _ => None,
        };
        Pairing { array, length, written: None, evidence }
    }
}
