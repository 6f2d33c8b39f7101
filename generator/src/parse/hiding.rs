//! Follows the macros that have the name of a function or variable, since C programs get the macro.

use std::collections::BTreeMap;

use super::clang::Cursor;
use super::evaluator::{Evaluator, expanded_text, expansion_of};
use super::macros::Macros;
use crate::model::{Form, Function, Header};

const RENAMED: &str = "a macro gives its name to a later version, so its first is out of reach";
const HIDDEN: &str =
    "a macro of its name stands for something else; an entry in [functions] binds it anyway";
const WRAPPED: &str = "only its macro, which does more than call it; the method calls the function";

/// How a C program would use a name, such as `name(a0,a1)`.
struct Usage {
    name: String,
    /// `None` for a variable.
    arguments: Option<Vec<String>>,
}

/// Binds each such name to what it expands to, or leaves it out. `declared` has the functions as
/// they are without macros. Returns `None` if libclang fails.
pub fn apply(
    evaluator: &Evaluator,
    macros: &mut Macros,
    declared: &BTreeMap<String, Function>,
    header: &mut Header,
) -> Option<()> {
    let usage = |(name, function)| Some(Usage::new(name, function, macros.definition(name)?));
    let usages: Vec<_> = header
        .functions
        .iter()
        .filter_map(|(name, function)| usage((name.as_str(), function)))
        .collect();
    let expressions: Vec<_> = usages
        .iter()
        .map(|usage| {
            if macros.is_too_large(&usage.name) { "0".into() } else { expansion_of(&usage.text()) }
        })
        .collect();
    let mut expansions = vec![String::new(); usages.len()];
    evaluator.visit(&[], &expressions, |index, probe| {
        expansions[index] = probe.ok().and_then(expanded_text).unwrap_or_default();
    })?;
    for (usage, expansion) in usages.iter().zip(expansions) {
        let name = &usage.name;
        match usage
            .forwarded_to(&expansion)
            .and_then(|target| declared.get(target))
            .filter(|target| usage.fits(target))
        {
            Some(target) => {
                match declared.get(name).is_some_and(|first| first.symbol != target.symbol) {
                    true => header.left_out.insert(name.clone(), RENAMED.into()),
                    false => header.left_out.remove(name),
                };
                header.functions.insert(name.clone(), target.clone());
            }
            None if usage.arguments.is_some()
                && declared.contains_key(name)
                && mentions(&expansion, name) =>
            {
                header.left_out.insert(name.clone(), WRAPPED.into());
            }
            None => {
                header.leave_out_function(name, HIDDEN);
                header
                    .hidden_functions
                    .extend(declared.get(name).map(|function| (name.clone(), function.clone())));
            }
        }
    }
    Some(())
}

impl Usage {
    fn new(name: &str, function: &Function, definition: Cursor) -> Self {
        let tokens = definition.tokens();
        let own: Vec<_> = tokens.iter().skip(2).take_while(|token| *token != ")").collect();
        let count = match definition.is_function_like() && own.iter().all(|token| *token != "...") {
            true => own.len().div_ceil(2),
            false => function.params.len() + usize::from(function.form == Form::Variadic),
        };
        let arguments = (0..count).map(|index| format!("bindsmith_argument_{index}")).collect();
        Self {
            name: name.into(),
            arguments: (function.form != Form::Variable).then_some(arguments),
        }
    }

    fn text(&self) -> String {
        let list = self.arguments.as_ref().map(|arguments| format!("({})", arguments.join(",")));
        self.name.clone() + &list.unwrap_or_default()
    }

    /// The name that `expansion` uses in the same way, if it does nothing else.
    fn forwarded_to<'e>(&self, expansion: &'e str) -> Option<&'e str> {
        let is_filler = |character: char| " ()".contains(character);
        let expansion = expansion.trim_start_matches(is_filler);
        let (target, rest) =
            expansion.split_at(expansion.find(is_filler).unwrap_or(expansion.len()));
        let passed = rest.contains('(').then(|| rest.replace(is_filler, ""));
        (passed == self.arguments.as_ref().map(|arguments| arguments.join(","))).then_some(target)
    }

    fn fits(&self, target: &Function) -> bool {
        match (self.arguments.as_ref().map(Vec::len), target.form) {
            (Some(count), Form::Fixed) => count == target.params.len(),
            (Some(count), Form::Variadic) => count >= target.params.len(),
            (count, form) => count.is_none() && form == Form::Variable,
        }
    }
}

/// Whether `text` has the name as a word, other than as the member of a struct or in a string.
fn mentions(text: &str, name: &str) -> bool {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(name).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        let is_member = before.trim_end().ends_with('.') || before.trim_end().ends_with("->");
        let is_quoted = before.matches('"').count() % 2 == 1;
        !(before.ends_with(is_in_word) || after.starts_with(is_in_word) || is_member || is_quoted)
    })
}
