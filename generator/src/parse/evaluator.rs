//! Has the compiler evaluate C expressions in the context of a header.

use std::collections::HashSet;
use std::fmt::Write;

use super::clang::{Cursor, TranslationUnit};

const PROBE_FILE: &str = "bindsmith-constants.c";
const VARIABLE_PREFIX: &str = "bindsmith_";

/// These macros are undefined, since a value made from one would depend on the machine or the clock.
const UNSTABLE_MACROS: [&str; 9] = [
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
    /// Compiles a variable for each expression, and calls `visit` with the index and the variable of
    /// each one that is valid. The macros in `undefined` are removed after the header is included.
    ///
    /// Returns `None` if libclang fails.
    pub fn visit(
        &self,
        undefined: &[String],
        expressions: &[String],
        mut visit: impl FnMut(usize, Cursor),
    ) -> Option<()> {
        if expressions.is_empty() {
            return Some(());
        }
        let mut source = format!("#include <{}>\n", self.header);
        undefined.iter().for_each(|name| _ = writeln!(source, "#undef {name}"));
        let first_line = undefined.len() + 2;
        for (index, expression) in expressions.iter().enumerate() {
            _ = writeln!(source, "static __auto_type {VARIABLE_PREFIX}{index} = {expression};");
        }
        let extra = ["-ferror-limit=0", "-fno-spell-checking"].map(String::from);
        let unstable = UNSTABLE_MACROS.map(|name| format!("-U{name}"));
        let arguments = [self.arguments, &extra, &unstable].concat();
        let unit = TranslationUnit::parse(PROBE_FILE, Some(&source), &arguments)?;
        let own_errors = unit.errors().into_iter().filter(|error| error.file == PROBE_FILE);
        let failed_lines: HashSet<_> = own_errors.map(|error| error.position.line).collect();
        if failed_lines.contains(&1) {
            return None;
        }
        for variable in unit.top_level() {
            if let Some(digits) = variable.spelling().strip_prefix(VARIABLE_PREFIX)
                && let Ok(index) = digits.parse::<usize>()
                && index < expressions.len()
                && !failed_lines.contains(&(first_line + index))
            {
                visit(index, variable);
            }
        }
        Some(())
    }
}
