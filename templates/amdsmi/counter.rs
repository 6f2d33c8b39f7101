use crate::{Counter, CounterCommand, Error};

/// # Performance counters
impl Counter {
    /// Starts counting.
    ///
    /// Releases: {amdsmi_gpu_control_counter}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give.
    #[doc(alias = "amdsmi_gpu_control_counter")]
    pub fn start(&self) -> Result<(), Error> {
        answerable!(self.start());
        self.control(CounterCommand::Start)
    }

    /// Stops counting. The counter can still be read, and started again.
    ///
    /// Releases: {amdsmi_gpu_control_counter}.
    ///
    /// # Errors
    ///
    /// Any that a call into the library can give.
    #[doc(alias = "amdsmi_gpu_control_counter")]
    pub fn stop(&self) -> Result<(), Error> {
        answerable!(self.stop());
        self.control(CounterCommand::Stop)
    }
}
