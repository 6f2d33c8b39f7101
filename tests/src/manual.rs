//! The examples in the manual's pages.

use std::fs;

use crate::repository;

/// Each fenced block of a page, with its language.
pub fn examples(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let blocks = text.split("\n```").skip(1).step_by(2);
    let split = |block: &str| {
        block.split_once('\n').map(|(language, code)| (language.into(), format!("{code}\n")))
    };
    blocks.filter_map(split).collect()
}
