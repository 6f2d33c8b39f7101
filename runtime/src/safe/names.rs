//! An enum's variants as text.

use std::fmt::{self, Debug};

use crate::{Error, ErrorKind};

/// Each variant with its C names, newest first.
pub struct Names<T: 'static>(pub &'static [(T, &'static [&'static str])]);

impl<T: Copy + PartialEq + Debug> Names<T> {
    pub fn of(&self, variant: T) -> &'static [&'static str] {
        self.0.iter().find(|(listed, _)| *listed == variant).map_or(&[], |&(_, names)| names)
    }

    pub fn write(&self, variant: T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.of(variant) {
            [name, ..] => f.pad(name),
            [] => f.pad(&format!("{variant:?}")),
        }
    }

    pub fn parse(&self, text: &str, prefix: &str) -> Result<T, Error> {
        let fits = |name: &&str| {
            let mut spellings = [Some(*name), name.strip_prefix(prefix)].into_iter().flatten();
            spellings.any(|spelling| spelling.eq_ignore_ascii_case(text))
        };
        let found = self.0.iter().find(|(_, names)| names.iter().any(fits));
        found.map(|&(variant, _)| variant).ok_or_else(|| {
            let example = self.0.first().and_then(|(_, names)| names.first()).unwrap_or(&"");
            Error::new(ErrorKind::InvalidArgument, format!("{text:?} is no name such as {example}"))
        })
    }
}
