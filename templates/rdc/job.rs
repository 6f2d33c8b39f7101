//! Jobs, which account for the use of some GPUs.

use std::time::Duration;

use bindsmith_runtime::safe::error;

use super::job_statistics::MAX_GPUS;
use super::session_state::Owner;
use super::watch::microseconds;
use crate::{Error, ErrorKind, GpuGroup, JobStatistics, RdcSession};

/// Collects the GPU usage of a job. It keeps its group alive, and is removed when it is dropped.
///
/// It is stale once its [group](GpuGroup) is.
#[derive(Debug)]
#[must_use = "the job is removed when it is dropped"]
pub struct Job {
    group: GpuGroup,
    id: String,
    owner: Owner,
    is_detached: bool,
}

/// What a session remembers about one job.
pub(super) struct JobRecord {
    pub(super) group: u32,
    /// The GPUs that the job samples. It is empty once the job has stopped.
    busy_gpus: Vec<u32>,
    owner: Option<Owner>,
    sees_processes: bool,
}

fn refusal(kind: ErrorKind, message: String) -> Error {
    error(kind, "rdc_job_start_stats", message)
}

/// # Jobs
impl GpuGroup {
    /// Starts accounting for a job on the group's GPUs, with a sample once a `period`.
    ///
    /// Without `CAP_DAC_OVERRIDE` the job lists no processes.
    ///
    /// Releases: {rdc_job_start_stats}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if the group has a GPU numbered 16 or more.
    /// - `NotFound` if the group has no GPU.
    /// - `Conflict` if a running job or a [`Job`] of this session has this `id`.
    /// - `Conflict` if a GPU is in a running job of this session, since only one of the two jobs
    ///   would get its samples.
    /// - `Conflict` if another client of the daemon has a job on this group. The daemon then keeps
    ///   `id`, since removing it would end the other job.
    /// - Any that a call on a group can give; see [`info`](Self::info).
    ///
    /// # Examples
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # for _ in 0..2 { fake.add_device(); }
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.start_embedded(rocm_rdc::Mode::Manual)?;
    /// let group = rdc.create_gpu_group("training", &[1])?;
    /// let job = group.start_job("run-17", Duration::from_secs(1))?;
    /// // The work runs here.
    /// job.stop()?;
    /// assert!(job.statistics()?.gpus.contains_key(&1));
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    #[doc(alias = "rdc_job_start_stats")]
    pub fn start_job(&self, id: &str, period: Duration) -> Result<Job, Error> {
        let rdc = &self.0.rdc;
        let job = self.register_job(id, true, || {
            let started = match self.begin_job(id, microseconds(period)) {
                Ok(()) => Ok(true),
                // The job has started, and only its last step failed: to listen for processes.
                Err(error) if error.kind() == ErrorKind::Permission => {
                    rdc.job_rows(id).map(|_| false).or(Err(error))
                }
                Err(error) if error.kind() == ErrorKind::Vendor => Err(error),
                Err(error) => return Err(error),
            };
            // Another thread or client may have added a member that the statistics have no row for.
            let checked =
                started.and_then(|sees_processes| self.job_members().and(Ok(sees_processes)));
            checked.inspect_err(|_| _ = rdc.uncorrected_remove_job(id))
        })?;
        rdc.precede_exit_handlers_of([None]);
        Ok(job)
    }

    /// Takes over a job that was started on this group and detached, perhaps by another process.
    ///
    /// # Errors
    ///
    /// - `NotFound` if there is no job with this `id`.
    /// - `Conflict` if a [`Job`] of this session has it already.
    /// - `InvalidArgument` if the group has a GPU numbered 16 or more.
    /// - Any that a call on a group can give; see [`info`](Self::info).
    pub fn attach_job(&self, id: &str) -> Result<Job, Error> {
        self.register_job(id, false, || self.0.rdc.job_rows(id).map(|_| true))
    }

    pub(super) fn stop_jobs(&self) {
        let mut state = self.0.rdc.state();
        for (id, job) in state.jobs.iter_mut().filter(|(_, job)| job.group == self.id()) {
            job.busy_gpus.clear();
            // It may have stopped already.
            let _ = self.0.rdc.uncorrected_stop_job(id);
        }
    }

    fn job_members(&self) -> Result<Vec<u32>, Error> {
        let gpus = self.0.read_identity()?.gpus;
        let Some(gpu) = gpus.iter().find(|gpu| **gpu >= MAX_GPUS) else { return Ok(gpus) };
        let message = format!("GPU {gpu} cannot be in a job: the library has room for 0 to 15");
        Err(refusal(ErrorKind::InvalidArgument, message))
    }

