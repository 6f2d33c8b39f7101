//! Checks the functions that are called to detect a release, and collects what each release answers.

use bindsmith_runtime::detect::{self, MOST_NUMBERS};
use bindsmith_runtime::table::TextLength;

use crate::history::History;
use crate::history::abi::Declaration;
use crate::model::{Field, Function, Header, Literal, Record, Type};
use crate::problem::Problem;
use crate::release::ReleaseId;
use crate::rules::{self, Rules, Text, Version};

/// The runtime can pass this many pointers to a version probe.
const MOST_POINTERS: usize = 4;

/// This mirrors the runtime's `table::VersionProbe`.
pub struct VersionProbePlan {
    pub function: String,
    pub answer: Answer,
    pub returns_status: bool,
    pub needs_start: bool,
}

/// How a function gives its version. This mirrors the runtime's `table::Answer`.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    ReturnsNumber { is_wide: bool },
    ReturnsText,
    LendsText,
    FillsText(TextLength),
    FillsNumbers { size: u64, pointers: Vec<u64>, numbers: Vec<NumberPlace> },
}

/// One of the versions that a release reports.
pub struct ReportedVersion {
    pub release: ReleaseId,
    pub version: Version,
}

/// Where the probe writes one of a version's numbers, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberPlace {
    pub offset: u64,
    pub size: u64,
}

/// How a function with this signature would give a version, or `None` if it cannot. If it fills a
/// struct, each integer field is taken for one of the version's numbers.
pub fn answer_of(header: &Header, function: &Function) -> Option<Answer> {
    let is_text = |ty| header.pointee(ty).is_some_and(|(to, _)| *to == Type::Char);
    let is_wide = |ty| match header.integer(ty)?.bits() {
        32 => Some(false),
        64 => Some(true),
        _ => None,
    };
    let filled = |ty| Some(header.pointee(ty).filter(|(_, is_const)| !is_const)?.0);
    let is_buffer = |ty| filled(ty) == Some(&Type::Char);
    let (returns, params) = (&function.returns, function.params.iter().map(|param| &param.ty));
    let answer = match params.collect::<Vec<_>>()[..] {
        [] if is_text(returns) => return Some(Answer::ReturnsText),
        [] => return Some(Answer::ReturnsNumber { is_wide: is_wide(returns)? }),
        [text] if filled(text).is_some_and(is_text) => Answer::LendsText,
        [text] if is_buffer(text) => Answer::FillsText(TextLength::Absent),
        [text, length] if is_buffer(text) => Answer::FillsText(match filled(length) {
            Some(to) => is_wide(to).map(|_| TextLength::LastByPointer)?,
            None => TextLength::Last { is_wide: is_wide(length)? },
        }),
        [length, text] if is_buffer(text) => Answer::FillsText(match filled(length) {
            Some(to) => is_wide(to).map(|_| TextLength::FirstByPointer)?,
            None => TextLength::First { is_wide: is_wide(length)? },
        }),
        [only] if filled_struct(header, function).is_some() => {
            let record = header.record(filled(only)?)?;
            let numbers = record.fields.iter().filter_map(|field| number_place(header, field));
            let numbers: Vec<_> = numbers.take(MOST_NUMBERS).collect();
            numbers.first()?;
            Answer::FillsNumbers { size: record.layout.size, pointers: vec![0], numbers }
        }
        ref pointers if pointers.len() <= MOST_POINTERS => {
            let number = |(slot, ty): (u64, _)| {
                let to = filled(ty).filter(|to| matches!(to, Type::Int(_)))?;
                let bits = Some(header.integer(to)?.bits()).filter(|bits| *bits <= 64)?;
                Some(NumberPlace { offset: 8 * slot, size: u64::from(bits / 8) })
            };
            let numbers: Vec<_> =
                (0..).zip(pointers.iter().copied()).map(number).collect::<Option<_>>()?;
            let pointers: Vec<_> = numbers.iter().map(|number| number.offset).collect();
            Answer::FillsNumbers { size: 8 * pointers.len() as u64, pointers, numbers }
        }
        _ => return None,
    };
    (*header.resolve(returns) == Type::Void || is_wide(returns) == Some(false)).then_some(answer)
}

