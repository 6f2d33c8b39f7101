//! The entry of one function.

use heck::ToUpperCamelCase;

use super::naming::Naming;
use super::{Draft, Entry, has_word, key, types};
use crate::c;
use crate::model::{Header, Param, Type};
use crate::pipeline::Input;
use crate::release::ReleaseId;
use crate::rules::PLAIN_STATUS;

pub const COUNT_WORDS: [&str; 8] =
    ["count", "cnt", "num", "n", "len", "length", "size", "capacity"];

pub fn draft(
    input: &Input,
    types: &types::Drafts,
    naming: &mut Naming,
    name: &str,
    release: ReleaseId,
) -> Draft {
    let header = &input.history.headers[release];
    let (function, method) = (&header.functions[name], naming.method(name));
    let mut entry = Entry::new("functions", name);
    entry.set("name", &*method, Some("from the C name".into()));
    if let Some(module) = naming.module(name) {
        entry.set("module", module, None);
    }
    entry.set("doc", format!("Calls `{name}`."), Some("say what it does".into()));

    let (params, mut lines) = (&function.params, Entry::new("", ""));
    let is_handle = |ty: &Type| types.is_handle(header, ty);
    let pairs = buffers(header, params, is_handle);
    let mut results = usize::from(returns_a_value(input, header, &function.returns));
    for (index, param) in params.iter().enumerate() {
        let mut set = |setting: &str, value: toml::Value, guess: String| {
            lines.set(format!("params.{}.{setting}", key(&param.name)), value, Some(guess));
        };
        let written =
            header.pointee(&param.ty).filter(|it| !it.1 && !is_handle(&param.ty)).map(|it| it.0);
        if pairs.iter().any(|it| it.1 == index) {
            continue;
        } else if has_word(&param.name, &["reserved", "unused"]) {
            set("value", 0.into(), "it means nothing".into());
            continue;
        } else if let Some(&(_, count)) = pairs.iter().find(|it| it.0 == index) {
            let is_given = header.integer(&params[count].ty).is_some();
            let guess = match written {
                Some(_) if !is_given && written != Some(&Type::Char) && param.bound.is_none() => {
                    "it is a list, and null asks for its count"
                }
                _ => "that is its length, in elements",
            };
            set("count", params[count].name.clone().into(), guess.into());
            if is_given && written.is_some_and(|it| *it != Type::Char) {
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
        entry,
    }
}

fn returns_a_value(input: &Input, header: &Header, returns: &Type) -> bool {
    match (header.resolve(returns), input.rules.library.status.as_deref()) {
        (Type::Void, _) => false,
        (Type::Named(name), Some(status)) => name != status,
        (Type::Int(int), Some(PLAIN_STATUS)) => int.rust_name() != "i32",
        _ => true,
    }
}

/// Each pointer that has a neighbour named like a count, with that neighbour.
fn buffers(
    header: &Header,
    params: &[Param],
    is_handle: impl Fn(&Type) -> bool,
) -> Vec<(usize, usize)> {
    let is_count = |param: &Param| {
        let ty = header.pointee(&param.ty).map_or(header.resolve(&param.ty), |it| it.0);
        matches!(ty, Type::Int(_)) && param.bound.is_none() && has_word(&param.name, &COUNT_WORDS)
    };
    let is_buffer = |param: &Param| {
        header.pointee(&param.ty).is_some() && !is_handle(&param.ty) && !is_count(param)
    };
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for count in (0..params.len()).filter(|it| is_count(&params[*it])) {
        // A string that goes in ends itself, and `size` behind it is more often a result.
        let is_plain_text = |it: &Param| {
            header.pointee(&it.ty) == Some((&Type::Char, true))
                && header.pointee(&params[count].ty).is_some()
        };
        let is_free = |index: &usize| {
            params.get(*index).is_some_and(|it| is_buffer(it) && !is_plain_text(it))
                && pairs.iter().all(|it| it.0 != *index)
        };
        let buffer = count.checked_sub(1).into_iter().chain([count + 1]).find(is_free);
        pairs.extend(buffer.map(|buffer| (buffer, count)));
    }
    pairs
}
