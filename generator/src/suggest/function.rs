//! The entry of one function.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;

use super::draft::{Draft, DraftTable, key};
use super::naming::Naming;
use super::types;
use super::words::{COUNT_WORDS, ENDING_WORDS, FREEING_WORDS, has_word, share_a_word};
use crate::c;
use crate::model::{Function, Header, Param, Type};
use crate::pipeline::Input;
use crate::release::ReleaseId;

const MAKING_WORDS: [&str; 10] =
    ["alloc", "allocate", "connect", "create", "dup", "init", "make", "new", "open", "prepare"];
const MEASURING_WORDS: [&str; 11] =
    ["count", "get", "has", "is", "length", "max", "min", "num", "number", "size", "version"];

pub(super) fn draft(
    input: &Input,
    types: &types::TypeDrafter,
    naming: &mut Naming,
    name: &str,
    release: ReleaseId,
) -> Draft {
    let header = &input.history.headers[release];
    let (function, method) = (&header.functions[name], naming.method(name));
    let mut entry = DraftTable::new("functions", name);
    entry.set("name", &*method, Some("from the C name".into()));
    if let Some(module) = naming.module(name) {
        entry.set("module", module, None);
    }
    entry.set("doc", format!("Calls `{name}`."), Some("say what it does".into()));

    let (params, mut lines) = (&function.params, DraftTable::top(""));
    let is_handle = |ty: &Type| types.is_handle(header, ty);
    let pairs = buffers(header, params, is_handle);
    let is_status = input.rules.is_status(header, &function.returns);
    let mut results = usize::from(!is_status && *header.resolve(&function.returns) != Type::Void);
    for (index, param) in params.iter().enumerate() {
        let mut set = |setting: &str, value: toml::Value, guess: String| {
            lines.set(format!("params.{}.{setting}", key(&param.name)), value, Some(guess));
        };
        let written = header
            .pointee(&param.ty)
            .filter(|(_, is_const)| !is_const && !is_handle(&param.ty))
            .map(|(to, _)| to);
        if pairs.iter().any(|pair| pair.count == index) {
            continue;
        } else if has_word(&param.name, &["reserved", "unused"]) {
            set("value", 0.into(), "it means nothing".into());
            continue;
        } else if let Some(&Pair { count, .. }) = pairs.iter().find(|pair| pair.buffer == index) {
            let is_given = header.integer(&params[count].ty).is_some();
            let guess = match written {
                Some(_) if !is_given && written != Some(&Type::Char) && param.bound.is_none() => {
                    "it is a list, and null asks for its count"
                }
                _ => "that is its length, in elements",
            };
            set("count", params[count].name.clone().into(), guess.into());
            if is_given && written.is_some_and(|element| *element != Type::Char) {
                set("direction", "inout".into(), "the library reads and writes it".into());
            }
        } else if written.is_some() && param.bound.is_none() {
            set("direction", "out".into(), "it is one result, and no array or input".into());
        }
        let is_number = matches!(written.unwrap_or(header.resolve(&param.ty)), Type::Int(_));
        if let Some(unit) = naming.unit(&param.name).filter(|_| is_number) {
            set("unit", unit.into(), "others of this name have it".into());
        }
        results += usize::from(written.is_some());
    }
    let is_number = matches!(function.returns, Type::Int(_));
    if is_status
        && is_number
        && results == 0
        && has_word(name, &MEASURING_WORDS)
        && !has_word(name, &["set"])
    {
        entry.guess("returns_value", true, "the number is no status");
    }
    if results > 1 {
        entry.set(
            "returns",
            format!("{}Result", method.to_upper_camel_case()),
            Some("from the method".into()),
        );
    }
    entry.lines.extend(lines.lines);
    let releases = input.history.releases.describe(&input.history.functions.releases(name));
    Draft {
        function: name.into(),
        comment: format!("{}; releases: {releases}", c::prototype(name, function)),
        types: types.needed_by(header, function),
        doubt: doubt(types, header, name, function)
            .or_else(|| danger(input, header, name, function)),
        entry,
    }
}

/// Why any entry for it is likely to free a handle twice.
fn doubt(
    types: &types::TypeDrafter,
    header: &Header,
    name: &str,
    function: &Function,
) -> Option<String> {
    let is_owned = |ty: &Type| types.is_owned(header, ty);
    let gives = is_owned(&function.returns)
        || function
            .params
            .iter()
            .any(|param| !is_owned(&param.ty) && param.ty.parts().into_iter().any(is_owned));
    if gives && !has_word(name, &MAKING_WORDS) {
        return Some("the handle that it gives may be one that the caller must not free".into());
    }
    let may_free =
        has_word(name, &FREEING_WORDS) && function.params.iter().any(|param| is_owned(&param.ty));
    may_free.then(|| "it may free a handle that is freed again when it is dropped".into())
}

/// Why any entry for it is likely to crash the library.
fn danger(input: &Input, header: &Header, name: &str, function: &Function) -> Option<String> {
    if function.params.is_empty() && has_word(name, &ENDING_WORDS) {
        return Some("it may end what other calls need: see `shutdown` under [api.session]".into());
    }
    function.params.iter().find_map(|param| {
        let (to, _) = header.pointee(&param.ty)?;
        let field = types::unprovidable(header, &input.rules, to, &mut BTreeSet::new())?;
        Some(format!("`{}` has the field `{field}`, which a wrapper would leave empty", param.name))
    })
}

/// The positions of a pointer and of the parameter that seems to hold its length.
struct Pair {
    buffer: usize,
    count: usize,
}

/// Each pointer that has a neighbour named like a count.
fn buffers(header: &Header, params: &[Param], is_handle: impl Fn(&Type) -> bool) -> Vec<Pair> {
    let is_count = |param: &Param| {
        let ty = header.pointee(&param.ty).map_or(header.resolve(&param.ty), |(to, _)| to);
        matches!(ty, Type::Int(_)) && param.bound.is_none() && has_word(&param.name, &COUNT_WORDS)
    };
    let is_buffer = |param: &Param| {
        header.pointee(&param.ty).is_some() && !is_handle(&param.ty) && !is_count(param)
    };
    let mut pairs: Vec<Pair> = Vec::new();
    for count in (0..params.len()).filter(|index| is_count(&params[*index])) {
        // A string that goes in ends itself, and `size` behind it is more often a result.
        let is_plain_text = |param: &Param| {
            header.pointee(&param.ty) == Some((&Type::Char, true))
                && header.pointee(&params[count].ty).is_some()
        };
        let is_free = |index: &usize| {
            params.get(*index).is_some_and(|param| is_buffer(param) && !is_plain_text(param))
                && pairs.iter().all(|pair| pair.buffer != *index)
        };
        let neighbors = count.checked_sub(1).into_iter().chain([count + 1]).filter(is_free);
        let buffer =
            neighbors.min_by_key(|index| !share_a_word(&params[*index].name, &params[count].name));
        pairs.extend(buffer.map(|buffer| Pair { buffer, count }));
    }
    pairs
}
