//! Drafts a version probe, where a header has a function that seems to give the library's version.

use bindsmith_runtime::detect::{MOST_NUMBERS, Version};

use super::draft::DraftTable;
use crate::hints::words::words;
use crate::model::{Function, Header, Literal};
use crate::plan::detection::{Answer, answer_of};

/// A name with any other word, such as `driver` or `set`, is about something else.
const PLAIN_WORDS: [&str; 15] = [
    "api",
    "get",
    "info",
    "lib",
    "library",
    "libversion",
    "num",
    "number",
    "query",
    "runtime",
    "str",
    "string",
    "system",
    "ver",
    "version",
];

/// Whether `name` has a word for a version, and else only its prefix, `also` and plain words.
fn names_own_version(name: &str, library: &str, also: &str) -> bool {
    let (words, also) = (words(name), words(also));
    let is_plain = |word: &String| {
        PLAIN_WORDS.contains(&&**word)
            || [&*words[0], library].contains(&&**word)
            || also.contains(word)
    };
    words.iter().any(|word| word.ends_with("version")) && words.iter().all(is_plain)
}

pub fn draft(library: &str, release: &str, header: &Header) -> Option<DraftTable> {
    let named = header.functions.iter().filter(|(name, _)| names_own_version(name, library, ""));
    let probes = named.filter_map(|(name, function)| {
        let answer = answer_of(header, function)?;
        let macros = macros(library, header, function, &answer);
        Some(Probe { name, macros, could_give_name: could_give_name(&answer, release) })
    });
    let Probe { name, macros, could_give_name } = probes
        .min_by_key(|probe| (probe.macros.is_none(), !probe.could_give_name, probe.name.len()))?;
    let mut entry = DraftTable::top("probes.version");
    entry.guess("function", name, "it gives the library's own version; add `needs_start = true` if it must not be called first");
    if let Some(macros) = macros {
        entry.guess("macros", macros, "they are what it reports");
    } else if could_give_name {
        let reason = format!(
            "this release reports {release}; if it does not, its structs are refused until you list its `versions`"
        );
        entry.guess("release_names", true, &reason);
    }
    Some(entry)
}

/// A function that could be the version probe.
struct Probe<'h> {
    name: &'h str,
    macros: Option<Vec<&'h str>>,
    could_give_name: bool,
}

/// Whether the answer has room for the numbers in a release's name. A library that packs them into
/// one integer may do so in any way.
fn could_give_name(answer: &Answer, release: &str) -> bool {
    let room = match answer {
        Answer::ReturnsNumber { .. } => 1,
        Answer::FillsNumbers { numbers, .. } => numbers.len(),
        Answer::ReturnsText | Answer::LendsText | Answer::FillsText(_) => MOST_NUMBERS,
    };
    Version::in_text(release).is_some_and(|version| version.numbers().len() <= room)
}

/// The macros that have what the function gives, if there is just one for each part of that.
fn macros<'h>(
    library: &str,
    header: &'h Header,
    function: &Function,
    answer: &Answer,
) -> Option<Vec<&'h str>> {
    let only = |is_text: bool, part: &str| {
        let mut fitting = header.constants.iter().filter(|(name, constant)| {
            matches!(constant.value, Literal::Text(_)) == is_text
                && names_own_version(name, library, part)
                && name.to_lowercase().ends_with(&part.to_lowercase())
        });
        fitting.next().filter(|_| fitting.next().is_none()).map(|(name, _)| &**name)
    };
    match answer {
        Answer::FillsNumbers { numbers, .. } if numbers.len() > 1 => {
            let record =
                header.pointee(&function.params[0].ty).and_then(|(to, _)| header.record(to));
            let parts: Vec<&str> = match record {
                Some(record) => {
                    let integers =
                        record.fields.iter().filter(|field| header.integer(&field.ty).is_some());
                    integers.map(|field| &*field.name).collect()
                }
                None => function.params.iter().map(|param| &*param.name).collect(),
            };
            // The first numbers are enough, since a listed version stands for all that start so.
            let found: Vec<_> = parts.into_iter().map_while(|part| only(false, part)).collect();
            (!found.is_empty()).then_some(found)
        }
        Answer::FillsNumbers { .. } | Answer::ReturnsNumber { .. } => Some(vec![only(false, "")?]),
        Answer::ReturnsText | Answer::LendsText | Answer::FillsText(_) => {
            Some(vec![only(true, "")?])
        }
    }
}
