//! Splits a comment into paragraphs, list items and code, each in its section.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Body,
    Parameters,
    Returns,
    See,
}

impl Section {
    /// The sections in the order in which they are printed, with their headings.
    pub const TITLES: [(Self, &str); 4] = [
        (Self::Body, ""),
        (Self::Parameters, "Parameters"),
        (Self::Returns, "Returns"),
        (Self::See, "See also"),
    ];
}

pub struct SectionBlock {
    pub section: Section,
    pub block: Block,
}

pub enum Block {
    Paragraph(String),
    Item { depth: usize, text: String },
    Code { language: &'static str, lines: Vec<String> },
}

/// Commands that only arrange Doxygen's own pages. Their lines are dropped.
const ARRANGING: &str = "addtogroup anchor cond def defgroup endcond enum file fn ingroup internal name struct typedef union var { }";
/// Commands whose name becomes the label of a paragraph, as in `Note: ...`.
const LABELS: &str = "attention author bug copyright deprecated important note post pre remark remarks since todo warning";

#[derive(Default)]
struct Parser {
    blocks: Vec<SectionBlock>,
    /// The next line of text continues the last block.
    is_open: bool,
    /// The indentation of each level of the list that is being read.
    levels: Vec<usize>,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Splits a line that starts with a command into the command's name and the rest.
fn command(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix(['@', '\\'])?;
    let length = if rest.starts_with(['{', '}']) {
        1
    } else {
        rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len())
    };
    Some(rest.split_at(length))
}

fn first_word(text: &str) -> (&str, &str) {
    text.trim_start().split_once(' ').unwrap_or((text.trim_start(), ""))
}

fn bullet(line: &str) -> Option<&str> {
    let (mark, rest) = first_word(line);
    let is_number = mark.strip_suffix('.').is_some_and(|digits| digits.parse::<u8>().is_ok());
    match mark {
        "-" | "+" | "*" | "-#" | "@li" | "\\li" | "@arg" | "\\arg" => Some(rest),
        _ => is_number.then_some(line.trim_start()),
    }
}

fn code(language: &'static str, lines: &[String]) -> Block {
    let shared =
        lines.iter().filter(|line| !line.is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    Block::Code {
        language,
        lines: lines.iter().map(|line| line.get(shared..).unwrap_or_default().into()).collect(),
    }
}

pub fn parse(mut lines: &[String]) -> Vec<SectionBlock> {
    let (mut parser, mut follows_blank) = (Parser::default(), false);
    while let Some((line, rest)) = lines.split_first() {
        let fence = ["```", "~~~"].into_iter().find(|fence| line.trim_start().starts_with(fence));
        let closing = match (command(line).map(|(name, _)| name), fence) {
            (Some("code"), _) => Some(("c", "endcode")),
            (Some("verbatim"), _) => Some(("text", "endverbatim")),
            (_, fence) => fence.map(|fence| ("text", fence)),
        };
        let starts_indented_code = follows_blank
            && indent(line) >= 4
            && parser.levels.is_empty()
            && bullet(line).is_none()
            && command(line).is_none();
        (lines, follows_blank) = (rest, line.trim().is_empty());
        if let Some((language, end)) = closing {
            let length = rest.iter().position(|line| line.contains(end)).unwrap_or(rest.len());
            parser.start(Section::Body, code(language, &rest[..length]));
            lines = rest.get(length + 1..).unwrap_or_default();
        } else if starts_indented_code {
            let length = rest
                .iter()
                .position(|line| !line.is_empty() && (indent(line) < 4 || command(line).is_some()))
                .unwrap_or(rest.len());
            parser.start(
                Section::Body,
                code("text", &[std::slice::from_ref(line), &rest[..length]].concat()),
            );
            lines = &rest[length..];
        } else {
            parser.line(line);
        }
    }
    parser.blocks
}

impl Parser {
    fn start(&mut self, section: Section, block: Block) {
        self.is_open = !matches!(block, Block::Code { .. });
        self.levels.clear();
        self.blocks.push(SectionBlock { section, block });
    }

    fn line(&mut self, line: &str) {
        let is_among = |words: &str, name: &str| words.split(' ').any(|word| word == name);
        let (body, paragraph) = (Section::Body, |text: &str| Block::Paragraph(text.into()));
        let item = |text| Block::Item { depth: 0, text };
        match (command(line), bullet(line)) {
            _ if line.trim().is_empty() => self.is_open = false,
            (_, Some(text)) => self.item(indent(line), text),
            (Some((name, _)), _) if is_among(ARRANGING, name) => self.is_open = false,
            (Some((name, rest)), _) if is_among(LABELS, name) => {
                self.start(
                    body,
                    paragraph(&format!("{}{}: {rest}", name[..1].to_uppercase(), &name[1..])),
                );
            }
            (Some(("brief" | "short" | "details" | "par", rest)), _) => {
                self.start(body, paragraph(rest))
            }
            (Some(("return" | "returns" | "result", rest)), _) => {
                self.start(Section::Returns, paragraph(rest))
            }
            (Some(("see" | "sa", rest)), _) => {
                self.start(Section::See, paragraph(&references(rest)))
            }
            (Some(("retval", rest)), _) => {
                let (value, text) = first_word(rest);
                let name = value.trim_start_matches([':', '#']);
                let value = if crate::names::is_c_identifier(name) {
                    format!("::{name}")
                } else {
                    format!("`{value}`")
                };
                self.start(Section::Returns, item(format!("{value}: {text}")));
            }
            (Some(("param", rest)), _) => {
                let split = rest
                    .trim_start()
                    .strip_prefix('[')
                    .and_then(|after_bracket| after_bracket.split_once(']'));
                let direction = split
                    .map(|(direction, _)| format!(" ({})", direction.replace(',', ", ")))
                    .unwrap_or_default();
                let (name, text) = first_word(split.map_or(rest, |(_, after)| after));
                self.start(Section::Parameters, item(format!("`{name}`{direction}: {text}")));
            }
            _ => {
                match self.blocks.last_mut().filter(|_| self.is_open).map(|last| &mut last.block) {
                    Some(Block::Paragraph(text) | Block::Item { text, .. }) => {
                        *text += &format!(" {line}")
                    }
                    _ => self.start(body, paragraph(line)),
                }
            }
        }
    }

    fn item(&mut self, indent: usize, text: &str) {
        let last = self.blocks.last().filter(|_| self.is_open || !self.levels.is_empty());
        let section = last.map_or(Section::Body, |last| last.section);
        // A list that follows a parameter's text is nested in that parameter's item.
        if self.levels.is_empty()
            && matches!(last, Some(SectionBlock { block: Block::Item { .. }, .. }))
        {
            self.levels.push(0);
        }
        let level = indent + 1;
        self.levels.retain(|open| *open < level);
        let block = Block::Item { depth: self.levels.len(), text: text.into() };
        self.blocks.push(SectionBlock { section, block });
        self.levels.push(level);
        self.is_open = true;
    }
}

/// Puts `::` before each word that looks like a C name, which makes it a reference.
fn references(text: &str) -> String {
    let mark = |word: &str| match word.contains('_')
        && word.starts_with(char::is_alphabetic)
        && !word.contains('/')
    {
        true => format!("::{word}"),
        false => word.to_owned(),
    };
    text.split_whitespace().map(mark).collect::<Vec<_>>().join(" ")
}
