use bindsmith_runtime::safe::{Decode, Value, error};

use crate::{Error, ErrorKind, GraphicsVersion, Release};

impl Decode for GraphicsVersion {
    fn decode(value: Value<'_>, release: &Release) -> Result<Self, Error> {
        let invalid =
            || error(ErrorKind::InvalidData, "amdsmi_get_gpu_asic_info", "no graphics version");
        Self::from_number(u32::decode(value, release)?).ok_or_else(invalid)
    }

    /// An unknown version counts as missing, so that the rest of a new GPU's description can be
    /// read.
    fn is_missing(value: Value<'_>, release: &Release) -> bool {
        Self::decode(value, release).is_err()
    }
}
