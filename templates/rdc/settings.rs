use bindsmith_runtime::safe::error;
use bindsmith_runtime::table::ALL;

use super::history::none_if_not_found;
use crate::signatures::Function;
use crate::units::{Hertz, Microwatts};
use crate::{Error, ErrorKind, GpuGroup, RawSetting, RdcSession, SettingKind, calls, sys};

/// The library takes megahertz and watts, which are a million times the units here.
const UNIT_SCALE: u64 = 1_000_000;

/// A limit that the library writes to the hardware, and rewrites each minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Setting {
    /// The highest graphics clock, in whole megahertz.
    GraphicsClockLimit(Hertz),
    /// The highest memory clock, in whole megahertz.
    MemoryClockLimit(Hertz),
    /// The highest power, in whole watts.
    PowerLimit(Microwatts),
}

impl GpuGroup {
    /// Puts a setting in force on the group's GPUs. Any failure is the library's "unknown error".
    ///
    /// It is cleared when the group is destroyed, or its embedded session ends.
    ///
    /// Releases: {rdc_config_set}, which includes 6.4.
    #[doc(alias = "rdc_config_set")]
    pub fn set(&self, setting: Setting) -> Result<(), Error> {
        let (kind, number) = match setting {
            Setting::GraphicsClockLimit(clock) => (SettingKind::GfxClockLimit, clock.get()),
            Setting::MemoryClockLimit(clock) => (SettingKind::MemoryClockLimit, clock.get()),
            Setting::PowerLimit(power) => (SettingKind::PowerLimit, power.get()),
        };
        let mut state = self.0.rdc.state();
        let call = self.session().call(Function::rdc_config_set)?;
        let setting = sys::rdc_config_setting_t {
            type_: sys::rdc_config_type_t(call.encode(kind)?),
            target_value: call.encode_scaled(number, &[(ALL, UNIT_SCALE)])?,
        };
        // SAFETY: the handle is live.
        unsafe { calls::rdc_config_set(&call, self.rdc_handle_t(), self.id(), setting) }?;
        state.configured.insert(self.id());
        Ok(())
    }

    /// Lists the settings that are in force.
    ///
    /// Releases: {rdc_config_get}, which includes 6.4.
    #[doc(alias = "rdc_config_get")]
    pub fn settings(&self) -> Result<Vec<Setting>, Error> {
        let setting = |raw: RawSetting| match (raw.kind, raw.target_value.checked_mul(UNIT_SCALE)) {
            (SettingKind::GfxClockLimit, Some(hertz)) => {
                Ok(Setting::GraphicsClockLimit(Hertz::new(hertz)))
            }
            (SettingKind::MemoryClockLimit, Some(hertz)) => {
                Ok(Setting::MemoryClockLimit(Hertz::new(hertz)))
            }
            (SettingKind::PowerLimit, Some(microwatts)) => {
                Ok(Setting::PowerLimit(Microwatts::new(microwatts)))
            }
            _ => Err(error(
                ErrorKind::InvalidData,
                "rdc_config_get",
                format!("the library gave {raw:?}"),
            )),
        };
        let listed = none_if_not_found(self.raw_settings())?;
        listed.into_iter().flat_map(|list| list.settings).map(setting).collect()
    }

    /// Ends the group's settings. The GPUs go back to their defaults, and not to what they had before.
    ///
    /// Releases: {rdc_config_clear}, which includes 6.4.
    #[doc(alias = "rdc_config_clear")]
    pub fn clear_settings(&self) -> Result<(), Error> {
        let mut state = self.0.rdc.state();
        self.clear_config().map(|()| _ = state.configured.remove(&self.id()))
    }
}

impl RdcSession {
    /// Clears every group's settings, and returns whether all were cleared.
    pub(super) fn clear_all_settings(&self) -> bool {
        let groups = self.state().configured.clone();
        groups.into_iter().filter(|id| self.borrow_gpu_group(*id).clear_settings().is_err()).count()
            == 0
    }
}
