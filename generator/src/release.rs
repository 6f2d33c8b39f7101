//! Release names, and sets of releases.

use std::collections::{BTreeMap, BTreeSet};

use bindsmith_runtime::table::MOST_RELEASES;

/// A release, as its index in [`Releases`].
pub type ReleaseId = usize;
pub type ReleaseSet = BTreeSet<ReleaseId>;

/// The names of a library's releases, in the order of their ABIs. There is at least one.
#[derive(Clone, Debug)]
pub struct Releases(Vec<String>);

/// Consecutive releases. An end that is `None` is the oldest or the newest, so that a span still
/// reads the same after the next release is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReleaseRange {
    pub first: Option<ReleaseId>,
    pub last: Option<ReleaseId>,
}

impl Releases {
    /// Orders names by their numbers, so that 6.10 comes after 6.9.
    pub fn new(mut names: Vec<String>) -> Result<Self, String> {
        if names.len() > MOST_RELEASES {
            return Err(format!(
                "it has {} releases, and the limit is {MOST_RELEASES}",
                names.len()
            ));
        }
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || ".-_".contains(c);
        if let Some(name) = names.iter().find(|name| {
            !name.chars().all(is_allowed) || name.starts_with('.') || numbers(name).is_empty()
        }) {
            return Err(format!(
                "`{name}` is no release name: use a version number, and only letters, digits, `.`, `-` and `_`"
            ));
        }
        names.sort_by_cached_key(|name| (numbers(name), name.clone()));
        if let Some([a, b]) = names.windows(2).find(|pair| numbers(&pair[0]) == numbers(&pair[1])) {
            return Err(format!(
                "releases `{a}` and `{b}` have the same numbers, so they have no order"
            ));
        }
        if names.is_empty() {
            return Err("there is no release: add a folder, such as `1.0/`, with the header".into());
        }
        Ok(Self(names))
    }

    /// Moves each release that is a key of `before` to just before the release that it names.
    /// Releases that name one another in a circle come last.
    pub fn reordered(self, before: &BTreeMap<String, String>) -> Self {
        let next = |name: &String| before.get(name).filter(|next| self.0.contains(next));
        let mut pending: Vec<_> = self.0.iter().filter(|name| next(name).is_none()).collect();
        let mut newest_first = Vec::new();
        while let Some(name) = pending.pop() {
            newest_first.push(name);
            pending.extend(self.0.iter().filter(|other| next(other) == Some(name)));
        }
        let in_circle = self.0.iter().filter(|name| !newest_first.contains(name));
        Self(newest_first.iter().copied().rev().chain(in_circle).cloned().collect())
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub fn name(&self, release: ReleaseId) -> &str {
        &self.0[release]
    }

    pub fn find(&self, name: &str) -> Option<ReleaseId> {
        self.0.iter().position(|known| known == name)
    }

    pub fn newest(&self) -> ReleaseId {
        self.0.len() - 1
    }

    pub fn all(&self) -> ReleaseSet {
        (0..self.0.len()).collect()
    }

    /// The release's numbers as part of an identifier: `6_4` for `6.4` or `rocm-6.4`.
    pub fn slug(&self, release: ReleaseId) -> String {
        let numbers: Vec<_> = numbers(self.name(release)).iter().map(u64::to_string).collect();
        numbers.join("_")
    }

    /// Splits a set into runs of consecutive releases.
    pub fn spans(&self, set: &ReleaseSet) -> Vec<ReleaseRange> {
        let members: Vec<_> = set.iter().copied().collect();
        let span = |run: &[ReleaseId]| ReleaseRange {
            first: run.first().copied().filter(|first| *first != 0),
            last: run.last().copied().filter(|last| *last != self.newest()),
        };
        members.chunk_by(|a, b| a + 1 == *b).map(span).collect()
    }

    /// Describes a set for a person, as in `5.6 to 6.2, 6.4`.
    pub fn describe(&self, set: &ReleaseSet) -> String {
        let words = |span: ReleaseRange| match (span.first.unwrap_or(0), span.last) {
            (0, None) => "all".into(),
            (first, None) => format!("{} and later", self.name(first)),
            (first, Some(last)) if first == last => self.name(first).into(),
            (first, Some(last)) => format!("{} to {}", self.name(first), self.name(last)),
        };
        self.spans(set).into_iter().map(words).collect::<Vec<String>>().join(", ")
    }
}

fn numbers(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// Gathers the releases that have equal values, in the order in which the values first appear.
pub fn group<T: PartialEq>(
    values: impl IntoIterator<Item = (ReleaseId, T)>,
) -> Vec<(ReleaseSet, T)> {
    let mut groups: Vec<(ReleaseSet, T)> = Vec::new();
    for (release, value) in values {
        match groups.iter_mut().find(|(_, known)| *known == value) {
            Some((releases, _)) => _ = releases.insert(release),
            None => groups.push(([release].into(), value)),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn releases(names: &str) -> Result<Releases, String> {
        Releases::new(names.split_whitespace().map(String::from).collect())
    }

    #[test]
    fn releases_are_ordered_by_their_numbers() {
        let releases = releases("6.10 rocm-6.4.1 6.9 6.4").unwrap();
        assert_eq!(releases.names(), ["6.4", "rocm-6.4.1", "6.9", "6.10"]);
        assert_eq!(releases.slug(1), "6_4_1");
        assert_eq!(releases.describe(&[0, 2, 3].into()), "6.4, 6.9 and later");
    }

    #[test]
    fn a_stated_order_overrides_the_numbers() {
        let before =
            [("7.9", "7.1"), ("7.10", "7.1"), ("6.4.1", "6.4"), ("d2025", "6.4.1"), ("8", "9")];
        let before = before.map(|(name, next)| (name.into(), next.into())).into();
        let releases = releases("6.4 6.4.1 7.0 7.1 7.9 7.10 8 d2025").unwrap().reordered(&before);
        assert_eq!(releases.names().join(" "), "d2025 6.4.1 6.4 7.0 7.9 7.10 7.1 8");
    }

    #[test]
    fn names_with_no_order_are_refused() {
        assert!(releases("6.4 rocm-6.4").unwrap_err().contains("same numbers"));
        assert!(releases("latest").unwrap_err().contains("no release name"));
        assert!(releases("").unwrap_err().contains("no release"));
    }
}