/// The struct that a function's only parameter points to.
fn filled_struct<'a>(header: &'a Header, function: &'a Function) -> Option<&'a Record> {
    let [param] = &function.params[..] else { return None };
    header.record(header.pointee(&param.ty)?.0).filter(|record| !record.is_union)
}

fn number_place(header: &Header, field: &Field) -> Option<NumberPlace> {
    let is_whole = header.integer(&field.ty)?.bits() <= 64 && field.bit_width.is_none();
    is_whole.then(|| NumberPlace { offset: field.offset(), size: field.layout.size })
}

/// The declarations of the function `name`, from the oldest release to the newest.
fn declarations<'a>(history: &'a History, name: &str) -> Vec<Declaration<'a>> {
    let headers = history.headers.iter();
    headers
        .filter_map(|header| Some(Declaration { header, function: header.functions.get(name)? }))
        .collect()
}

pub(super) fn version_probe(
    history: &History,
    rules: &Rules,
) -> Result<Option<VersionProbePlan>, Problem> {
    let Some(rule) = &rules.detection.version_probe else { return Ok(None) };
    let refuse = |help: &str| {
        rule.function.problem(format!("`{}` cannot be this probe", &*rule.function)).help(help)
    };
    let all = declarations(history, &rule.function);
    let named = rule.named_as_in.map(|release| &history.headers[release]);
    let model = match named {
        Some(header) => header
            .functions
            .get(&rule.function.value)
            .map(|function| Declaration { header, function }),
        None => all.last().copied(),
    };
    let model = model.ok_or_else(|| refuse("`release` must name one that has it"))?;
    let Declaration { header, function } = model;
    let mut answer = answer_of(header, function).ok_or_else(|| {
        refuse(
            "it must return a number or a string and take nothing, or else return nothing or 32 bits \
             and fill a struct, up to four integers, a `const char *`, or a `char *` with or without its length",
        )
    })?;
    choose_fields(rule, header, function, &mut answer)?;

    // The probe is called before the release is known, so one way of calling it must fit them all.
    let is_void =
        |header: &Header, function: &Function| *header.resolve(&function.returns) == Type::Void;
    for declaration in all {
        let Declaration { header: other_header, function: other } = declaration;
        if other.symbol != function.symbol
            || is_void(other_header, other) != is_void(header, function)
            || rule.named_as_in.is_none() && has_moved(&answer, model, declaration)
            || !extend_to(&mut answer, other_header, other)
        {
            return Err(refuse(
                "every release must declare it alike, and keep each number that it has in one place",
            ));
        }
    }
    let (returns_status, function) = (!is_void(header, function), function.symbol.clone());
    Ok(Some(VersionProbePlan { function, answer, returns_status, needs_start: rule.needs_start }))
}

/// If the rule names fields, makes `answer` read those and not all of the struct's integers.
fn choose_fields(
    rule: &rules::VersionProbe,
    header: &Header,
    function: &Function,
    answer: &mut Answer,
) -> Result<(), Problem> {
    let find = |name: &Text| {
        let fields = filled_struct(header, function).into_iter().flat_map(|record| &record.fields);
        let found = fields
            .filter(|field| field.name == name.value)
            .find_map(|field| number_place(header, field));
        found.ok_or_else(|| {
            let message =
                format!("`{}` fills no struct with an integer `{}`", &*rule.function, &**name);
            name.problem(message).help("if only some releases call it so, name one in `release`")
        })
    };
    let chosen: Vec<_> = rule.fields.iter().map(find).collect::<Result<_, _>>()?;
    if let Some(surplus) = rule.fields.get(MOST_NUMBERS) {
        return Err(surplus.problem(format!("a version has at most {MOST_NUMBERS} numbers")));
    }
    if let (Answer::FillsNumbers { numbers, .. }, false) = (answer, chosen.is_empty()) {
        *numbers = chosen;
    }
    Ok(())
}

