//! The static tables in which generated crates describe a library and its releases.

/// A release, as its index in [`Fingerprints::releases`].
pub type ReleaseIndex = u16;

/// How many releases a library can have.
pub const MOST_RELEASES: usize = 256;

/// Consecutive releases, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    first: ReleaseIndex,
    last: ReleaseIndex,
}

/// Every release.
pub const ALL: Span = between(0, ReleaseIndex::MAX);

/// `first` and the releases after it.
pub const fn since(first: ReleaseIndex) -> Span {
    between(first, ReleaseIndex::MAX)
}

/// `last` and the releases before it.
pub const fn until(last: ReleaseIndex) -> Span {
    between(0, last)
}

/// One release.
pub const fn only(release: ReleaseIndex) -> Span {
    between(release, release)
}

/// The releases from `first` to `last`.
pub const fn between(first: ReleaseIndex, last: ReleaseIndex) -> Span {
    Span { first, last }
}

impl Span {
    pub(crate) fn contains(self, release: ReleaseIndex) -> bool {
        self.first <= release && release <= self.last
    }
}

pub(crate) fn covers(spans: &[Span], release: ReleaseIndex) -> bool {
    spans.iter().any(|span| span.contains(release))
}

/// A library: where to find it, and how to tell its releases apart.
#[derive(Debug)]
pub struct Library {
    /// The name of its folder under `headers/`.
    pub name: &'static str,
    /// The start of the names of its environment variables, before `_LIBRARY` or `_RELEASE`.
    pub variable_stem: &'static str,
    pub search: Search,
    pub version_probe: Option<VersionProbe>,
    /// A function `int f(const char *)` that returns zero for a name that it does not know.
    pub name_probe: Option<&'static str>,
    pub fingerprints: Fingerprints<'static>,
}

/// Where a library is installed.
#[derive(Debug)]
pub struct Search {
    /// If this is set, the library is looked for in System32 and nowhere else.
    pub is_for_windows: bool,
    pub sonames: &'static [&'static str],
    /// An environment variable that names an installation prefix.
    pub prefix_variable: Option<&'static str>,
    /// The usual prefixes. One may start with `$VARIABLE`, and `*` matches the rest of a folder's name.
    pub prefixes: &'static [&'static str],
    /// The folders under a prefix that hold libraries.
    pub folders: &'static [&'static str],
    /// A library that it links to, and that comes with a driver.
    pub driver_library: Option<&'static str>,
}

/// The evidence by which each known release is recognised.
#[derive(Debug)]
pub struct Fingerprints<'a> {
    /// Their names, in the order of their ABIs. There is at least one.
    pub releases: &'a [&'a str],
    /// Those that are states of development, and were never released.
    pub development: &'a [Span],
    /// The versions that they report. A short one, such as 7.8, matches all that start with it.
    pub versions: &'a [(ReleaseIndex, &'a [u64])],
    /// Versions that builds of any release report.
    pub ignored_versions: &'a [&'a [u64]],
    pub exports: &'a [Sign<'a>],
    /// The names that the name probe is asked for.
    pub names: &'a [Sign<'a>],
}

impl Fingerprints<'_> {
    pub(crate) fn count(&self) -> ReleaseIndex {
        self.releases.len() as ReleaseIndex
    }

    /// The first release that has the sign. If only later releases do, this is one past the newest.
    pub(crate) fn first_with(&self, sign: &Sign<'_>) -> ReleaseIndex {
        sign.releases.first().map_or(self.count(), |span| span.first)
    }

    /// Whether a later release must be treated as the newest, because nothing could tell them apart.
    pub fn trusts_later(&self) -> bool {
        let newest = self.count() - 1;
        !self.versions.iter().any(|(release, _)| *release == newest)
            && !self.exports.iter().chain(self.names).any(|sign| sign.releases.is_empty())
            // A development state is always followed by a release, so it cannot stand for later ones.
            && !covers(self.development, newest)
    }
}

/// An exported symbol or a known name, and the releases that have it.
#[derive(Debug)]
pub struct Sign<'a> {
    pub(crate) text: &'a str,
    /// This is empty if only releases after the newest have it.
    pub(crate) releases: &'a [Span],
    optional: &'a [Span],
    pub(crate) only_beside: Option<&'a str>,
}

impl<'a> Sign<'a> {
    pub const fn new(text: &'a str, releases: &'a [Span]) -> Self {
        Self { text, releases, optional: &[], only_beside: None }
    }

    /// Some builds of these releases lack it.
    pub const fn optional_in(mut self, releases: &'a [Span]) -> Self {
        self.optional = releases;
        self
    }

