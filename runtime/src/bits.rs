//! Bit-fields, as little-endian targets store them.

/// The `width` bits at bit `offset` of `bytes`, sign-extended if `is_signed`.
pub fn get(bytes: &[u8], offset: usize, width: usize, is_signed: bool) -> i128 {
    let bit = |at: usize| bytes.get(at / 8).map_or(0, |byte| i128::from(byte >> (at % 8) & 1));
    let value = (0..width).fold(0, |value, index| value | bit(offset + index) << index);
    let spare = 128 - width.max(1);
    if is_signed { value << spare >> spare } else { value }
}

/// Stores the low `width` bits of `value` at bit `offset` of `bytes`.
pub fn set(bytes: &mut [u8], offset: usize, width: usize, value: i128) {
    for (index, at) in (offset..offset + width).enumerate() {
        if let Some(byte) = bytes.get_mut(at / 8) {
            *byte = *byte & !(1 << (at % 8)) | ((value >> index & 1) as u8) << (at % 8);
        }
    }
}
