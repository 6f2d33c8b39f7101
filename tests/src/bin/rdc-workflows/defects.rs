//! GPUs that lack something, and users who may not do everything.

use std::time::{Duration, UNIX_EPOCH};

use rocm_rdc::{ErrorKind, Field, FieldValue};

use crate::jobs::range;
use crate::management::{CAP, drivers_cap};
use crate::monitoring::watch;
use crate::orders::Defect;
use crate::{MILLISECOND, Outcome, assert_fails, embedded, is_since};

pub fn marks_for_no_value_are_no_readings() -> Outcome {
    let rdc = embedded()?;
    let _defect = Defect::new("no-sensors");
    let mut fields = vec![Field::GpuUtil, Field::PowerUsage];
    if is_since("7.0") {
        fields.extend([
            Field::GpuPartitionCount,
            Field::OamId,
            Field::Uuid,
            Field::HealthPcieReplayCount,
        ]);
        fields.extend([Field::GpuMemoryMaxBandwidth, Field::GpuMemoryCurBandwidth]);
    }
    let _watch = watch(&rdc, &fields, Duration::ZERO)?;
    let job = rdc.create_gpu_group("g", &[1])?.start_job("j", Duration::ZERO)?;
    rdc.update()?;
    for field in fields {
        assert_fails(rdc.latest(1, field), ErrorKind::NotFound, "no value");
        assert_eq!(rdc.history(1, field, UNIX_EPOCH)?.count(), 0);
    }
    assert_eq!(rdc.latest(0, Field::PowerUsage)?.value, FieldValue::Integer(187_000_000));
    let statistics = job.statistics()?;
    for usage in [&statistics.summary, &statistics.gpus[&1]] {
        assert_eq!(
            (&usage.power_watts, &usage.gpu_busy_percent, usage.energy_joules),
            (&None, &None, None)
        );
        assert_eq!(range(&usage.temperature_celsius), Some((33, 33, 33)));
    }
    Ok(())
}

pub fn a_gpu_without_samples_lowers_no_mean() -> Outcome {
    let rdc = embedded()?;
    let _defect = Defect::new("no-samples");
    let job = rdc.create_gpu_group("g", &[0, 1])?.start_job("j", Duration::ZERO)?;
    rdc.update()?;
    if is_since("7.11") {
        assert_fails(job.statistics(), ErrorKind::NotSupported, "first GPU alone");
    } else {
        assert_eq!(range(&job.statistics()?.summary.power_watts), Some((187, 187, 187)));
    }
    Ok(())
}

pub fn an_ordinary_user_owns_a_job() -> Outcome {
    let rdc = embedded()?;
    let _defect = Defect::new("unprivileged");
    let group = rdc.create_gpu_group("g", &[0])?;
    for _ in 0..2 {
        let job = group.start_job("j", Duration::ZERO)?;
        rdc.update()?;
        let statistics = job.statistics()?;
        assert_eq!(
            (range(&statistics.summary.power_watts), statistics.processes),
            (Some((187, 187, 187)), None)
        );
    }
    Ok(())
}

pub fn a_member_that_joins_during_the_start_ends_the_job() -> Outcome {
    let group = embedded()?.create_gpu_group("g", &[0])?;
    let _defect = Defect::new("late-member");
    assert_fails(group.start_job("j", MILLISECOND), ErrorKind::InvalidArgument, "GPU 1024");
    Ok(())
}

pub fn the_gpu_that_cannot_be_added_is_named() -> Outcome {
    let rdc = embedded()?;
    let _defect = Defect::new("no-metrics");
    let outcome = rdc.create_gpu_group("g", &[0, 1]);
    if is_since("7.0") {
        assert_fails(outcome, ErrorKind::Vendor, "GPU 1 cannot be added");
        return Ok(());
    }
    outcome.map(drop)
}

pub fn a_lone_gpu_has_no_link() -> Outcome {
    let rdc = embedded()?;
    let _defect = Defect::new("one-gpu");
    if is_since("6.4") {
        assert_eq!(rdc.topology(0)?.links, []);
    }
    Ok(())
}

pub fn a_failed_clearing_is_never_taken_for_done() -> Outcome {
    if !is_since("6.4") {
        return Ok(());
    }
    let group = embedded()?.create_gpu_group("g", &[0])?;
    group.set(CAP)?;
    let defect = Defect::new("stuck-settings");
    for _ in 0..2 {
        assert_fails(group.clear_settings(), ErrorKind::Vendor, "rdc_config_clear");
        assert_eq!((group.settings()?, drivers_cap()), (vec![CAP], 250));
    }
    drop(defect);
    group.clear_settings()?;
    assert_eq!((group.settings()?, drivers_cap()), (vec![], 300));

    let other = embedded()?;
    group.set(CAP)?;
    let defect = Defect::new("stuck-settings");
    assert_fails(group.destroy(), ErrorKind::Vendor, "rdc_config_clear");
    drop(defect);
    // This restores the cap for the workflows that follow.
    other.create_gpu_group("g", &[0])?.set(CAP)
}
