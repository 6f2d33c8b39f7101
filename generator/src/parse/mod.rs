//! Stage 1: a C header into the [model](crate::model), through bindgen and libclang.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

mod bindings;
mod clang;
mod comment;
mod compiler;
mod constants;
mod ctypes;
mod functions;
pub mod libclang;
mod types;

use std::path::{Path, PathBuf};

use clang_sys::*;

use crate::model::{Header, TypeKind};
use crate::problem::{Problem, Problems};
use bindings::Bindings;
use clang::{Cursor, Unit};
pub use compiler::{Compiler, Options, Target, isolate_environment};
use types::Types;

/// Reads what the header `name` in `folder` declares itself, and the types that this reaches.
pub fn header(compiler: &Compiler, folder: &Path, name: &str) -> Result<Header, Problems> {
    libclang::load()?;
    let path = folder.join(name);
    let problem = |message: &str| Problem::new(message).in_file(&path);
    std::fs::read(&path).map_err(|error| Problem::io("read", &path, error))?;
    let (file, arguments) = (compiler::utf8(&path)?, compiler.arguments(folder)?);

    let unit =
        Unit::parse(file, None, &arguments).ok_or_else(|| problem("libclang failed on it"))?;
    let mut problems = Problems::default();
    for error in unit.errors() {
        let in_file = if error.file.is_empty() { file } else { &error.file };
        let problem = Problem::new(&error.message).in_file(in_file).at(error.position);
        problems.add(match error.message.ends_with("file not found") {
            true => {
                problem.help("put it in the release's folder, or see `replace_includes` in [parse]")
            }
            false => problem,
        });
    }
    problems.or(())?;

    let mut bindings = bindings::generate(file, &arguments).map_err(|message| problem(&message))?;
    bindings.has_short_long = compiler.target.is_windows();
    let (mut header, names) = declarations(compiler, &unit, &bindings, file);
    header.constants = constants::evaluate(file, &arguments, &names)
        .ok_or_else(|| problem("libclang failed on its constants"))?;
    for name in names.into_iter().filter(|name| !header.constants.contains_key(name)) {
        header.left_out.insert(name, "it is no number or string".into());
    }
    if header.functions.is_empty() && header.types.is_empty() && header.constants.is_empty() {
        return Err(problem("it declares nothing that can be bound").into());
    }
    Ok(header)
}

/// One `#include` that was followed.
pub struct Inclusion {
    pub includer: PathBuf,
    /// What stands between the quotes or brackets.
    pub spelling: String,
    pub file: PathBuf,
}

/// In the order in which the compiler meets them, for a header that [`header`] has read.
pub fn inclusions(
    compiler: &Compiler,
    folder: &Path,
    name: &str,
) -> Result<Vec<Inclusion>, Problem> {
    let path = folder.join(name);
    let unit = Unit::parse(compiler::utf8(&path)?, None, &compiler.arguments(folder)?);
    let unit = unit.ok_or_else(|| Problem::new("libclang failed on it").in_file(&path))?;
    let directives =
        unit.top_level().into_iter().filter(|it| it.kind() == CXCursor_InclusionDirective);
    let inclusion = |it: Cursor| Inclusion {
        includer: it.place().0.into(),
        spelling: it.spelling(),
        file: it.included_file().into(),
    };
    Ok(directives.map(inclusion).collect())
}

/// The types and functions, and the names of what may be constants.
fn declarations(
    compiler: &Compiler,
    unit: &Unit,
    bindings: &Bindings,
    file: &str,
) -> (Header, Vec<String>) {
    let is_own = |cursor: Cursor| cursor.place().0 == file;
    let (macros, top_level): (Vec<_>, Vec<_>) = (unit.top_level().into_iter())
        .filter(|it| ![CXCursor_MacroExpansion, CXCursor_InclusionDirective].contains(&it.kind()))
        .partition(|it| it.kind() == CXCursor_MacroDefinition);
    let mut types = Types::new(bindings, &top_level, &is_own, compiler.ignores_inner_tags);
    let (mut header, mut names) = (Header::default(), Vec::new());

    for &cursor in top_level.iter().filter(|it| is_own(**it)) {
        let name = cursor.spelling();
        let outcome = match cursor.kind() {
            CXCursor_FunctionDecl => functions::function(cursor, bindings, &mut types)
                .map(|function| _ = header.functions.insert(name.clone(), function)),
            CXCursor_VarDecl if cursor.is_static() && cursor.ty().is_const() => {
                names.push(name);
                continue;
            }
            CXCursor_VarDecl => Err("it is a variable".into()),
            CXCursor_EnumDecl | CXCursor_StructDecl | CXCursor_UnionDecl
                if types.is_unnamed(cursor) =>
            {
                let variants = types::enumeration(cursor).into_iter().flat_map(|it| it.variants);
                names.extend(variants.map(|variant| variant.name));
                continue;
            }
            CXCursor_EnumDecl | CXCursor_StructDecl | CXCursor_UnionDecl | CXCursor_TypedefDecl => {
                types.declare(cursor).map(drop)
            }
            _ => continue,
        };
        if let Err(reason) = outcome {
            header.left_out.insert(name, reason);
        }
    }
    header.types = types.defined;
    header.left_out.extend(types.left_out);

    let by_value = header.functions.iter().filter(|(_, it)| functions::passes_blob(&header, it));
    for name in by_value.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
        header.functions.remove(&name);
        header.left_out.insert(name, "it passes a record that is bound without its fields".into());
    }
    for cursor in macros.into_iter().filter(|it| is_own(*it)) {
        add_macro(cursor, &mut header, &mut names);
    }

    // `#define X X` beside an enum value adds nothing.
    for definition in header.types.values() {
        if let TypeKind::Enum(it) = &definition.kind {
            let variants: std::collections::HashSet<_> =
                it.variants.iter().map(|it| &it.name).collect();
            names.retain(|name| !variants.contains(name));
        }
    }
    (header, names)
}

fn add_macro(cursor: Cursor, header: &mut Header, names: &mut Vec<String>) {
    let (name, tokens) = (cursor.spelling(), cursor.tokens());
    let body = tokens.get(1..).unwrap_or_default();
    if cursor.is_function_like() {
        header.left_out.insert(name, "it is a function-like macro".into());
    } else if let [target] = body
        && let Some(function) = header.functions.get(target)
    {
        // `#define f f_v2`: a C caller of `f` gets that function.
        header.functions.insert(name, function.clone());
    } else if !constants::is_expression(body) {
        header.left_out.insert(name, "it is no number or string".into());
    } else if !body.is_empty() {
        names.push(name);
    }
}
