//! Drafts rule entries, and tries them, so that what it prints can be appended to the rules.

mod conventions;
mod function;
mod naming;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use heck::ToSnakeCase;

use crate::model::Header;
use crate::pipeline::{self, Input};
use crate::plan::coverage::Status;
use crate::problem::Problems;
use crate::project::{Library, read_text};
use crate::rules;
use naming::Naming;

/// One table of the rule file.
#[derive(Clone)]
struct Entry {
    table: String,
    /// Each with why it is only a guess, if it is.
    lines: Vec<(String, Option<String>)>,
}

impl Entry {
    fn new(section: &str, name: &str) -> Self {
        Self { table: format!("{section}.{}", key(name)), lines: Vec::new() }
    }

    fn set(&mut self, key: impl Display, value: impl Into<toml::Value>, guess: Option<String>) {
        self.lines.push((format!("{key} = {}", value.into()), guess));
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[{}]", self.table)?;
        self.lines.iter().try_for_each(|(line, guess)| match guess {
            Some(guess) => writeln!(f, "{line}  # guess: {guess}"),
            None => writeln!(f, "{line}"),
        })
    }
}

/// A C name as a key, which needs quotes if it has a `$` or a letter outside ASCII.
fn key(name: &str) -> String {
    if crate::names::is_c_identifier(name) {
        name.into()
    } else {
        toml::Value::from(name).to_string()
    }
}

fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(String::from).collect()
}

fn has_word(name: &str, any: &[&str]) -> bool {
    words(name).iter().any(|it| any.contains(&&**it))
}

/// A function's entry, and those of the types that it needs.
struct Draft {
    function: String,
    comment: String,
    entry: Entry,
    types: Vec<Entry>,
}

/// Finds out what becomes of the rules with more text behind them.
struct Trial<'a> {
    library: &'a Library,
    headers: Vec<Header>,
    text: String,
}

impl Trial<'_> {
    fn read(&self, more: &str) -> Result<Input, Problems> {
        let library = self.library;
        let rules = rules::read(&format!("{}{more}", self.text), &library.name, &library.releases);
        Input::new(
            library.clone(),
            rules.map_err(|it| it.in_file(&library.rules_file()))?,
            self.headers.clone(),
        )
    }

    /// Moves each of `drafts` to `accepted` or to `rejected`, with the reason.
    fn sift<'d>(
        &self,
        drafts: &'d [Draft],
        accepted: &mut Vec<&'d Draft>,
        rejected: &mut Vec<(&'d Draft, String)>,
    ) {
        let text = render(accepted.iter().copied().chain(drafts));
        match (self.read(&text).and_then(|it| it.plan().map(drop)), drafts) {
            (Ok(()), _) | (_, []) => accepted.extend(drafts),
            (Err(problems), [only]) => {
                rejected.push((only, problems.sentences().next().unwrap_or_default()))
            }
            (Err(_), _) => drafts
                .chunks(drafts.len().div_ceil(2))
                .for_each(|half| self.sift(half, accepted, rejected)),
        }
    }
}

fn render<'d>(drafts: impl IntoIterator<Item = &'d Draft>) -> String {
    let (mut text, mut written) = (String::new(), BTreeSet::new());
    for draft in drafts {
        text += &format!("\n# {}\n{}", draft.comment, draft.entry);
        let fresh = draft.types.iter().filter(|it| written.insert(&it.table));
        text.extend(fresh.map(|it| format!("\n{it}")));
    }
    text
}

/// TOML for the end of the rule file.
pub fn entries(library: &Library) -> Result<String, Problems> {
    let rules = pipeline::read_rules(library)?;
    let headers = pipeline::headers(library, &rules, &library.releases.all())?;
    let mut trial = Trial { library, headers, text: read_text(&library.rules_file())? };
    // The file may lack its last line ending.
    let mut text = String::from("\n");
    if rules.api.is_none() {
        text += &conventions::draft(&trial.read("")?)?;
    }
    trial.text += &text;
    let input = trial.read("")?;
    let plan = input.plan()?;
    let raw = plan.coverage.0.iter().filter(|(_, it)| it.status == Status::Raw).map(|it| it.0);

    let newest =
        |name: &String| Some((name.clone(), *input.history.functions.releases(name).last()?));
    let raw: BTreeMap<_, _> = raw.filter_map(newest).collect();
    let (types, mut naming) = (types::Drafts::new(&input, &raw), Naming::new(&input));
    let wanted = raw.iter().filter(|(name, _)| !types.is_destructor(name));
    let drafts: Vec<_> = wanted
        .map(|(name, release)| function::draft(&input, &types, &mut naming, name, *release))
        .collect();
    if drafts.is_empty() {
        return Ok(format!("{text}# Every function of {} has an entry.", library.name));
    }

    let (mut accepted, mut rejected) = (Vec::new(), Vec::new());
    trial.sift(&drafts, &mut accepted, &mut rejected);
    text += "# ---- Drafts. Check each guess against the vendor's documentation: a wrong one can be unsound.\n";
    text += &render(accepted);
    for (draft, reason) in rejected {
        let reason = match input.rules.functions.contains_key(&draft.function) {
            true => "it has an entry with no `name`, to which these lines can be added".into(),
            false => reason,
        };
        text += &format!("\n# {}\n# This stays raw: {reason}\n", draft.comment);
        text.extend(draft.entry.to_string().lines().map(|line| format!("# {line}\n")));
    }
    Ok(text.trim_end().into())
}
