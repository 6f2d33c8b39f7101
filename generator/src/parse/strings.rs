//! Decodes string literals, which libclang gives only as it would print them.

use super::clang::Cursor;

/// The elements of the array that a string literal is, with the zeroes at its end.
pub fn units(literal: Cursor) -> Option<Vec<u32>> {
    let (spelling, ty) = (literal.spelling(), literal.ty().canonical());
    let has_short_units = ty.element().size()? == 2;
    let (mut rest, mut units) = (spelling.split_once('"')?.1.strip_suffix('"')?, Vec::new());
    while !rest.is_empty() {
        let number = |start: usize, end: usize, radix| {
            Some((u32::from_str_radix(rest.get(start..end)?, radix).ok()?, end))
        };
        let (unit, length) = match *rest.as_bytes() {
            // Two quotes end a hexadecimal escape that a digit follows.
            [b'"', b'"', ..] => {
                rest = &rest[2..];
                continue;
            }
            [b'\\', b'0'..=b'3', ..] => number(1, 4, 8)?,
            [b'\\', b'u', ..] => number(2, 6, 16)?,
            [b'\\', b'U', ..] => number(2, 10, 16)?,
            [b'\\', b'x', ref digits @ ..] => number(
                2,
                2 + digits.iter().take_while(|digit| digit.is_ascii_hexdigit()).count(),
                16,
            )?,
            [b'\\', letter, ..] => {
                // These escapes stand for the consecutive codes 7 to 13.
                let mut escapes = b"abtnvfr".iter().zip(7..);
                (
                    escapes
                        .find(|(escape, _)| **escape == letter)
                        .map_or(letter.into(), |(_, code)| code),
                    2,
                )
            }
            _ => (rest.as_bytes()[0].into(), 1),
        };
        match char::from_u32(unit).filter(|_| has_short_units) {
            Some(character) => units
                .extend(character.encode_utf16(&mut [0; 2]).iter().map(|half| u32::from(*half))),
            None => units.push(unit),
        }
        rest = rest.get(length..)?;
    }
    // A literal that initialises an array has that array's length, which may be far larger.
    let length = usize::try_from(ty.length()?).ok()?;
    units.resize(length.min(units.len() + MOST_PADDING), 0);
    Some(units)
}

/// No constant is as large as this, so more zeroes would change nothing.
const MOST_PADDING: usize = 1 << 16;

/// The bytes before the zeroes at the end, unless there is a zero among them.
pub fn plain_text(units: &[u32]) -> Option<Vec<u8>> {
    let length = units.iter().rposition(|unit| *unit != 0).map_or(0, |last| last + 1);
    units[..length].iter().map(|unit| u8::try_from(*unit).ok().filter(|byte| *byte != 0)).collect()
}
