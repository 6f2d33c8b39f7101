//! What is known about which release a loaded library is.

use std::fmt;
use std::sync::Mutex;

use crate::detect::{Candidates, Version};
use crate::safe::lock;
use crate::table::{self, Fingerprints, ReleaseIndex, Signature, Trust};
use crate::{Error, ErrorKind};

/// The release of a loaded library, as far as the evidence settles it.
///
/// It displays as `7.0`, `6.0 to 6.1`, `6.1 or 6.3`, `6.4 or later`, `later than 7.0`,
/// `earlier than 6.1` or `unknown`. With several candidates, only what they all agree on is done.
#[derive(Clone, Copy)]
pub struct Release {
    pub(crate) library: &'static table::Library,
    pub(crate) candidates: Candidates,
}

impl Release {
    /// The release's name, if the evidence proves that it is this one and no other.
    pub fn name(&self) -> Option<&'static str> {
        self.candidates.exact(self.known()).map(|index| self.name_of(index))
    }

    /// The known releases and development states whose ABIs the library is held to, oldest first.
    pub fn candidates(&self) -> &'static [&'static str] {
        // The candidates may not be consecutive, so they are no slice of the table. Each distinct
        // list is leaked once and then reused.
        static LISTS: Mutex<Vec<&[&str]>> = Mutex::new(Vec::new());
        let names: Vec<_> = self.indices().map(|index| self.name_of(index)).collect();
        let mut lists = lock(&LISTS);
        lists.iter().copied().find(|list| **list == names).unwrap_or_else(|| {
            let list = &*names.leak();
            lists.push(list);
            list
        })
    }

    fn known(&self) -> &'static Fingerprints<'static> {
        &self.library.fingerprints
    }

    fn name_of(&self, index: ReleaseIndex) -> &'static str {
        self.known().releases[usize::from(index)]
    }

    pub(crate) fn indices(&self) -> impl Iterator<Item = ReleaseIndex> + Clone {
        self.candidates.held_to()
    }

    /// Whether the library is treated as exactly one known ABI, with no call in doubt.
    pub(crate) fn is_settled(&self) -> bool {
        self.candidates.only().is_some() && self.candidates.trusts(self.known(), Trust::KnownOnly)
    }

    /// Whether a signature that is right for all the known candidates can also be trusted in the
    /// unknown releases that the library may be.
    pub(crate) fn trusts(&self, signature: &Signature) -> bool {
        self.candidates.trusts(self.known(), signature.trust)
            && !self.candidates.may_follow_any(signature.unstable_after)
            && !(signature.is_unstable_between_releases && self.may_lie_between_releases())
    }

    /// Whether the library may be an unknown release between two known ones.
    fn may_lie_between_releases(&self) -> bool {
        let newest = self.known().count() - 1;
        self.indices().any(|index| index < newest && self.candidates.may_follow(index))
    }

    /// Takes a user's word for the release, unless the evidence rules it out.
    ///
    /// `NAME@VERSION` says that the build which reports an unlisted version has that release's ABI.
    pub(crate) fn narrowed_to(self, statement: &str) -> Result<Self, Error> {
        let (name, for_version) = match statement.split_once('@') {
            Some((name, version)) if version.starts_with(|c: char| c.is_ascii_digit()) => {
                (name, Version::in_text(version))
            }
            _ => (statement, None),
        };
        let (index, library, reported) =
            (self.find(name)?, self.library.name, self.candidates.version);
        let refuse = |reason: String| {
            let message = format!("{library} was stated to be release {statement}, but {reason}");
            Err(Error::new(ErrorKind::UnknownAbi, message))
        };
        let is_contradicted = match for_version {
            Some(version) => reported.is_some_and(|reported| reported != version),
            None => self.candidates.version_contradicts(self.known(), index),
        };
        match reported {
            _ if !self.indices().any(|candidate| candidate == index) => {
                refuse(format!("the evidence says {self}"))
            }
            Some(version) if is_contradicted => {
                refuse(format!("it reports version {version} (release: {self}). {}", self.advice()))
            }
            _ => Ok(Self { candidates: self.candidates.narrowed_to(index), ..self }),
        }
    }

    /// The release with this name, or else the one of which it is a patch, as 6.4.2 is of 6.4.
    fn find(&self, stated: &str) -> Result<ReleaseIndex, Error> {
        let releases = self.known().releases;
        let is_patched =
            |name: &&&str| stated.strip_prefix(**name).is_some_and(|rest| rest.starts_with('.'));
        let patched = releases.iter().filter(is_patched).max_by_key(|name| name.len());
        let position = |wanted: &str| releases.iter().position(|name| *name == wanted);
        let index = position(stated).or_else(|| position(patched?));
        index.map(|index| index as ReleaseIndex).ok_or_else(|| {
            let (library, all) = (self.library.name, releases.join(", "));
            let message =
                format!("{library} was stated to be release {stated:?}, which is none of {all}");
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }

    /// The error for a `subject` on which the candidates disagree. It says how to settle the release.
    pub(crate) fn refusal(&self, subject: impl fmt::Display) -> Error {
        Error::new(ErrorKind::UnknownAbi, self.doubt(subject))
    }

    pub(crate) fn doubt(&self, subject: impl fmt::Display) -> String {
        let name = self.library.name;
        format!("{subject} is uncertain in the loaded {name} (release: {self}). {}", self.advice())
    }

    fn advice(&self) -> String {
        let table::Library { name, variable_stem, .. } = self.library;
        let unlisted = self.candidates.unlisted_version(self.known());
        let version = unlisted.map(|version| format!("@{version}")).unwrap_or_default();
        format!(
            "Vendor its header into headers/{name}/RELEASE/ and regenerate. Or, only if `bindsmith \
             diff {name} KNOWN RELEASE` then shows no breaking change from a known release, state \
             that one as {variable_stem}_RELEASE=KNOWN{version}"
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
        f.pad(&self.candidates.describe(self.known()))
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Release({} {self})", self.library.name)
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        (self.library.name, self.candidates) == (other.library.name, other.candidates)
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
