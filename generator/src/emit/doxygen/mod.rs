//! Converts a Doxygen comment to Markdown for rustdoc. Its text stays text, and its code is never run.

mod blocks;

use super::markdown;
use blocks::{Block, Section, SectionBlock};

/// Gives the rustdoc path of the item that has a C name, if there is one.
pub type Links<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn markdown(lines: &[String], links: Links) -> String {
    let blocks = blocks::parse(lines);
    let mut text = String::new();
    for (section, title) in Section::TITLES {
        let (mut is_first, mut open_lists) = (true, 0);
        for SectionBlock { block, .. } in blocks.iter().filter(|block| block.section == section) {
            // If an item's parent was empty and so dropped, the item moves up a level. Otherwise its
            // indentation would make it a code block.
            let depth = match block {
                Block::Item { depth, .. } => Some(open_lists.min(*depth)),
                _ => None,
            };
            let written = write(block, depth.unwrap_or(0), links);
            if written.is_empty() {
                continue;
            }
            if is_first && !title.is_empty() {
                text += &format!("\n\n# {title}");
            }
            text += if depth.is_some() && open_lists > 0 { "\n" } else { "\n\n" };
            text += &written;
            (is_first, open_lists) = (false, depth.map_or(0, |depth| depth + 1));
        }
    }
    text.trim_start().into()
}

fn write(block: &Block, depth: usize, links: Links) -> String {
    match block {
        Block::Paragraph(text) => prose(text, links).join("\n"),
        Block::Item { text, .. } => {
            let indent = "  ".repeat(depth);
            let text = prose(text, links).join(&format!("\n{indent}  "));
            // A lone `-` would make a heading of the line above it.
            if text.is_empty() { text } else { format!("{indent}- {text}") }
        }
        Block::Code { language, lines } => {
            let text = lines
                .iter()
                .map(|line| markdown::visible(line).trim_end().to_owned())
                .collect::<Vec<_>>()
                .join("\n");
            let text = text.trim_matches('\n');
            let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            if text.is_empty() {
                String::new()
            } else {
                format!("{fence}{language}\n{text}\n{fence}")
            }
        }
    }
}

/// The parts of a word such as `(::name),`.
struct WordParts<'a> {
    opening: &'a str,
    name: &'a str,
    punctuation: &'a str,
}

fn split_word(word: &str) -> WordParts<'_> {
    let rest = word.trim_start_matches('(');
    let name = rest.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '(']);
    WordParts { opening: &word[..word.len() - rest.len()], name, punctuation: &rest[name.len()..] }
}

/// Turns each inline command into a code span, a `::reference` or nothing.
fn expand_inline_commands(text: &str) -> String {
    let text = markdown::visible(text);
    let (mut words, mut plain) = (text.split_whitespace(), Vec::new());
    while let Some(word) = words.next() {
        let command = word.trim_start_matches('(');
        let opening = &word[..word.len() - command.len()];
        let (start, end) = match command.strip_prefix(['@', '\\']) {
            Some("p" | "c" | "a") => ("`", "`"),
            Some("ref" | "link") => ("::", ""),
            Some("b" | "e" | "em") => ("", ""),
            Some("n" | "endlink" | "{" | "}") => continue,
            _ => {
                plain.push(word.to_owned());
                continue;
            }
        };
        let WordParts { opening: inner, name, punctuation } =
            split_word(words.next().unwrap_or_default());
        let name = name.trim_start_matches("::");
        plain.extend(
            (!name.is_empty()).then(|| format!("{opening}{inner}{start}{name}{end}{punctuation}")),
        );
    }
    plain.join(" ")
}

fn prose(text: &str, links: Links) -> Vec<String> {
    markdown::wrap(&expand_inline_commands(text))
        .into_iter()
        .map(|line| line_with_links(line, links))
        .collect()
}

fn line_with_links(line: &str, links: Links) -> String {
    let (mut pieces, mut run) = (Vec::new(), Vec::new());
    for word in line.split(' ') {
        let WordParts { opening, name: marked, punctuation } = split_word(word);
        let name = marked
            .strip_prefix("::")
            .or(marked.strip_prefix('#').filter(|name| links(name).is_some()));
        let name = name
            .or(Some(marked).filter(|name| punctuation.starts_with("()") && links(name).is_some()));
        let is_in_span =
            run.iter().map(|earlier: &&str| earlier.matches('`').count()).sum::<usize>() % 2 == 1;
        let Some(name) = name.filter(|name| crate::names::is_c_identifier(name) && !is_in_span)
        else {
            run.push(word);
            continue;
        };
        pieces.push(markdown::escape(&run.join(" ")));
        run.clear();
        let punctuation = punctuation.trim_start_matches("()");
        pieces.push(match links(name) {
            Some(path) => format!("{opening}[`{name}`]({path}){punctuation}"),
            None => format!("{opening}`{name}`{punctuation}"),
        });
    }
    pieces.push(markdown::escape(&run.join(" ")));
    pieces.retain(|piece| !piece.is_empty());
    pieces.join(" ")
}

#[cfg(test)]
mod tests {
    fn converted(comment: &str) -> String {
        let links = |name: &str| name.starts_with("acme").then(|| format!("crate::{name}"));
        super::markdown(&crate::parse::comment::lines(comment), &links)
    }

    #[test]
    fn parameters_results_and_references_get_their_sections() {
        let comment = "/** @brief Reads (@p fan).\n * @ingroup fans\n * @param[in,out] fan which,\n *   of #acme_fan_t\n\
                       * @note Slow, as acme_wait() is.\n * @retval ::acme_ok fine\n * @retval -1 not\n\
                       * @see acme_stop, other */";
        let expected = "Reads (`fan`).\n\nNote: Slow, as [`acme_wait`](crate::acme_wait) is.\n\n\
                        # Parameters\n\n- `fan` (in, out): which, of [`acme_fan_t`](crate::acme_fan_t)\n\n\
                        # Returns\n\n- [`acme_ok`](crate::acme_ok): fine\n- `-1`: not\n\n\
                        # See also\n\n[`acme_stop`](crate::acme_stop), other";
        assert_eq!(converted(comment), expected);
    }

    #[test]
    fn code_is_fenced_as_what_rustdoc_does_not_run() {
        let comment = "/** A:\n *\n *     a   b\n *\n * @code\n *   ```x();\n * @endcode\n * ```\n * y\n * ```\n */";
        assert_eq!(
            converted(comment),
            "A:\n\n```text\na   b\n```\n\n````c\n```x();\n````\n\n```text\ny\n```"
        );
    }

    #[test]
    fn an_empty_item_is_dropped_and_its_children_move_up() {
        assert_eq!(converted("/// - one\n///   -\n/// - two"), "- one\n- two");
        assert_eq!(
            converted("/// -\n///   - @n\n///     - deep\n///       - deeper"),
            "- deep\n  - deeper"
        );
    }

    #[test]
    fn lists_keep_their_nesting_and_markup_stays_text() {
        let comment = "/// @details\n///     - <b>one</b>\n///       more\n///         + [two]\n///     - # three";
        assert_eq!(converted(comment), "- \\<b\\>one\\</b\\> more\n  - \\[two\\]\n- \\# three");
    }
}
