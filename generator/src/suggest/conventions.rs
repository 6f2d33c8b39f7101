//! A first `[api]`, from the conventions that a header follows.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;

use super::draft::{DraftTable, key};
use super::trial::Trial;
use crate::hints::verb::{ENDING, STARTING};
use crate::hints::words::{has_word, words};
use crate::model::{Form, Function, Header, Literal, Type, TypeKind};
use crate::names::{matches, rust_name};
use crate::pipeline::Input;
use crate::plan::safe::reserved_types;
use crate::problem::Problems;
use crate::rules::PLAIN_STATUS;

const SUCCESS: &str = "ok success noerror";
const MARKERS: [&str; 7] = [
    "*_FIRST",
    "*_LAST",
    "*_FORCE_UINT32",
    "*_FORCE_DWORD",
    "*_FORCE_32BIT",
    "*_MAX_ENUM",
    "*__MAX",
];
/// Keys of `[api.status]`, and how the names of such statuses end.
const MEANINGS: [(&str, &[&str]); 5] = [
    ("too_short", &["insufficient_size", "too_small"]),
    ("not_supported", &["not_supported", "unsupported", "unsupported_feature"]),
    ("permission", &["permission", "permissions", "perm"]),
    (
        "invalid_argument",
        &["invalid_argument", "invalid_args", "invalid_arg", "invalid_param", "invalid_value"],
    ),
    ("not_found", &["not_found", "notfound"]),
];

fn most_common<T: Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut tally = BTreeMap::new();
    items.for_each(|item| *tally.entry(item).or_insert(0) += 1);
    tally.into_iter().max_by_key(|(_, count)| *count)
}

fn functions(header: &Header) -> impl Iterator<Item = (&String, &Function)> + Clone {
    header.functions.iter().filter(|(_, function)| function.form == Form::Fixed)
}

fn success_constant(header: &Header) -> Option<&String> {
    let zeros = header
        .constants
        .iter()
        .filter(|(name, constant)| constant.value == Literal::Int(0) && has_word(name, SUCCESS));
    zeros.map(|(name, _)| name).min_by_key(|name| name.len())
}

/// What `status` in [library] should be, if functions seem to return one.
pub fn status(header: &Header) -> Option<String> {
    let returned = functions(header).filter_map(|(_, function)| match &function.returns {
        _ if header.integer(&function.returns)?.bits() != 32 => None,
        Type::Named(name) => Some(&**name),
        Type::Int(int) => int.is_signed.then_some(PLAIN_STATUS),
        _ => None,
    });
    let (name, count) = most_common(returned)?;
    let values = header.enum_named(name).into_iter().flat_map(|definition| &definition.variants);
    let has_success = values.clone().any(|variant| has_word(&variant.name, SUCCESS))
        || values.count() == 0 && success_constant(header).is_some();
    // Results come through pointers where the return value is taken.
    let writes = |function: &Function| {
        function.params.iter().any(|param| {
            matches!(
                header.pointee(&param.ty),
                Some((Type::Int(_) | Type::F32 | Type::F64 | Type::Char, false))
            )
        })
    };
    let is_taken = name == PLAIN_STATUS
        && functions(header).filter(|(_, function)| writes(function)).count() * 3 >= count;
    (has_success || is_taken || has_word(name, "status result error err return"))
        .then(|| name.into())
}

/// The first word of most functions, with the `_` behind it.
fn prefix(header: &Header) -> Option<String> {
    let start = |name: &String| {
        let length = words(name).first()?.len();
        Some(name.get(..length + usize::from(name.get(length..)?.starts_with('_')))?.to_owned())
            .filter(|start| start != name)
    };
    let (prefix, count) = most_common(header.functions.keys().filter_map(start))?;
    (count * 2 >= header.functions.len()).then_some(prefix)
}

/// The section, with those guesses that the generator accepts.
pub(super) fn api(trial: &Trial) -> Result<String, Problems> {
    let input = trial.read("")?;
    let (mut api, guesses) = (required(&input), guesses(&input));
    trial.accepts(&api.to_string())?;
    for guess in guesses {
        let mut more = api.clone();
        more.lines.extend(guess.lines);
        api = if trial.accepts(&more.to_string()).is_ok() { more } else { api };
    }
    let mut started = session(&input).into_iter().map(|(lines, entry)| {
        let mut more = api.clone();
        more.lines.extend(lines.lines);
        format!("{more}{}", entry.map(|entry| format!("\n{entry}")).unwrap_or_default())
    });
    let text = started.find(|section| trial.accepts(section).is_ok()).unwrap_or(api.to_string());
    Ok(format!("## The conventions of the safe crate.\n{text}\n"))
}

