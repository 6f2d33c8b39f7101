//! Walks a header's top level, and sorts each declaration into the model or into what is left out.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use clang_sys::*;

use super::bindings::Bindings;
use super::clang::{Cursor, Location};
use super::macros::Macros;
use super::offsets::Offsets;
use super::types::{self, Types};
use super::{Options, comment, functions, param_comments};
use crate::model::{Doc, Function, Header};
use crate::names::matches;
use crate::text;

/// Which files' declarations are bound.
pub struct BoundFiles<'a> {
    pub options: &'a Options,
    pub folder: &'a Path,
    pub main: &'a str,
}

impl BoundFiles<'_> {
    /// A file's path within the release's folder, or `None` if it is elsewhere.
    fn relative_path(&self, file: &str) -> Option<String> {
        let parts = Path::new(file).strip_prefix(self.folder).ok()?.iter();
        Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    /// Whether the declaration is in one of the files that are bound.
    fn declares(&self, cursor: Cursor) -> bool {
        let (file, patterns) = (cursor.location().file, &self.options.bind_includes);
        file == self.main
            || !patterns.is_empty()
                && self
                    .relative_path(&file)
                    .is_some_and(|place| patterns.iter().any(|pattern| matches(pattern, &place)))
    }
}

pub struct Declarations {
    /// The types and functions. It has no constants yet.
    pub header: Header,
    /// The names that may turn out to be constants, each with its comment.
    pub candidates: BTreeMap<String, Doc>,
}

/// The lines of each file from which a comment has been read.
#[derive(Default)]
struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    fn lines(&mut self, file: String) -> &[String] {
        self.0.entry(file).or_insert_with_key(|file| {
            let decoded = text::read_without_warning(file.as_ref(), text::LARGEST_HEADER);
            decoded.iter().flat_map(|decoded| decoded.text.lines()).map(String::from).collect()
        })
    }

    fn with_param_comments(&mut self, cursor: Cursor, mut function: Function) -> Function {
        let names = [cursor].into_iter().chain(cursor.params());
        let names: Vec<_> = names.map(|name| name.location().position).collect();
        let docs = param_comments::read(self.lines(cursor.location().file), &names);
        function.params.iter_mut().zip(docs).for_each(|(param, doc)| param.doc = doc);
        function
    }
}

pub fn read<'a>(
    top_level: &[Cursor<'a>],
    bindings: &Bindings,
    offsets: &Offsets<'a>,
    files: &BoundFiles,
) -> Declarations {
    let is_own = |cursor: Cursor| files.declares(cursor);
    let (macros, top_level): (Vec<_>, Vec<_>) = (top_level.iter().copied())
        .filter(|cursor| {
            ![CXCursor_MacroExpansion, CXCursor_InclusionDirective].contains(&cursor.kind())
        })
        .partition(|cursor| cursor.kind() == CXCursor_MacroDefinition);
    let mut types =
        Types::new(bindings, offsets, &top_level, &is_own, files.options.ignores_inner_tags);
    let (mut header, mut constants) = (Header::default(), BTreeMap::new());

    let mut sources = Sources::default();
    header.has_unsigned_char = files.options.target == super::Target::LinuxArm;

    let mut first_of_name = HashMap::new();
    for &cursor in &top_level {
        let name = cursor.spelling();
        if !is_own(cursor) {
            let is_exported = cursor.kind() == CXCursor_FunctionDecl && !cursor.is_definition();
            if let Some(place) =
                is_exported.then(|| files.relative_path(&cursor.location().file)).flatten()
            {
                let reason = "its functions are bound only if `bind_includes` in [parse] names it";
                header.left_out.insert(place, reason.into());
            }
            continue;
        }
        let outcome = match cursor.kind() {
            CXCursor_FunctionDecl
                if *first_of_name.entry(name.clone()).or_insert(cursor.canonical())
                    != cursor.canonical() =>
            {
                Err("it is overloaded".into())
            }
            CXCursor_FunctionDecl => functions::function(cursor, bindings, &mut types)
                .map(|function| sources.with_param_comments(cursor, function))
                .map(|function| _ = header.functions.insert(name.clone(), function)),
            CXCursor_VarDecl if cursor.ty().canonical().is_const() && cursor.is_definition() => {
                constants.insert(name, comment::doc(cursor));
                continue;
            }
            CXCursor_VarDecl => functions::variable(cursor, bindings, &mut types)
                .map(|variable| _ = header.functions.insert(name.clone(), variable)),
            CXCursor_EnumDecl | CXCursor_StructDecl | CXCursor_UnionDecl
                if types.is_unnamed(cursor) =>
            {
                let variants = types::enumeration(cursor)
                    .into_iter()
                    .flat_map(|definition| definition.variants);
                constants.extend(variants.map(|variant| (variant.name, variant.doc)));
                continue;
            }
            CXCursor_EnumDecl | CXCursor_StructDecl | CXCursor_UnionDecl | CXCursor_TypedefDecl => {
                types.declare(cursor).map(drop)
            }
            _ if name.is_empty() => continue,
            _ => Err("it is C++, and has no counterpart in C".into()),
        };
        if let Err(reason) = outcome {
            // An earlier declaration of the same function may already have been accepted.
            if cursor.kind() == CXCursor_FunctionDecl {
                header.functions.remove(&name);
            }
            header.left_out.insert(name, reason);
        }
    }
    header.types = types.defined;
    header.left_out.extend(types.left_out);

    let by_value = (header.functions.iter()).filter_map(|(name, function)| {
        Some((name.clone(), functions::passes_wrongly(&header, function)?))
    });
    for (name, reason) in Vec::from_iter(by_value) {
        header.functions.remove(&name);
        header.left_out.insert(name, reason.into());
    }

    let mut classifier = Macros::new(&macros);
    for cursor in macros
        .into_iter()
        .filter(|cursor| is_own(*cursor) && classifier.is_candidate(*cursor, &mut header))
    {
        let Location { file, position } = cursor.location();
        let source = sources.lines(file);
        constants
            .insert(cursor.spelling(), comment::of_macro(source, position.line.saturating_sub(1)));
    }
    // A macro that has the name of an enum value would only repeat that value.
    let enums = header.types.keys().filter_map(|name| header.enum_named(name));
    let variants: HashSet<_> =
        enums.flat_map(|definition| &definition.variants).map(|variant| &variant.name).collect();
    constants.retain(|name, _| !variants.contains(name));
    Declarations { header, candidates: constants }
}
