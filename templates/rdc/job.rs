use std::collections::BTreeMap;
use std::time::Duration;

use bindsmith_runtime::safe::{error, is_held_to};
use bindsmith_runtime::table::since;

use super::watch::microseconds;
use crate::sys::releases::V7_11;
use crate::{Error, ErrorKind, GpuGroup, JobProcess, RdcSession, Usage};

/// The statistics have one row for each GPU number below this, and a higher number overruns them.
const MAX_GPUS: u32 = 16;

/// Collects the GPU usage of a job. It keeps its group alive, and is removed when it is dropped.
#[derive(Debug)]
#[doc(alias = "rdc_job_remove")]
#[must_use = "the job is removed when it is dropped"]
pub struct Job {
    group: GpuGroup,
    id: String,
    gpus: Vec<u32>,
    is_owned: bool,
}

/// What a job has used so far.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct JobStatistics {
    /// The usage of all its GPUs together.
    pub summary: Usage,
    /// The usage of each GPU. A daemon sends only the GPUs whose number is less than the job's GPU
    /// count.
    pub gpus: BTreeMap<u32, Usage>,
    /// The processes that used the GPUs, in releases that record them.
    pub processes: Option<Vec<JobProcess>>,
}

/// What a session remembers about one job.
pub(super) struct JobRecord {
    group: u32,
    /// The GPUs that the job samples. It is empty once the job has stopped.
    busy_gpus: Vec<u32>,
    has_owner: bool,
}

impl GpuGroup {
    /// Starts accounting for a job on the group's GPUs, with a sample once a `period`.
    ///
    /// It fails for a GPU numbered 16 or more, and for a GPU that is in a running job of this
    /// session, since only one of the two jobs would get its samples. It also fails if another
    /// client of the daemon has a job on this group. The daemon then keeps `id`, since removing it
    /// would end the other job.
    ///
    /// Releases: {rdc_job_start_stats}.
    #[doc(alias = "rdc_job_start_stats")]
    pub fn start_job(&self, id: &str, period: Duration) -> Result<Job, Error> {
        self.register_job(id, true, || self.begin_job(id, microseconds(period)))
    }

    /// Takes over a job that was started on this group and detached, perhaps by another process.
    pub fn attach_job(&self, id: &str) -> Result<Job, Error> {
        self.register_job(id, false, || self.0.rdc.job_rows(id).map(drop))
    }

    pub(super) fn stop_jobs(&self) {
        let mut state = self.0.rdc.state();
        for (id, job) in state.jobs.iter_mut().filter(|(_, job)| job.group == self.id()) {
            job.busy_gpus.clear();
            // It may have stopped already.
            let _ = self.0.rdc.stop_job(id);
        }
    }

    fn register_job(
        &self,
        id: &str,
        is_new: bool,
        open: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Job, Error> {
        let refuse = |kind, message| Err(error(kind, "rdc_job_start_stats", message));
        let gpus = self.info()?.gpus;
        if let Some(gpu) = gpus.iter().find(|gpu| **gpu >= MAX_GPUS) {
            let message = format!("GPU {gpu} cannot be in a job: the library has room for 0 to 15");
            return refuse(ErrorKind::InvalidArgument, message);
        }
        let mut state = self.0.rdc.state();
        for (other, job) in &state.jobs {
            if other == id && job.has_owner {
                return refuse(ErrorKind::Conflict, format!("there is a job {id:?} already"));
            }
            if is_new && job.busy_gpus.iter().any(|gpu| gpus.contains(gpu)) {
                return refuse(
                    ErrorKind::Conflict,
                    format!("a GPU is in the running job {other:?}"),
                );
            }
        }
        open()?;
        let has_stopped = !is_new && state.jobs.get(id).is_some_and(|job| job.busy_gpus.is_empty());
        let busy_gpus = if has_stopped { Vec::new() } else { gpus.clone() };
        state.jobs.insert(id.into(), JobRecord { group: self.id(), busy_gpus, has_owner: true });
        Ok(Job { group: self.clone(), id: id.into(), gpus, is_owned: true })
    }
}

impl Job {
    /// The identifier that it was started with.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Reads what the job has used, while it runs or after it has stopped.
    ///
    /// From 7.11 on this is `ErrorKind::NotSupported` for a job on several GPUs, since the library
    /// then reports on the first alone.
    ///
    /// Releases: {rdc_job_get_stats}.
    #[doc(alias = "rdc_job_get_stats")]
    pub fn statistics(&self) -> Result<JobStatistics, Error> {
        let rdc = &self.group.0.rdc;
        if self.gpus.len() > 1 && is_held_to(&rdc.release(), since(V7_11)) {
            let message =
                "this release reports on a job's first GPU alone: start a job for each GPU";
            return Err(error(ErrorKind::NotSupported, "rdc_job_get_stats", message));
        }
        let rows = rdc.job_rows(&self.id)?;
        let sent = if rdc.is_remote() { rows.num_gpus } else { MAX_GPUS };
        let gpus = (0..sent).zip(rows.gpus).filter(|(gpu, _)| self.gpus.contains(gpu)).collect();
        Ok(JobStatistics { summary: rows.summary, gpus, processes: rows.processes })
    }

    /// Stops the sampling. The statistics stay.
    ///
    /// Releases: {rdc_job_stop_stats}.
    #[doc(alias = "rdc_job_stop_stats")]
    pub fn stop(&self) -> Result<(), Error> {
        let rdc = &self.group.0.rdc;
        rdc.stop_job(&self.id)?;
        rdc.state().jobs.entry(self.id.clone()).and_modify(|job| job.busy_gpus.clear());
        Ok(())
    }

    /// Leaves the job and its group in the daemon. [`GpuGroup::attach_job`] finds the job again.
    pub fn detach(mut self) {
        self.is_owned = false;
        self.group.detach();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let rdc = &self.group.0.rdc;
        let mut state = rdc.state();
        if self.is_owned {
            // A drop cannot report a failure.
            let _ = rdc.remove_job(&self.id);
            state.jobs.remove(&self.id);
        } else if let Some(job) = state.jobs.get_mut(&self.id) {
            job.has_owner = false;
        }
    }
}

impl RdcSession {
    /// Stops and removes every job, those of a daemon's other clients too.
    ///
    /// Releases: {rdc_job_remove_all}.
    #[doc(alias = "rdc_job_remove_all")]
    pub fn remove_all_jobs(&self) -> Result<(), Error> {
        let mut state = self.state();
        self.remove_every_job()?;
        state.jobs.retain(|_, job| job.has_owner);
        state.jobs.values_mut().for_each(|job| job.busy_gpus.clear());
        Ok(())
    }
}
