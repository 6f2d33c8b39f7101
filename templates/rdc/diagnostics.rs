//! Diagnostics, which report their progress to a closure.

use std::any::Any;
use std::ffi::{CStr, c_void};
use std::panic::{self, AssertUnwindSafe};

use bindsmith_runtime::safe::error;

use super::exit::unless_exiting;
use crate::{DiagnosticLevel, Error, ErrorKind, GpuGroup, TestCase, TestResult, sys};

/// # Diagnostics
impl GpuGroup {
    /// Runs the tests of a level on the group's GPUs, and waits for them.
    ///
    /// With an embedded engine of 6.4 or later, `progress` is called with lines of text as the
    /// tests run. If it panics it is not called again, and the panic resumes once the tests are
    /// over. Tests whose plugin is missing are skipped or left out. Other calls are not blocked
    /// meanwhile.
    ///
    /// Releases: {rdc_diagnostic_run}, but refused where the ABI is uncertain: up to 6.1 unless
    /// the release is stated, on 6.3, on 6.4 from 6.4.1, and after 7.13.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `level` is `Unrecognized`.
    /// - `Conflict` if the session is running a diagnosis already.
    /// - `Connection` if a daemon cannot be reached, or gives no result.
    /// - `Stale` if the daemon was lost or has restarted, or another client has destroyed the
    ///   group.
    /// - `NotFound` if the group has been destroyed.
    /// - Any that a call into the library can give.
    #[doc(alias = "rdc_diagnostic_run")]
    pub fn diagnose(
        &self,
        level: DiagnosticLevel,
        progress: impl FnMut(&str),
    ) -> Result<Vec<TestResult>, Error> {
        self.0.check()?;
        answerable!(self.diagnose(level, &mut { progress }), ignoring progress);
        self.with_progress("rdc_diagnostic_run", progress, |callback| {
            // SAFETY: `with_progress` keeps the callback valid during this call.
            let mut results = unsafe { self.run_level(level, "", callback) }?.diag_info;
            results.iter_mut().try_for_each(|result| self.number_gpus(result))?;
            let is_written = !results.is_empty();
            Ok(Diagnosis { result: results, is_written })
        })
    }

    /// Runs one test, as [`diagnose`](Self::diagnose) does.
    ///
    /// `config` is the text of a validation suite's configuration, or empty for the default.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `test` is `Unrecognized`.
    /// - `NotInRelease` if `config` is not empty, and the release takes none.
    /// - Those of [`diagnose`](Self::diagnose).
    #[doc(alias = "rdc_test_case_run")]
    pub fn run_test(
        &self,
        test: TestCase,
        config: &str,
        progress: impl FnMut(&str),
    ) -> Result<TestResult, Error> {
        self.0.check()?;
        answerable!(self.run_test(test, config, &mut { progress }), ignoring progress);
        self.with_progress("rdc_test_case_run", progress, |callback| {
            // SAFETY: `with_progress` keeps the callback valid during this call.
            let mut result = unsafe { self.run_case(test, config, callback) }?;
            self.number_gpus(&mut result)?;
            // An unwritten result reads as the first test case, passed and with no messages.
            let has_no_message = result.info.is_empty() && result.detail.message.is_empty();
            let is_written =
                result.test_case == test && !(has_no_message && test == TestCase::ComputeProcess);
            Ok(Diagnosis { result, is_written })
        })
    }

    /// This test has a row for each member in turn, and gives the rows wrong numbers.
    fn number_gpus(&self, result: &mut TestResult) -> Result<(), Error> {
        if result.test_case == TestCase::GpuParameters {
            result.gpus.iter_mut().zip(self.info()?.gpus).for_each(|(row, gpu)| row.gpu = gpu);
        }
        Ok(())
    }

    /// Runs a diagnosis. `run` gets the address of a callback that forwards to `progress`.
    fn with_progress<T>(
        &self,
        function: &'static str,
        mut progress: impl FnMut(&str),
        run: impl FnOnce(usize) -> Result<Diagnosis<T>, Error>,
    ) -> Result<T, Error> {
        let rdc = &self.0.rdc;
        if std::mem::replace(&mut rdc.state().is_diagnosing, true) {
            return Err(error(ErrorKind::Conflict, function, "the session is running a diagnosis"));
        }
        let mut listener = Listener { progress: &mut progress, panic: None };
        let cookie = (&raw mut listener).cast();
        let mut callback = sys::rdc_diag_callback_t { callback: Some(report_progress), cookie };
        let outcome = unless_exiting(|| run((&raw mut callback).expose_provenance()));
        rdc.state().is_diagnosing = false;
        if let Some(payload) = listener.panic {
            panic::resume_unwind(payload);
        }
        match outcome? {
            Diagnosis { is_written: false, .. } if rdc.is_remote() => {
                // This notices if the daemon is gone.
                rdc.gpus()?;
                let message = "the daemon gave no result, and the library does not say why";
                Err(error(ErrorKind::Connection, function, message))
            }
            Diagnosis { result, .. } => Ok(result),
        }
    }
}

struct Diagnosis<T> {
    result: T,
    /// Whether the library wrote `result`. A daemon's failure leaves it zeroed, and reports success.
    is_written: bool,
}

struct Listener<'a> {
    progress: &'a mut dyn FnMut(&str),
    panic: Option<Box<dyn Any + Send>>,
}

unsafe extern "C" fn report_progress(cookie: *mut c_void, text: *mut c_void) {
    // SAFETY: the library passes the cookie back on the calling thread, during the call.
    let listener = unsafe { &mut *cookie.cast::<Listener>() };
    if listener.panic.is_none() && !text.is_null() {
        // SAFETY: the text is a C string that lives for this call.
        let text = unsafe { CStr::from_ptr(text.cast()) }.to_string_lossy();
        listener.panic = panic::catch_unwind(AssertUnwindSafe(|| (listener.progress)(&text))).err();
    }
}
