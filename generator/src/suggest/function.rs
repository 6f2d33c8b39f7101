//! The entry of one function.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;

use super::draft::{Draft, DraftTable, Question};
use super::naming::Naming;
use super::params::ParamDrafter;
use super::types::TypeDrafter;
use crate::c;
use crate::hints::pointers;
use crate::hints::prototype::Prototype;
use crate::hints::remark::Remark;
use crate::hints::verb::{STARTING, Verb};
use crate::hints::words::has_word;
use crate::model::Type;
use crate::pipeline::Input;
use crate::rules::{Concern, Direction};

const MEASURING: &str = "count get has is length max min num number size version";
/// Words of functions that go on using a pointer after they return.
const RETAINING: &str =
    "async register bind attach enqueue submit append launch map pin watch subscribe";

pub(super) fn draft<'a>(
    input: &'a Input,
    types: &TypeDrafter<'a>,
    naming: &mut Naming<'a>,
    prototype: &Prototype<'a>,
) -> Draft {
    let &Prototype { name, header, function, .. } = prototype;
    let releases = input.history.releases.describe(&input.history.functions.releases(name));
    let mut draft = Draft {
        function: name.into(),
        comment: format!("{}; releases: {releases}", c::prototype(name, function)),
        entry: DraftTable::new("functions", name),
        types: Vec::new(),
        questions: Vec::new(),
        obstacle: None,
    };
    if function
        .params
        .iter()
        .flat_map(|param| header.reached_from(vec![&param.ty]))
        .any(|c_name| c_name.contains("va_list"))
    {
        draft.obstacle = Some("it takes a `va_list`, which safe code cannot make".into());
    }
    let method = naming.method(name);
    draft.entry.guess("name", &*method, "from the C name");
    if let Some(module) = naming.module(name) {
        draft.entry.set("module", module);
    }
    draft.entry.guess("doc", format!("Calls `{name}`."), "say what it does");
    if let Some(symbols) = older_symbols(prototype) {
        draft.entry.guess("symbols", symbols, "an older build may have only an older version");
    }
    let is_status = input.rules.is_status(header, &function.returns);
    questions(types, prototype, is_status).into_iter().for_each(|question| draft.ask(question));

    let returns_value = !is_status && *header.resolve(&function.returns) != Type::Void;
    let api = input.rules.api.as_ref();
    let mut params = ParamDrafter {
        api,
        types,
        naming,
        prototype,
        draft: &mut draft,
        results: returns_value.into(),
    };
    params.draft_all();
    let results = params.results;
    if let Some(handle) = types.handles.of(header, &function.returns)
        && params.given_handle(handle, "the result")
    {
        draft.entry.set("borrowed", true);
    }
    if returns_value {
        let needs = types.needs(header, &function.returns, Direction::Out);
        draft.types.extend(needs.entries);
        needs.questions.into_iter().for_each(|question| draft.ask(question));
    }
    let is_measure = has_word(name, MEASURING) && !has_word(name, "set");
    if is_status && matches!(function.returns, Type::Int(_)) && results == 0 && is_measure {
        draft.entry.guess("returns_value", true, "the number is no status");
    }
    if results > 1 {
        let result = format!("{}Result", method.to_upper_camel_case());
        draft.entry.guess("returns", result, "from the method");
    }
    let mut seen = BTreeSet::new();
    draft.types.retain(|entry| seen.insert(entry.table.clone()));
    draft
}

