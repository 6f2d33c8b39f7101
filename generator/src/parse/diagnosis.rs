//! The compiler's errors as problems, each with its likely fix.

use std::path::Path;

use super::clang::{CompileError, Unit};
use super::compiler::utf8;
use super::{Compiler, Cure};
use crate::problem::{Problem, Problems};

/// Names that a header may use without including what defines them.
const FORGOTTEN: [(&str, &[&str]); 5] = [
    ("stdbool.h", &["'bool'", "'true'", "'false'"]),
    ("stddef.h", &["'size_t'", "'wchar_t'", "'ptrdiff_t'", "'NULL'"]),
    ("stdint.h", &["int8_t'", "int16_t'", "int32_t'", "int64_t'", "intptr_t'"]),
    ("stdarg.h", &["'va_list'"]),
    ("stdio.h", &["'FILE'"]),
];

/// The standard header whose absence explains an error.
fn forgotten(error: &CompileError) -> Option<&'static str> {
    let is_unknown =
        ["unknown type name", "use of undeclared"].iter().any(|it| error.message.starts_with(it));
    let mut names = FORGOTTEN
        .iter()
        .filter(|(_, names)| is_unknown && names.iter().any(|it| error.message.contains(it)));
    names.next().map(|it| it.0)
}

impl Compiler {
    pub(super) fn unit(&self, folder: &Path, path: &Path) -> Result<Unit, Problem> {
        let unit = Unit::parse(utf8(path)?, None, &self.arguments(folder)?);
        unit.ok_or_else(|| Problem::new("libclang failed on it").in_file(path))
    }

    pub(super) fn cure(&self, folder: &Path, path: &Path, errors: &[CompileError]) -> Option<Cure> {
        let mut includes: Vec<String> =
            errors.iter().filter_map(forgotten).map(String::from).collect();
        includes.sort();
        includes.dedup();
        let works = |cure: &Cure| {
            let cured = self.with(self.options.clone().cured(cure));
            cured.and_then(|it| it.unit(folder, path)).is_ok_and(|it| it.errors().is_empty())
        };
        let cures = [
            (!includes.is_empty()).then_some(Cure::Include(includes)),
            (!self.options.is_cxx).then_some(Cure::Cxx),
        ];
        cures.into_iter().flatten().find(works)
    }

    /// Fails with the errors of `unit`, if it has any.
    pub(super) fn check(&self, unit: &Unit, folder: &Path, path: &Path) -> Result<(), Problems> {
        let (errors, mut problems) = (unit.errors(), Problems::default());
        let cure = errors.first().and_then(|_| self.cure(folder, path, &errors));
        for error in &errors {
            let help = match (&cure, forgotten(error), &*error.message) {
                (Some(Cure::Cxx), ..) => "it is only valid as C++: under [parse], write `language = \"c++\"`".into(),
                (Some(Cure::Include(names)), ..) => format!("under [parse], write `force_include = {names:?}`"),
                (_, Some(name), _) => format!("under [parse], add \"{name}\" to `force_include`"),
                (.., it) if it.contains("file not found") => {
                    "put it in the release's folder, name its folder with -I when vendoring, or see `replace_includes` in [parse]".into()
                }
                (.., it) if it.starts_with("unknown type name") => {
                    "if another header or a macro defines it, see `force_include` and `defines` in [parse]".into()
                }
                (.., it) if it.contains("__declspec") => {
                    "it is for Windows: set `target` under [parse], or give `init` a --target".into()
                }
                (.., it) if it.contains("nesting level") => "that is the limit: flatten the declaration".into(),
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
