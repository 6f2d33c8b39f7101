//! A declaration's documentation comment, without its markers.

use super::clang::Cursor;
use crate::model::Doc;

const STARTS: [&str; 4] = ["/**", "/*!", "///", "//!"];

pub fn doc(cursor: Cursor) -> Doc {
    Doc(lines(&cursor.comment()))
}

/// The comment of the macro on the line at `index`. It is read from the source, since the compiler
/// keeps no comments for macros.
pub fn of_macro(source: &[String], index: usize) -> Doc {
    let Some((own, above)) = source.get(..=index).and_then(|lines| lines.split_last()) else {
        return Doc::default();
    };
    if let Some(at) = STARTS.iter().filter_map(|marker| own.find(&format!("{marker}<"))).min() {
        let is_closed = |line: &String| own[at..].starts_with("//") || line.contains("*/");
        let length = source[index..].iter().position(is_closed).unwrap_or(0);
        return Doc(lines(&source[index..=index + length].join("\n")[at..]));
    }
    let starts_one = |line: &String| {
        STARTS.iter().any(|marker| {
            line.trim_start().strip_prefix(marker).is_some_and(|rest| !rest.starts_with('<'))
        })
    };
    let first = match above.last() {
        Some(last) if last.trim_end().ends_with("*/") => above
            .iter()
            .rposition(|line| line.contains("/*"))
            .filter(|start| starts_one(&above[*start])),
        _ => Some(
            above
                .iter()
                .rposition(|line| !starts_one(line) || line.contains("*/"))
                .map_or(0, |before| before + 1),
        ),
    };
    Doc(first.map(|first| lines(&above[first..].join("\n"))).unwrap_or_default())
}

/// A comment's lines, without its markers or the indentation that they all share.
pub fn lines(comment: &str) -> Vec<String> {
    let comment = comment.replace("\r\n", "\n").replace('\t', "    ");
    let mut lines: Vec<&str> = comment.split(['\n', '\r']).map(without_markers).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    // The first line follows the opening marker, so its indentation does not count.
    let shared =
        lines.iter().skip(1).filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    for (index, line) in lines.iter_mut().enumerate() {
        *line = if index == 0 { line.trim_start() } else { line.get(shared..).unwrap_or_default() };
    }
    let mut lines: Vec<String> =
        lines.into_iter().skip_while(|line| line.is_empty()).map(String::from).collect();
    while lines.pop_if(|last| last.is_empty()).is_some() {}
    lines
}

fn without_markers(line: &str) -> &str {
    let line = line.trim_end();
    let line = line.strip_suffix("*/").map_or(line, |inner| inner.trim_end_matches('*').trim_end());
    let bare = line.trim_start();
    let rest = match STARTS.iter().find_map(|marker| bare.strip_prefix(marker)) {
        Some(rest) => rest.strip_prefix('<').unwrap_or(rest),
        None if bare.starts_with('*') => bare.trim_start_matches('*'),
        None => line,
    };
    // A line of nothing but slashes or stars is decoration.
    if rest.chars().all(|c| "/* ".contains(c)) { "" } else { rest }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_and_shared_indentation_are_dropped() {
        let comment =
            "/**\n * @brief Reads a fan.\n *\n *      a   table\n * @param fan which\n */";
        assert_eq!(
            lines(comment),
            ["@brief Reads a fan.", "", "     a   table", "@param fan which"]
        );
        assert_eq!(lines("//!< First\r\n   //!< second"), ["First", "second"]);
        assert_eq!(lines("////////\n/// One"), ["One"]);
    }

    #[test]
    fn a_macro_has_the_comment_above_it_or_behind_it() {
        let source = "/** A\n * b */\n#define A 1\n#define B 2 /**< C\n d */\n#define C 3\n\
                      /* No. */\n#define D 4\n/// E\n/// f\n#define E 5\n#define F 6 //!< G";
        let source: Vec<_> = source.lines().map(String::from).collect();
        let docs = [2, 3, 5, 7, 10, 11].map(|index| of_macro(&source, index).0.join(" "));
        assert_eq!(docs, ["A b", "C d", "", "", "E f", "G"]);
    }
}
