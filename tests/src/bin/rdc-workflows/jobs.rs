use std::time::{Duration, SystemTime};

use rocm_rdc::{ErrorKind, Statistics};

use crate::orders::is_double;
use crate::{MILLISECOND, Outcome, assert_fails, embedded, is_since, remote};

pub fn range(statistics: &Option<Statistics>) -> Option<(u64, u64, u64)> {
    statistics.as_ref().map(|values| (values.min, values.average, values.max))
}

pub fn statistics_are_by_gpu_number() -> Outcome {
    let (rdc, before) = (embedded()?, SystemTime::now() - Duration::from_secs(1));
    let job = rdc.create_gpu_group("second", &[1])?.start_job(&"j".repeat(399), MILLISECOND)?;
    assert_eq!(job.statistics()?.summary.power_watts, None);
    rdc.update()?;
    job.stop()?;
    let statistics = job.statistics()?;
    assert_eq!(Vec::from_iter(statistics.gpus.keys()), [&1]);
    let usage = &statistics.gpus[&1];
    assert_eq!(range(&usage.power_watts), Some((24, 24, 24)));
    assert!(Some(before) <= usage.start_time && usage.start_time <= usage.end_time);
    assert_eq!(usage.energy_joules.is_some(), is_since("6.4"));
    assert_eq!(statistics.processes.is_some(), is_since("7.0"));
    if let Some(processes) = statistics.processes.filter(|_| is_double()) {
        assert_eq!((&*processes[0].name, processes[0].stop_time), ("trainer", None));
    }

    let both = rdc.create_gpu_group("both", &[0, 1])?.start_job("both", Duration::ZERO)?;
    rdc.update()?;
    if is_since("7.11") {
        assert_fails(both.statistics(), ErrorKind::NotSupported, "first GPU alone");
        return Ok(());
    }
    let summary = both.statistics()?.summary;
    assert_eq!(range(&summary.power_watts), Some((24, 105, 187)));
    assert_eq!(summary.max_memory_used.get(), 21_474_836_480);
    Ok(())
}

pub fn clashing_jobs_are_kept_out() -> Outcome {
    let rdc = embedded()?;
    let group = |gpus| rdc.create_gpu_group("g", gpus);
    let (first, both, second) = (group(&[0])?, group(&[0, 1])?, group(&[1])?);
    let job = first.start_job("a", MILLISECOND)?;
    assert_fails(first.start_job("b", MILLISECOND), ErrorKind::Conflict, "running job \"a\"");
    assert_fails(both.start_job("b", MILLISECOND), ErrorKind::Conflict, "running job \"a\"");
    assert_fails(second.start_job("a", MILLISECOND), ErrorKind::Conflict, "already");
    job.stop()?;
    let other = both.start_job("b", MILLISECOND)?;
    rdc.remove_all_jobs()?;
    assert_fails(other.stop(), ErrorKind::NotFound, "");
    first.start_job("c", MILLISECOND)?.stop()
}

pub fn a_detached_job_is_found_again() -> Outcome {
    remote()?.create_gpu_group("night", &[1])?.start_job("night", MILLISECOND)?.detach();
    let rdc = remote()?;
    let group = rdc.ensure_gpu_group("night", &[1])?.group;
    // The daemon sends row 0, which is garbage, and not row 1.
    assert!(group.attach_job("night")?.statistics()?.gpus.is_empty());
    assert_fails(group.attach_job("night"), ErrorKind::NotFound, "");
    group.destroy()
}

pub fn a_later_member_gets_no_row() -> Outcome {
    let group = embedded()?.create_gpu_group("g", &[0])?;
    group.start_job("j", MILLISECOND)?.detach();
    group.add(1)?;
    assert_eq!(Vec::from_iter(group.attach_job("j")?.statistics()?.gpus.into_keys()), [0]);
    Ok(())
}
