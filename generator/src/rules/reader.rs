//! Reads TOML tables key by key, and notes every mistake with its place instead of stopping.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::setting::{Format, Key, Setting, Switch};
use crate::names;
use crate::problem::{Position, Problem, Problems};
use crate::release::{ReleaseId, ReleaseSet, Releases};

/// A value from the rule file, with its line and column.
#[derive(Clone, Debug, Default)]
pub struct Located<T> {
    pub value: T,
    pub at: Position,
}

pub type Text = Located<String>;

impl<T> Located<T> {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self.at)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

/// A rule file that is being read.
pub struct File<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    pub releases: &'a Releases,
    pub format: Cell<Format>,
    pub problems: RefCell<Problems>,
    /// The keys that were read as settings. Each rule takes its own from here.
    pub keys: RefCell<Vec<Arc<Key>>>,
    /// The keys of each kind of table.
    #[cfg(test)]
    pub asked: RefCell<std::collections::BTreeSet<std::collections::BTreeSet<String>>>,
}

impl<'a> File<'a> {
    pub fn new(text: &'a str, releases: &'a Releases) -> Self {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self {
            text,
            line_starts,
            releases,
            format: Cell::new(Format::Two),
            problems: RefCell::default(),
            keys: RefCell::default(),
            #[cfg(test)]
            asked: RefCell::default(),
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let before = self.text.get(self.line_starts[line - 1]..offset).unwrap_or_default();
        Position { line, column: before.chars().count() + 1 }
    }

    pub fn report(&self, problem: Problem) {
        self.problems.borrow_mut().add(problem);
    }

    pub fn root(&'a self, entries: &'a DeTable<'a>) -> Table<'a> {
        Table {
            file: self,
            entries: Some(entries),
            key: "the file",
            at: self.position(0),
            asked: RefCell::default(),
        }
    }
}

/// A TOML value whose type has not been checked yet.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    file: &'a File<'a>,
    key: &'a str,
    raw: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn at(self) -> Position {
        self.file.position(self.raw.span().start)
    }

    /// Reports a mistake in this value.
    pub fn report(self, problem: Problem) {
        self.file.report(problem.at(self.at()));
    }

    fn expect<T>(self, expected: &str, value: Option<T>) -> Option<Located<T>> {
        if value.is_none() {
            self.report(Problem::new(format!("`{}` must be {expected}", self.key)));
        }
        value.map(|value| Located { value, at: self.at() })
    }

    pub fn is_text(self) -> bool {
        self.raw.get_ref().is_str()
    }

    /// A string for which `is_valid` holds, as `expected` says in words.
    pub fn text_that(self, expected: &str, is_valid: impl Fn(&str) -> bool) -> Option<Text> {
        self.expect(
            expected,
            self.raw.get_ref().as_str().filter(|text| is_valid(text)).map(String::from),
        )
    }

    /// A string of any number of lines.
    pub fn prose(self) -> Option<Text> {
        self.text_that("a string that is not empty", |text| !text.trim().is_empty())
    }

    pub fn text(self) -> Option<Text> {
        let is_line = |text: &str| !text.trim().is_empty() && !text.contains(char::is_control);
        self.text_that("a string of one line", is_line)
    }

    pub fn identifier(self) -> Option<Text> {
        self.text_that("a Rust identifier that is no keyword", names::is_identifier)
    }

    pub fn flag(self) -> Option<bool> {
        self.expect("true or false", self.raw.get_ref().as_bool()).map(|flag| flag.value)
    }

    pub fn integer(self) -> Option<Located<i128>> {
        let number = self.raw.get_ref().as_integer();
        self.expect(
            "an integer",
            number.and_then(|digits| i128::from_str_radix(digits.as_str(), digits.radix()).ok()),
        )
    }

    pub fn small_integer(self) -> Option<i64> {
        let number = self.integer()?.value.try_into().ok();
        self.expect("a signed 64-bit integer", number).map(|number| number.value)
    }

    pub fn size(self) -> Option<u64> {
        let number = u32::try_from(self.integer()?.value).ok();
        self.expect("a number of elements", number).map(|number| number.value.into())
    }

    /// What `find` gives for the string, which should be one of `choices`.
    pub fn choice<T, S: AsRef<str>>(
        self,
        choices: impl IntoIterator<Item = S>,
        find: impl Fn(&str) -> Option<T>,
    ) -> Option<Located<T>> {
        let text = self.text()?;
        let value = find(&text);
        if value.is_none() {
            let problem = text.problem(format!("`{}` cannot be {:?}", self.key, text.value));
            self.file.report(problem.suggest(&text, choices));
        }
        value.map(|value| Located { value, at: text.at })
    }

    /// What the string stands for among `words`.
    pub fn keyword<T: Copy>(self, words: &[(&str, T)]) -> Option<T> {
        let find = |text: &str| words.iter().find(|(word, _)| *word == text);
        let (_, meaning) = self.choice(words.iter().map(|(word, _)| word), find)?.value;
        Some(*meaning)
    }

    pub fn release(self) -> Option<ReleaseId> {
        self.located_release().map(|release| release.value)
    }

    pub fn located_release(self) -> Option<Located<ReleaseId>> {
        let releases = self.file.releases;
        self.choice(releases.names(), |name| releases.find(name))
    }

    /// The items of an array, or else the value alone.
    pub fn items(self) -> Vec<Self> {
        match self.raw.get_ref().as_array() {
            Some(items) => items.iter().map(|raw| Self { raw, ..self }).collect(),
            None => vec![self],
        }
    }

    pub fn table(self) -> Table<'a> {
        let entries =
            self.expect("a table", self.raw.get_ref().as_table()).map(|table| table.value);
        Table { file: self.file, entries, key: self.key, at: self.at(), asked: RefCell::default() }
    }

