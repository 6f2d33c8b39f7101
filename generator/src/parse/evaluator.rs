//! Has the compiler evaluate C expressions in the context of a header.

use std::collections::BTreeMap;
use std::fmt::Write;

use clang_sys::CXCursor_StringLiteral;

use super::clang::{Cursor, TranslationUnit};
use super::strings;

const PROBE_FILE: &str = "bindsmith-constants.c";
const VARIABLE_PREFIX: &str = "bindsmith_";

const HELPERS: &str = "\
#define BINDSMITH_QUOTED(...) #__VA_ARGS__
#define BINDSMITH_EXPANDED(...) BINDSMITH_QUOTED(__VA_ARGS__)
";

/// These macros are undefined, since a value made from one would depend on the machine or the clock.
pub const UNSTABLE_MACROS: [&str; 9] = [
    "__BASE_FILE__",
    "__COUNTER__",
    "__DATE__",
    "__FILE__",
    "__LINE__",
    "__TIMESTAMP__",
    "__TIME__",
    "__VERSION__",
    "__clang_version__",
];

pub struct Evaluator<'a> {
    /// The header's name, as an `#include` finds it.
    pub header: &'a str,
    pub arguments: &'a [String],
}

impl Evaluator<'_> {
    /// Compiles a variable for each expression, and calls `visit` with the index and the variable,
    /// or else the compiler's first error. The macros in `undefined` are removed after the header
    /// is included.
    ///
    /// Returns `None` if libclang fails.
    pub fn visit(
        &self,
        undefined: &[String],
        expressions: &[String],
        mut visit: impl FnMut(usize, Result<Cursor, &str>),
    ) -> Option<()> {
        if expressions.is_empty() {
            return Some(());
        }
        let mut source = format!("#include <{}>\n{HELPERS}", self.header);
        undefined.iter().for_each(|name| _ = writeln!(source, "#undef {name}"));
        let (mut line, mut first_lines) = (source.lines().count() + 1, Vec::new());
        for (index, expression) in expressions.iter().enumerate() {
            _ = writeln!(source, "static __auto_type {VARIABLE_PREFIX}{index} = {expression};");
            first_lines.push(line);
            line += 1 + expression.matches('\n').count();
        }
        let unstable = UNSTABLE_MACROS.map(|name| format!("-U{name}"));
        let arguments = [self.arguments, &["-fno-spell-checking".into()], &unstable].concat();
        let unit = TranslationUnit::parse(PROBE_FILE, Some(&source), &arguments)?;
        let mut failures = BTreeMap::new();
        for error in unit.errors().into_iter().filter(|error| error.file == PROBE_FILE) {
            let index = first_lines
                .partition_point(|first| *first <= error.position.line)
                .checked_sub(1)?;
            failures.entry(index).or_insert(error.message);
        }
        for variable in unit.top_level() {
            if let Some(digits) = variable.spelling().strip_prefix(VARIABLE_PREFIX)
                && let Ok(index) = digits.parse::<usize>()
                && index < expressions.len()
                && !failures.contains_key(&index)
            {
                visit(index, Ok(variable));
            }
        }
        failures.iter().for_each(|(index, message)| visit(*index, Err(message)));
        Some(())
    }
}

/// An expression whose [`expanded_text`] is what the preprocessor makes of `text`.
pub fn expansion_of(text: &str) -> String {
    format!("BINDSMITH_EXPANDED({text})")
}

pub fn expanded_text(probe: Cursor) -> Option<String> {
    let mut inner = std::iter::successors(Some(probe), |cursor| cursor.children().pop());
    let units = strings::units(inner.find(|cursor| cursor.kind() == CXCursor_StringLiteral)?)?;
    Some(units.into_iter().take_while(|unit| *unit != 0).filter_map(char::from_u32).collect())
}
