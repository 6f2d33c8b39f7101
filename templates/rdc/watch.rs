//! Watches, which take the samples.

use std::sync::Arc;
use std::time::Duration;

use bindsmith_runtime::safe::{error, rejection};

use super::history::none_if_not_found;
use super::session_state::Owner;
use crate::{Error, ErrorKind, Field, FieldGroup, GpuGroup};

/// The library counts the samples in a signed integer, and corrupts memory beyond it.
const MAX_SAMPLES: u32 = i32::MAX as u32;
/// The library adds an age to its clock, which must not overflow.
const MAX_AGE: Duration = Duration::from_secs(u32::MAX as u64);
/// The first sample is due one period after 1970, so a period must be shorter than the time since.
const MAX_PERIOD: Duration = Duration::from_secs(40 * 365 * 24 * 3600);

/// Samples some fields on some GPUs. It keeps both groups alive, and ends when it is dropped.
#[derive(Debug)]
#[must_use = "sampling ends when the watch is dropped"]
pub struct Watch {
    gpus: GpuGroup,
    fields: FieldGroup,
    sampling: Sampling,
    /// `None` once it is detached.
    owner: Option<Owner>,
}

/// How often samples are taken and how many are kept, as the library takes it.
#[derive(Clone, Copy, Debug)]
struct Sampling {
    microseconds: u64,
    keep_seconds: f64,
    keep_samples: u32,
}

pub(super) fn microseconds(period: Duration) -> u64 {
    period.min(MAX_PERIOD).as_micros() as u64
}

impl Sampling {
    fn new(period: Duration, keep_for: Duration, keep_samples: u32) -> Result<Self, Error> {
        if keep_for.is_zero() || keep_samples == 0 {
            let message = "a limit of zero would keep no sample";
            return Err(error(ErrorKind::InvalidArgument, "rdc_field_watch", message));
        }
        Ok(Self {
            microseconds: microseconds(period),
            keep_seconds: keep_for.min(MAX_AGE).as_secs_f64(),
            keep_samples: keep_samples.min(MAX_SAMPLES),
        })
    }
}

/// # Watching fields
impl GpuGroup {
    /// Samples these fields on the group's GPUs, once a `period`.
    ///
    /// Samples are dropped once they are older than `keep_for` or more than `keep_samples`, which
    /// the library checks about once a second. Their highest values mean no limit. Watches that
    /// overlap share their samples.
    ///
    /// Releases: {rdc_field_watch}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `keep_for` or `keep_samples` is zero, or the groups come from
    ///   different sessions.
    /// - `Conflict` if these two groups have a watch already.
    /// - `NotSupported` for `Field::GpuPageRetried` before 7.11, where it overruns the library's
    ///   stack, and for any daemon. `Field::HealthRetiredPageNum` has the same count.
    /// - Any that a call on either group can give; see [`info`](Self::info).
    ///
    /// # Examples
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use rocm_rdc::{Field, FieldValue};
    ///
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # fake.add_device().on_reading(|_| Ok(rocm_rdc::FieldValue::Integer(61_000)));
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.start_embedded(rocm_rdc::Mode::Manual)?;
    /// let gpus = rdc.create_gpu_group("all", &rdc.gpus()?)?;
    /// let fields = rdc.create_field_group("heat", &[Field::GpuTemp])?;
    /// let _watch = gpus.watch(&fields, Duration::from_secs(1), Duration::from_secs(60), 60)?;
    ///
    /// // An engine in `Mode::Manual` takes its samples here.
    /// rdc.update()?;
    /// assert_eq!(rdc.latest(0, Field::GpuTemp)?.value, FieldValue::Integer(61_000));
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    #[doc(alias = "rdc_field_watch")]
    pub fn watch(
        &self,
        fields: &FieldGroup,
        period: Duration,
        keep_for: Duration,
        keep_samples: u32,
    ) -> Result<Watch, Error> {
        self.start_sampling(fields, Sampling::new(period, keep_for, keep_samples)?)
    }

    /// Like [`watch`](Self::watch), in place of any watch that these two groups have, such as one
    /// that a killed client left. `latest` gives none of that watch's samples, and the first new one
    /// can take up to one `period`.
    ///
    /// # Errors
    ///
    /// Those of [`watch`](Self::watch), except that an earlier watch is no `Conflict`.
    pub fn ensure_watch(
        &self,
        fields: &FieldGroup,
        period: Duration,
        keep_for: Duration,
        keep_samples: u32,
    ) -> Result<Watch, Error> {
        self.take_over(fields, Sampling::new(period, keep_for, keep_samples)?)
    }

    fn take_over(&self, fields: &FieldGroup, sampling: Sampling) -> Result<Watch, Error> {
        if none_if_not_found(self.unwatch(fields))?.is_some() {
            self.outdate_samples(fields)?;
        }
        self.start_sampling(fields, sampling)
    }

    fn outdate_samples(&self, fields: &FieldGroup) -> Result<(), Error> {
        self.0.rdc.outdate_samples(&self.info()?.gpus, &fields.info()?.fields);
        Ok(())
    }

