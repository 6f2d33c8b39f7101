//! Parses a C header into the [model](crate::model), through libclang, with bindgen as a check.

mod bindings;
mod byte_order;
mod clang;
pub mod comment;
mod compiler;
mod constants;
mod crash;
mod ctypes;
mod declarations;
mod diagnosis;
mod dialect;
mod disputed;
mod evaluator;
mod fixes;
mod functions;
mod hiding;
mod initializer;
pub mod libclang;
mod macros;
mod nesting;
mod offsets;
mod options;
mod param_comments;
mod passing;
mod second_opinion;
mod sources;
mod strings;
mod tags;
mod types;
mod unit;
mod warnings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::model::Header;
use crate::problem::{Position, Problem, Problems};
use crate::text;
use byte_order::ByteOrder;
use clang::{Cursor, Location};
pub use compiler::{Compiler, isolate_environment};
use declarations::{BoundFiles, Declarations};
use evaluator::Evaluator;
use macros::Macros;
use offsets::Offsets;
pub use options::{Options, ParseFix, Target};
use types::Surroundings;
pub use unit::Inclusion;
use unit::ParsedUnit;

/// Parses the header `name` in `folder`, and gives the unit to `read` even if it has errors.
fn with_unit<T: Send>(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
    read: impl FnOnce(ParsedUnit, &Path) -> Result<T, Problems> + Send,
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
    with_unit(compiler, folder, name, |parsed, path| {
        let files = compiler.read_files(&parsed.unit, path);
        for file in files.iter().filter(|file| file.starts_with(folder)) {
            // The file is read only for its warning. The compiler decides whether it is usable.
            _ = text::read(file, text::LARGEST_HEADER);
        }
        let is_inside = |file: &PathBuf| {
            file.strip_prefix(folder).is_ok_and(|rest| rest.iter().all(|part| part != ".."))
        };
        let model = read_model(compiler, folder, name, &parsed, &files)?;
        Ok(Header { includes_outside_files: !files.iter().all(is_inside), ..model })
    })
}

/// Like [`header`], but with no warning about the encoding, since the files are temporary copies.
pub fn copied_header(compiler: &Compiler, folder: &Path, name: &str) -> Result<Header, Problems> {
    with_unit(compiler, folder, name, |parsed, path| {
        read_model(compiler, folder, name, &parsed, &compiler.read_files(&parsed.unit, path))
    })
}

/// `files` are the header and those that it includes.
fn read_model(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
    parsed: &ParsedUnit,
    files: &BTreeSet<PathBuf>,
) -> Result<Header, Problems> {
    let (path, options) = (&folder.join(name), &compiler.options);
    compiler.check(parsed, folder, path)?;
    let problem = |message: &str| Problem::new(message).in_file(path);
    let bound = BoundFiles { options, folder, main: compiler::utf8(path)? };
    let top_level = parsed.unit.top_level();
    let evaluator = Evaluator { header: name, arguments: &parsed.arguments };
    let surroundings = Surroundings {
        offsets: &Offsets::new(&top_level, &evaluator),
        byte_order: &ByteOrder::new(&parsed.unit, &top_level, path, files),
        is_own: &|cursor| bound.declares(cursor),
        ignores_inner_tags: options.ignores_inner_tags,
    };
    let Declarations { mut header, mut candidates } =
        declarations::read(&top_level, &surroundings, &bound);
    header.has_unsigned_char = options.target == Target::LinuxArm;
    check_nesting(&header, &top_level, bound.main)?;

    let has_costly_records = surroundings.offsets.has_costly_records();
    // bindgen would print the errors that are harmless, and give up.
    if parsed.unit.errors().is_empty()
        && let Some(bindings) =
            bindings::generate(bound.main, &parsed.arguments, has_costly_records)
    {
        second_opinion::apply(&bindings, &mut header);
    }

    let (mut macros, declared) = (Macros::new(&top_level), header.functions.clone());
    macros.add_candidates(surroundings.is_own, &mut header, &mut candidates);
    constants::add_all(&evaluator, &mut header, candidates)
        .and_then(|()| hiding::apply(&evaluator, &mut macros, &declared, &mut header))
        .ok_or_else(|| problem("libclang failed on its macros"))?;
    header.warnings = warnings::about_files(parsed, options.target, &macros, folder, files);
    header.warnings.extend(options.is_cxx.then(|| warnings::about_symbols(&header)).flatten());
    if header.functions.is_empty() && header.types.is_empty() && header.constants.is_empty() {
        let help = "check that it is the right file; `defines` and `bind_includes` in [parse] make more of it count";
        return Err(problem("it declares nothing that can be bound").at(START).help(help).into());
    }
    Ok(header)
}

fn check_nesting(header: &Header, top_level: &[Cursor], file: &str) -> Result<(), Problem> {
    let Some(name) = nesting::too_deep(header) else { return Ok(()) };
    let declared = top_level.iter().copied().find(|cursor| cursor.spelling() == name);
    let start = Location { file: file.into(), position: START };
    let Location { file, position } = declared.map_or(start, Cursor::location);
    let message = format!("`{name}` is nested deeper than the limit of {}", nesting::DEEPEST);
    Err(Problem::new(message).in_file(file).at(position).help("flatten it"))
}

const START: Position = Position { line: 1, column: 1 };

/// The change to the rules that would make a failing header compile, if one is known.
pub fn suggest_fix(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
) -> Result<Option<ParseFix>, Problems> {
    with_unit(compiler, folder, name, |parsed, path| {
        Ok(parsed.errors.first().and_then(|_| compiler.suggest_fix(&parsed, folder, path)))
    })
}

/// The includes of a header, in the order in which the compiler meets them.
pub fn inclusions(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
) -> Result<Vec<Inclusion>, Problems> {
    with_unit(compiler, folder, name, |parsed, path| {
        compiler.check(&parsed, folder, path)?;
        Ok(unit::followed_includes(&parsed.unit))
    })
}
