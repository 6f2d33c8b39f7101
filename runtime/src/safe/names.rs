//! An enum's variants as text.

use std::fmt::{self, Debug};

use crate::{Error, ErrorKind};

/// Each variant with its C names, newest first.
pub struct Names<T: 'static>(pub &'static [(T, &'static [&'static str])]);

impl<T: Copy + PartialEq + Debug> Names<T> {
    pub fn of(&self, variant: T) -> &'static [&'static str] {
        self.0.iter().find(|row| row.0 == variant).map_or(&[], |row| row.1)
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
            spellings.any(|it| it.eq_ignore_ascii_case(text))
        };
        self.0.iter().find(|row| row.1.iter().any(fits)).map(|row| row.0).ok_or_else(|| {
            let example = self.0.first().and_then(|row| row.1.first()).unwrap_or(&"");
            Error::new(ErrorKind::InvalidArgument, format!("{text:?} is no name such as {example}"))
        })
    }
}
