//! The compiler's errors as problems, each with its likely fix.

use std::path::Path;

use super::clang::{CompileError, TranslationUnit};
use super::compiler::utf8;
use super::{Compiler, ParseFix};
use crate::problem::{Problem, Problems};

/// Standard headers, each with names that vendors tend to use without including it.
const STANDARD_NAMES: [(&str, &[&str]); 5] = [
    ("stdbool.h", &["'bool'", "'true'", "'false'"]),
    ("stddef.h", &["'size_t'", "'wchar_t'", "'ptrdiff_t'", "'NULL'"]),
    ("stdint.h", &["int8_t'", "int16_t'", "int32_t'", "int64_t'", "intptr_t'"]),
    ("stdarg.h", &["'va_list'"]),
    ("stdio.h", &["'FILE'"]),
];

/// The standard header whose absence explains an error.
fn missing_include(error: &CompileError) -> Option<&'static str> {
    let is_unknown = ["unknown type name", "use of undeclared"]
        .iter()
        .any(|start| error.message.starts_with(start));
    let mut names = STANDARD_NAMES
        .iter()
        .filter(|(_, names)| is_unknown && names.iter().any(|name| error.message.contains(name)));
    names.next().map(|(header, _)| *header)
}

impl Compiler {
    pub(super) fn unit(&self, folder: &Path, path: &Path) -> Result<TranslationUnit, Problem> {
        let unit = TranslationUnit::parse(utf8(path)?, None, &self.arguments(folder)?);
        unit.ok_or_else(|| Problem::new("libclang failed on it").in_file(path))
    }

    /// Tries the likely fixes, and returns the first with which the header compiles.
    pub(super) fn suggest_fix(
        &self,
        folder: &Path,
        path: &Path,
        errors: &[CompileError],
    ) -> Option<ParseFix> {
        let mut includes: Vec<String> =
            errors.iter().filter_map(missing_include).map(String::from).collect();
        includes.sort();
        includes.dedup();
        let works = |fix: &ParseFix| {
            let fixed = self.with(self.options.clone().with_fix(fix));
            fixed
                .and_then(|compiler| compiler.unit(folder, path))
                .is_ok_and(|unit| unit.errors().is_empty())
        };
        let fixes = [
            (!includes.is_empty()).then_some(ParseFix::Include(includes)),
            (!self.options.is_cxx).then_some(ParseFix::Cxx),
        ];
        fixes.into_iter().flatten().find(works)
    }

    /// Fails with the errors of `unit`, if it has any.
    pub(super) fn check(
        &self,
        unit: &TranslationUnit,
        folder: &Path,
        path: &Path,
    ) -> Result<(), Problems> {
        let (errors, mut problems) = (unit.errors(), Problems::default());
        let fix = errors.first().and_then(|_| self.suggest_fix(folder, path, &errors));
        for error in &errors {
            let help = match (&fix, missing_include(error), &*error.message) {
                (Some(ParseFix::Cxx), ..) => "it is only valid as C++: under [parse], write `language = \"c++\"`".into(),
                (Some(ParseFix::Include(names)), ..) => format!("under [parse], write `force_include = {names:?}`"),
                (_, Some(name), _) => format!("under [parse], add \"{name}\" to `force_include`"),
                (.., message) if message.contains("file not found") => {
                    "put it in the release's folder, name its folder with -I when vendoring, or see `replace_includes` in [parse]".into()
                }
                (.., message) if message.starts_with("unknown type name") => {
                    "if another header or a macro defines it, see `force_include` and `defines` in [parse]".into()
                }
                (.., message) if message.contains("__declspec") => {
                    "it is for Windows: set `target` under [parse], or give `init` a --target".into()
                }
                (.., message) if message.contains("nesting level") => "that is the limit: flatten the declaration".into(),
                (.., message) if message.contains("byte order mark") => "save it as UTF-8".into(),
                _ => "mend the C at this place, or just before it".to_owned(),
            };
            let problem = Problem::new(&error.message).help(help);
            problems.add(match Path::new(&error.file) {
                file if error.file.is_empty() || self.provides(file) => problem.in_file(path),
                file => problem.in_file(file).at(error.position),
            });
        }
        problems.or(())
    }
}
