//! Whether a pointer leads to one value or to many.

use super::numbers::Measures;
use super::prototype::Clues;
use super::words::{has_word, is_plural, last_word, words};
use crate::model::{Header, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Many {
    /// Nothing says that it is an array.
    No,
    /// Its name or its type is that of an array.
    Perhaps,
    /// A declaration or a comment says that it is one.
    Yes,
}

/// Whether it points to data that the caller provides, and is no opaque handle.
pub fn is_data(header: &Header, ty: &Type) -> bool {
    header.pointee(ty).is_some_and(|(to, _)| match (to, ty) {
        (Type::Void, Type::Named(_)) => false,
        _ => header.kind_of(to) != Some(&TypeKind::Incomplete),
    })
}

pub fn is_text(header: &Header, ty: &Type) -> bool {
    header.pointee(ty) == Some((&Type::Char, true))
}

/// Whether its elements are bytes, as those of a `void *` are.
pub fn is_bytes(header: &Header, target: &Type) -> bool {
    match header.resolve(target) {
        Type::Void | Type::Char => true,
        Type::Int(int) => {
            int.bits() == 8 && !target.names().iter().any(|name| has_word(name, "bool"))
        }
        _ => false,
    }
}

/// Whether it may be a string of wide characters, by the `last` word of its name.
fn is_wide_text(header: &Header, target: &Type, last: &str) -> bool {
    let is_named_so = ["name", "text", "string"].iter().any(|ending| last.ends_with(ending));
    is_named_so && matches!(header.resolve(target), Type::Int(_))
}

pub fn many(header: &Header, param: &Clues) -> Many {
    let Some(target) = param.target else { return Many::No };
    let (remark, last) = (&param.remark, last_word(param.name));
    let record = header.record(target);
    // What is said of a struct that holds a list is about that list.
    let holds_a_list = record.is_some_and(|record| {
        record.fields.iter().any(|field| match header.resolve(&field.ty) {
            Type::Array { of, .. } => *header.resolve(of) != Type::Char,
            _ => is_data(header, &field.ty) && !has_word(&field.name, "next"),
        })
    });
    let is_named_after_type = record.is_some()
        && target
            .names()
            .iter()
            .any(|name| words(name).contains(&last) || is_plural(&last_word(name)));
    let is_named_so = is_plural(&last) && !remark.says_one_number()
        || has_word(param.name, "buf buffer array arr list vec vector matrix bitmap table")
        || record.is_none() && (last == "data" || is_wide_text(header, target, &last));
    if param.declared.is_open_array || remark.range_end().is_some() {
        Many::Yes
    } else if param.measures == Measures::Likely && !param.is_array_elsewhere {
        Many::No
    } else if remark.says_array() || param.is_array_elsewhere {
        if holds_a_list { Many::No } else { Many::Yes }
    } else if is_bytes(header, target)
        || (is_named_so && !is_named_after_type || param.is_list_by_function) && !holds_a_list
    {
        Many::Perhaps
    } else {
        Many::No
    }
}