    fn start_sampling(&self, fields: &FieldGroup, sampling: Sampling) -> Result<Watch, Error> {
        self.check_partner(fields)?;
        let members = fields.info().map(|info| info.fields).unwrap_or_default();
        if members.contains(&Field::GpuPageRetried) {
            self.0.rdc.check_retired_pages("rdc_field_watch")?;
        }
        let Sampling { microseconds, keep_seconds, keep_samples } = sampling;
        self.start_watch(fields, microseconds, keep_seconds, keep_samples)?;
        self.0.rdc.precede_exit_handlers_of(members.into_iter().map(Some));
        let owner = Owner::new();
        self.0.rdc.state().watches.insert((self.id(), fields.id()), owner);
        Ok(Watch { gpus: self.clone(), fields: fields.clone(), sampling, owner: Some(owner) })
    }

    /// Fails unless `fields` can be used with this group.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if the groups come from different sessions.
    /// - `Stale` or `NotFound` if `fields` is stale, or has been destroyed.
    pub(crate) fn check_partner(&self, fields: &FieldGroup) -> Result<(), Error> {
        if fields.0.rdc != self.0.rdc {
            return Err(rejection("the groups come from different sessions".into()));
        }
        fields.0.check()
    }

    pub(crate) fn disown_watch(
        &self,
        fields: &FieldGroup,
        outcome: Result<(), Error>,
    ) -> Result<(), Error> {
        outcome.map(|()| _ = self.0.rdc.state().watches.remove(&(self.id(), fields.id())))
    }
}

/// # Renewing and detaching
impl Watch {
    /// Sets the watch up again if it has ended, as after its daemon has restarted, and says whether
    /// it did. A collector can call this before each round of readings.
    ///
    /// In place of a stale group it takes one that has the same name and members, which it does not
    /// own, or else it creates one.
    ///
    /// # Errors
    ///
    /// - `Connection` or `Timeout` while the daemon is away or hangs. It can be called again.
    /// - `NotFound` if either group has been destroyed through this session.
    /// - Those of creating the groups, and of [`GpuGroup::ensure_watch`].
    ///
    /// # Examples
    ///
    /// ```
    /// # let fake = rocm_rdc::fake::Fake::new();
    /// # fake.add_device().on_reading(|_| Ok(rocm_rdc::FieldValue::Integer(61_000)));
    /// # let library = rocm_rdc::Rdc::from_fake(&fake);
    /// # let rdc = library.connect("localhost:50051", &rocm_rdc::Security::Plaintext)?;
    /// # let second = std::time::Duration::from_secs(1);
    /// # let gpus = rdc.create_gpu_group("all", &[0])?;
    /// # let fields = rdc.create_field_group("heat", &[rocm_rdc::Field::GpuTemp])?;
    /// # let mut watch = gpus.watch(&fields, second, 60 * second, 60)?;
    /// assert!(!watch.renew()?);
    /// # fake.restart_daemon();
    ///
    /// // The daemon has restarted.
    /// assert!(watch.is_stale());
    /// assert!(watch.renew()?);
    /// assert!(!watch.is_stale());
    /// # Ok::<(), rocm_rdc::Error>(())
    /// ```
    pub fn renew(&mut self) -> Result<bool, Error> {
        // A restart that this check finds makes the other group stale too.
        let _ = self.fields.0.check();
        let (gpus, fields) = (self.gpus.revived()?, self.fields.revived()?);
        let is_same = Arc::ptr_eq(&gpus.0, &self.gpus.0) && Arc::ptr_eq(&fields.0, &self.fields.0);
        *self = match is_same {
            false => gpus.take_over(&fields, self.sampling)?,
            true => match gpus.start_sampling(&fields, self.sampling) {
                Err(error) if error.kind() == ErrorKind::Conflict => return Ok(false),
                outcome => {
                    outcome.and_then(|watch| gpus.outdate_samples(&fields).and(Ok(watch)))?
                }
            },
        };
        Ok(true)
    }

    /// Whether either of its groups is stale, or their daemon is away. One that only hangs is not
    /// away. This asks the daemon.
    pub fn is_stale(&self) -> bool {
        self.gpus.0.is_stale() || self.fields.0.is_stale()
    }

    /// Its group of GPUs, which [`renew`](Self::renew) may replace.
    pub fn gpus(&self) -> &GpuGroup {
        &self.gpus
    }

    /// Its group of fields, which [`renew`](Self::renew) may replace.
    pub fn fields(&self) -> &FieldGroup {
        &self.fields
    }

    /// Leaves the watch, and both of its groups, in the daemon.
    pub fn detach(mut self) {
        self.owner = None;
        self.gpus.detach();
        self.fields.detach();
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let owner =
            self.gpus.0.rdc.state().watches.get(&(self.gpus.id(), self.fields.id())).copied();
        if owner.is_some() && owner == self.owner {
            // A drop cannot report a failure.
            let _ = self.gpus.unwatch(&self.fields);
        }
    }
}
