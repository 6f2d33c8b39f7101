use std::collections::BTreeMap;

use crate::RawSensors;
use crate::sys::*;
use crate::units::{Hertz, Microwatts, Millicelsius, Millivolts, Percent, Rpm};

/// One reading of an adapter's sensors. A sensor that is absent, or has an impossible value, is
/// `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "ADLPMLogDataOutput")]
pub struct Sensors {
    /// The graphics clock.
    pub graphics_clock: Option<Hertz>,
    /// The memory clock.
    pub memory_clock: Option<Hertz>,
    /// The temperature at the edge of the die.
    pub edge_temperature: Option<Millicelsius>,
    /// The temperature at its hottest spot.
    pub hotspot_temperature: Option<Millicelsius>,
    /// How fast the fan turns.
    pub fan_rpm: Option<Rpm>,
    /// The fan's speed as a percentage of its maximum.
    pub fan_percent: Option<Percent>,
    /// How busy the graphics engines are.
    pub graphics_activity: Option<Percent>,
    /// How busy the memory is.
    pub memory_activity: Option<Percent>,
    /// The graphics voltage.
    pub graphics_voltage: Option<Millivolts>,
    /// The power of the chip alone.
    pub asic_power: Option<Microwatts>,
    /// The power of the whole board, which newer GPUs report in place of `asic_power`.
    pub board_power: Option<Microwatts>,
    /// The PCIe lanes in use.
    pub pcie_width: Option<u32>,
    /// Every sensor of the adapter, by its number in `sys::ADL_PMLOG_SENSORS`. The fields above are
    /// the sensors with a known unit. The meaning of sensors 52 to 72 depends on the driver.
    pub raw: BTreeMap<u32, i32>,
}

impl Sensors {
    pub(super) fn new(table: RawSensors) -> Self {
        let supported = (0..).zip(table.sensors).filter(|(_, sensor)| sensor.supported);
        let raw: BTreeMap<u32, i32> = supported.map(|(id, sensor)| (id, sensor.value)).collect();
        let signed = |sensor: ADL_PMLOG_SENSORS| raw.get(&sensor.0).copied();
        let unsigned = |sensor| u32::try_from(signed(sensor)?).ok();
        // Some drivers report an activity of 65535.
        let percent = |sensor| {
            unsigned(sensor).filter(|value| *value <= 100).map(|value| Percent::new(value.into()))
        };
        Self {
            graphics_clock: unsigned(ADL_PMLOG_CLK_GFXCLK).map(Hertz::from_megahertz),
            memory_clock: unsigned(ADL_PMLOG_CLK_MEMCLK).map(Hertz::from_megahertz),
            edge_temperature: signed(ADL_PMLOG_TEMPERATURE_EDGE).map(Millicelsius::from_celsius),
            hotspot_temperature: signed(ADL_PMLOG_TEMPERATURE_HOTSPOT)
                .map(Millicelsius::from_celsius),
            fan_rpm: unsigned(ADL_PMLOG_FAN_RPM).map(|speed| Rpm::new(speed.into())),
            fan_percent: percent(ADL_PMLOG_FAN_PERCENTAGE),
            graphics_activity: percent(ADL_PMLOG_INFO_ACTIVITY_GFX),
            memory_activity: percent(ADL_PMLOG_INFO_ACTIVITY_MEM),
            graphics_voltage: signed(ADL_PMLOG_GFX_VOLTAGE)
                .map(|voltage| Millivolts::new(voltage.into())),
            asic_power: unsigned(ADL_PMLOG_ASIC_POWER).map(Microwatts::from_watts),
            board_power: unsigned(ADL_PMLOG_BOARD_POWER).map(Microwatts::from_watts),
            pcie_width: unsigned(ADL_PMLOG_BUS_LANES).filter(|lanes| *lanes > 0),
            raw,
        }
    }
}
