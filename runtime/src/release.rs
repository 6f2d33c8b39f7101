//! What is known about which release a loaded library is.

use std::fmt;
use std::ops::RangeInclusive;

use crate::table::{self, ReleaseIndex, Trust};
use crate::{Error, ErrorKind};

/// The release of a loaded library, as far as the evidence settles it.
///
/// It displays as `7.0`, `6.0 to 6.1`, `6.4 or later`, `later than 7.0` or `unknown`. With several
/// candidates, only what they all agree on is done.
#[derive(Clone, Copy)]
pub struct Release {
    pub(crate) library: &'static table::Library,
    pub(crate) first: ReleaseIndex,
    pub(crate) last: ReleaseIndex,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// One of the candidates, or between two of them.
    Known,
    /// One of the candidates, or later than all.
    MaybeLater,
    /// Later than the newest known release.
    Later,
    /// Its exports fit no release.
    Unmatched,
}

impl Release {
    /// The release's name, if the evidence leaves exactly one.
    pub fn name(&self) -> Option<&'static str> {
        match self.candidates() {
            [name] if self.standing == Standing::Known => Some(name),
            _ => None,
        }
    }

    /// The known releases whose ABIs the library is held to, oldest first.
    pub fn candidates(&self) -> &'static [&'static str] {
        &self.library.releases[usize::from(self.first)..=usize::from(self.last)]
    }

    pub(crate) fn indices(&self) -> RangeInclusive<ReleaseIndex> {
        self.first..=self.last
    }

    pub(crate) fn trusts(&self, trust: Trust) -> bool {
        match self.standing {
            Standing::Known => true,
            Standing::MaybeLater | Standing::Later => trust != Trust::KnownOnly,
            Standing::Unmatched => trust == Trust::Plain,
        }
    }

    /// Takes a user's word for the release, unless the evidence rules it out.
    pub(crate) fn narrowed_to(self, stated: &str) -> Result<Self, Error> {
        let table::Library { name: library, releases, .. } = self.library;
        let is_patch_of =
            |name: &str| stated.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
        let index = (releases.iter().position(|name| *name == stated))
            .or_else(|| releases.iter().rposition(|name| is_patch_of(name)))
            .and_then(|index| ReleaseIndex::try_from(index).ok());
        match index {
            Some(index) if self.indices().contains(&index) => {
                Ok(Self { first: index, last: index, standing: Standing::Known, ..self })
            }
            Some(_) => Err(Error::new(
                ErrorKind::UnknownAbi,
                format!(
                    "{library} was stated to be release {stated}, but the evidence says {self}"
                ),
            )),
            None => Err(Error::new(
                ErrorKind::InvalidArgument,
                format!(
                    "{library} was stated to be release {stated:?}, which is none of {}",
                    releases.join(", ")
                ),
            )),
        }
    }

    /// Refuses to guess at `subject`, and says how to end the doubt.
    pub(crate) fn refusal(&self, subject: impl fmt::Display) -> Error {
        Error::new(ErrorKind::UnknownAbi, self.doubt(subject))
    }

    pub(crate) fn doubt(&self, subject: impl fmt::Display) -> String {
        let table::Library { name, variable_stem, .. } = self.library;
        format!(
            "{subject} is uncertain in the loaded {name} (release: {self}). Vendor that release's \
             header into headers/{name}/RELEASE/ and regenerate, or, if it has the ABI of a known \
             release, name that one in {variable_stem}_RELEASE"
        )
    }

    pub(crate) fn lacks(&self, subject: impl fmt::Display) -> Error {
        let name = self.library.name;
        Error::new(
            ErrorKind::NotInRelease,
            format!("{subject} is not in the loaded {name} (release: {self})"),
        )
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |index: ReleaseIndex| self.library.releases[usize::from(index)];
        let (first, last) = (name(self.first), name(self.last));
        match self.standing {
            Standing::Known if self.first == self.last => f.pad(first),
            Standing::Known => f.pad(&format!("{first} to {last}")),
            Standing::MaybeLater => f.pad(&format!("{first} or later")),
            Standing::Later => f.pad(&format!("later than {last}")),
            Standing::Unmatched => f.pad("unknown"),
        }
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Release({} {self})", self.library.name)
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.library.name, it.first, it.last, it.standing);
        key(self) == key(other)
    }
}

impl Eq for Release {}

/// As its `Display` text.
#[cfg(feature = "serde")]
impl serde::Serialize for Release {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
