use std::mem::offset_of;
use std::ptr;

use bindsmith_runtime::safe::{Buffer, Call, error};

use crate::signatures::Function;
use crate::sys::{self, amdsmi_cper_hdr_t as Header};
use crate::{AmdSmi, Error, ErrorKind, Processor, Severity, calls};

const NAME: &str = "amdsmi_get_gpu_cper_entries";
/// The two numbers that this status has had. No release uses either for another status.
const MORE_DATA: [i64; 2] =
    [sys::v6_4::AMDSMI_STATUS_MORE_DATA.0 as i64, sys::AMDSMI_STATUS_MORE_DATA.0 as i64];
const PAGE_BYTES: usize = 4 << 20;
const PAGE_RECORDS: usize = 256;
/// Bounds the paging loop. The driver's ring buffer holds far fewer pages.
const MAX_PAGES: usize = 64;

/// A hardware error, as a Common Platform Error Record of the UEFI specification.
#[derive(Clone, Debug, Default, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ErrorRecord {
    severity: Severity,
    bytes: Vec<u8>,
    /// The library follows the offsets in a record unchecked, so it gets back only its own.
    #[cfg_attr(feature = "serde", serde(skip))]
    is_from_library: bool,
}

impl PartialEq for ErrorRecord {
    fn eq(&self, other: &Self) -> bool {
        (self.severity, &self.bytes) == (other.severity, &other.bytes)
    }
}

impl ErrorRecord {
    /// A record for a test. `bytes` starts with its header.
    pub fn new(severity: Severity, bytes: Vec<u8>) -> Self {
        Self { severity, bytes, is_from_library: false }
    }

    /// How severe the error is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The whole record, including its header.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// # Records of hardware errors
impl Processor {
    /// Reads the driver's records of errors of these severities, oldest first. It needs root.
    ///
    /// Releases: {amdsmi_get_gpu_cper_entries}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if a severity is `Unrecognized`.
    /// - `InvalidData` if a record lies outside its buffer, the records do not end, or a file that
    ///   describes the board cannot be read.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_gpu_cper_entries")]
    pub fn error_records(&self, severities: &[Severity]) -> Result<Vec<ErrorRecord>, Error> {
        if severities.iter().any(|severity| matches!(severity, Severity::Unrecognized(_))) {
            return Err(error(ErrorKind::InvalidArgument, NAME, "a severity is `Unrecognized`"));
        }
        answerable!(self.error_records(severities));
        // The library reads the board's serial number as `board_info` does.
        let board = &["product_name", "product_number", "serial_number", "fru_id", "manufacturer"];
        let call = self.access().reading(board).call(Function::amdsmi_get_gpu_cper_entries)?;
        let (mut mask, mut cursor, mut records) = (0_u32, 0_u64, Vec::new());
        for severity in severities {
            mask |= 1 << call.encode::<u32>(*severity)?;
        }
        for _ in 0..MAX_PAGES {
            let (mut page, mut starts) = (Buffer::new(PAGE_BYTES), [ptr::null_mut(); PAGE_RECORDS]);
            let (mut size, mut count) = (PAGE_BYTES as u64, PAGE_RECORDS as u64);
            let (data, headers) = (page.as_mut_ptr().cast(), starts.as_mut_ptr());
            // SAFETY: each buffer has room for the length that is passed with it.
            let outcome = unsafe {
                let (size, count, cursor) = (&raw mut size, &raw mut count, &raw mut cursor);
                calls::amdsmi_get_gpu_cper_entries(
                    &call,
                    self.handle,
                    mask,
                    data,
                    size,
                    headers,
                    count,
                    cursor,
                )
            };
            let has_more = match outcome {
                Err(error) if error.status().is_some_and(|status| MORE_DATA.contains(&status)) => {
                    true
                }
                outcome => outcome.map(|()| false)?,
            };
            for start in starts.iter().take(count.try_into().unwrap_or(usize::MAX)) {
                let rest = page.bytes()[..PAGE_BYTES].get(start.addr().wrapping_sub(data.addr())..);
                records.push(record(&call, rest.unwrap_or_default())?);
            }
            if !has_more {
                return Ok(records);
            }
        }
        Err(error(ErrorKind::InvalidData, NAME, "the library's records do not end"))
    }
}

/// Parses the record at the start of `bytes`.
fn record(call: &Call<'_>, bytes: &[u8]) -> Result<ErrorRecord, Error> {
    let word = |offset| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?));
    let length = word(offset_of!(Header, record_length)).map(|length| length as usize);
    let whole = length
        .filter(|length| *length >= size_of::<Header>())
        .and_then(|length| bytes.get(..length));
    let (whole, severity) = whole
        .zip(word(offset_of!(Header, error_severity)))
        .ok_or_else(|| error(ErrorKind::InvalidData, NAME, "a record lies outside its buffer"))?;
    Ok(ErrorRecord { severity: call.decode(severity)?, bytes: whole.into(), is_from_library: true })
}

/// # Records of hardware errors
impl AmdSmi {
    /// Finds the numbers by which AMD's service manuals know the faults in a record.
    ///
    /// Releases: {amdsmi_get_afids_from_cper}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if the library did not read the record itself, as for one from
    ///   [`ErrorRecord::new`] or one that was deserialised. A fake takes any record.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_afids_from_cper")]
    pub fn fault_ids(&self, record: &ErrorRecord) -> Result<Vec<u64>, Error> {
        answerable!(self.fault_ids(record));
        if !record.is_from_library && !self.session.is_fake() {
            let message = "the library can parse only a record that it has read itself";
            return Err(error(ErrorKind::InvalidArgument, "amdsmi_get_afids_from_cper", message));
        }
        self.afids(&record.bytes)
    }
}
