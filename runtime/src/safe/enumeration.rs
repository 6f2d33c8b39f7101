//! Translates enums and flags, by name, to and from the loaded release's numbers.

use std::fmt::Debug;

use super::{Decode, Value, Verdict, if_equal, verdict};
use crate::table::Span;
use crate::{Error, ErrorKind, Release};

/// Each variant of a Rust enum, or each flag, with its number in C, release by release.
pub struct Variants<T: 'static>(pub &'static [(T, Span, i128)]);

impl<T: Copy + PartialEq + Debug> Variants<T> {
    /// The variant's number in C, if every candidate release agrees on it.
    pub fn encode(&self, variant: T, release: &Release) -> Result<i128, Error> {
        let rows = self.0.iter().filter(|(listed, ..)| *listed == variant);
        let numbers = rows.map(|&(_, releases, number)| (releases, number));
        match verdict(release, numbers, if_equal) {
            Verdict::Agreed(number) => Ok(number),
            Verdict::Absent if self.0.iter().all(|(listed, ..)| *listed != variant) => {
                Err(Error::new(
                    ErrorKind::InvalidArgument,
                    format!("{variant:?} is never sent to the library"),
                ))
            }
            Verdict::Absent => Err(release.lacks(format_args!("the value {variant:?}"))),
            Verdict::Disputed => Err(release.refusal(format_args!("the number of {variant:?}"))),
        }
    }

    /// The variant that a number stands for, or else `unrecognized` with the number.
    pub fn decode(
        &self,
        value: Value<'_>,
        release: &Release,
        unrecognized: fn(i64) -> T,
    ) -> Result<T, Error> {
        if let Value::Text(_) = value {
            return self.variant_named(&String::decode(value, release)?);
        }
        let number = value.integer()?;
        // The cast keeps all 64 bits of an unsigned enum.
        Ok(self.find(number, release).unwrap_or_else(|| unrecognized(number as i64)))
    }

    /// The variant whose name the library gave as text.
    fn variant_named(&self, text: &str) -> Result<T, Error> {
        let is_named = |variant: &T| format!("{variant:?}").eq_ignore_ascii_case(text.trim());
        self.0.iter().map(|&(variant, ..)| variant).find(is_named).ok_or_else(|| {
            let text: String = text.chars().take(64).collect();
            Error::new(
                ErrorKind::InvalidData,
                format!("the library gave the unknown name {text:?}"),
            )
        })
    }

    /// The variant that has this number. A candidate release that lacks the number cannot have sent
    /// it, so only the other candidates must agree.
    pub(super) fn find(&self, number: i128, release: &Release) -> Option<T> {
        let mut meanings = release.indices().filter_map(|index| {
            let mut rows = self.0.iter().filter(|(.., listed)| *listed == number);
            rows.find(|(_, releases, _)| releases.contains(index)).map(|&(variant, ..)| variant)
        });
        let first = meanings.next()?;
        meanings.all(|other| other == first).then_some(first)
    }
}

/// Moves each named bit to where the Rust type has it, and keeps the bits that have no name.
pub fn decode_flags(
    flags: &Variants<u64>,
    value: Value<'_>,
    release: &Release,
) -> Result<u64, Error> {
    let named = flags.0.iter().fold(0, |all, (flag, ..)| all | flag);
    let bits = value.integer()? as u64;
    each_bit(bits).try_fold(0, |all, bit| match flags.find(bit.into(), release) {
        Some(flag) => Ok(all | flag),
        // The Rust type has a flag at this bit, which the library may not mean.
        None if named & bit != 0 => Err(release.refusal(format_args!("the flag {bit:#x}"))),
        None => Ok(all | bit),
    })
}

/// Converts flags to the loaded release's bits. It fails if the release lacks one of them.
pub fn encode_flags(flags: &Variants<u64>, bits: u64, release: &Release) -> Result<i128, Error> {
    each_bit(bits).try_fold(0, |all, bit| Ok(all | flags.encode(bit, release)?))
}

#[inline]
pub fn each_bit(bits: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS).map(|shift| 1 << shift).filter(move |bit| bits & bit != 0)
}
