//! The names of the bits in `Metrics::indep_throttle_status`.

use std::fmt;

use crate::Metrics;

/// The limits that are slowing a GPU.
///
/// The bits and their names are the amdgpu driver's. Each chip has only some of these limits, and a
/// bit that has no name here is kept.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ThrottleReasons(u64);

bitflags::bitflags! {
    impl ThrottleReasons: u64 {
        /// The package's first power limit.
        const PPT0 = 1 << 0;
        /// The package's second power limit.
        const PPT1 = 1 << 1;
        /// The package's third power limit.
        const PPT2 = 1 << 2;
        /// The package's fourth power limit.
        const PPT3 = 1 << 3;
        /// The sustained power limit.
        const SPL = 1 << 4;
        /// The limit on power over a short time.
        const FPPT = 1 << 5;
        /// The limit on power over a longer time.
        const SPPT = 1 << 6;
        /// The same, for an APU alone.
        const SPPT_APU = 1 << 7;

        /// The sustained current of the graphics rail.
        const TDC_GFX = 1 << 16;
        /// The sustained current of the rail for the rest of the chip.
        const TDC_SOC = 1 << 17;
        /// The sustained current of the memory's rail.
        const TDC_MEM = 1 << 18;
        /// The sustained current of the VDD rail.
        const TDC_VDD = 1 << 19;
        /// The sustained current of the CVIP rail.
        const TDC_CVIP = 1 << 20;
        /// The CPU's peak current.
        const EDC_CPU = 1 << 21;
        /// The graphics engine's peak current.
        const EDC_GFX = 1 << 22;
        /// The limit on current that the driver calls APCC.
        const APCC = 1 << 23;

        /// The GPU's temperature.
        const TEMP_GPU = 1 << 32;
        /// The temperature of an APU's cores.
        const TEMP_CORE = 1 << 33;
        /// The memory's temperature.
        const TEMP_MEM = 1 << 34;
        /// The temperature at the chip's edge.
        const TEMP_EDGE = 1 << 35;
        /// The temperature of the chip's hottest spot.
        const TEMP_HOTSPOT = 1 << 36;
        /// The temperature of the rest of the chip.
        const TEMP_SOC = 1 << 37;
        /// The temperature of the graphics rail's regulator.
        const TEMP_VR_GFX = 1 << 38;
        /// The temperature of the regulator for the rest of the chip.
        const TEMP_VR_SOC = 1 << 39;
        /// The temperature of the memory's first regulator.
        const TEMP_VR_MEM0 = 1 << 40;
        /// The temperature of the memory's second regulator.
        const TEMP_VR_MEM1 = 1 << 41;
        /// The coolant's temperature at its first sensor.
        const TEMP_LIQUID0 = 1 << 42;
        /// The coolant's temperature at its second sensor.
        const TEMP_LIQUID1 = 1 << 43;
        /// The first signal that a regulator is too hot.
        const VRHOT0 = 1 << 44;
        /// The second signal that a regulator is too hot.
        const VRHOT1 = 1 << 45;
        /// The CPU's "processor hot" signal.
        const PROCHOT_CPU = 1 << 46;
        /// The graphics engine's "processor hot" signal.
        const PROCHOT_GFX = 1 << 47;

        /// The limit that the driver calls PPM.
        const PPM = 1 << 56;
        /// The limit that the driver calls FIT.
        const FIT = 1 << 57;
    }
}

impl fmt::Debug for ThrottleReasons {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ThrottleReasons(")?;
        bitflags::parser::to_writer(self, &mut *f)?;
        f.write_str(")")
    }
}

/// # Throttling
impl Metrics {
    /// Why the GPU is slowed: [`indep_throttle_status`](Self::indep_throttle_status) as named
    /// flags.
    ///
    /// An empty set means that no limit is reached. It is `None` if the GPU's table lacks the
    /// field, as an MI300's does.
    ///
    /// [`throttle_status`](Self::throttle_status) stays a number, since each chip's firmware gives
    /// its bits other meanings.
    #[inline]
    pub fn throttle_reasons(&self) -> Option<ThrottleReasons> {
        self.indep_throttle_status.map(ThrottleReasons::from_bits_retain)
    }
}
