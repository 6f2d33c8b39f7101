//! The comments that stand among a function's parameters. They are read from the source, since the
//! compiler keeps none for parameters.

use super::comment;
use crate::model::Doc;
use crate::problem::Position;

/// One comment between the name of a parameter and that of the next.
struct Between {
    text: String,
    /// It is about the later of the two.
    leads: bool,
}

/// A comment for each parameter. `names` has the function's position, and then those of its parameters.
pub fn read(source: &[String], names: &[Position]) -> Vec<Doc> {
    let mut texts = vec![Vec::new(); names.len() + 1];
    for (index, from) in names.iter().enumerate() {
        for Between { text, leads } in between(source, *from, names.get(index + 1).copied()) {
            texts[index + usize::from(leads)].push(text);
        }
    }
    let of_params = texts.into_iter().take(names.len()).skip(1);
    of_params.map(|texts| Doc(comment::lines(&texts.join("\n")))).collect()
}

/// The comments from `from` up to `to`, or else to the end of the declaration.
fn between(source: &[String], from: Position, to: Option<Position>) -> Vec<Between> {
    /// A declaration that a macro makes may have no `;` after it.
    const MOST_LINES: usize = 60;
    let last = to.map_or(from.line + MOST_LINES, |to| to.line).min(source.len());
    let (mut found, mut is_open, mut is_past_comma) = (Vec::<Between>::new(), false, false);
    for number in from.line.max(1)..=last {
        let line = &source[number - 1];
        let end = to.filter(|to| to.line == number).map(|to| to.column.saturating_sub(1));
        let start = if number == from.line { from.column.saturating_sub(1) } else { 0 };
        let mut rest = line.get(start..end.unwrap_or(line.len())).unwrap_or_default();
        let mut follows_code = number == from.line;
        while let Some(first) = rest.chars().next() {
            let is_block = is_open || rest.starts_with("/*");
            if !is_block && !rest.starts_with("//") {
                if to.is_none() && ";{".contains(first) {
                    return found;
                }
                is_past_comma |= ",(".contains(first);
                follows_code |= !first.is_whitespace();
                rest = &rest[first.len_utf8()..];
                continue;
            }
            let close = rest.find("*/").filter(|_| is_block).map(|at| at + 2);
            let (text, after) = rest.split_at(close.unwrap_or(rest.len()));
            let points_back = text.trim_start_matches(['/', '*', '!']).starts_with('<');
            let is_before_code = !after.trim().is_empty() || end.is_some();
            let leads = match found.last().filter(|_| is_open) {
                Some(begun) => begun.leads,
                None => is_past_comma && !points_back && (is_before_code || !follows_code),
            };
            let text = text.trim_start().trim_start_matches(['/', '*', '!', '<']);
            found.push(Between { text: text.into(), leads });
            (is_open, rest) = (is_block && close.is_none(), after);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parameter_has_the_comment_behind_it_or_in_front_of_it() {
        let source = "int f(/* [in] */ int A, int B /* two, ; */, /* three */ int C,\n\
                      int D, ///< four\n   ///< more\n// five\nint E,\n\
                      int F /* six\n * more */\n); // not this";
        let source: Vec<_> = source.lines().map(String::from).collect();
        let position = |name| {
            let mut lines = source.iter().zip(1..);
            lines.find_map(|(text, line)| Some(Position { line, column: text.find(name)? + 1 }))
        };
        let names: Vec<_> = "fABCDEF".chars().filter_map(position).collect();
        let docs: Vec<_> = read(&source, &names).iter().map(|doc| doc.0.join(" ")).collect();
        assert_eq!(docs, ["[in]", "two, ;", "three", "four more", "five", "six more"]);
    }
}
