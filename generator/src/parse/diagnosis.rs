//! The compiler's errors as problems, each with its likely fix.

use std::path::Path;

use super::fixes::{Provider, provider_for};
use super::unit::ParsedUnit;
use super::{Compiler, ParseFix};
use crate::problem::{Problem, Problems};

/// Errors after this many mostly follow from the earlier ones.
const MOST_ERRORS: usize = 20;

fn help_for(fix: &ParseFix) -> String {
    let list = |key: &str, values: &[String]| {
        (!values.is_empty()).then(|| format!("`{key} = {values:?}`"))
    };
    let lines = [
        fix.is_cxx.then(|| "`language = \"c++\"`".to_owned()),
        list("force_include", &fix.force_include),
        list("defines", &fix.defines),
    ];
    let cause = if fix.is_cxx { "it is only valid as C++: " } else { "" };
    format!(
        "{cause}under [parse], write {}",
        Vec::from_iter(lines.into_iter().flatten()).join(" and ")
    )
}

impl Compiler {
    /// Fails with the errors of `parsed`, if it has any.
    pub(super) fn check(
        &self,
        parsed: &ParsedUnit,
        folder: &Path,
        path: &Path,
    ) -> Result<(), Problems> {
        let mut problems = Problems::default();
        let fix = parsed.errors.first().and_then(|_| self.suggest_fix(parsed, folder, path));
        for error in parsed.errors.iter().take(MOST_ERRORS) {
            let help = match (&fix, provider_for(error), &*error.message) {
                (Some(fix), ..) => help_for(fix),
                (_, Some(Provider::Include(name)), _) => format!("under [parse], add \"{name}\" to `force_include`"),
                (_, Some(Provider::Define(definition)), _) => format!("under [parse], add \"{definition}\" to `defines`"),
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
