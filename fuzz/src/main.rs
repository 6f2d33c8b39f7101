//! Takes any text for a rule file and for a comment. `cargo xtask fuzz` builds this with libFuzzer;
//! without that, it replays the files that it is given.

#![cfg_attr(fuzzing, no_main)]

use std::path::Path;
use std::sync::LazyLock;

use bindsmith::testing::{Parsed, convert_comment};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(&String::from_utf8_lossy(bytes));
});

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    std::env::args_os().skip(1).try_for_each(|file| {
        std::fs::read(file).map(|bytes| _ = check(&String::from_utf8_lossy(&bytes)))
    })
}

/// Tries `text` as a comment and as a rule file. Returns whether it was a valid rule file.
fn check(text: &str) -> bool {
    static ACME: LazyLock<Parsed> = LazyLock::new(|| {
        Parsed::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/acme"), "acme").unwrap()
    });
    assert_only_text(&convert_comment(text));
    let Ok(files) = ACME.generate(text) else { return false };
    for (path, text) in &files {
        match path.rsplit('.').next() {
            Some("rs") => _ = syn::parse_file(text).expect(path),
            Some("toml") => _ = text.parse::<toml::Table>().expect(path),
            _ => {}
        }
    }
    true
}

/// Asserts that the Markdown has no HTML, no code that rustdoc would run, and only the converter's
/// own links and headings.
fn assert_only_text(markdown: &str) {
    let extensions = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    // rustdoc takes any `[name]` for a link.
    let as_link = |_| Some(("unresolved".into(), "".into()));
    for (event, range) in Parser::new_with_broken_link_callback(markdown, extensions, Some(as_link))
        .into_offset_iter()
    {
        let is_meant = match &event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                ["c", "text"].contains(&&**language)
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                *link_type == LinkType::Autolink || &**dest_url == "crate::item"
            }
            Event::Start(Tag::Heading { .. }) => {
                ["# Parameters", "# Returns", "# See also"].contains(&markdown[range].trim())
            }
            Event::Start(tag) => matches!(tag, Tag::Paragraph | Tag::List(None) | Tag::Item),
            Event::End(_) | Event::Text(_) | Event::Code(_) | Event::SoftBreak => true,
            _ => false,
        };
        assert!(is_meant, "{event:?} in:\n{markdown}");
    }
}

#[test]
fn seeded_mutations_pass() {
    let seeds = [
        include_str!("../../tests/acme/headers/acme/rules.toml"),
        include_str!("../../tests/header-cases/doxygen-comments.h"),
    ];
    let words: Vec<_> =
        include_str!("../words.txt").split_whitespace().chain(["\n", " ", "\n\n    "]).collect();
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..600 {
        let mut pieces: Vec<_> = seeds[round % 2].split_inclusive([' ', '\n', '"', '.']).collect();
        for _ in 0..[1, 30][round % 2] {
            let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            pieces[at] = if random.bool() { pieces[other] } else { words[other % words.len()] };
        }
        taken += usize::from(check(&pieces.concat()));
    }
    assert!(taken > 10, "too few reached the emitters");
}
