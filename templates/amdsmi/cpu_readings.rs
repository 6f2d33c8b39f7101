//! The readings of a CPU whose C parameters no rule can describe.

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use bindsmith_runtime::safe::{Call, rejection};
use bindsmith_runtime::table::until;

use super::cpu_answers::if_answered;
use crate::signatures::Function;
use crate::sys::releases::V6_4;
use crate::sys::{amdsmi_io_bw_encoding_t, amdsmi_link_id_bw_type_t};
use crate::units::{Hertz, Millicelsius};
use crate::{Error, Processor, calls};

/// The firmware gives the causes of a limit as the bits of a 16-bit number.
const MAX_CAUSES: usize = 16;

/// The limit on the clock of a CPU's cores, and why it is there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CpuClockLimit {
    /// The limit.
    pub frequency: Hertz,
    /// What sets it, in the library's words, such as `PROCHOT`. They differ between releases.
    pub causes: Vec<String>,
}

/// The temperature of the voltage regulator of one of a CPU's power rails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RailTemperature {
    /// The rail, as [`Processor::cpu_rail_temperature`] numbers them.
    pub rail: u32,
    /// The reading, in whole degrees.
    pub temperature: Millicelsius,
}

/// Which traffic on a CPU's link is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum TrafficDirection {
    /// Reads and writes together.
    Both,
    /// Reads.
    Read,
    /// Writes.
    Write,
}

bindsmith_runtime::variant_names!(displayed TrafficDirection: Both, Read, Write);

impl TrafficDirection {
    fn encoded(self) -> amdsmi_io_bw_encoding_t {
        match self {
            Self::Both => crate::sys::AMDSMI_AGG_BW0,
            Self::Read => crate::sys::AMDSMI_RD_BW0,
            Self::Write => crate::sys::AMDSMI_WR_BW0,
        }
    }
}

fn link_name(name: &str) -> Result<CString, Error> {
    CString::new(name).map_err(|_| rejection("a link's name has a NUL in it".into()))
}

type ReadLink =
    unsafe fn(&Call<'_>, usize, amdsmi_link_id_bw_type_t, *mut u32) -> Result<(), Error>;

/// # CPUs: clocks
impl Processor {
    /// Reads the limit on the clock of a CPU's cores, with its causes.
    ///
    /// Releases: {amdsmi_get_cpu_socket_current_active_freq_limit}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU.
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_cpu_socket_current_active_freq_limit")]
    pub fn active_cpu_clock_limit(&self) -> Result<CpuClockLimit, Error> {
        self.session.precondition(|| self.is_a_cpu())?;
        answerable!(self.active_cpu_clock_limit());
        let call = self.access().call(Function::amdsmi_get_cpu_socket_current_active_freq_limit)?;
        let (mut megahertz, mut causes) = (0, [ptr::null_mut::<c_char>(); MAX_CAUSES]);
        // SAFETY: `self` keeps its handle alive, and `causes` has room for every cause.
        if_answered(unsafe {
            calls::amdsmi_get_cpu_socket_current_active_freq_limit(
                &call,
                self.handle,
                &raw mut megahertz,
                causes.as_mut_ptr(),
            )
        })?;
        let causes = causes.into_iter().take_while(|cause| !cause.is_null());
        // SAFETY: each pointer that the library wrote is to one of its string constants.
        let causes = causes.map(|cause| unsafe { CStr::from_ptr(cause) }.to_string_lossy().into());
        let frequency = Hertz::from_megahertz(megahertz.into());
        Ok(CpuClockLimit { frequency, causes: causes.collect() })
    }
}

/// # CPUs: sensors
impl Processor {
    /// Reads the temperature of the voltage regulator of one of a CPU's power rails, or with `None`
    /// of the hottest. Rails 0 and 1 feed the cores, 2 the SoC, 3 the I/O and 4 the memory's I/O.
    ///
    /// Releases: {amdsmi_get_cpu_svi3_vr_controller_temp}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU.
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_cpu_svi3_vr_controller_temp")]
    pub fn cpu_rail_temperature(&self, rail: Option<u32>) -> Result<RailTemperature, Error> {
        self.session.precondition(|| self.is_a_cpu())?;
        answerable!(self.cpu_rail_temperature(rail));
        let call = self.access().call(Function::amdsmi_get_cpu_svi3_vr_controller_temp)?;
        let (mut is_chosen, mut rail, mut celsius) = (rail.is_some().into(), rail.unwrap_or(0), 0);
        // SAFETY: `self` keeps its handle alive, and each pointer is to a local of its type.
        if_answered(unsafe {
            calls::amdsmi_get_cpu_svi3_vr_controller_temp(
                &call,
                self.handle,
                &raw mut is_chosen,
                &raw mut rail,
                &raw mut celsius,
            )
        })?;
        Ok(RailTemperature { rail, temperature: Millicelsius::new(i64::from(celsius) * 1000) })
    }
}

/// # CPUs: links
impl Processor {
    /// Reads the traffic on one of a CPU's I/O links, reads and writes together, in megabits a
    /// second. Links have names such as `P0` and `G3`, and which exist depends on the CPU.
    ///
    /// Releases: {amdsmi_get_cpu_current_io_bandwidth}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU, or `link` has a NUL.
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_cpu_current_io_bandwidth")]
    pub fn cpu_io_megabits_per_second(&self, link: &str) -> Result<u32, Error> {
        let name = link_name(link)?;
        self.session.precondition(|| self.is_a_cpu())?;
        answerable!(self.cpu_io_megabits_per_second(link));
        let function = Function::amdsmi_get_cpu_current_io_bandwidth;
        let read = calls::amdsmi_get_cpu_current_io_bandwidth;
        self.link_traffic(function, read, &name, TrafficDirection::Both)
    }

    /// Reads the traffic on one of a CPU's links to other CPUs, in megabits a second. Links have
    /// names such as `G0`.
    ///
    /// Releases: {amdsmi_get_cpu_current_xgmi_bw}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if this is not a CPU, or `link` has a NUL.
    /// - `NotSupported` up to 6.4, for any CPU but the first.
    /// - `Busy` if the CPU's firmware is busy, and `Vendor` if the CPU's state forbids the command.
    /// - Any that a call into the library can give.
    #[doc(alias = "amdsmi_get_cpu_current_xgmi_bw")]
    pub fn cpu_xgmi_megabits_per_second(
        &self,
        link: &str,
        direction: TrafficDirection,
    ) -> Result<u32, Error> {
        let name = link_name(link)?;
        self.session.precondition(|| self.is_a_cpu())?;
        answerable!(self.cpu_xgmi_megabits_per_second(link, direction));
        let function = Function::amdsmi_get_cpu_current_xgmi_bw;
        let traffic =
            self.link_traffic(function, calls::amdsmi_get_cpu_current_xgmi_bw, &name, direction);
        match self.session.is_among(&[until(V6_4)], "amdsmi_get_cpu_current_xgmi_bw")? {
            true => self.of_the_first_cpu_alone(traffic),
            false => traffic,
        }
    }

    fn link_traffic(
        &self,
        function: Function,
        read: ReadLink,
        name: &CStr,
        direction: TrafficDirection,
    ) -> Result<u32, Error> {
        let link = amdsmi_link_id_bw_type_t {
            bw_type: direction.encoded(),
            link_name: name.as_ptr().cast_mut(),
        };
        let (call, mut traffic) = (self.access().call(function)?, 0);
        // SAFETY: `self` keeps its handle alive; C only compares the name, and writes one number.
        if_answered(unsafe { read(&call, self.handle, link, &raw mut traffic) })?;
        Ok(traffic)
    }
}
