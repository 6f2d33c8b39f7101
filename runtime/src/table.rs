//! The static tables in which generated crates describe a library and its releases.

/// A release, as its index in [`Library::releases`].
pub type ReleaseIndex = u16;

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
    /// Its environment variables, less their `_LIBRARY` and `_RELEASE` endings.
    pub variable_stem: &'static str,
    /// The names of the known releases, oldest first.
    pub releases: &'static [&'static str],
    pub search: Search,
    pub declared: &'static [Declared],
    pub version_probe: Option<VersionProbe>,
    pub name_probe: Option<NameProbe>,
    /// Symbols that only releases after the newest known one export.
    pub later_symbols: &'static [&'static str],
}

/// Where a library is installed.
#[derive(Debug)]
pub struct Search {
    /// It is looked for in System32, and nowhere else.
    pub is_for_windows: bool,
    pub sonames: &'static [&'static str],
    /// An environment variable that names an installation prefix.
    pub prefix_variable: Option<&'static str>,
    /// The usual prefixes. A final `*` stands for any ending.
    pub prefixes: &'static [&'static str],
    /// The folders under a prefix that hold libraries.
    pub folders: &'static [&'static str],
    /// A library that it links to, and that comes with a driver.
    pub driver_library: Option<&'static str>,
}

/// A function, and the releases whose header declares it.
#[derive(Debug)]
pub struct Declared {
    pub(crate) function: &'static str,
    pub(crate) releases: &'static [Span],
    pub(crate) optional: &'static [Span],
}

impl Declared {
    pub const fn new(function: &'static str, releases: &'static [Span]) -> Self {
        Self { function, releases, optional: &[] }
    }

    /// Some builds of these releases do not export the function.
    pub const fn optional_in(mut self, releases: &'static [Span]) -> Self {
        self.optional = releases;
        self
    }
}

/// A library's own major and minor version.
pub type Version = (u32, u32);

/// A function `status f(struct *)` that reports a [`Version`] and returns zero.
#[derive(Debug)]
pub struct VersionProbe {
    pub function: &'static str,
    pub struct_size: usize,
    pub major_offset: usize,
    pub minor_offset: usize,
    /// Versions that builds of any release report.
    pub ignored: &'static [Version],
    pub versions: &'static [(ReleaseIndex, Version)],
}

/// A function `int f(const char *)` that returns zero for a name that it does not know.
#[derive(Debug)]
pub struct NameProbe {
    pub function: &'static str,
    /// Names, each with the first release that knows it.
    pub names: &'static [(ReleaseIndex, &'static str)],
    /// Names that only releases after the newest known one know.
    pub later_names: &'static [&'static str],
}

/// How far a signature can be trusted on a library that is not a known release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// It has only scalars and strings.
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
}

#[derive(Debug)]
pub(crate) enum Exports {
    Own([Export; 1]),
    Ordered(&'static [Export]),
}

impl Signature {
    /// A function that is exported under its own name, with this signature in all its `releases`.
    pub const fn new(function: &'static str, trust: Trust, releases: &'static [Span]) -> Self {
        Self { function, trust, exports: Exports::Own([Export::new(function, releases)]) }
    }

    /// A function that is reached through the first of `exports` that fits.
    pub const fn via(function: &'static str, trust: Trust, exports: &'static [Export]) -> Self {
        Self { function, trust, exports: Exports::Ordered(exports) }
    }

    /// Whether this is the function, or one of its symbols.
    pub fn is_named(&self, name: &str) -> bool {
        self.function == name || self.exports().iter().any(|it| it.symbol == name)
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
