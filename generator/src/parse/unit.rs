//! Has libclang parse a header, in the first dialect in which it compiles.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Compiler;
use super::clang::{CompileError, Cursor, TranslationUnit};
use super::compiler::utf8;
use super::dialect::{self, Dialect};
use crate::problem::Problem;

pub struct ParsedUnit {
    pub unit: TranslationUnit,
    pub dialect: Dialect,
    /// The command line with which it was parsed.
    pub arguments: Vec<String>,
    /// The errors that gcc would have too, as far as is known.
    pub errors: Vec<CompileError>,
}

/// One `#include` that was followed.
pub struct Inclusion {
    pub includer: PathBuf,
    /// The text between the quotes or angle brackets.
    pub spelling: String,
    pub is_quoted: bool,
    pub file: PathBuf,
}

impl Compiler {
    /// If the header compiles in no dialect, this gives the one with the fewest errors.
    pub(super) fn unit(&self, folder: &Path, path: &Path) -> Result<ParsedUnit, Problem> {
        let mut failed = Vec::new();
        for &dialect in Dialect::choices(self.options.target) {
            let arguments = self.arguments(folder, dialect)?;
            let Some(unit) = TranslationUnit::parse(utf8(path)?, None, &arguments) else { break };
            let mut errors = unit.errors();
            errors.retain(|error| !dialect::is_about_a_hint(error));
            let parsed = ParsedUnit { unit, dialect, arguments, errors };
            if parsed.errors.is_empty() {
                return Ok(parsed);
            }
            failed.push(parsed);
        }
        let best = failed.into_iter().min_by_key(|parsed| parsed.errors.len());
        best.ok_or_else(|| Problem::new("libclang failed on it").in_file(path))
    }

    /// The header at `path` and all that it includes, except the generator's own headers.
    pub(super) fn read_files(&self, unit: &TranslationUnit, path: &Path) -> BTreeSet<PathBuf> {
        let included = followed_includes(unit).into_iter().map(|inclusion| inclusion.file);
        included.chain([path.into()]).filter(|file| !self.provides(file)).collect()
    }
}

pub fn followed_includes(unit: &TranslationUnit) -> Vec<Inclusion> {
    let is_include = |cursor: &Cursor| cursor.kind() == clang_sys::CXCursor_InclusionDirective;
    let inclusion = |directive: Cursor| Inclusion {
        includer: directive.location().file.into(),
        spelling: directive.spelling(),
        is_quoted: directive.tokens().get(2).is_some_and(|token| token.starts_with('"')),
        file: directive.included_file().into(),
    };
    unit.top_level().into_iter().filter(is_include).map(inclusion).collect()
}
