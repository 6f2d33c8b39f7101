//! Events on a fake.
#![cfg(feature = "fake")]

use bindsmith_runtime::fake::{EventQueue, asked};

use crate::fake::{Fake, FakeDevice};
use crate::{Event, EventKind};

impl Fake {
    pub(crate) fn set_up(&self) {
        let devices = self.every_device();
        devices.on_open_events(|| Ok(())).on_set_event_mask(|_| Ok(())).on_close_events(|| Ok(()));
        self.0.library.replay_once("next_events");
        self.on_next_events(|devices, kinds, timeout| {
            let (queue, absent) =
                (asked().fake.library.extension::<EventQueue<Event>>(), asked().absent("Device"));
            // A session counts only the devices that were there at its start.
            let index = |event: &Event| {
                let number = u64::from(event.device_index);
                let earlier = absent.iter().filter(|gone| **gone < number).count();
                (!absent.contains(&number)).then(|| event.device_index - earlier as u32)
            };
            let is_watched = |event: &Event| {
                kinds.contains(&event.kind)
                    && devices.iter().any(|device| Some(device.index) == index(event))
            };
            let events = queue.take(usize::MAX, timeout, is_watched).into_iter();
            Ok(events
                .filter_map(|event| Some(Event { device_index: index(&event)?, ..event }))
                .collect())
        });
    }
}

/// # Events
impl FakeDevice {
    /// Queues an event for the next [`wait`](crate::EventWatch::wait), which drops it unless it
    /// watches this device and kind.
    ///
    /// # Panics
    ///
    /// If this stands for every device.
    #[track_caller]
    pub fn send_event(&self, kind: EventKind, message: &str) {
        let event = Event { device_index: self.0.number() as u32, kind, message: message.into() };
        self.0.library.extension::<EventQueue<Event>>().push(event);
    }
}
