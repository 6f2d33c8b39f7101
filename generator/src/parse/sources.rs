//! The lines of the files from which comments are read, where the compiler keeps none.

use std::collections::HashMap;

use super::clang::{Cursor, Location};
use super::{comment, param_comments};
use crate::model::{Doc, Function};
use crate::text;

#[derive(Default)]
pub struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    fn lines(&mut self, file: String) -> &[String] {
        self.0.entry(file).or_insert_with_key(|file| {
            let decoded = text::read_without_warning(file.as_ref(), text::LARGEST_HEADER);
            decoded.iter().flat_map(|decoded| decoded.text.lines()).map(String::from).collect()
        })
    }

    pub fn macro_comment(&mut self, definition: Cursor) -> Doc {
        let Location { file, position } = definition.location();
        comment::of_macro(self.lines(file), position.line.saturating_sub(1))
    }

    pub fn with_param_comments(&mut self, cursor: Cursor, mut function: Function) -> Function {
        let names = [cursor].into_iter().chain(cursor.params());
        let names: Vec<_> = names.map(|name| name.location().position).collect();
        let docs = param_comments::read(self.lines(cursor.location().file), &names);
        function.params.iter_mut().zip(docs).for_each(|(param, doc)| param.doc = doc);
        function
    }
}
