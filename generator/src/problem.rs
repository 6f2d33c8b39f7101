//! Bad input, and how it is shown.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

/// A line and column, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    file: Option<PathBuf>,
    position: Option<Position>,
    message: String,
    help: Option<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: None, position: None, message: message.into(), help: None }
    }

    pub fn io(action: &str, path: &Path, error: impl fmt::Display) -> Self {
        Self::new(format!("cannot {action} {}: {error}", path.display()))
    }

    pub fn in_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn line(&self) -> Option<usize> {
        Some(self.position?.line)
    }

    /// Its text, for a problem that does not stop the command.
    pub fn as_warning(&self) -> String {
        self.labelled("warning")
    }

    fn labelled(&self, severity: &str) -> String {
        let place = match (&self.file, self.position) {
            (Some(file), Some(Position { line, column })) => {
                format!("{}:{line}:{column}: ", file.display())
            }
            (Some(file), None) => format!("{}: ", file.display()),
            (None, _) => String::new(),
        };
        let help = self.help.as_ref().map(|help| format!("\n  help: {help}")).unwrap_or_default();
        format!("{severity}: {place}{}{help}", self.message)
    }

    /// Its message and help on one line.
    fn sentence(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        format!("{}{help}", self.message).replace(char::is_control, " ")
    }

    /// Offers the choice nearest to `wrong`, or else lists them if they are few.
    pub fn suggest<S: AsRef<str>>(self, wrong: &str, choices: impl IntoIterator<Item = S>) -> Self {
        let mut choices: Vec<String> =
            choices.into_iter().map(|choice| choice.as_ref().into()).collect();
        choices.sort();
        choices.dedup();
        let distance = |choice: &&String| strsim::damerau_levenshtein(wrong, choice);
        // A number that is one digit off is no nearer than another.
        let is_near = |choice| {
            wrong.contains(char::is_alphabetic) && distance(&choice) <= wrong.len().div_ceil(3)
        };
        match choices.iter().min_by_key(distance) {
            Some(nearest) if is_near(nearest) || choices.len() > 30 => {
                self.help(format!("did you mean `{nearest}`?"))
            }
            Some(_) => self.help(format!("the choices are: {}", choices.join(", "))),
            None => self.help("remove it"),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.labelled("error"))
    }
}

/// Everything found wrong so far, so that one run reports it all.
#[derive(Debug, Default)]
pub struct Problems {
    found: Vec<Problem>,
    /// What follows from them all. It is shown last.
    conclusion: Option<Box<Problem>>,
}

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.found.push(problem);
    }

    /// The value, or `None` after noting why there is none.
    pub fn take<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|problems| self.found.extend(problems.into().found)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// With one more, which is shown last.
    pub fn concluded_by(self, last: Problem) -> Self {
        Self { conclusion: Some(last.into()), ..self }
    }

    /// `value` if there is no problem.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.found.is_empty() { Ok(value) } else { Err(self) }
    }

    /// With the file `to` in place of `from`.
    pub fn moved(mut self, from: &Path, to: &Path) -> Self {
        let in_it = self.found.iter_mut().filter(|problem| problem.file.as_deref() == Some(from));
        in_it.for_each(|problem| problem.file = Some(to.into()));
        self
    }

    /// Each on one line, without its place.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.found.iter().map(Problem::sentence).collect::<BTreeSet<_>>().into_iter()
    }

    /// The sentences of those that have a line, by that line.
    pub fn by_line(&self) -> BTreeSet<(usize, String)> {
        self.found
            .iter()
            .filter_map(|problem| Some((problem.position?.line, problem.sentence())))
            .collect()
    }

    /// Names the file of those that have none.
    pub fn in_file(mut self, file: &Path) -> Self {
        for problem in &mut self.found {
            problem.file.get_or_insert_with(|| file.into());
        }
        self
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self::from_iter([problem])
    }
}

impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        Self { found: problems.into_iter().collect(), conclusion: None }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A rule that is wrong is usually wrong in each release.
        let distinct: BTreeSet<_> = self.found.iter().collect();
        distinct
            .into_iter()
            .chain(self.conclusion.as_deref())
            .try_for_each(|problem| writeln!(f, "{problem}"))
    }
}
