//! Drafted tables of the rule file.

use std::fmt::{self, Display};

/// One table of the rule file.
#[derive(Clone)]
pub struct DraftTable {
    pub table: String,
    pub lines: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    text: String,
    /// Why it is only a guess, if it is.
    guess: Option<String>,
}

impl DraftTable {
    pub fn new(section: &str, name: &str) -> Self {
        Self { table: format!("{section}.{}", key(name)), lines: Vec::new() }
    }

    pub fn top(table: &str) -> Self {
        Self { table: table.into(), lines: Vec::new() }
    }

    pub fn guess(&mut self, key: impl Display, value: impl Into<toml::Value>, reason: &str) {
        self.set(key, value, Some(reason.into()));
    }

    pub fn set(&mut self, key: impl Display, value: impl Into<toml::Value>, guess: Option<String>) {
        let text = match value.into() {
            toml::Value::Array(items) if items.len() > 3 => {
                format!(
                    "[\n{}]",
                    items.iter().map(|item| format!("    {item},\n")).collect::<String>()
                )
            }
            value => value.to_string(),
        };
        self.lines.push(Line { text: format!("{key} = {text}"), guess });
    }
}

impl Display for DraftTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[{}]", self.table)?;
        self.lines.iter().try_for_each(|Line { text, guess }| match guess {
            Some(guess) => writeln!(f, "{text}  # guess: {guess}"),
            None => writeln!(f, "{text}"),
        })
    }
}

/// A C name as a key, which needs quotes if it has a `$` or a letter outside ASCII.
pub fn key(name: &str) -> String {
    if crate::names::is_c_identifier(name) {
        name.into()
    } else {
        toml::Value::from(name).to_string()
    }
}

/// A function's entry, and those of the types that it needs.
pub struct Draft {
    pub function: String,
    pub comment: String,
    pub entry: DraftTable,
    pub types: Vec<DraftTable>,
    /// Why no guess is safe enough to make.
    pub doubt: Option<String>,
}
