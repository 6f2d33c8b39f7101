//! The errors of finding and selecting GPUs.

use std::fmt;

use crate::{PciAddress, PciPattern, Source};

/// Why no GPU was found, or why one could not be selected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No library lists a GPU.
    #[non_exhaustive]
    NoGpu {
        /// Each library that was tried, with its error, or with `None` if it works but lists no
        /// GPU.
        tried: Vec<(Source, Option<rocm_smi::Error>)>,
    },
    /// No GPU matches a pattern.
    #[non_exhaustive]
    NoMatch {
        /// What was asked for.
        pattern: PciPattern,
        /// The addresses of the GPUs that are present.
        present: Vec<PciAddress>,
    },
    /// Several GPUs match a pattern.
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        pattern: PciPattern,
        /// The addresses of the GPUs that match.
        fitting: Vec<PciAddress>,
    },
    /// This text is not a valid [`PciPattern`].
    BadAddress(String),
    /// This text is not the name of a [`Source`].
    BadSource(String),
}

fn listed<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGpu { tried } => {
                f.write_str("no AMD GPU was found")?;
                tried.iter().try_for_each(|(source, failure)| {
                    let text =
                        failure.as_ref().map_or("it lists no GPU".into(), ToString::to_string);
                    let first_line = text.lines().next().unwrap_or_default();
                    write!(f, "\n  {source}: {}", first_line.trim_end_matches(". Tried:"))
                })
            }
            Self::NoMatch { pattern, present } => {
                write!(f, "there is no GPU at {pattern}, only at {}", listed(present))
            }
            Self::Ambiguous { pattern, fitting } => {
                write!(f, "{pattern} is ambiguous: it fits {}", listed(fitting))
            }
            Self::BadAddress(text) => {
                write!(f, "{text:?} is no PCI address such as 0000:03:00.0 or 03:00")
            }
            Self::BadSource(text) => write!(f, "{text:?} is none of {}", listed(Source::ALL)),
        }
    }
}

impl std::error::Error for Error {}
