//! What a library's exports say about its release.

use super::{Stretch, Witness};
use crate::table::{Declared, Library, ReleaseIndex, covers};

/// `None` if every release declares a function that the library lacks.
pub(super) fn stretch(library: &Library, witness: &impl Witness) -> Option<Stretch> {
    let (exported, missing): (Vec<&Declared>, Vec<&Declared>) =
        library.declared.iter().partition(|it| witness.exports(it.function));
    let count = library.releases.len() as ReleaseIndex;

    let is_required =
        |it: &Declared, release| covers(it.releases, release) && !covers(it.optional, release);
    let viable: Vec<(ReleaseIndex, Vec<bool>)> = (0..count)
        .filter(|&release| !missing.iter().any(|it| is_required(it, release)))
        .map(|release| (release, exported.iter().map(|it| covers(it.releases, release)).collect()))
        .collect();

    // By inclusion, not by count: a build that has one release's additions and the functions that
    // it dropped is as much the one as the other.
    let explains_more = |a: &[bool], b: &[bool]| a != b && a.iter().zip(b).all(|(a, b)| a >= b);
    let mut best = (viable.iter())
        .filter(|(_, own)| !viable.iter().any(|(_, other)| explains_more(other, own)))
        .map(|(release, _)| *release);
    let first = best.next()?;
    let last = best.next_back().unwrap_or(first);

    let has_newer_function =
        exported.iter().any(|it| !(0..=last).any(|release| covers(it.releases, release)));
    let is_open_ended = has_newer_function || last == count - 1;
    Some(if is_open_ended { Stretch::from(first) } else { Stretch::between(first, last) })
}