    /// The entries of a table whose keys are names rather than settings.
    pub fn named(self) -> Vec<(Text, Self)> {
        let entries = self.expect("a table", self.raw.get_ref().as_table());
        let entry = |(key, raw): (&'a Spanned<_>, _)| {
            let name: &std::borrow::Cow<str> = key.get_ref();
            let text = Text { value: name.to_string(), at: self.file.position(key.span().start) };
            (text, Self { key: name, raw, ..self })
        };
        entries.into_iter().flat_map(|table| table.value.iter()).map(entry).collect()
    }
}

/// A table of settings. Dropping it reports the keys that nobody asked for.
pub struct Table<'a> {
    pub file: &'a File<'a>,
    /// `None` where the value is no table, which has been reported.
    entries: Option<&'a DeTable<'a>>,
    key: &'a str,
    pub at: Position,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &'static str) -> Option<Value<'a>> {
        self.asked.borrow_mut().push(key);
        Some(Value { file: self.file, key, raw: self.entries?.get(key)? })
    }

    pub fn require(&self, key: &'static str) -> Option<Value<'a>> {
        let value = self.get(key);
        if value.is_none() && self.entries.is_some() {
            self.file
                .report(Problem::new(format!("{} needs the key `{key}`", self.name())).at(self.at));
        }
        value
    }

    fn name(&self) -> String {
        if self.key.contains(' ') { self.key.into() } else { format!("`{}`", self.key) }
    }

    pub fn text(&self, key: &'static str) -> Option<Text> {
        self.get(key)?.text()
    }

    /// Empty if it is missing, which is reported.
    pub fn required_text(&self, key: &'static str) -> Text {
        self.require(key).and_then(Value::text).unwrap_or_default()
    }

    pub fn identifier(&self, key: &'static str) -> Option<Text> {
        self.get(key)?.identifier()
    }

    pub fn prose(&self, key: &'static str) -> Option<Text> {
        self.get(key)?.prose()
    }

    pub fn flag(&self, key: &'static str) -> bool {
        self.get(key).and_then(Value::flag).unwrap_or(false)
    }

    /// A key that is reported unless a later stage applies it. `purpose` ends the sentence
    /// "It is for …" in that report.
    pub fn setting<T>(
        &self,
        key: &'static str,
        purpose: &'static str,
        read: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Setting<T> {
        let Some(value) = self.get(key) else { return Setting::default() };
        let tracked = Key::new(key, self.key, value.at(), purpose, self.file.format.get());
        self.file.keys.borrow_mut().push(tracked.clone());
        if value.raw.get_ref().as_bool() == Some(false) {
            tracked.explain("`false` is the default: remove it");
        }
        Setting::new(read(value), tracked)
    }

    pub fn switch(&self, key: &'static str, purpose: &'static str) -> Switch {
        self.setting(key, purpose, |value| value.flag()?.then_some(()))
    }

    /// The `since` and `until` that [`Self::scope`] reads, to be applied once they limit something.
    pub fn scope_keys(&self, purpose: &'static str) -> [Switch; 2] {
        ["since", "until"].map(|key| self.setting(key, purpose, |_| Some(())))
    }

    pub fn list<T>(&self, key: &'static str, read: impl Fn(Value<'a>) -> Option<T>) -> Vec<T> {
        self.get(key).into_iter().flat_map(Value::items).filter_map(read).collect()
    }

    pub fn texts(&self, key: &'static str) -> Vec<Text> {
        self.list(key, Value::text)
    }

    pub fn strings(&self, key: &'static str) -> Vec<String> {
        self.list(key, |value| Some(value.text()?.value))
    }

    pub fn table(&self, key: &'static str) -> Option<Table<'a>> {
        self.get(key).map(Value::table)
    }

    pub fn named(&self, key: &'static str) -> Vec<(Text, Value<'a>)> {
        self.get(key).map(Value::named).unwrap_or_default()
    }

    /// The releases of `within` that lie from `since` to `until`.
    pub fn scope(&self, within: &ReleaseSet) -> ReleaseSet {
        let since = self.get("since").and_then(Value::release).unwrap_or(0);
        let until = self.get("until").and_then(Value::release).unwrap_or(usize::MAX);
        let scope: ReleaseSet =
            within.iter().copied().filter(|release| (since..=until).contains(release)).collect();
        if scope.is_empty() && !within.is_empty() {
            self.file.report(Problem::new("`since` and `until` leave no release").at(self.at));
        }
        scope
    }

    /// The names of its keys, other than `since` and `until`.
    pub fn key_names(&self) -> Vec<&'a str> {
        let keys =
            self.entries.into_iter().flat_map(|entries| entries.keys()).map(|key| &**key.get_ref());
        keys.filter(|key| !["since", "until"].contains(key)).collect()
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let asked = self.asked.borrow();
        #[cfg(test)]
        self.file.asked.borrow_mut().insert(asked.iter().map(|key| key.to_string()).collect());
        for key in self.entries.into_iter().flat_map(|entries| entries.keys()) {
            let name = &**key.get_ref();
            if !asked.contains(&name) {
                let problem = Problem::new(format!("unknown key `{name}` in {}", self.name()));
                self.file.report(
                    problem.at(self.file.position(key.span().start)).suggest(name, &*asked),
                );
            }
        }
    }
}
