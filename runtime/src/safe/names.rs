//! An enum's variants as text.

use std::fmt::{self, Debug};

use crate::{Error, ErrorKind};

/// Each variant with its other names. If those are its C names, the newest is first.
pub struct Names<T: 'static>(pub &'static [(T, &'static [&'static str])]);

impl<T: Copy + PartialEq + Debug> Names<T> {
    pub fn all(&self) -> impl Iterator<Item = T> + use<T> {
        self.0.iter().map(|&(variant, _)| variant)
    }

    pub fn of(&self, variant: T) -> &'static [&'static str] {
        self.0.iter().find(|(listed, _)| *listed == variant).map_or(&[], |&(_, names)| names)
    }

    /// Writes the first of the variant's other names.
    pub fn write(&self, variant: T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.of(variant) {
            [name, ..] => f.pad(name),
            [] => Self::write_variant(variant, f),
        }
    }

    pub fn write_variant(variant: T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{variant:?}"))
    }

    /// Takes a variant's own name, also as `snake_case` or `kebab-case`, or another of its names
    /// with or without `prefix`. Case counts only where two variants differ in nothing else.
    pub fn parse(&self, text: &str, prefix: &str) -> Result<T, Error> {
        let own_name = |variant: &T| format!("{variant:?}");
        let is_other_name = |variant: &T| {
            let spellings =
                self.of(*variant).iter().flat_map(|name| [Some(*name), name.strip_prefix(prefix)]);
            spellings.flatten().any(|spelling| spelling.eq_ignore_ascii_case(text))
        };
        let letters = text.replace(['_', '-'], "");
        let found = (self.all().find(|variant| own_name(variant) == text))
            .or_else(|| self.all().find(is_other_name))
            .or_else(|| {
                self.all().find(|variant| own_name(variant).eq_ignore_ascii_case(&letters))
            });
        found.ok_or_else(|| {
            let examples: Vec<_> = self.all().take(8).map(|variant| own_name(&variant)).collect();
            let message = format!("{text:?} is no name such as {}", examples.join(", "));
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }
}

/// Gives a hand-written enum `all` and `FromStr`, and after `displayed` also `Display`, as a
/// generated enum has them. A variant may have other names, in brackets.
#[doc(hidden)]
#[macro_export]
macro_rules! variant_names {
    (displayed $name:ident: $($rest:tt)*) => {
        $crate::variant_names!($name: $($rest)*);

        /// As the variant's name.
        impl ::std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                $crate::safe::Names::write_variant(*self, f)
            }
        }
    };
    ($name:ident: $($variant:ident $([$($other:literal),*])?),* $(,)?) => {
        impl $name {
            const NAMES: $crate::safe::Names<Self> = $crate::safe::Names(&[$((Self::$variant, &[$($($other),*)?])),*]);

            /// Every variant that has a name.
            #[inline]
            pub fn all() -> impl Iterator<Item = Self> {
                Self::NAMES.all()
            }
        }

        /// From the variant's name in any case, or from what it displays as.
        impl ::std::str::FromStr for $name {
            type Err = $crate::Error;

            #[inline]
            fn from_str(text: &str) -> Result<Self, $crate::Error> {
                Self::NAMES.parse(text, "")
            }
        }
    };
}
