//! Reads whole integers of any width with the same few instructions, on a little-endian target.

/// How the integers of one field or array are stored.
#[derive(Clone, Copy)]
pub(super) struct Integers {
    /// How many bits of a 64-bit word the integer does not use.
    unused_bits: u32,
    is_signed: bool,
    factor: u64,
    /// The values that mean "no value", shifted into a word's high bits. A single marker is stored
    /// twice.
    markers: Option<[u64; 2]>,
}

impl Integers {
    #[inline]
    pub(super) fn new(
        size: usize,
        is_signed: bool,
        factor: u64,
        markers: [Option<i128>; 2],
    ) -> Self {
        let unused_bits = 64 - 8 * size as u32;
        let [a, b] = markers;
        let markers = a
            .or(b)
            .zip(b.or(a))
            .map(|(a, b)| [(a as u64) << unused_bits, (b as u64) << unused_bits]);
        Self { unused_bits, is_signed, factor, markers }
    }

    /// Whether all ones means "no value", and every byte of `bytes` is all ones.
    #[inline]
    pub(super) fn are_all_missing(self, bytes: &[u8]) -> bool {
        let (mut words, ones) = (bytes.chunks_exact(8), [u8::MAX; 8]);
        self.in_word(ones).is_none()
            && words.all(|word| word == ones)
            && words.remainder().iter().all(|byte| *byte == u8::MAX)
    }

    /// Reads the integer at the start of `bytes`, scaled to the Rust type's unit. `None` if it is a
    /// marker, or if `bytes` is too short.
    pub(super) fn read(self, bytes: &[u8]) -> Option<i128> {
        let (mut word, size) = ([0; 8], 8 - self.unused_bits as usize / 8);
        match bytes.first_chunk() {
            Some(whole) => word = *whole,
            None => word[..size].copy_from_slice(bytes.get(..size)?),
        }
        self.in_word(word)
    }

    /// Like [`Self::read`], from a whole word whose first bytes are the integer.
    #[inline]
    pub(super) fn in_word(self, word: [u8; 8]) -> Option<i128> {
        let high = u64::from_le_bytes(word) << self.unused_bits;
        // A unit's factor is far below 2^63, so neither product overflows.
        match (self.markers, self.is_signed) {
            (Some([a, b]), _) if high == a || high == b => None,
            (_, true) => {
                Some(i128::from(high as i64 >> self.unused_bits) * i128::from(self.factor))
            }
            (_, false) => Some(i128::from(high >> self.unused_bits) * i128::from(self.factor)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Integers;

    #[test]
    fn width_sign_factor_and_markers_are_kept() {
        let of = |size, is_signed, marker| Integers::new(size, is_signed, 10, [None, marker]);
        let bytes = [0xfe, 0xff, 1, 0, 0, 0, 0, 0x80];
        assert_eq!(of(2, true, None).read(&bytes), Some(-20));
        assert_eq!(of(2, false, None).read(&bytes[..2]), Some(655_340));
        assert_eq!(of(8, false, None).read(&bytes), Some(0x8000_0000_0001_fffe * 10));
        assert_eq!(of(2, true, Some(-2)).read(&bytes), None);
        let ones = [[0xff; 9].as_slice(), &[0]].concat();
        assert!(of(1, false, Some(255)).are_all_missing(&ones[..9]));
        assert!(!of(1, false, Some(255)).are_all_missing(&ones));
        assert!(!of(1, true, Some(127)).are_all_missing(&ones[..9]));
        assert_eq!(of(4, true, None).read(&bytes[..3]), None);
    }
}