/// Whether a field that `answer` reads from the `model` struct is elsewhere in the `other`.
fn has_moved(answer: &Answer, model: Declaration, other: Declaration) -> bool {
    let [own, other] =
        [model, other].map(|Declaration { header, function }| filled_struct(header, function));
    let (Answer::FillsNumbers { numbers, .. }, Some(own), Some(other)) = (answer, own, other)
    else {
        return false;
    };
    let mut read = own
        .fields
        .iter()
        .filter(|field| numbers.iter().any(|number| number.offset == field.offset()));
    read.any(|field| {
        other.fields.iter().any(|twin| twin.name == field.name && twin.offset() != field.offset())
    })
}

/// Grows the buffer of `answer` to hold this declaration's struct, and says whether `answer` is
/// then right for it.
fn extend_to(answer: &mut Answer, header: &Header, function: &Function) -> bool {
    let own = answer_of(header, function);
    let (Answer::FillsNumbers { size, pointers, numbers }, Some(record)) =
        (&mut *answer, filled_struct(header, function))
    else {
        return own.as_ref() == Some(answer);
    };
    *size = record.layout.size.max(*size);
    // A release may have padding where a number is read. That is harmless, since it stays zero.
    let has_place = |wanted: &NumberPlace| {
        let overlaps = |field: &&Field| {
            field.offset() < wanted.offset + wanted.size
                && wanted.offset < field.offset() + field.layout.size
        };
        record
            .fields
            .iter()
            .filter(overlaps)
            .all(|field| number_place(header, field) == Some(*wanted))
    };
    own.is_some() && *pointers == [0] && numbers.iter().all(has_place)
}

/// The versions that the rules list for each release, and the one in its header's macros. A release
/// that has neither may report its name.
pub(super) fn versions(history: &History, rules: &Rules) -> Vec<ReportedVersion> {
    let macros = rules.detection.version_probe.as_ref().map_or(&[][..], |probe| &probe.macros);
    let reports_names =
        rules.detection.version_probe.as_ref().is_some_and(|probe| probe.reports_release_names);
    let of_release = |(release, header): (ReleaseId, &Header)| {
        let listed = rules.detection.releases.get(&release).map(|signs| signs.versions.clone());
        let mut versions = listed.unwrap_or_default();
        let is_new = |own: &Version| !versions.iter().any(|listed| own.starts_with(listed));
        versions.extend(in_macros(header, macros).filter(is_new));
        if versions.is_empty() && reports_names {
            let named = detect::Version::in_text(history.releases.name(release));
            versions.extend(named.map(|version| version.numbers().into()));
        }
        versions.into_iter().map(move |version| ReportedVersion { release, version })
    };
    history.headers.iter().enumerate().flat_map(of_release).collect()
}

/// The version that these macros spell. Those that the header lacks are skipped.
pub fn in_macros(header: &Header, macros: &[Text]) -> Option<Version> {
    let values = macros.iter().filter_map(|name| header.constants.get(&name.value));
    let texts = values.map(|constant| match &constant.value {
        Literal::Int(number) => number.to_string(),
        Literal::Float(number) => number.to_string(),
        Literal::Text(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Literal::List(_) => String::new(),
    });
    Some(detect::Version::in_text(&texts.collect::<Vec<_>>().join("."))?.numbers().into())
}

pub(super) fn name_probe(history: &History, rules: &Rules) -> Result<Option<String>, Problem> {
    let Some(name) = &rules.detection.name_probe else { return Ok(None) };
    let all = declarations(history, name);
    let symbol = all.first().map(|first| first.function.symbol.clone());
    let fits = |Declaration { header, function }: &Declaration| {
        Some(&function.symbol) == symbol.as_ref()
            && header.integer(&function.returns).is_some_and(|int| int.bits() == 32)
            && matches!(&function.params[..], [param] if header.pointee(&param.ty) == Some((&Type::Char, true)))
    };
    all.iter().all(fits).then(|| symbol.clone()).ok_or_else(|| {
        let problem = name.problem(format!("`{}` cannot be this probe", name.value));
        problem.help("in every release it must return 32 bits and take only a `const char *`")
    })
}
