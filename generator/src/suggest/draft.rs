//! Drafted tables of the rule file.

use std::fmt::{self, Display};

use crate::rules::Concern;

/// One table of the rule file.
#[derive(Clone)]
pub struct DraftTable {
    pub table: String,
    pub lines: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    text: String,
    comment: Option<String>,
}

impl DraftTable {
    pub fn new(section: &str, name: &str) -> Self {
        Self { table: format!("{section}.{}", key(name)), lines: Vec::new() }
    }

    pub fn top(table: &str) -> Self {
        Self { table: table.into(), lines: Vec::new() }
    }

    pub fn set(&mut self, key: impl Display, value: impl Into<toml::Value>) {
        self.add(key, value.into(), None);
    }

    pub fn guess(&mut self, key: impl Display, value: impl Into<toml::Value>, reason: &str) {
        self.add(key, value.into(), Some(format!("guess: {reason}")));
    }

    /// A line for which the header may give evidence.
    pub fn set_because(
        &mut self,
        key: impl Display,
        value: impl Into<toml::Value>,
        evidence: Option<&str>,
    ) {
        self.add(key, value.into(), evidence.map(String::from));
    }

    fn add(&mut self, key: impl Display, value: toml::Value, comment: Option<String>) {
        let text = match value {
            toml::Value::Array(items) if items.len() > 3 => {
                format!(
                    "[\n{}]",
                    items.iter().map(|item| format!("    {item},\n")).collect::<String>()
                )
            }
            value => value.to_string(),
        };
        self.lines.push(Line { text: format!("{key} = {text}"), comment });
    }
}

impl Line {
    /// How many lines of the file it takes.
    pub fn height(&self) -> usize {
        self.text.lines().count()
    }
}

impl Display for DraftTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[{}]", self.table)?;
        self.lines.iter().try_for_each(|Line { text, comment }| match comment {
            Some(comment) => writeln!(f, "{text}  # {comment}"),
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

/// What must be settled before a draft is accepted. The draft is right if the answer is yes.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub concern: Option<Concern>,
    pub text: String,
}

impl Question {
    pub fn about(concern: Concern, text: String) -> Self {
        Self { concern: Some(concern), text }
    }

    pub fn other(text: String) -> Self {
        Self { concern: None, text }
    }
}

/// A function's entry, and those of the types that it needs. It is ready if it has no question.
pub struct Draft {
    pub function: String,
    pub comment: String,
    pub entry: DraftTable,
    pub types: Vec<DraftTable>,
    pub questions: Vec<Question>,
    /// Why the function can have no entry.
    pub obstacle: Option<String>,
}

impl Draft {
    pub fn is_ready(&self) -> bool {
        self.obstacle.is_none() && self.questions.is_empty()
    }

    pub fn is_questioned(&self) -> bool {
        self.obstacle.is_none() && !self.questions.is_empty()
    }

    pub fn ask(&mut self, question: Question) {
        if !self.questions.contains(&question) {
            self.questions.push(question);
        }
    }
}
