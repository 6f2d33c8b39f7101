//! What a library's rules say about reading its headers.

/// What layouts are computed for, whatever the host is.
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
    /// A record that is defined within another goes by its place, even if it has a tag.
    pub ignores_inner_tags: bool,
    /// Headers that the vendor's forgets to include.
    pub force_include: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Includes that are read as another one.
    pub replace_includes: Vec<(String, String)>,
}

impl Options {
    pub fn cured(mut self, cure: &Cure) -> Self {
        match cure {
            Cure::Include(names) => self.force_include.extend(names.iter().cloned()),
            Cure::Cxx => self.is_cxx = true,
        }
        self
    }
}

/// A change of the rules with which a header compiles.
pub enum Cure {
    Include(Vec<String>),
    Cxx,
}
