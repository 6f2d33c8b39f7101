//! The units and labels of fields.

use std::fmt;

use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, Field, FieldValue, Rdc};

/// The unit of a field's values. It displays as its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Unit {
    /// An amount of memory.
    Bytes,
    /// A running total of data, in the firmware's kilobytes.
    Kilobytes,
    /// A frequency.
    Hertz,
    /// Thousandths of a degree Celsius.
    Millicelsius,
    /// Power.
    Microwatts,
    /// A percentage.
    Percent,
    /// A number of things or events.
    Count,
}

bindsmith_runtime::variant_names! {
    Unit: Bytes["B"], Kilobytes["KB"], Hertz["Hz"], Millicelsius["m°C"], Microwatts["µW"], Percent["%"], Count[""],
}

impl Field {
    /// The field's unit. It is `None` for strings, identifiers and fields whose unit is not
    /// certain.
    pub fn unit(self) -> Option<Unit> {
        let name = self.c_names().first()?;
        Some(match self {
            Self::GpuClock | Self::MemClock => Unit::Hertz,
            Self::GpuTemp | Self::MemoryTemp => Unit::Millicelsius,
            Self::PowerUsage => Unit::Microwatts,
            Self::GpuMemoryUsage | Self::GpuMemoryTotal => Unit::Bytes,
            Self::GpuUtil | Self::GpuMmEncUtil | Self::GpuMmDecUtil => Unit::Percent,
            Self::GpuMemoryActivity => Unit::Percent,
            Self::PcieTx | Self::PcieRx | Self::NumOfComputeUnits => Unit::Count,
            _ if name.ends_with("_PERCENT") => Unit::Percent,
            _ if name.ends_with("_KB") => Unit::Kilobytes,
            _ if name.starts_with("RDC_FI_ECC_") => Unit::Count,
            _ if name.ends_with("_COUNT") || name.ends_with("_NUM") => Unit::Count,
            _ => return None,
        })
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bytes => "B",
            Self::Kilobytes => "KB",
            Self::Hertz => "Hz",
            Self::Millicelsius => "m°C",
            Self::Microwatts => "µW",
            Self::Percent => "%",
            Self::Count => "",
        })
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Double(number) => number.fmt(f),
            Self::String(text) => f.pad(text),
            Self::Unrecognized(_) => f.pad("?"),
        }
    }
}

/// # Fields and their samples
impl Rdc {
    /// The library's short label for a field, such as `GPU_TEMP`, if it knows the field.
    ///
    /// Releases: {field_id_string, get_field_id_from_name}.
    ///
    /// # Errors
    ///
    /// Those of [`field_named`](Self::field_named), except `NotSupported`.
    #[doc(alias = "field_id_string")]
    pub fn label(&self, field: Field) -> Result<Option<String>, Error> {
        answerable!(self.label(field));
        for name in field.c_names() {
            let known = self.field_named(name);
            if !known.as_ref().is_err_and(Error::is_not_supported) && known? == field {
                return self.unchecked_label(field).map(Some);
            }
        }
        Ok(None)
    }

    /// The library gives 0 for a name that it does not know.
    ///
    /// # Errors
    ///
    /// - `NotSupported` if the library knows no field of this name.
    pub(crate) fn if_a_field(
        &self,
        name: &str,
        outcome: Result<Field, Error>,
    ) -> Result<Field, Error> {
        let unknown = || {
            error(
                ErrorKind::NotSupported,
                "get_field_id_from_name",
                format!("there is no field {name:?}"),
            )
        };
        Some(outcome?).filter(|field| !field.c_names().is_empty()).ok_or_else(unknown)
    }
}
