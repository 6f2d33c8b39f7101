//! What a test can do to a fake's GPUs and daemon.
#![cfg(feature = "fake")]

use std::sync::{Arc, Mutex};

use bindsmith_runtime::fake::Subject;
use bindsmith_runtime::safe::{lock, rejection};

use super::fake_engine::{Engine, GPU, engine};
use super::violations;
use crate::fake::{Fake, FakeGpuGroup};
use crate::{Error, Field, FieldValue, JobStatistics, Limit, Rdc, Violation};

/// One GPU of a [`Fake`].
#[derive(Clone, Debug)]
pub struct FakeGpu(Subject);

bindsmith_runtime::fake_faults!(FakeGpu, vanish);

/// # GPUs, jobs and the daemon
///
/// A fake is one engine, which all its sessions share, embedded or connected. It keeps their groups,
/// watches, jobs, policies and settings itself. To answer a method of `RdcSession` in its place, use
/// [`every_rdc_session`](Self::every_rdc_session). While it [fails](Self::fail_with) with
/// `ErrorKind::Connection`, its daemon is away.
impl Fake {
    /// Adds a GPU with the next number.
    pub fn add_device(&self) -> FakeGpu {
        FakeGpu(self.0.add(GPU, 0))
    }

    /// The GPU that was added or recorded with this number.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[track_caller]
    pub fn device(&self, gpu: u32) -> FakeGpu {
        FakeGpu(self.0.device(GPU, gpu))
    }

    /// Answers [`Job::statistics`](crate::Job::statistics). The closure gets the job's identifier.
    /// Without one, a job has used nothing.
    pub fn on_job_statistics(
        &self,
        answer: impl FnMut(&str) -> Result<JobStatistics, Error> + Send + 'static,
    ) -> Self {
        self.every_rdc_session().on_job_statistics(answer);
        self.clone()
    }

    /// Forgets every group, watch, job and sample, and numbers the groups from 1 again.
    pub fn restart_daemon(&self) {
        let engine = engine(&self.0.library);
        let mut engine = lock(&engine);
        *engine = Engine { gpus: std::mem::take(&mut engine.gpus), ..Engine::default() };
    }

    pub(crate) fn set_up(&self) {
        self.set_up_gpus();
        self.set_up_sessions();
        self.set_up_groups();
        self.set_up_jobs();
        self.set_up_management();
    }
}

/// # Answers
impl FakeGpu {
    /// Gives the GPU's readings. The closure gets the field.
    ///
    /// A watched field is sampled at each `latest`, `history` and `update`, and at no other time.
    pub fn on_reading(
        &self,
        answer: impl FnMut(Field) -> Result<FieldValue, Error> + Send + 'static,
    ) -> Self {
        let (engine, answer) = (engine(&self.0.library), Arc::new(Mutex::new(answer)));
        let replaced =
            lock(&engine).gpus.entry(self.0.number() as u32).or_default().reading.replace(answer);
        drop(replaced);
        self.clone()
    }

    /// Sets what [`gpu_name`](crate::RdcSession::gpu_name) gives.
    pub fn set_name(&self, name: &str) -> Self {
        lock(&engine(&self.0.library)).gpus.entry(self.0.number() as u32).or_default().name =
            Some(name.into());
        self.clone()
    }
}

/// # Violations
impl FakeGpuGroup {
    /// Has the closure of [`on_violation`](crate::GpuGroup::on_violation) called once, on its own thread.
    ///
    /// As with the library, a process can have 64 groups with such a closure, over all its fakes.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `limit` and `value` are of different kinds, or `Unrecognized`.
    pub fn report_violation(&self, limit: Limit, value: Limit) -> Result<(), Error> {
        if limit.kind() != value.kind() {
            return Err(rejection(format!("{value:?} is no value for the limit {limit:?}")));
        }
        let rdc = Rdc { session: self.0.library.weak_session() };
        violations::report(&rdc, |group| self.0.includes(group.into()), Violation { limit, value })
    }
}
