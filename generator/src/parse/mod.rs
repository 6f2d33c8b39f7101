//! Parses a C header into the [model](crate::model), through bindgen and libclang.

mod bindings;
mod clang;
pub mod comment;
mod compiler;
mod constants;
mod crash;
mod ctypes;
mod declarations;
mod diagnosis;
mod evaluator;
mod functions;
pub mod libclang;
mod macros;
mod nesting;
mod offsets;
mod options;
mod param_comments;
mod types;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::model::Header;
use crate::problem::{Position, Problem, Problems};
use crate::text;
use clang::{Cursor, Location, TranslationUnit};
pub use compiler::{Compiler, isolate_environment};
use declarations::{BoundFiles, Declarations};
use evaluator::Evaluator;
use offsets::Offsets;
pub use options::{Options, ParseFix, Target};

/// Parses the header `name` in `folder`, and gives the unit to `read` even if it has errors.
fn with_unit<T: Send>(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
    read: impl FnOnce(TranslationUnit, &Path) -> Result<T, Problems> + Send,
) -> Result<T, Problems> {
    let path = folder.join(name);
    text::read_without_warning(&path, text::LARGEST_HEADER)?;
    crash::guarded(&path, || {
        libclang::load()?;
        read(compiler.unit(folder, &path)?, &path)
    })
}

/// Reads what the header `name` in `folder` declares itself, and the types that this reaches.
pub fn header(compiler: &Compiler, folder: &Path, name: &str) -> Result<Header, Problems> {
    with_unit(compiler, folder, name, |unit, path| {
        let included = followed_includes(&unit).into_iter().map(|inclusion| inclusion.file);
        let files: BTreeSet<_> =
            included.chain([path.into()]).filter(|file| !compiler.provides(file)).collect();
        for file in files.iter().filter(|file| file.starts_with(folder)) {
            // The file is read only for its warning. The compiler decides whether it is usable.
            _ = text::read(file, text::LARGEST_HEADER);
        }
        let is_inside = |file: &PathBuf| {
            file.strip_prefix(folder).is_ok_and(|rest| rest.iter().all(|part| part != ".."))
        };
        let model = read_model(compiler, folder, name, &unit)?;
        Ok(Header { includes_outside_files: !files.iter().all(is_inside), ..model })
    })
}

/// Like [`header`], but with no warning about the encoding, since the files are temporary copies.
pub fn copied_header(compiler: &Compiler, folder: &Path, name: &str) -> Result<Header, Problems> {
    with_unit(compiler, folder, name, |unit, _| read_model(compiler, folder, name, &unit))
}

fn read_model(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
    unit: &TranslationUnit,
) -> Result<Header, Problems> {
    let path = &folder.join(name);
    compiler.check(unit, folder, path)?;
    let problem = |message: &str| Problem::new(message).in_file(path);
    let (file, arguments) = (compiler::utf8(path)?, compiler.arguments(folder)?);
    let (top_level, evaluator) =
        (unit.top_level(), Evaluator { header: name, arguments: &arguments });
    let offsets = Offsets::new(&top_level, &evaluator);
    let generate = || bindings::generate(file, &arguments);
    let bindings =
        if offsets.has_costly_records() { libclang::without_offsets(generate) } else { generate() };
    let mut bindings = bindings.map_err(|message| problem(&message))?;
    bindings.has_short_long = compiler.options.target.is_windows();
    let files = BoundFiles { options: &compiler.options, folder, main: file };
    let Declarations { mut header, candidates } =
        declarations::read(&top_level, &bindings, &offsets, &files);

    constants::add_all(&evaluator, &mut header, candidates)
        .ok_or_else(|| problem("libclang failed on its constants"))?;
    if let Some(name) = nesting::too_deep(&header) {
        let declared = top_level.into_iter().find(|cursor| cursor.spelling() == name);
        let start = Location { file: file.into(), position: START };
        let Location { file, position } = declared.map_or(start, Cursor::location);
        let message = format!("`{name}` is nested deeper than the limit of {}", nesting::DEEPEST);
        return Err(Problem::new(message).in_file(file).at(position).help("flatten it").into());
    }
    if header.functions.is_empty() && header.types.is_empty() && header.constants.is_empty() {
        let help = "check that it is the right file; `defines` and `bind_includes` in [parse] make more of it count";
        return Err(problem("it declares nothing that can be bound").at(START).help(help).into());
    }
    Ok(header)
}

const START: Position = Position { line: 1, column: 1 };

/// The change to the rules that would make a failing header compile, if one is known.
pub fn suggest_fix(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
) -> Result<Option<ParseFix>, Problems> {
    with_unit(compiler, folder, name, |unit, path| {
        let errors = unit.errors();
        Ok(errors.first().and_then(|_| compiler.suggest_fix(folder, path, &errors)))
    })
}

/// One `#include` that was followed.
pub struct Inclusion {
    pub includer: PathBuf,
    /// The text between the quotes or angle brackets.
    pub spelling: String,
    pub is_quoted: bool,
    pub file: PathBuf,
}

/// The includes of a header, in the order in which the compiler meets them.
pub fn inclusions(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
) -> Result<Vec<Inclusion>, Problems> {
    with_unit(compiler, folder, name, |unit, path| {
        compiler.check(&unit, folder, path)?;
        Ok(followed_includes(&unit))
    })
}

fn followed_includes(unit: &TranslationUnit) -> Vec<Inclusion> {
    let is_include = |cursor: &Cursor| cursor.kind() == clang_sys::CXCursor_InclusionDirective;
    let inclusion = |directive: Cursor| Inclusion {
        includer: directive.location().file.into(),
        spelling: directive.spelling(),
        is_quoted: directive.tokens().get(2).is_some_and(|token| token.starts_with('"')),
        file: directive.included_file().into(),
    };
    unit.top_level().into_iter().filter(is_include).map(inclusion).collect()
}