    /// `open` says whether the job sees processes.
    fn register_job(
        &self,
        id: &str,
        is_new: bool,
        open: impl FnOnce() -> Result<bool, Error>,
    ) -> Result<Job, Error> {
        let (rdc, gpus) = (&self.0.rdc, self.0.check().and_then(|()| self.job_members())?);
        let mut state = rdc.state();
        // A restart or another client may have removed a job.
        let is_gone =
            |id: &str| rdc.job_rows(id).is_err_and(|error| error.kind() == ErrorKind::NotFound);
        state.jobs.retain(|id, _| !(rdc.is_remote() && is_gone(id)));
        for (other, job) in &state.jobs {
            if other == id && job.owner.is_some() {
                return Err(refusal(ErrorKind::Conflict, format!("there is a job {id:?} already")));
            }
            if is_new && job.busy_gpus.iter().any(|gpu| gpus.contains(gpu)) {
                let message = format!("a GPU is in the running job {other:?}");
                return Err(refusal(ErrorKind::Conflict, message));
            }
        }
        let (sees_processes, owner) = (open()?, Owner::new());
        let fresh = JobRecord { group: self.id(), busy_gpus: gpus, owner: None, sees_processes };
        let record = state.jobs.remove(id).filter(|_| !is_new).unwrap_or(fresh);
        state.jobs.insert(id.into(), JobRecord { owner: Some(owner), ..record });
        Ok(Job { group: self.clone(), id: id.into(), owner, is_detached: false })
    }
}

/// # Reading and ending a job
impl Job {
    /// The identifier that it was started with.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Reads what the job has used, while it runs or after it has stopped.
    ///
    /// Releases: {rdc_job_get_stats}.
    ///
    /// # Errors
    ///
    /// - `NotSupported` from 7.11 on for a job on several GPUs, since the library then reports on
    ///   the first alone.
    /// - `NotFound` if the job has been removed.
    /// - `Stale` if its group is.
    /// - Any that a call on a session can give; see [`RdcSession::gpus`].
    #[doc(alias = "rdc_job_get_stats")]
    pub fn statistics(&self) -> Result<JobStatistics, Error> {
        let sees_processes = self.check()?;
        let statistics = self.group.0.rdc.job_statistics(&self.id)?;
        Ok(JobStatistics {
            processes: statistics.processes.filter(|_| sees_processes),
            ..statistics
        })
    }

    /// Stops the sampling. The statistics stay.
    ///
    /// Releases: {rdc_job_stop_stats}.
    ///
    /// # Errors
    ///
    /// - `NotFound` if the job has been removed.
    /// - `Stale` if its group is.
    /// - Those of [`RdcSession::stop_job`].
    pub fn stop(&self) -> Result<(), Error> {
        self.check().and_then(|_| self.group.0.rdc.stop_job(&self.id))
    }

    /// Leaves the job and its group in the daemon. [`GpuGroup::attach_job`] finds the job again.
    pub fn detach(mut self) {
        self.is_detached = true;
        self.group.detach();
    }

    /// Fails unless the identifier still means this job, and says whether that sees processes.
    fn check(&self) -> Result<bool, Error> {
        // The statistics outlive a group that was destroyed here.
        self.group.0.check().or_else(|error| {
            if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
        })?;
        let state = self.group.0.rdc.state();
        let own = state.jobs.get(&self.id).filter(|job| job.owner == Some(self.owner));
        let removed =
            || error(ErrorKind::NotFound, "rdc_job_get_stats", "the job has been removed");
        own.map(|job| job.sees_processes).ok_or_else(removed)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let rdc = &self.group.0.rdc;
        if !self.is_detached && self.check().is_ok() {
            // A drop cannot report a failure.
            let _ = rdc.remove_job(&self.id);
        }
        if let Some(job) = rdc.state().jobs.get_mut(&self.id) {
            job.owner.take_if(|owner| *owner == self.owner);
        }
    }
}

impl RdcSession {
    pub(crate) fn note_stop(&self, id: &str, outcome: Result<(), Error>) -> Result<(), Error> {
        outcome.map(|()| {
            self.state().jobs.get_mut(id).into_iter().for_each(|job| job.busy_gpus.clear())
        })
    }

    pub(crate) fn note_removal(&self, id: &str, outcome: Result<(), Error>) -> Result<(), Error> {
        outcome.map(|()| _ = self.state().jobs.remove(id))
    }

    pub(crate) fn note_removal_of_all(&self, outcome: Result<(), Error>) -> Result<(), Error> {
        outcome.map(|()| self.state().jobs.clear())
    }
}
