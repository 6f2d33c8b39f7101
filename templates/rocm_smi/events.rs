use std::sync::Mutex;
use std::time::Duration;

use bindsmith_runtime::safe::{Encode, error, lock};

use crate::{Device, Error, ErrorKind, Event, EventKind, RocmSmi, sys};

/// The libraries that have a watch. Each can have only one, since waiting drains every device's
/// events and would race with another watch's start or end.
static WATCHED: Mutex<Vec<RocmSmi>> = Mutex::new(Vec::new());

/// A subscription to the driver's events. It keeps its session open, and ends when it is dropped.
#[doc(alias = "rsmi_event_notification_stop")]
#[derive(Debug)]
pub struct EventWatch {
    smi: RocmSmi,
    devices: Vec<Device>,
    kinds: Vec<EventKind>,
}

/// # Events
impl RocmSmi {
    /// Starts collecting these kinds of event from these devices.
    ///
    /// A process can have one watch at a time, since the library has one queue.
    ///
    /// Releases: {rsmi_event_notification_init, rsmi_event_notification_mask_set}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `devices` or `kinds` is empty, a device is of another library, or a
    ///   kind is `Unrecognized`.
    /// - `NotInRelease` or `UnknownAbi` if the release lacks a kind, or may number it otherwise.
    /// - `Conflict` if the library has a watch already.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use rocm_smi::EventKind;
    ///
    /// # let fake = rocm_smi::fake::Fake::mi300_node();
    /// # let smi = rocm_smi::RocmSmi::from_fake(&fake);
    /// let gpus = smi.devices()?;
    /// let mut watch = smi.watch_events(&gpus, &[EventKind::ThermalThrottle])?;
    /// # fake.device(3).send_event(EventKind::ThermalThrottle, "");
    /// let events = watch.wait(Duration::from_secs(1))?;
    /// assert_eq!(events[0].device_index, 3);
    /// assert!(watch.wait(Duration::ZERO)?.is_empty());
    /// # Ok::<(), rocm_smi::Error>(())
    /// ```
    #[doc(alias = "rsmi_event_notification_init")]
    #[doc(alias = "rsmi_event_notification_mask_set")]
    #[inline]
    pub fn watch_events(
        &self,
        devices: &[Device],
        kinds: &[EventKind],
    ) -> Result<EventWatch, Error> {
        let refuse =
            |reason| Err(error(ErrorKind::InvalidArgument, "rsmi_event_notification_init", reason));
        if devices.is_empty() || kinds.is_empty() {
            return refuse("a watch needs a device and a kind of event");
        }
        if devices.iter().any(|device| device.session != self.session) {
            return refuse("a device comes from another library");
        }
        let mut mask = 0;
        for kind in kinds {
            // The driver numbers its events from 1.
            mask |= 1 << (kind.encode(&self.release())? - 1);
        }
        match &mut *lock(&WATCHED) {
            libraries if libraries.contains(self) => {
                let message = "there is a watch already";
                return Err(error(ErrorKind::Conflict, "rsmi_event_notification_init", message));
            }
            libraries => libraries.push(self.clone()),
        }

        // If a device fails, dropping `watch` closes the devices that were opened before it.
        let mut watch = EventWatch { smi: self.clone(), devices: Vec::new(), kinds: kinds.into() };
        for device in devices {
            if !watch.devices.contains(device) {
                device.open_events()?;
                watch.devices.push(device.clone());
                device.set_event_mask(mask)?;
            }
        }
        Ok(watch)
    }
}

/// # Events
impl EventWatch {
    /// Takes the events that have happened, or else waits up to `timeout` for one.
    ///
    /// The list is empty if the time ran out or a signal came. Waiting holds up no other call.
    ///
    /// Releases: {rsmi_event_notification_get}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give. That no event came is not an error.
    #[doc(alias = "rsmi_event_notification_get")]
    #[inline]
    pub fn wait(&mut self, timeout: Duration) -> Result<Vec<Event>, Error> {
        self.smi.next_events(&self.devices, &self.kinds, timeout)
    }
}

impl RocmSmi {
    #[cfg_attr(not(feature = "fake"), allow(unused_variables, reason = "the library knows them"))]
    #[inline]
    pub(crate) fn next_events(
        &self,
        devices: &[Device],
        kinds: &[EventKind],
        timeout: Duration,
    ) -> Result<Vec<Event>, Error> {
        answerable!(self.next_events(devices, kinds, timeout), ignoring devices, kinds, timeout);
        let milliseconds = timeout.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(i32::MAX);
        // The library waits for the whole timeout even if it already has events, so poll first.
        match self.events_within(0)? {
            events if events.is_empty() && milliseconds > 0 => self.events_within(milliseconds),
            events => Ok(events),
        }
    }

    #[inline]
    fn events_within(&self, milliseconds: i32) -> Result<Vec<Event>, Error> {
        let no_event = [sys::RSMI_STATUS_NO_DATA, sys::RSMI_STATUS_INTERRUPT];
        match self.take_events(milliseconds) {
            Err(error) if no_event.iter().any(|status| error.status() == Some(status.0.into())) => {
                Ok(vec![])
            }
            outcome => outcome,
        }
    }
}

impl Drop for EventWatch {
    #[inline]
    fn drop(&mut self) {
        for device in &self.devices {
            // A drop cannot report a failure.
            let _ = device.close_events();
        }
        lock(&WATCHED).retain(|library| *library != self.smi);
    }
}
