use crate::{Counter, CounterCommand, Error};

/// # Performance counters
impl Counter {
    /// Starts counting.
    ///
    /// Releases: {rsmi_counter_control}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give.
    #[doc(alias = "rsmi_counter_control")]
    #[inline]
    pub fn start(&self) -> Result<(), Error> {
        answerable!(self.start());
        self.control(CounterCommand::Start)
    }

    /// Stops counting. The counter can still be read, and started again.
    ///
    /// Releases: {rsmi_counter_control}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give.
    #[doc(alias = "rsmi_counter_control")]
    #[inline]
    pub fn stop(&self) -> Result<(), Error> {
        answerable!(self.stop());
        self.control(CounterCommand::Stop)
    }
}
