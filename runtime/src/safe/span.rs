//! The span that the feature `tracing` gives each C call.

use std::time::Instant;

use tracing::field::Empty;
use tracing::span::EnteredSpan;

use super::DeviceKey;

pub(super) struct CallSpan {
    span: EnteredSpan,
    /// `None` if no subscriber wants the span.
    start: Option<Instant>,
}

impl CallSpan {
    pub(super) fn enter(library: &str, function: &str, device: Option<DeviceKey>) -> Self {
        let device = device.map(|key| match key {
            DeviceKey::Index(index) => index.into(),
            DeviceKey::Handle(handle) => handle,
        });
        let span = tracing::debug_span!(target: "bindsmith", "c_call", library, function, device, status = Empty, duration_ns = Empty);
        let span = span.entered();
        Self { start: (!span.is_disabled()).then(Instant::now), span }
    }

    pub(super) fn close(self, status: Option<i64>) {
        let Some(start) = self.start else { return };
        self.span.record("duration_ns", u64::try_from(start.elapsed().as_nanos()).ok());
        self.span.record("status", status);
    }
}