fn required(Input { library, rules, history, .. }: &Input) -> DraftTable {
    let (newest, raw) = (history.releases.newest(), &rules.library.raw_crate);
    let (header, mut api) = (&history.headers[newest], DraftTable::top("api"));
    api.set("crate", raw.strip_suffix("-sys").map_or(format!("{}-safe", &**raw), String::from));
    api.set("reviewed", history.releases.name(newest));
    let name = rust_name(&library.name.to_upper_camel_case());
    api.set(
        "session.name",
        if reserved_types().any(|reserved| reserved == name) { name + "Library" } else { name },
    );
    let Some(status) = &rules.library.status else { return api };

    let values =
        || header.enum_named(status).into_iter().flat_map(|definition| &definition.variants);
    let named = values()
        .find(|variant| has_word(&variant.name, SUCCESS))
        .or(values().find(|variant| variant.value == 0));
    let constant = success_constant(header).filter(|_| values().count() == 0);
    if let Some(name) = constant {
        let family = name.rsplit_once('_').map_or("", |(family, _)| family);
        let patterns = ["ERR*", "E_*"].map(|ending| format!("{family}_{ending}"));
        let used = patterns
            .into_iter()
            .filter(|pattern| header.constants.keys().any(|known| matches(pattern, known)));
        api.guess(
            "status.constants",
            Vec::from_iter([name.clone()].into_iter().chain(used)),
            "these name the statuses",
        );
    }
    let success: toml::Value =
        named.map(|variant| &variant.name).or(constant).map_or(0.into(), |name| (&**name).into());
    api.guess("status.success", vec![success], "any other status is an error");
    api
}

/// The plainest of the functions that have one of these words.
fn plainest<'h>(
    header: &'h Header,
    any: &str,
    keep: impl Fn(&Function) -> bool,
) -> Option<&'h str> {
    let fitting =
        functions(header).filter(|(name, function)| has_word(name, any) && keep(function));
    fitting.map(|(name, _)| &**name).min_by_key(|name| (words(name).len(), name.len()))
}

/// The lines that start and end a session, and the entry for the flags that starting takes.
fn session(Input { history, .. }: &Input) -> Option<(DraftTable, Option<DraftTable>)> {
    let (header, mut lines) = (&history.headers[history.releases.newest()], DraftTable::top(""));
    let takes_flags_at_most = |function: &Function| match &function.params[..] {
        [only] => header.integer(&only.ty).is_some() && has_word(&only.name, "flags options"),
        params => params.is_empty(),
    };
    let init = plainest(header, STARTING, takes_flags_at_most)?;
    lines.guess("session.init", init, "from its name");
    if let Some(shutdown) = plainest(header, ENDING, |function| function.params.is_empty()) {
        lines.guess("session.shutdown", shutdown, "from its name");
    }
    let flags = header.functions[init].params.first().map(|param| {
        let mut entry = DraftTable::new("functions", init);
        entry.guess(format!("params.{}.value", key(&param.name)), 0, "no flag is needed");
        entry
    });
    Some((lines, flags))
}

/// The optional lines of `[api]` that the header suggests, each as an entry of its own.
fn guesses(Input { rules, history, .. }: &Input) -> Vec<DraftTable> {
    let (header, mut all) = (&history.headers[history.releases.newest()], Vec::new());
    let mut guess = |key: &str, value: toml::Value, reason: &str| {
        let mut entry = DraftTable::top("");
        entry.guess(key, value, reason);
        all.push(entry);
    };
    prefix(header)
        .into_iter()
        .for_each(|prefix| guess("prefix", prefix.into(), "most functions start so"));
    let values = header
        .types
        .keys()
        .filter_map(|c_name| header.enum_named(c_name))
        .flat_map(|definition| &definition.variants);
    let markers: Vec<_> = MARKERS
        .into_iter()
        .filter(|pattern| values.clone().any(|variant| matches(pattern, &variant.name)))
        .collect();
    if !markers.is_empty() {
        guess("markers", markers.into(), "these enum values are no choices");
    }
    let has_reserved = |kind: &TypeKind| matches!(kind, TypeKind::Record(record) if record.fields.iter().any(|field| field.name.starts_with("reserved")));
    if header.types.values().any(|definition| has_reserved(&definition.kind)) {
        guess("unused", vec!["reserved*"].into(), "these fields hold nothing");
    }

    let describes = |function: &Function| {
        function.params.first().is_some_and(|first| rules.is_status(header, &first.ty))
            && function.params.len() < 3
    };
    if let Some(function) = plainest(header, "strerror errstr string str", describes) {
        guess("status.describe", function.into(), "it gives a status's text");
    }
    for (key, endings) in MEANINGS {
        let fits = |name: &&str| {
            endings.iter().any(|end| words(name).join("_").ends_with(&format!("_{end}")))
        };
        let names: Vec<_> =
            rules.statuses(header).into_iter().map(|(name, _)| name).filter(fits).collect();
        if !names.is_empty() {
            guess(&format!("status.{key}"), names.into(), "from their names");
        }
    }
    all
}
