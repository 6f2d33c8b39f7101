use std::sync::Mutex;
use std::time::Duration;

use bindsmith_runtime::safe::{Encode, error, lock};

use crate::{AmdSmi, Error, ErrorKind, EventKind, Processor, sys};

/// The libraries that have a watch. Each has only one event queue, and so only one watch.
static WATCHED: Mutex<Vec<AmdSmi>> = Mutex::new(Vec::new());

/// Something that the driver reported.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "fake", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event {
    /// The GPU that the event is about, or `None` if the library names none of the watched GPUs.
    pub gpu: Option<Processor>,
    /// What happened.
    pub kind: EventKind,
    /// The details, as the driver or the library describes them.
    pub message: String,
}

/// A subscription to the driver's events. It keeps its session open, and ends when it is dropped.
#[doc(alias = "amdsmi_stop_gpu_event_notification")]
#[derive(Debug)]
pub struct EventWatch {
    smi: AmdSmi,
    gpus: Vec<Processor>,
    kinds: Vec<EventKind>,
}

/// # Events
impl AmdSmi {
    /// Starts collecting these kinds of event from these GPUs. A process has one watch at a time.
    ///
    /// Releases: {amdsmi_init_gpu_event_notification, amdsmi_set_gpu_event_notification_mask}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `gpus` or `kinds` is empty, a GPU is of another library, or a kind is
    ///   `Unrecognized`.
    /// - `NotInRelease` or `UnknownAbi` if the release lacks a kind, or may number it otherwise.
    /// - `Conflict` if the library has a watch already.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use amd_smi::EventKind;
    ///
    /// # let fake = amd_smi::fake::Fake::mi300_node();
    /// # let smi = amd_smi::AmdSmi::from_fake(&fake);
    /// let gpus = smi.gpus()?;
    /// let mut watch = smi.watch_events(&gpus, &[EventKind::ThermalThrottle])?;
    /// # fake.device(3).send_event(EventKind::ThermalThrottle, "");
    /// let event = watch.wait(Duration::from_secs(1))?.expect("a GPU was throttled");
    /// assert_eq!(event.gpu.as_ref(), Some(&gpus[3]));
    /// assert_eq!(watch.wait(Duration::ZERO)?, None);
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    #[doc(alias = "amdsmi_init_gpu_event_notification")]
    #[doc(alias = "amdsmi_set_gpu_event_notification_mask")]
    pub fn watch_events(
        &self,
        gpus: &[Processor],
        kinds: &[EventKind],
    ) -> Result<EventWatch, Error> {
        let refuse = |kind, reason| Err(error(kind, "amdsmi_init_gpu_event_notification", reason));
        if gpus.is_empty() || kinds.is_empty() || gpus.iter().any(|gpu| gpu.session != self.session)
        {
            let reason = "a watch needs a kind of event, and GPUs of this library";
            return refuse(ErrorKind::InvalidArgument, reason);
        }
        // The driver numbers its events from 1.
        let bit = |kind: &EventKind| Ok(1 << (kind.encode(&self.release())? - 1));
        let mask = kinds.iter().try_fold(0, |mask, kind| bit(kind).map(|bit: u64| mask | bit))?;
        match &mut *lock(&WATCHED) {
            all if all.contains(self) => {
                return refuse(ErrorKind::Conflict, "there is a watch already");
            }
            all => all.push(self.clone()),
        }

        // If a GPU fails, dropping `watch` closes the GPUs that were opened before it.
        let mut watch = EventWatch { smi: self.clone(), gpus: Vec::new(), kinds: kinds.into() };
        for gpu in gpus {
            if !watch.gpus.contains(gpu) {
                gpu.open_events()?;
                watch.gpus.push(gpu.clone());
                gpu.set_event_mask(mask)?;
            }
        }
        Ok(watch)
    }
}

/// # Events
impl EventWatch {
    /// Takes the oldest event, or else waits up to `timeout` for one.
    ///
    /// It is `None` if the time ran out or a signal came. Waiting holds up no other call.
    ///
    /// Releases: {amdsmi_get_gpu_event_notification}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give. That no event came is not an error.
    #[doc(alias = "amdsmi_get_gpu_event_notification")]
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<Event>, Error> {
        self.smi.next_event(&self.gpus, &self.kinds, timeout)
    }
}

impl AmdSmi {
    #[cfg_attr(
        not(feature = "fake"),
        allow(unused_variables, reason = "the library knows the kinds")
    )]
    pub(crate) fn next_event(
        &self,
        gpus: &[Processor],
        kinds: &[EventKind],
        timeout: Duration,
    ) -> Result<Option<Event>, Error> {
        answerable!(self.next_event(gpus, kinds, timeout), ignoring gpus, kinds, timeout);
        let milliseconds = timeout.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(i32::MAX);
        let no_event = [sys::AMDSMI_STATUS_NO_DATA, sys::AMDSMI_STATUS_INTERRUPT]
            .map(|status| status.0.into());
        let raw = match self.take_event(milliseconds) {
            Err(error) if error.status().is_some_and(|status| no_event.contains(&status)) => None,
            outcome => outcome?.pop(),
        };
        Ok(raw.map(|raw| Event {
            gpu: gpus.iter().find(|gpu| gpu.handle == raw.handle).cloned(),
            kind: raw.kind,
            message: raw.message,
        }))
    }
}

impl Drop for EventWatch {
    fn drop(&mut self) {
        // A drop cannot report a failure.
        self.gpus.iter().for_each(|gpu| _ = gpu.close_events());
        lock(&WATCHED).retain(|library| *library != self.smi);
    }
}
