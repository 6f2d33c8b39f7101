//! A declaration's documentation comment as plain text.

use super::clang::Cursor;
use crate::model::Doc;

pub fn doc(cursor: Cursor) -> Doc {
    Doc(lines(&cursor.comment()))
}

fn lines(comment: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in comment.lines().map(without_markers) {
        let line = ["@brief", "\\brief", "@details", "\\details"]
            .iter()
            .find_map(|command| line.strip_prefix(command))
            .map_or(line, str::trim);
        let follows_text = lines.last().is_some_and(|last| !last.is_empty());
        // Markdown would run a list of parameters into one paragraph.
        if follows_text
            && (line.is_empty() || line.starts_with("@param") || line.starts_with("@ret"))
        {
            lines.push(String::new());
        }
        if !line.is_empty() {
            lines.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    lines.pop_if(|last| last.is_empty());
    lines
}

fn without_markers(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_suffix("*/").map_or(line, |it| it.trim_end_matches('*'));
    let line = match ["/**", "/*!", "///", "//!"].iter().find_map(|it| line.strip_prefix(it)) {
        Some(rest) => rest.strip_prefix('<').unwrap_or(rest),
        None => line,
    };
    line.trim_start_matches('*').trim()
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn markers_and_indentation_are_dropped() {
        let comment =
            "/**\n * @brief Reads a fan.\n *\n *\n *      a   table\n * @param fan which\n */";
        assert_eq!(lines(comment), ["Reads a fan.", "", "a table", "", "@param fan which"]);
        assert_eq!(lines("//!< First\r\n   //!< second"), ["First", "second"]);
    }
}
