//! Which way the data behind a pointer goes.

use super::prototype::{Clues, Prototype};
use super::verb::Verb;
use super::words::has_word;
use crate::rules::Direction::{self, In, InOut, Out};

pub struct Inferred {
    pub direction: Direction,
    /// What shows it. `None` if it is only the best guess.
    pub evidence: Option<&'static str>,
}

pub fn infer(prototype: &Prototype, param: &Clues) -> Inferred {
    let (direction, evidence) = match param.remark.marked() {
        _ if param.is_const => (In, Some("it is const")),
        Some(In) | None if param.is_const_elsewhere => (In, Some("it is const in another release")),
        _ if param.is_const_elsewhere => (In, None),
        Some(mark) => from_mark(prototype, param, mark),
        None => from_prose_and_verb(prototype, param),
    };
    Inferred { direction, evidence: evidence.filter(|_| !param.is_mark_disputed) }
}

type Verdict = (Direction, Option<&'static str>);

fn from_mark(prototype: &Prototype, param: &Clues, mark: Direction) -> Verdict {
    let is_lone = other_writable(prototype, param).next().is_none();
    match (mark, prototype.verb) {
        (In, Verb::Reads) if is_lone => (In, None),
        (In, _) => (In, Some("its comment says [in]")),
        (Out, Verb::Changes) if is_all_that_can_be_set(prototype, param) => (In, None),
        (Out, _) => (Out, Some("its comment says [out]")),
        // Vendors also write this for a result, because the caller provides the memory.
        (InOut, Verb::Reads | Verb::Makes) if is_lone || param.remark.says_written() => {
            (Out, Some("the function's name says that it gives something"))
        }
        (InOut, Verb::Reads | Verb::Makes) => (Out, None),
        (InOut, _) if param.remark.says_written() => (Out, None),
        (InOut, _) => (InOut, None),
    }
}

fn from_prose_and_verb(prototype: &Prototype, param: &Clues) -> Verdict {
    let (header, remark) = (prototype.header, &param.remark);
    let is_struct = param.target.is_some_and(|target| header.record(target).is_some());
    let last = prototype.params.iter().rfind(|other| is_writable(prototype, other));
    // A struct before a result of another type often says what is asked for.
    let precedes_result = last.is_some_and(|last| last.target != param.target);
    let is_named_as_result =
        has_word(param.name, "out output result status previous prev old actual error err");
    match prototype.verb {
        Verb::Changes if remark.says_read() => (In, Some("its comment says that it is set")),
        Verb::Changes if remark.says_written() || is_named_as_result => (Out, None),
        Verb::Changes | Verb::Frees => (In, None),
        _ if remark.says_written() && !remark.says_read() => {
            (Out, Some("its comment says that it is written"))
        }
        Verb::Reads | Verb::Makes if is_struct && precedes_result => (In, None),
        Verb::Reads if has_word(param.name, "request req query filter") => (In, None),
        Verb::Reads if has_word(prototype.name, "and") => (Out, None),
        Verb::Reads if remark.says_read() || has_word(param.name, "in input cursor") => (Out, None),
        Verb::Reads => (Out, Some("the function's name says that it gives something")),
        Verb::Makes => (Out, None),
        Verb::Unknown if is_struct && !is_named_as_result => (InOut, None),
        Verb::Unknown => (Out, None),
    }
}

/// Whether a setter would have nothing to set if this were a result.
fn is_all_that_can_be_set(prototype: &Prototype, param: &Clues) -> bool {
    let is_input =
        |other: &Clues| !is_writable(prototype, other) || other.remark.marked() == Some(In);
    // The first parameter says whose setting it is.
    !prototype.params.iter().skip(1).any(|other| other.name != param.name && is_input(other))
}

/// Whether C could write through it. A handle's pointer does not count.
fn is_writable(prototype: &Prototype, param: &Clues) -> bool {
    !param.is_const && super::pointers::is_data(prototype.header, &param.declared.ty)
}

fn other_writable<'p>(
    prototype: &'p Prototype,
    param: &'p Clues,
) -> impl Iterator<Item = &'p Clues<'p>> {
    prototype.others(param).filter(|other| is_writable(prototype, other))
}
