//! Mends what the library reports of a job.

use std::collections::BTreeMap;

use bindsmith_runtime::safe::{error, is_held_to};
use bindsmith_runtime::table::since;

use super::samples::MARKS;
use crate::sys::releases::V7_11;
use crate::{Error, ErrorKind, JobProcess, RdcSession, Statistics, Usage};

/// The statistics have one row for each GPU number below this, and a higher number overruns them.
pub(super) const MAX_GPUS: u32 = 16;

/// What a job has used so far.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct JobStatistics {
    /// The usage of all its GPUs together. A mean is over the GPUs that have samples, and where a
    /// daemon has not sent every GPU, over all of them.
    pub summary: Usage,
    /// The usage of each GPU. A daemon sends only the GPUs whose number is less than the job's GPU
    /// count.
    pub gpus: BTreeMap<u32, Usage>,
    /// The processes that used the GPUs, in releases that record them.
    pub processes: Option<Vec<JobProcess>>,
}

type Reading = fn(&mut Usage) -> &mut Option<Statistics>;

/// All but `pcie_total`, whose summary is a sum.
const AVERAGED: [Reading; 8] = [
    |usage| &mut usage.power_watts,
    |usage| &mut usage.gpu_busy_percent,
    |usage| &mut usage.temperature_celsius,
    |usage| &mut usage.gpu_clock_megahertz,
    |usage| &mut usage.memory_clock_megahertz,
    |usage| &mut usage.memory_used_percent,
    |usage| &mut usage.pcie_tx,
    |usage| &mut usage.pcie_rx,
];

impl RdcSession {
    pub(crate) fn job_statistics(&self, id: &str) -> Result<JobStatistics, Error> {
        answerable!(self.job_statistics(id));
        let rows = self.job_rows(id)?;
        if rows.num_gpus > 1 && is_held_to(&self.release(), since(V7_11)) {
            let message =
                "this release reports on a job's first GPU alone: start a job for each GPU";
            return Err(error(ErrorKind::NotSupported, "rdc_job_get_stats", message));
        }
        let (mut summary, mut processes) = (rows.summary, rows.processes);
        // The rows of other GPUs are never written, and a daemon sends them as garbage.
        let is_written =
            |row: &Usage| row.start_time.is_some() && row.start_time == summary.start_time;
        let mut gpus: BTreeMap<_, _> =
            (0..MAX_GPUS).zip(rows.gpus).filter(|(_, row)| is_written(row)).collect();
        gpus.values_mut().for_each(drop_marks);
        if gpus.len() == rows.num_gpus as usize {
            sum_up(&mut summary, gpus.values().cloned().collect());
        }
        drop_marks(&mut summary);
        // What an old daemon lacks arrives as zero, and it overstates the energy.
        if self.is_daemon_old() {
            processes = None;
            for usage in gpus.values_mut().chain([&mut summary]) {
                (usage.energy_joules, usage.pcie_total) = (None, None);
            }
        }
        Ok(JobStatistics { summary, gpus, processes })
    }

    /// Whether it is a daemon of 6.2 or before, though the library is newer.
    pub(super) fn is_daemon_old(&self) -> bool {
        let (epoch, known) = (self.epoch(), self.state().is_daemon_old);
        if !self.is_remote() || known.is_some() {
            return known == Some(true);
        }
        // Such a daemon lacks this call. If one was lost instead, the epoch has changed.
        let failure = self.smi_version().err().map(|error| error.kind());
        let is_old = failure == Some(ErrorKind::Connection);
        if epoch == self.epoch() && failure != Some(ErrorKind::Timeout) {
            self.state().is_daemon_old = Some(is_old);
        }
        is_old
    }
}

/// Drops the statistics into which a mark for "no value" has gone, or too few samples for its GPUs.
fn drop_marks(usage: &mut Usage) {
    let is_marked = |values: &Statistics| MARKS.contains(&(values.max as i64));
    if usage.power_watts.as_ref().is_some_and(is_marked) {
        usage.energy_joules = None;
    }
    for reading in AVERAGED {
        reading(usage).take_if(|values| is_marked(values) || values.average < values.min);
    }
}

/// The library divides by all GPUs, those without samples too.
fn sum_up(summary: &mut Usage, mut rows: Vec<Usage>) {
    summary.energy_joules = rows
        .iter()
        .map(|row| row.energy_joules)
        .try_fold(0_u64, |sum, joules| sum.checked_add(joules?));
    for reading in AVERAGED {
        let all: Vec<_> = rows.iter_mut().filter_map(|row| reading(row).take()).collect();
        let extremes = all.iter().map(|one| one.min).min().zip(all.iter().map(|one| one.max).max());
        *reading(summary) = extremes.map(|(min, max)| Statistics {
            min,
            max,
            average: (all.iter().map(|one| u128::from(one.average)).sum::<u128>()
                / all.len() as u128) as u64,
            standard_deviation: all.iter().map(|one| one.standard_deviation).sum::<f64>()
                / all.len() as f64,
        });
    }
}
