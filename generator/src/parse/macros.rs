//! Decides which macros the compiler can be asked to evaluate. The others are left out.

use std::collections::HashMap;

use clang_sys::CXCursor_MacroDefinition;

use super::clang::Cursor;
use super::constants::{Candidate, Candidates};
use super::sources::Sources;
use crate::model::Header;

/// The limit on an expansion. A chain of macros can double in size at each link, and the compiler
/// would expand it all.
const MOST_TOKENS: usize = 100_000;

pub struct Macros<'a> {
    all: Vec<Cursor<'a>>,
    /// The last definition of each name.
    definitions: HashMap<String, Cursor<'a>>,
    sizes: HashMap<String, usize>,
}

impl<'a> Macros<'a> {
    pub fn new(top_level: &[Cursor<'a>]) -> Self {
        let all: Vec<_> = top_level
            .iter()
            .copied()
            .filter(|cursor| cursor.kind() == CXCursor_MacroDefinition)
            .collect();
        Self {
            definitions: all.iter().map(|cursor| (cursor.spelling(), *cursor)).collect(),
            all,
            sizes: HashMap::new(),
        }
    }

    pub fn definition(&self, name: &str) -> Option<Cursor<'a>> {
        self.definitions.get(name).copied()
    }

    /// Adds the macros that may be constants or other names for functions: the header's own, and
    /// any that hides one of its enum values.
    pub fn add_candidates(
        &mut self,
        is_own: impl Fn(Cursor) -> bool,
        header: &mut Header,
        candidates: &mut Candidates,
    ) {
        let (variants, mut sources) = (header.enums_by_variant(), Sources::default());
        // A value of an enum that has become a type is no constant of its own.
        candidates.by_name.retain(|name, _| !variants.contains_key(name));
        for cursor in std::mem::take(&mut self.all) {
            let hides_a_value =
                || !cursor.is_function_like() && variants.contains_key(&cursor.spelling());
            if !(is_own(cursor) || hides_a_value()) || !self.is_candidate(cursor, header) {
                continue;
            }
            candidates
                .by_name
                .insert(cursor.spelling(), Candidate::new(sources.macro_comment(cursor)));
        }
    }

    /// Whether the macro may be a constant or another name for a function. If it has a body and is
    /// neither, the reason is added to what `header` leaves out.
    fn is_candidate(&mut self, cursor: Cursor, header: &mut Header) -> bool {
        let (name, tokens) = (cursor.spelling(), cursor.tokens());
        let body = tokens.get(1..).unwrap_or_default();
        let reason = match body {
            _ if cursor.is_function_like() => "it is a function-like macro",
            [] => return false,
            [target] if *target == name => return false,
            [first, ..] if first == "{" => "it is in braces, and has no type",
            _ if !is_expression(body) => super::constants::NO_EXPRESSION,
            _ if self.is_too_large(&name) => "it expands to too many tokens",
            _ => return true,
        };
        header.left_out.entry(name).or_insert(reason.into());
        false
    }

    pub fn is_too_large(&mut self, name: &str) -> bool {
        self.size(name) > MOST_TOKENS
    }

    /// The number of tokens that `name` expands to.
    fn size(&mut self, name: &str) -> usize {
        let Some(&definition) = self.definitions.get(name) else { return 1 };
        if let Some(size) = self.sizes.get(name) {
            return *size;
        }
        // A macro is not expanded within itself.
        self.sizes.insert(name.into(), 1);
        let size = definition
            .tokens()
            .iter()
            .skip(1)
            .map(|token| self.size(token))
            .fold(0, usize::saturating_add);
        self.sizes.insert(name.into(), size);
        size
    }
}

/// Whether a macro's tokens can stand in an initialiser without breaking the lines after it.
fn is_expression(tokens: &[String]) -> bool {
    let (mut open, mut previous) = (Vec::new(), "");
    for token in tokens {
        match &**token {
            "(" => open.push(")"),
            "[" => open.push("]"),
            // These braces are those of a compound literal, or are within them.
            "{" if previous == ")" || open.last() == Some(&"}") => open.push("}"),
            ")" | "]" | "}" if open.pop() != Some(token) => return false,
            "{" | ";" => return false,
            "," if open.is_empty() => return false,
            _ => {}
        }
        previous = token;
    }
    open.is_empty()
}
