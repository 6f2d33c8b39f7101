//! What a comment says about one parameter, field or function.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Doc, Function, Param};
use crate::rules::Direction;

/// Whether `$text` has a match of the pattern, which is compiled once.
macro_rules! has_phrase {
    ($text:expr, $pattern:expr) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| compiled($pattern));
        !$text.is_empty() && PATTERN.is_match($text)
    }};
}

/// The patterns are for ASCII, which is much faster to match in a long comment.
fn compiled(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("each pattern is a constant, and valid")
}

#[derive(Clone, Debug, Default)]
pub struct Remark {
    /// On one line.
    text: String,
    lowercase: String,
}

impl Remark {
    pub fn of(doc: &Doc) -> Self {
        Self::from_lines(doc.0.iter().map(|line| &**line))
    }

    /// The comment beside it, and its paragraph in the function's comment.
    pub fn of_param(function: &Function, param: &Param) -> Self {
        static START: LazyLock<Regex> = LazyLock::new(|| {
            compiled(r"^\s*(?:[@\\]param\s*(\[[^\]]*\])?\s*\*?(\w+(?:,\s?\w+)*)|@(\w+):)(.*)")
        });
        let mut lines: Vec<&str> = param.doc.0.iter().map(|line| &**line).collect();
        let mut is_inside = false;
        for line in &function.doc.0 {
            let is_command = line.trim_start().starts_with(['@', '\\']);
            if let Some(start) = is_command.then(|| START.captures(line)).flatten() {
                let part = |index| start.get(index).map_or("", |part| part.as_str());
                let mut names = part(2).split(',').chain([part(3)]);
                is_inside = names.any(|name| name.trim() == param.name);
                lines.extend([part(1), part(4)].into_iter().filter(|_| is_inside));
            } else if line.trim().is_empty()
                || is_command && !has_phrase!(line, r"^\s*[@\\](a|b|c|e|p|ref)\b")
            {
                is_inside = false;
            } else if is_inside {
                lines.push(line);
            }
        }
        Self::from_lines(lines.into_iter())
    }

    fn from_lines<'l>(lines: impl Iterator<Item = &'l str>) -> Self {
        let text = Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ");
        Self { lowercase: text.to_lowercase(), text }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The direction of a mark such as `[in]`, `(out)` or `IN/OUT:`.
    pub fn marked(&self) -> Option<Direction> {
        static MARK: LazyLock<Regex> = LazyLock::new(|| {
            let mark = r"((?:in|out)(?:put)?(?: ?[,/-]? ?(?:in|out)(?:put)?)?)";
            compiled(&format!(r"\[ ?{mark} ?\]|^\W*\({mark}\)|^\W*{mark}(?: ?:| - |$)"))
        });
        if self.lowercase.contains("[in][out]") {
            return Some(Direction::InOut);
        }
        let mark = MARK.captures(&self.lowercase)?.iter().skip(1).flatten().next()?.as_str();
        Some(match (mark.contains("in"), mark.contains("out")) {
            (true, true) => Direction::InOut,
            (true, false) => Direction::In,
            (false, _) => Direction::Out,
        })
    }

    /// The parameter or field that `[range(0, *count)]` names.
    pub fn range_end(&self) -> Option<&str> {
        static RANGE: LazyLock<Regex> =
            LazyLock::new(|| compiled(r"\[range\(0, ?\*?([A-Za-z_]\w*)\)\]"));
        Some(RANGE.captures(&self.text)?.get(1)?.as_str())
    }

    /// Its words as they are written, some of which are C names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_')
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names().any(|word| word == name)
    }

    pub fn says_written(&self) -> bool {
        has_phrase!(
            &self.lowercase,
            r"^\W*(returns?|returned|output|receives|the retrieved)\b|\bto (return|receive|place|fill)\b|\bwhere to store\b|\b(is|are|be) (returned|written|filled|stored)\b|\bwill (be set|contain)\b"
        )
    }

    pub fn says_read(&self) -> bool {
        has_phrase!(&self.lowercase, r"\bto (be )?(set|appl(y|ied))\b|\binput parameters?\b")
    }

    /// Whether the caller fills a part of it, and the library the rest.
    pub fn says_partly_read(&self) -> bool {
        has_phrase!(
            &self.lowercase,
            r"\(in(put)?\)|\binput (data|parameters?)\b|\bmust be (set|populated|filled|initiali[sz]ed)\b|\bspecifying\b"
        )
    }

    pub fn says_array(&self) -> bool {
        has_phrase!(
            &self.lowercase,
            r"\b(arrays?|list of|vector|elements|entries|[0-9]+ values|one (per|for each))\b"
        ) || self.says_unchecked_room()
    }

    /// Whether the library trusts the buffer to be large enough.
    pub fn says_unchecked_room(&self) -> bool {
        has_phrase!(&self.lowercase, r"\b(large|big|long) enough\b|\bat least\b")
    }

    pub fn says_one_number(&self) -> bool {
        has_phrase!(&self.lowercase, r"\b(bit ?(mask|field)|number of|count)\b")
    }

    pub fn says_length(&self) -> bool {
        has_phrase!(
            &self.lowercase,
            r"\b(size|length) of\b|\b(array|buffer|list|string) (size|length)\b|\bhow many\b|\bnumber of\b|\bcapacity of\b"
        )
    }

    pub fn says_elements(&self) -> bool {
        has_phrase!(&self.lowercase, r"\b(elements|entries|items|number of|array)\b")
            && !has_phrase!(&self.lowercase, r"\bbytes\b")
    }

    /// Whether a count tells the library how much room there is.
    pub fn says_room(&self) -> bool {
        self.marked() == Some(Direction::InOut)
            || has_phrase!(&self.lowercase, r"\b(provide|caller|input|passes in|size of|zero)\b")
    }

    pub fn says_nullable(&self) -> bool {
        has_phrase!(&self.lowercase, r"\[optional\]|\b(may|can|should) be (set to )?null")
            || has_phrase!(&self.lowercase, r"\bnull(ptr)?\b.*\b(number|count|size|num_\w+)\b")
    }

    /// Whether a function's comment starts by saying that it frees something.
    pub fn says_freeing(&self) -> bool {
        has_phrase!(
            &self.lowercase,
            r"^\W*(brief )?(free|destroy|release|deallocate|delete|close|dispose)s?\b"
        )
    }

    /// Whether a function's comment puts a duty on its caller that no type can state.
    pub fn states_a_condition(&self) -> bool {
        has_phrase!(
            &self.lowercase,
            r"\bundefined (behaviou?r|results)|\b(is|are) undefined\b|\bmust (ensure|remain|stay|outlive|not be (freed|used|destroyed))\b|\bownership\b|\bno longer (be )?valid|\binvalidate|\bbecomes? invalid\b"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_of_mark_gives_its_direction() {
        let expected = [
            (Some(Direction::In), &["[in] a", "IN: a", r"- \c [in] a", "(input) a", "in"][..]),
            (Some(Direction::Out), &["[out][optional] a", "OUT - a", "output: a"]),
            (Some(Direction::InOut), &["[in,out] a", "[inout]", "[in, out]", "IN/OUT: a"]),
            (None, &["in which it goes", "Input buffer", "out of range", "a (in bytes)"]),
        ];
        for (direction, texts) in expected {
            for text in texts {
                assert_eq!(Remark::from_lines([*text].into_iter()).marked(), direction, "{text}");
            }
        }
    }
}
