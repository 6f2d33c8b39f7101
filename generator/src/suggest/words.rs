//! The words that C names are made of, and those that hint at what something is for.

use heck::ToSnakeCase;

pub const COUNT_WORDS: [&str; 8] =
    ["count", "cnt", "num", "n", "len", "length", "size", "capacity"];
pub const FREEING_WORDS: [&str; 7] =
    ["destroy", "free", "close", "release", "delete", "finalize", "finish"];
pub const ENDING_WORDS: [&str; 5] = ["shutdown", "deinit", "finalize", "terminate", "cleanup"];

pub fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(String::from).collect()
}

pub fn has_word(name: &str, any: &[&str]) -> bool {
    words(name).iter().any(|word| any.contains(&&**word))
}

/// Whether two names have a word in common, as `num_fans` and `fan_speeds` do.
pub fn share_a_word(one: &str, other: &str) -> bool {
    let (one, other) = (words(one), words(other));
    one.iter().any(|a| other.iter().any(|b| a.trim_end_matches('s') == b.trim_end_matches('s')))
}

/// Up to the last `_` that all names share.
pub fn shared_prefix<'a>(names: impl Iterator<Item = &'a String> + Clone) -> &'a str {
    let first = names.clone().next().map_or("", |name| name);
    let mut starts = first.match_indices('_').map(|(at, _)| &first[..=at]);
    let leaves_a_name = |start: &&str| {
        names.clone().all(|name| {
            name.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        })
    };
    starts.rfind(leaves_a_name).unwrap_or("")
}
