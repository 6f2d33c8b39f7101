//! The two ways in which AMD's programs write a GPU's unique identifier.

/// What a UUID says about its GPU.
#[derive(Clone, Copy)]
pub(super) struct Uuid {
    pub(super) unique_id: u64,
    pub(super) partition: Option<u32>,
}

/// What AMD SMI has in place of the partition, in the releases that name none.
const NO_PARTITION: u64 = 0xff;

impl Uuid {
    /// Reads AMD SMI's form or the ROCm runtime's, `GPU-` and 16 digits, in any case.
    #[inline]
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().strip_prefix("gpu-") {
            Some(digits) => Some(Self { unique_id: hexadecimal(digits, 16)?, partition: None }),
            None => Self::parse_amd_smi_form(text),
        }
    }

    /// The form is `UUppdddd-0000-1000-80UU-UUUUUUUUUUUU`, where `U` is a digit of the unique
    /// identifier, `p` of the partition and `d` of the PCI device identifier.
    #[inline]
    fn parse_amd_smi_form(text: &str) -> Option<Self> {
        let (first, rest) = text.split_once("-0000-1000-80")?;
        let (middle, last) = rest.split_once('-')?;
        let (first, middle) = (hexadecimal(first, 8)?, hexadecimal(middle, 2)?);
        let partition = first >> 16 & 0xff;
        Some(Self {
            unique_id: (first >> 24) << 56 | middle << 48 | hexadecimal(last, 12)?,
            partition: (partition != NO_PARTITION).then_some(partition as u32),
        })
    }
}

/// `from_str_radix` alone would also take a sign, and fewer digits.
#[inline]
fn hexadecimal(text: &str, digits: usize) -> Option<u64> {
    let is_well_formed = text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    u64::from_str_radix(text, 16).ok().filter(|_| is_well_formed)
}
