//! Escapes text from a header or a rule, so that Markdown shows it as it is.

/// Replaces each control character by a space, and also each that changes the direction of text,
/// since rustc rejects those in comments.
pub fn visible(text: &str) -> String {
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_hidden, " ")
}

/// Markdown that is meant as such, without the blank lines around it.
pub fn visible_lines(lines: &[String]) -> String {
    Vec::from_iter(lines.iter().map(|line| visible(line))).join("\n").trim().into()
}

/// Escapes one line. Code spans and web addresses keep their meaning, and all else is plain text.
pub fn escape(line: &str) -> String {
    let line = visible(line);
    let pieces: Vec<&str> = line.trim().split('`').collect();
    let has_spans =
        pieces.len() % 2 == 1 && pieces.iter().skip(1).rev().skip(1).all(|piece| !piece.is_empty());
    if !has_spans {
        return without_block_start(escape_prose(line.trim()));
    }
    let piece = |(index, piece): (usize, &&str)| {
        if index % 2 == 0 { escape_prose(piece) } else { format!("`{piece}`") }
    };
    without_block_start(pieces.iter().enumerate().map(piece).collect())
}

/// The lines of `text`, with long ones broken at spaces outside code spans.
pub fn wrap(text: &str) -> Vec<&str> {
    const WIDTH: usize = 88;
    let mut lines = Vec::new();
    for mut line in text.trim().lines() {
        while line.len() > WIDTH {
            let spaces = line.match_indices(' ').map(|(at, _)| at).take_while(|at| *at <= WIDTH);
            let is_in_prose = |at: &usize| line[..*at].matches('`').count().is_multiple_of(2);
            let Some(at) = spaces.filter(is_in_prose).last() else { break };
            lines.push(&line[..at]);
            line = &line[at + 1..];
        }
        lines.push(line);
    }
    lines
}

/// Escapes text that is outside code spans, and makes links of its web addresses.
fn escape_prose(text: &str) -> String {
    let word = |word: &str| {
        let start = ["https://", "http://"].iter().find_map(|scheme| word.find(scheme));
        let Some((before, rest)) = start.map(|start| word.split_at(start)) else {
            return escape_word(word);
        };
        let address = rest
            .split(['<', '>', '"'])
            .next()
            .unwrap_or(rest)
            .trim_end_matches(['.', ',', ')', ';']);
        format!("{}<{address}>{}", escape_word(before), escape_word(&rest[address.len()..]))
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn escape_word(word: &str) -> String {
    let characters: Vec<char> = word.chars().collect();
    let is_letter = |index: Option<usize>| {
        index
            .and_then(|index| characters.get(index))
            .is_some_and(|character| character.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (index, &c) in characters.iter().enumerate() {
        let is_inside_word = is_letter(index.checked_sub(1)) && is_letter(Some(index + 1));
        if "\\`*[]<>&|~".contains(c) || (c == '_' && !is_inside_word) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Keeps a line from starting a heading or a list.
fn without_block_start(mut line: String) -> String {
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let rest = &line[digits..];
    let is_numbered = digits > 0
        && (matches!(rest, "." | ")") || rest.starts_with(". ") || rest.starts_with(") "));
    if is_numbered || line.starts_with(['#', '-', '+', '=', '/', '!']) {
        line.insert(digits, '\\');
    }
    line
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("<b> a[0] */ {{x}}"), r"\<b\> a\[0\] \*/ {{x}}");
        assert_eq!(escape("    ```rust"), r"\`\`\`rust");
        assert_eq!(escape("# 1"), r"\# 1");
        assert_eq!(escape("1. one"), r"1\. one");
        assert_eq!(escape("_a_ max_len"), r"\_a\_ max_len");
    }

    #[test]
    fn code_spans_and_addresses_are_kept() {
        assert_eq!(
            escape("`Vec<u8>` (https://example.org/a_b)."),
            "`Vec<u8>` (<https://example.org/a_b>)."
        );
    }
}
