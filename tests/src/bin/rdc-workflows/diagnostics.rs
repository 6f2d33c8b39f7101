use std::env;
use std::panic::{self, AssertUnwindSafe};

use rocm_rdc::{DiagnosticLevel, ErrorKind, Mode, Rdc, TestCase, Verdict, sys};

use crate::orders::is_double;
use crate::{Outcome, assert_fails, assert_refused, embedded, is_release, is_since, remote};

const SHORT: DiagnosticLevel = DiagnosticLevel::Short;
/// The releases that have one candidate ABI, and are not in a gap between two.
const WITH_ONE_ABI: &[&str] = &["6.2", "6.4", "7.0", "7.1", "7.11", "7.12"];

pub fn tests_run_or_are_refused() -> Outcome {
    let mut group = embedded()?.create_gpu_group("g", &[1, 0])?;
    if !is_release(WITH_ONE_ABI) {
        assert_refused(group.diagnose(SHORT, |_| ()));
        assert_refused(group.run_test(TestCase::NodeTopology, "", |_| ()));
        if is_since("6.3") {
            return Ok(());
        }
        // SAFETY: the double is a build of the release that this program was told of.
        let stated = unsafe { sys::Library::load()?.assume_release(&env::args().nth(1).unwrap()) }?;
        let rdc = Rdc::from_library(&stated)?.start_embedded(Mode::Manual)?;
        group = rdc.create_gpu_group("g", &[1, 0])?;
    }
    let mut lines = Vec::new();
    let results = group.diagnose(SHORT, |line| lines.push(line.to_owned()))?;
    let expected = if is_since("6.4") { 2 + results.len() } else { 0 };
    assert_eq!(lines.len(), expected);
    // Its number differs between 6.1 and 6.2.
    let parameters = group.run_test(TestCase::GpuParameters, "", |_| ())?;
    let (gpus, messages): (Vec<_>, Vec<_>) =
        parameters.gpus.iter().map(|row| (row.gpu, &row.detail.message)).unzip();
    assert_eq!((parameters.test_case, gpus), (TestCase::GpuParameters, vec![1, 0]));
    if is_double() {
        assert_eq!(parameters.verdict, Verdict::Pass);
        assert_eq!(messages, ["at 33 degrees", "at 45 degrees"]);
    }
    assert_eq!(results[2], parameters);
    assert_eq!(Rdc::init()?.verdict_label(Verdict::Skip)?, "Skip");
    assert_fails(group.run_test(TestCase::SysMemCheck, "", |_| ()), ErrorKind::NotSupported, "");
    if is_release(&["5.0", "5.5"]) {
        assert_fails(
            group.run_test(TestCase::NodeTopology, "a", |_| ()),
            ErrorKind::NotInRelease,
            "config",
        );
    }
    if is_release(WITH_ONE_ABI) {
        let group = remote()?.create_gpu_group("g", &[0])?;
        assert_fails(
            group.run_test(TestCase::SysMemCheck, "", |_| ()),
            ErrorKind::Connection,
            "no result",
        );
    }
    Ok(())
}

pub fn a_panic_in_progress_waits_until_c_has_returned() -> Outcome {
    if !is_release(&["7.0"]) {
        return Ok(());
    }
    let (group, mut calls) = (embedded()?.create_gpu_group("g", &[0])?, 0);
    let progress = |_: &str| {
        calls += 1;
        assert_fails(group.diagnose(SHORT, |_| ()), ErrorKind::Conflict, "running a diagnosis");
        panic::resume_unwind(Box::new("mine"))
    };
    let payload = panic::catch_unwind(AssertUnwindSafe(|| group.diagnose(SHORT, progress)));
    assert_eq!((payload.unwrap_err().downcast_ref(), calls), (Some(&"mine"), 1));
    group.diagnose(SHORT, |_| ()).map(drop)
}
