//! Decides which macros the compiler can be asked to evaluate. The others are left out.

use std::collections::HashMap;

use super::clang::Cursor;
use crate::model::Header;

/// The limit on an expansion. A chain of macros can double in size at each link, and the compiler
/// would expand it all.
const MOST_TOKENS: usize = 100_000;

pub struct Macros<'a> {
    definitions: HashMap<String, Cursor<'a>>,
    sizes: HashMap<String, usize>,
}

impl<'a> Macros<'a> {
    pub fn new(all: &[Cursor<'a>]) -> Self {
        Self {
            definitions: all.iter().map(|cursor| (cursor.spelling(), *cursor)).collect(),
            sizes: HashMap::new(),
        }
    }

    /// Whether the macro may be a constant or another name for a function. If it has a body and is
    /// neither, the reason is added to what `header` leaves out.
    pub fn is_candidate(&mut self, cursor: Cursor, header: &mut Header) -> bool {
        let (name, tokens) = (cursor.spelling(), cursor.tokens());
        let body = tokens.get(1..).unwrap_or_default();
        let reason = match body {
            _ if cursor.is_function_like() => "it is a function-like macro",
            [] => return false,
            [target] if *target == name => return false,
            _ if !is_expression(body) => super::constants::NO_CONSTANT,
            _ if self.size(&name) > MOST_TOKENS => "it expands to too many tokens",
            _ => return true,
        };
        header.left_out.insert(name, reason.into());
        false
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
    let depth = tokens.iter().try_fold(0_usize, |depth, token| match &**token {
        "(" | "[" => Some(depth + 1),
        ")" | "]" => depth.checked_sub(1),
        "{" | "}" | ";" => None,
        "," if depth == 0 => None,
        _ => Some(depth),
    });
    depth == Some(0)
}
