//! Finds the records that gcc stores big-endian. clang ignores both the attribute and the pragma.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use clang_sys::{CXCursor_AnnotateAttr, CXCursor_InclusionDirective};

use super::clang::{Cursor, Location, SourceToken, TranslationUnit};

const KEYWORD: &str = "scalar_storage_order";

/// A place in the order in which the compiler reads: the line of each `#include` on the way to a
/// file, and then the line in that file.
type ReadingOrder = Vec<usize>;

pub struct ByteOrder {
    /// Whether records are big-endian from each place on.
    switches: BTreeMap<ReadingOrder, bool>,
    /// Where each file is first included.
    files: HashMap<PathBuf, ReadingOrder>,
}

impl ByteOrder {
    /// `files` are all those that `main` reads.
    pub fn new(
        unit: &TranslationUnit,
        top_level: &[Cursor],
        main: &Path,
        files: &BTreeSet<PathBuf>,
    ) -> Self {
        let with_keyword = files.iter().filter(|file| unit.text_of(file).contains(KEYWORD));
        let by_file: HashMap<_, _> =
            with_keyword.map(|file| (file.clone(), switches(&unit.active_tokens(file)))).collect();
        let mut order = Self { switches: BTreeMap::new(), files: HashMap::new() };
        let mut enter = |file: &Path, place: &ReadingOrder| {
            order.files.entry(file.into()).or_insert_with(|| place.clone());
            for &(line, is_big) in by_file.get(file).into_iter().flatten() {
                order.switches.insert([&place[..], &[line]].concat(), is_big);
            }
        };
        // The prelude and the forced includes, whose places start with 0, come before the header.
        let mut open = HashMap::from([(main.to_owned(), vec![1])]);
        enter(main, &vec![1]);
        for directive in
            top_level.iter().filter(|cursor| cursor.kind() == CXCursor_InclusionDirective)
        {
            let Location { file: includer, position } = directive.location();
            let mut place = open.get(Path::new(&includer)).cloned().unwrap_or(vec![0]);
            place.push(position.line);
            let file = PathBuf::from(directive.included_file());
            enter(&file, &place);
            if file != main {
                open.insert(file, place);
            }
        }
        order
    }

    /// Whether a record's definition is big-endian, by its attribute or else by a pragma.
    pub fn is_big_endian(&self, record: Cursor) -> bool {
        stated_as_big_endian(record).unwrap_or_else(|| {
            let Location { file, position } = record.end();
            let mut place = self.files.get(Path::new(&file)).cloned().unwrap_or_default();
            place.push(position.line);
            self.switches.range(..=place).next_back().is_some_and(|(_, is_big)| *is_big)
        })
    }
}

/// What the attribute on a record or typedef says, which the prelude has made an annotation.
pub fn stated_as_big_endian(declaration: Cursor) -> Option<bool> {
    let annotations = declaration.attributes().into_iter();
    annotations.filter(|child| child.kind() == CXCursor_AnnotateAttr).find_map(|annotation| {
        Some(annotation.spelling().strip_prefix("bindsmith ")? == "big-endian")
    })
}

/// The lines at which a file switches to big-endian, or back. A macro that holds the pragma counts
/// as a switch to big-endian where it is defined, since its uses are not known. So does the
/// attribute in `[[gnu::...]]`, which leaves no annotation.
fn switches(tokens: &[SourceToken]) -> Vec<(usize, bool)> {
    let text = |index: Option<usize>| tokens.get(index?).map(|token| &*token.text);
    let switch = |(index, token): (usize, &SourceToken)| {
        let before = [2, 1].map(|distance| text(index.checked_sub(distance)).unwrap_or_default());
        let after = [1, 2].map(|distance| text(Some(index + distance)).unwrap_or_default());
        let is_big = match (before, after) {
            (["#", "pragma"], [order, _]) => order == "big",
            (_, ["big", _]) | ([_, "::" | ":"], ["(", "\"big-endian\""]) => true,
            _ if token.text.contains("big-endian") => true,
            _ => return None,
        };
        Some((token.line, is_big))
    };
    tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.text.contains(KEYWORD))
        .filter_map(switch)
        .collect()
}
