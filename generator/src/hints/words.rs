//! The words that C names are made of.

use heck::ToSnakeCase;

pub fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(String::from).collect()
}

/// Whether `word` is in a list whose words are separated by spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether `name` has one of the words in `list`, which are separated by spaces.
pub fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

/// The last word, without a number at its end or a suffix such as `_v2_t`.
pub fn last_word(name: &str) -> String {
    let stems = words(name).into_iter().map(|word| word.trim_end_matches(char::is_numeric).into());
    stems.rev().find(|stem: &String| !is_among(stem, " t v st")).unwrap_or_default()
}

pub fn is_plural(word: &str) -> bool {
    const SINGULAR: &str = "flags fps bps kbps mbps gbps ras bios vbios has was alias watts \
        seconds secs usecs msecs millivolts milliwatts degrees";
    word.len() > 2
        && word.ends_with('s')
        && (!["ss", "us", "is"].iter().any(|ending| word.ends_with(ending))
            || word.ends_with("pus"))
        && !is_among(word, SINGULAR)
}

/// Whether two names have a word in common, as `num_fans` and `fan_speeds` do.
pub fn share_a_word(one: &str, other: &str) -> bool {
    let stems = |name| {
        let stems = words(name).into_iter().map(|word| word.trim_end_matches('s').to_owned());
        // A single letter is a prefix, such as the `p` of `pCount`.
        Vec::from_iter(stems.filter(|stem| stem.len() > 1))
    };
    let others = stems(other);
    stems(one).iter().any(|stem| others.contains(stem))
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
