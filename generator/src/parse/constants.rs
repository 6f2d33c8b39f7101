//! Has the compiler give each macro its type and value, which bindgen only estimates.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use super::clang::{Cursor, Unit};
use super::ctypes::scalar;
use crate::model::{Constant, Doc, Literal, Type};

const PROBE_FILE: &str = "bindsmith-constants.c";

/// Whether a macro's tokens can stand in an initialiser without upsetting the lines after it.
pub fn is_expression(tokens: &[String]) -> bool {
    let depth = tokens.iter().try_fold(0_usize, |depth, token| match &**token {
        "(" | "[" => Some(depth + 1),
        ")" | "]" => depth.checked_sub(1),
        "{" | "}" | ";" => None,
        "," if depth == 0 => None,
        _ => Some(depth),
    });
    depth == Some(0)
}

/// The constants among `names`, which may be macros, enum values or `static const` variables.
pub fn evaluate(
    header: &str,
    arguments: &[String],
    names: &[String],
) -> Option<BTreeMap<String, Constant>> {
    let mut probes = String::new();
    for (index, name) in names.iter().enumerate() {
        _ = writeln!(probes, "static __auto_type bindsmith_{index} = {name};");
    }
    let extra = ["-ferror-limit=0", "-include", header].map(String::from);
    let unit = Unit::parse(PROBE_FILE, Some(&probes), &[arguments, &extra].concat())?;
    let errors = unit.errors();
    let failed: HashSet<_> =
        errors.iter().filter(|it| it.file == PROBE_FILE).map(|it| it.position.line).collect();

    let named = |probe: Cursor| {
        let index: usize = probe.spelling().strip_prefix("bindsmith_")?.parse().ok()?;
        Some((names.get(index)?.clone(), constant(probe)?))
            .filter(|_| !failed.contains(&(index + 1)))
    };
    Some(unit.top_level().into_iter().filter_map(named).collect())
}

fn constant(probe: Cursor) -> Option<Constant> {
    let value = probe.evaluate()?;
    let ty = match value {
        Literal::Float(number) if !number.is_finite() => return None,
        Literal::Text(_) if probe.ty().canonical().pointee().size() != Some(1) => return None,
        Literal::Text(_) => Type::Pointer { to: Box::new(Type::Char), is_const: true },
        Literal::Int(_) | Literal::Float(_) => scalar(probe.ty())?,
    };
    Some(Constant { ty, value, doc: Doc::default() })
}
