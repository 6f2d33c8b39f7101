//! Fills in the `/// Releases: {c_function}.` lines of hand-written modules.
//!
//! The braces hold one or more C functions, separated by commas. They are replaced by the releases
//! in which the safe crate can call all of them. Every other line is left as it is.

use super::symbols::Signature;
use crate::hand_written::HandWritten;
use crate::history::History;
use crate::problem::{Position, Problem, Problems};
use crate::project::Library;
use crate::release::ReleaseSet;

const LABEL: &str = "/// Releases: ";

/// Reads the library's hand-written files, and fills in the placeholders of its modules.
/// `signatures` is the safe crate's table.
pub fn filled_modules(
    library: &Library,
    history: &History,
    signatures: &[Signature],
) -> Result<HandWritten, Problems> {
    let mut hand_written = library.hand_written()?;
    let mut problems = Problems::default();
    for (module, text) in &mut hand_written.modules {
        let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
        for (index, line) in lines.iter_mut().enumerate() {
            let Some(start) = placeholder_start(line) else { continue };
            match fill(&line[start..], history, signatures) {
                Ok(filled) => line.replace_range(start.., &filled),
                Err(problem) => {
                    let position = Position { line: index + 1, column: start + 1 };
                    problems.add(problem.in_file(library.module_file(module)).at(position));
                }
            }
        }
        *text = lines.join("\n");
    }
    problems.or(hand_written)
}

/// The index of the placeholder's opening brace, if the line has a placeholder.
fn placeholder_start(line: &str) -> Option<usize> {
    let rest = line.trim_start().strip_prefix(LABEL)?;
    rest.starts_with('{').then_some(line.len() - rest.len())
}

/// Replaces the placeholder with which `text` starts.
fn fill(text: &str, history: &History, signatures: &[Signature]) -> Result<String, Problem> {
    let Some((names, rest)) = text[1..].split_once('}') else {
        let problem = Problem::new("this list of C functions has no closing `}`");
        return Err(problem.help("write it on one line, as in `/// Releases: {first, second}.`"));
    };
    let mut common = history.releases.all();
    for name in names.split(',').map(str::trim) {
        common = &common & &callable_in(name, history, signatures)?;
    }
    if common.is_empty() {
        let problem = Problem::new(format!("no release can call all of: {names}"));
        return Err(problem.help("name only the functions that the method cannot do without"));
    }
    Ok(history.releases.describe(&common) + rest)
}

/// The releases in which the safe crate calls `function`. If the crate has no signature for it, the
/// module must call it through the raw crate, which can do so wherever it is declared.
fn callable_in(
    function: &str,
    history: &History,
    signatures: &[Signature],
) -> Result<ReleaseSet, Problem> {
    if !history.functions.0.contains_key(function) {
        let problem = Problem::new(format!("no release has a function `{function}`"));
        return Err(problem.suggest(function, history.functions.0.keys()));
    }
    let own: Vec<_> = signatures.iter().filter(|row| row.function == function).collect();
    Ok(match own.is_empty() {
        true => history.functions.releases(function),
        false => own.into_iter().flat_map(Signature::fitting).collect(),
    })
}