    /// Only the builds that export this other symbol have it.
    pub const fn only_beside(mut self, symbol: &'a str) -> Self {
        self.only_beside = Some(symbol);
        self
    }

    pub(crate) fn is_required_in(&self, release: ReleaseIndex) -> bool {
        covers(self.releases, release) && !covers(self.optional, release)
    }
}

/// A function that reports the library's version.
#[derive(Debug)]
pub struct VersionProbe {
    pub function: &'static str,
    pub answer: Answer,
    /// For a function that fills something: it returns a 32-bit status that is zero on success,
    /// and not `void`.
    pub returns_status: bool,
    /// It must not be called until the library has been started.
    pub needs_start: bool,
}

/// How a function gives a version. A wide integer has 64 bits, and any other 32.
#[derive(Clone, Copy, Debug)]
pub enum Answer {
    /// `int f(void)`
    ReturnsNumber { is_wide: bool },
    /// `const char *f(void)`
    ReturnsText,
    /// `f(const char **)`
    LendsText,
    /// `f(char *)`, with the buffer's length as a second argument unless it is `Absent`
    FillsText(TextLength),
    /// `f(struct *)` or `f(int *, ...)`, all within one buffer of `size` bytes.
    FillsNumbers {
        size: usize,
        /// The offset that each argument points to. There are up to four.
        pointers: &'static [usize],
        /// The offset and size of each number.
        numbers: &'static [(usize, usize)],
    },
}

/// How a version probe is told the length of its buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextLength {
    /// `f(char *)`
    Absent,
    /// `f(char *, length)`
    Last { is_wide: bool },
    /// `f(length, char *)`
    First { is_wide: bool },
    /// `f(char *, length *)`
    LastByPointer,
    /// `f(length *, char *)`
    FirstByPointer,
}

/// How far a signature can be trusted on a library that is not a known release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// It has only scalars and strings, and is not known to have changed.
    Plain,
    /// A rule says that its types hold in later releases.
    Vouched,
    /// It depends on layouts, enum values or array bounds.
    KnownOnly,
}

/// One way to call a function.
#[derive(Debug)]
pub struct Signature {
    pub(crate) function: &'static str,
    pub(crate) trust: Trust,
    pub(crate) exports: Exports,
    pub(crate) unstable_after: &'static [Span],
    pub(crate) is_unstable_between_releases: bool,
}

#[derive(Debug)]
pub(crate) enum Exports {
    Own([Export; 1]),
    Ordered(&'static [Export]),
}

impl Signature {
    /// A function that is exported under its own name, with this signature in all its `releases`.
    pub const fn new(function: &'static str, trust: Trust, releases: &'static [Span]) -> Self {
        let exports = Exports::Own([Export::new(function, releases)]);
        Self { function, trust, exports, unstable_after: &[], is_unstable_between_releases: false }
    }

    /// A function that is reached through the first of `exports` that fits.
    pub const fn via(function: &'static str, trust: Trust, exports: &'static [Export]) -> Self {
        Self {
            function,
            trust,
            exports: Exports::Ordered(exports),
            unstable_after: &[],
            is_unstable_between_releases: false,
        }
    }

    /// The function may have another signature in an unknown release between any two known ones.
    pub const fn unstable_between_releases(mut self) -> Self {
        self.is_unstable_between_releases = true;
        self
    }

    /// The function may have another signature in an unknown release directly after one of these.
    pub const fn unstable_after(mut self, releases: &'static [Span]) -> Self {
        self.unstable_after = releases;
        self
    }

    /// Whether `name` is that of the function, or of one of its symbols.
    pub fn is_named(&self, name: &str) -> bool {
        self.function == name || self.exports().iter().any(|export| export.symbol == name)
    }

    pub(crate) fn exports(&self) -> &[Export] {
        match &self.exports {
            Exports::Own(export) => export,
            Exports::Ordered(exports) => exports,
        }
    }
}

/// A symbol, as `name` or `name@VERSION`, and the releases in which it has a [`Signature`].
#[derive(Debug)]
pub struct Export {
    pub(crate) symbol: &'static str,
    pub(crate) fits: &'static [Span],
    pub(crate) differs: &'static [Span],
}

impl Export {
    pub const fn new(symbol: &'static str, fits: &'static [Span]) -> Self {
        Self { symbol, fits, differs: &[] }
    }

    /// These releases have the symbol with another ABI.
    pub const fn differs_in(mut self, releases: &'static [Span]) -> Self {
        self.differs = releases;
        self
    }
}
