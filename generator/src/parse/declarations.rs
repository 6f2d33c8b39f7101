//! Walks a header's top level, and sorts each declaration into the model or into what is left out.

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use clang_sys::*;

use super::clang::Cursor;
use super::constants::{Candidate, Candidates};
use super::ctypes::{self, check_expressible};
use super::functions::Redeclared;
use super::passing::{self, Unpassable};
use super::sources::Sources;
use super::types::{self, Surroundings, Types};
use super::{Options, comment};
use crate::model::Header;
use crate::names::{matches, words_in};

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
    pub fn declares(&self, cursor: Cursor) -> bool {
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
    /// The enum values and variables that may turn out to be constants.
    pub candidates: Candidates,
}

pub fn read<'a>(
    top_level: &[Cursor<'a>],
    surroundings: &'a Surroundings<'a>,
    files: &BoundFiles,
) -> Declarations {
    let directives =
        [CXCursor_MacroDefinition, CXCursor_MacroExpansion, CXCursor_InclusionDirective];
    let top_level: Vec<_> =
        top_level.iter().copied().filter(|cursor| !directives.contains(&cursor.kind())).collect();
    // Whether a callback can pass a record is known only once that record is defined, which may be
    // after the callback. So a header that has such a callback is read again.
    let mut unpassable = Unpassable::default();
    loop {
        let types = Types::new(surroundings, &top_level, unpassable.clone());
        let mut declarations = read_once(&top_level, types, files);
        if !unpassable.learn(&declarations.header) {
            leave_out_miscalled(&mut declarations.header, &top_level);
            return declarations;
        }
    }
}

fn read_once<'a>(
    top_level: &[Cursor<'a>],
    mut types: Types<'a>,
    files: &BoundFiles,
) -> Declarations {
    let (mut header, mut constants) = (Header::default(), BTreeMap::new());
    let mut redeclarations: HashMap<_, Vec<_>> = HashMap::new();
    for &cursor in top_level {
        redeclarations.entry(cursor.canonical()).or_default().push(cursor);
    }
    let mut first_of_name = HashMap::new();
    let (mut overloaded, mut sources) = (HashSet::new(), Sources::default());
    for &cursor in top_level {
        let name = cursor.spelling();
        if !files.declares(cursor) {
            let is_exported = cursor.kind() == CXCursor_FunctionDecl && !cursor.is_definition();
            if let Some(place) =
                is_exported.then(|| files.relative_path(&cursor.location().file)).flatten()
            {
                let reason = "its functions are bound only if `bind_includes` in [parse] names it";
                header.left_out.insert(place, reason.into());
            }
            continue;
        }
        let redeclared = Redeclared { own: cursor, all: &redeclarations[&cursor.canonical()] };
        let outcome = match cursor.kind() {
            CXCursor_FunctionDecl
                if *first_of_name.entry(name.clone()).or_insert(cursor.canonical())
                    != cursor.canonical()
                    || overloaded.contains(&name) =>
            {
                overloaded.insert(name.clone());
                header.functions.remove(&name);
                Err("it is overloaded".into())
            }
            CXCursor_FunctionDecl => redeclared
                .function(&mut types)
                .map(|function| sources.with_param_comments(cursor, function))
                .map(|function| _ = header.functions.insert(name.clone(), function)),
            CXCursor_VarDecl
                if ctypes::is_const(cursor.ty())
                    && redeclared.all.iter().any(|own| own.has_initializer()) =>
            {
                let ty = ctypes::is_aggregate(cursor.ty()).then(|| {
                    check_expressible(cursor.ty()).and_then(|()| types.convert(cursor.ty(), None))
                });
                constants.insert(name, Candidate { doc: comment::doc(cursor), declared: ty });
                continue;
            }
            CXCursor_VarDecl => redeclared
                .variable(&mut types)
                .map(|variable| _ = header.functions.insert(name.clone(), variable)),
            CXCursor_EnumDecl | CXCursor_StructDecl | CXCursor_UnionDecl
                if types.names.is_unnamed(cursor) =>
            {
                let variants = types::enumeration(cursor)
                    .into_iter()
                    .flat_map(|definition| definition.variants);
                constants
                    .extend(variants.map(|variant| (variant.name, Candidate::new(variant.doc))));
                continue;
            }
            CXCursor_EnumDecl | CXCursor_StructDecl | CXCursor_UnionDecl | CXCursor_TypedefDecl => {
                types.declare(cursor).map(drop)
            }
            _ if name.is_empty() || cursor.kind() == CXCursor_StringLiteral => continue,
            _ => Err("it is C++, and has no counterpart in C".into()),
        };
        if let Err(reason) = outcome {
            header.left_out.insert(name, reason);
        }
    }
    let candidates = Candidates {
        by_name: constants,
        tag_spellings: types.tag_spellings(),
        has_disputed_layouts: types.disputed.has_found_any(),
    };
    header.types = types.defined;
    header.left_out.extend(types.left_out);
    Declarations { header, candidates }
}

/// Leaves out the functions that Rust would not call as C does.
fn leave_out_miscalled(header: &mut Header, top_level: &[Cursor]) {
    // The text of an `asm` statement at file scope is all that libclang shows of it.
    let assembly = top_level.iter().filter(|cursor| cursor.kind() == CXCursor_StringLiteral);
    let assembly: Vec<_> = assembly.map(|text| text.spelling().replace("\\t", " ")).collect();
    let in_assembly: HashSet<_> = assembly.iter().flat_map(|text| words_in(text)).collect();
    let faults = header.functions.iter().filter_map(|(name, function)| {
        let redirected = in_assembly
            .contains(&*function.symbol)
            .then_some("an `asm` statement names its symbol, and may redirect it");
        let by_value = || function.parts().into_iter().find_map(|ty| passing::fault(header, ty));
        Some((name.clone(), redirected.or_else(by_value)?))
    });
    for (name, reason) in Vec::from_iter(faults) {
        header.leave_out_function(&name, reason);
    }
}
