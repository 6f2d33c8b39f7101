//! Field offsets, in a time that does not grow with the depth of nesting.
//!
//! Each time libclang is asked for an offset, it first walks every field of every nested record,
//! with no memory of those it has seen. That is exponential in structs that each hold two of the one
//! before. The offsets of such records come from `__builtin_offsetof` instead, which has no such walk.

use std::collections::HashMap;

use clang_sys::CXType_Record;

use super::clang::{CType, Cursor};
use super::ctypes::{identifier, keyword};
use super::evaluator::Evaluator;
use crate::model::Literal;
use crate::names::is_c_identifier;

/// libclang is asked only about records that have at most this many fields, counting nested ones.
const MOST_NESTED_FIELDS: u64 = 100_000;

pub struct Offsets<'a> {
    /// The offset in bits of each field that libclang is not asked about. It is `None` for what
    /// `__builtin_offsetof` cannot name: a bit-field, an unnamed member, or a field of an unnamed type.
    evaluated: HashMap<Cursor<'a>, Option<u64>>,
}

impl<'a> Offsets<'a> {
    pub fn new(top_level: &[Cursor<'a>], evaluator: &Evaluator) -> Self {
        let mut evaluated = HashMap::new();
        let (mut fields, mut expressions, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for record in costly_records(top_level) {
            let spelling = record.spelling();
            let words: Vec<_> =
                spelling.split([' ', ':']).filter(|word| !word.is_empty()).collect();
            let has_name = words.iter().all(|word| is_c_identifier(word));
            for field in record.fields() {
                evaluated.insert(field, None);
                if let Some(name) = identifier(field).filter(|_| has_name) {
                    fields.push(field);
                    expressions.push(format!("__builtin_offsetof({spelling}, {name})"));
                    // A macro that is defined later may have the name of the record or the field.
                    names.extend(words.iter().map(|word| word.to_string()).chain([name]));
                }
            }
        }
        evaluator.visit(&names, &expressions, |index, variable| {
            if let Some(Literal::Int(bytes)) = variable.ok().and_then(Cursor::evaluate) {
                evaluated.insert(fields[index], u64::try_from(bytes * 8).ok());
            }
        });
        Self { evaluated }
    }

    /// Whether the header has a record that libclang must not be asked about.
    pub fn has_costly_records(&self) -> bool {
        !self.evaluated.is_empty()
    }

    /// The offset of a field in bits, or why it is not known.
    pub fn of(&self, field: Cursor<'a>) -> Result<u64, String> {
        match self.evaluated.get(&field) {
            Some(offset) => offset.ok_or_else(|| {
                format!("it nests over {MOST_NESTED_FIELDS} fields, and has a bit-field or an unnamed part")
            }),
            None => field.bit_offset().ok_or_else(|| "a field has no offset".into()),
        }
    }
}

/// The records, at any depth of definition, that have more than [`MOST_NESTED_FIELDS`].
fn costly_records<'a>(top_level: &[Cursor<'a>]) -> Vec<CType<'a>> {
    let is_record = |cursor: &Cursor| matches!(keyword(*cursor), Some("struct" | "union"));
    // Reversed, so that records are counted in the order of their definitions and recursion is shallow.
    let mut pending: Vec<_> = top_level.iter().copied().rev().filter(is_record).collect();
    let (mut counts, mut costly) = (HashMap::new(), Vec::new());
    while let Some(record) = pending.pop() {
        if record.is_definition() {
            if count_fields(record.ty(), &mut counts) > MOST_NESTED_FIELDS {
                costly.push(record.ty());
            }
            pending.extend(record.children().into_iter().filter(is_record));
        }
    }
    costly
}

/// How many fields libclang would walk. It does not look into arrays or behind pointers.
fn count_fields<'a>(ty: CType<'a>, counts: &mut HashMap<CType<'a>, u64>) -> u64 {
    let ty = ty.canonical();
    if ty.kind() != CXType_Record {
        return 0;
    }
    if let Some(count) = counts.get(&ty) {
        return *count;
    }
    let nested =
        ty.fields().into_iter().map(|field| count_fields(field.ty(), counts).saturating_add(1));
    let count = nested.fold(0, u64::saturating_add);
    counts.insert(ty, count);
    count
}