/// What the function's name and comment raise, whatever its parameters' shapes are.
fn questions<'a>(
    types: &TypeDrafter<'a>,
    prototype: &Prototype<'a>,
    is_status: bool,
) -> Vec<Question> {
    let &Prototype { name, header, function, verb, .. } = prototype;
    let is_handle = |ty| types.handles.of(header, ty).is_some();
    let mut all = Vec::new();
    if verb == Verb::Frees {
        let text = "Is everything that safe code can reach still valid afterwards? Its name says that it frees or ends something.";
        all.push(Question::about(Concern::Ownership, text.into()));
    }
    let takes_only_a_handle = matches!(&function.params[..], [only] if is_handle(&only.ty));
    let is_void = *header.resolve(&function.returns) == Type::Void;
    let may_free = takes_only_a_handle && (is_void || verb == Verb::Unknown && is_status);
    if verb != Verb::Frees && (may_free || Remark::of(&function.doc).says_freeing()) {
        let text = "Is everything that safe code can reach still valid afterwards? If it frees its handle, it is that type's `destructor`.";
        all.push(Question::about(Concern::Ownership, text.into()));
    }
    all.extend(range_of_pointers(prototype));
    let is_about_library = function.params.iter().all(|param| header.integer(&param.ty).is_some());
    if has_word(name, STARTING) && verb == Verb::Makes && is_about_library {
        let text = "Can it be called at any time, and more than once? If it starts the library, it is `init` under [api.session].";
        all.push(Question::other(text.into()));
    }
    let pointer = function
        .params
        .iter()
        .find(|param| pointers::is_data(header, &param.ty) && !is_handle(&param.ty));
    if let Some(pointer) = pointer.filter(|_| has_word(name, RETAINING) && verb != Verb::Reads) {
        let text = format!("Is the library done with `{}` when the call returns?", pointer.name);
        all.push(Question::about(Concern::Ownership, text));
    }
    let handles = function.params.iter().filter_map(|param| types.handles.of(header, &param.ty));
    let handles = handles.filter(|handle| handle.destructor.is_some()).map(|handle| handle.key);
    if let Some(kept) =
        handles.skip(1).last().filter(|_| !matches!(verb, Verb::Reads | Verb::Makes | Verb::Frees))
    {
        let text =
            format!("Can the `{kept}` be freed after the call, though the other handle lives on?");
        all.push(Question::about(Concern::Ownership, text));
    }
    all.extend(unchecked_number(prototype));
    let of_params = prototype.params.iter().any(|param| param.remark.states_a_condition());
    if of_params || Remark::of(&function.doc).states_a_condition() {
        let text = "Is every call sound? Its comment speaks of ownership, validity or undefined behaviour.";
        all.push(Question::other(text.into()));
    }
    all
}

/// Two pointers that may be the ends of one array, of which a wrapper would pass two copies.
fn range_of_pointers(prototype: &Prototype) -> Option<Question> {
    let [start, end] = prototype.params.windows(2).find(|pair| {
        let is_range =
            has_word(pair[0].name, "begin first start") && has_word(pair[1].name, "end last");
        is_range && pair[0].is_const && pair[0].target == pair[1].target
    })?
    else {
        return None;
    };
    let text = format!(
        "Are `{}` and `{}` two values, and not the ends of one array?",
        start.name, end.name
    );
    Some(Question::about(Concern::Length, text))
}

/// A plain number that the library may use as a position in its own memory, without a check.
fn unchecked_number(prototype: &Prototype) -> Option<Question> {
    let &Prototype { header, function, verb, .. } = prototype;
    // A function that returns a string has no status with which to refuse.
    let looks_up_text = pointers::is_text(header, &function.returns);
    let param = prototype.params.iter().find(|param| {
        let Type::Int(int) = header.resolve(&param.declared.ty) else { return false };
        let is_unnamed = param.name.trim_end_matches(char::is_numeric) == "arg";
        let is_position =
            param.name == "offset" && verb != Verb::Reads && prototype.others(param).count() > 1;
        looks_up_text || is_position || is_unnamed && int.bits() == 64
    })?;
    let text = format!(
        "Is any number safe as `{}`? It may be a position in the library's memory.",
        param.name
    );
    Some(Question::about(Concern::Address, text))
}

/// For a macro that names the newest of several versions with one signature: itself, and then the others.
fn older_symbols<'a>(prototype: &Prototype<'a>) -> Option<Vec<&'a str>> {
    let &Prototype { name, header, function, .. } = prototype;
    let stem = format!("{name}_v");
    let version = |other: &str| other.strip_prefix(&stem)?.parse::<u32>().ok();
    let newest = version(&function.symbol)?;
    let versions =
        header.functions.range(stem.clone()..).take_while(|(other, _)| other.starts_with(&stem));
    let older: BTreeSet<_> = versions
        .filter(|(_, other)| other.parts() == function.parts())
        .filter_map(|(other, _)| {
            Some((version(other).filter(|number| *number < newest)?, &**other))
        })
        .collect();
    // The function's own name stands for whichever symbol each release's header gives it.
    let symbols = [name].into_iter().chain(older.iter().rev().map(|(_, symbol)| *symbol));
    (!older.is_empty()).then(|| symbols.collect())
}
