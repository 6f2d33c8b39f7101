//! What a library's rules say about reading its headers.

/// The platform for which layouts are computed. It does not depend on the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Linux,
    LinuxArm,
    WindowsGnu,
    WindowsMsvc,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Linux, Self::LinuxArm, Self::WindowsGnu, Self::WindowsMsvc];

    pub fn triple(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::LinuxArm => "aarch64-unknown-linux-gnu",
            Self::WindowsGnu => "x86_64-pc-windows-gnu",
            Self::WindowsMsvc => "x86_64-pc-windows-msvc",
        }
    }

    pub fn is_windows(self) -> bool {
        matches!(self, Self::WindowsGnu | Self::WindowsMsvc)
    }
}

/// What a library's rules add to the command line.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The header is only valid as C++.
    pub is_cxx: bool,
    /// Patterns for the included files whose declarations are bound too.
    pub bind_includes: Vec<String>,
    pub target: Target,
    /// Whether a record that is defined inside another is named after its field, even if it has a
    /// tag.
    pub ignores_inner_tags: bool,
    /// Headers that the vendor's header needs and does not include.
    pub force_include: Vec<String>,
    /// Macros to define, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Pairs of an included name and the header that is read in its place.
    pub replace_includes: Vec<(String, String)>,
}

impl Options {
    pub fn with_fix(mut self, fix: &ParseFix) -> Self {
        self.force_include.extend(fix.force_include.iter().cloned());
        self.defines.extend(fix.defines.iter().cloned());
        self.is_cxx |= fix.is_cxx;
        self
    }
}

/// What must be added to the options for a failing header to compile.
#[derive(Clone, Default)]
pub struct ParseFix {
    pub force_include: Vec<String>,
    pub defines: Vec<String>,
    pub is_cxx: bool,
}
