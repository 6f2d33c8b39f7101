//! The engine that the fake of `rocm-rdc` keeps.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use rocm_rdc::fake::Fake;
use rocm_rdc::units::{Microwatts, Millicelsius};
use rocm_rdc::*;

use super::{MINUTE, Outcome, assert_fails};

const SECOND: Duration = Duration::from_secs(1);

/// Two GPUs, whose readings count up from 100 and from 200.
fn machine() -> Fake {
    let fake = Fake::new();
    for mut reading in [100, 200] {
        fake.add_device().on_reading(move |_| {
            reading += 1;
            Ok(FieldValue::Integer(reading))
        });
    }
    fake
}

fn connect(fake: &Fake) -> Result<RdcSession, Error> {
    Rdc::from_fake(fake).connect("daemon.test:50051", &Security::Plaintext)
}

#[test]
fn a_watched_field_has_samples_and_a_history() -> Outcome {
    let fake = machine();
    fake.device(1).set_name("Second");
    let rdc = Rdc::from_fake(&fake).start_embedded(Mode::Manual)?;
    assert_eq!((rdc.gpus()?, rdc.gpu_name(1)?), (vec![0, 1], "Second".into()));
    assert_fails(rdc.create_gpu_group("g", &[2]), ErrorKind::InvalidArgument, "no GPU 2");
    assert_fails(rdc.create_gpu_group("a\0", &[0]), ErrorKind::InvalidArgument, "NUL");
    let (gpus, fields) =
        (rdc.create_gpu_group("g", &[1])?, rdc.create_field_group("f", &[Field::GpuTemp])?);
    assert_fails(rdc.latest(1, Field::GpuTemp), ErrorKind::NotFound, "watch");
    let watch = gpus.watch(&fields, SECOND, MINUTE, 3)?;
    assert_fails(gpus.watch(&fields, SECOND, MINUTE, 3), ErrorKind::Conflict, "already");
    assert_eq!(rdc.latest(1, Field::GpuTemp)?.value, FieldValue::Integer(201));
    rdc.update().and_then(|()| rdc.update())?;
    let history: Result<Vec<_>, _> = rdc.history(1, Field::GpuTemp, UNIX_EPOCH)?.collect();
    let values = Vec::from_iter(history?.into_iter().map(|sample| sample.value));
    assert_eq!(values, [202, 203, 204].map(FieldValue::Integer));
    drop((watch, gpus, fields));
    assert_eq!(rdc.latest(1, Field::GpuTemp)?.value, FieldValue::Integer(204));
    assert_eq!((rdc.gpu_groups()?, rdc.field_groups()?), (vec![], vec![]));
    Ok(())
}

#[test]
fn a_collector_sees_its_daemon_go_away_and_restart() -> Outcome {
    let fake = machine();
    let rdc = connect(&fake)?;
    let gpus = rdc.ensure_gpu_group("g", &[0, 1])?.group;
    let fields = rdc.ensure_field_group("f", &[Field::GpuUtil])?.group;
    let mut watch = gpus.ensure_watch(&fields, SECOND, MINUTE, 10)?;
    assert!(!watch.renew()?);
    fake.fail_with(ErrorKind::Connection);
    assert_fails(rdc.latest(0, Field::GpuUtil), ErrorKind::Connection, "told to fail");
    assert_fails(connect(&fake), ErrorKind::Connection, "no daemon answers");
    fake.recover().restart_daemon();
    assert_fails(gpus.info(), ErrorKind::Stale, "restarted");
    assert!(watch.is_stale() && watch.renew()?);
    assert_eq!(watch.gpus().info()?.gpus, [0, 1]);
    assert!(matches!(rdc.latest(0, Field::GpuUtil)?.value, FieldValue::Integer(101..)));
    watch.gpus().clone().destroy()?;
    assert_eq!(connect(&fake)?.gpu_groups()?, []);
    Ok(())
}

#[test]
fn one_gpu_fails_hangs_or_vanishes_alone() -> Outcome {
    let fake = machine();
    let library = Rdc::builder().time_limit(Duration::from_millis(5)).init_from_fake(&fake);
    let rdc = library.start_embedded(Mode::Auto)?;
    let fields = rdc.create_field_group("f", &[Field::GpuTemp])?;
    let _watch = rdc.create_gpu_group("g", &[0, 1])?.watch(&fields, SECOND, MINUTE, 1)?;
    let hung = fake.device(0).hang();
    thread::scope(|scope| {
        let stuck = scope.spawn(|| rdc.latest(0, Field::GpuTemp));
        assert!(hung.await_stuck_call(MINUTE));
        assert_fails(rdc.latest(0, Field::GpuTemp), ErrorKind::Timeout, "GPU 0");
        assert!(rdc.latest(1, Field::GpuTemp).is_ok());
        hung.vanish();
        assert_fails(stuck.join().unwrap(), ErrorKind::DeviceLost, "GPU 0");
    });
    assert_eq!(connect(&fake)?.gpus()?, [1]);
    Ok(())
}

#[test]
fn a_job_is_started_read_and_found_again() -> Outcome {
    let fake = machine();
    let rdc = connect(&fake)?;
    let job = rdc.create_gpu_group("g", &[1])?.start_job("train", SECOND)?;
    assert_eq!(Vec::from_iter(job.statistics()?.gpus.into_keys()), [1]);
    job.detach();
    fake.on_job_statistics(|id| {
        let mut statistics = JobStatistics::default();
        statistics.summary.energy_joules = Some(id.len() as u64);
        Ok(statistics)
    });
    let group = connect(&fake)?.gpu_groups()?.remove(0);
    let job = group.attach_job("train")?;
    job.stop()?;
    assert_fails(job.stop(), ErrorKind::NotFound, "running job");
    assert_eq!(job.statistics()?.summary.energy_joules, Some(5));
    drop(job);
    assert_fails(group.attach_job("train"), ErrorKind::NotFound, "job");
    Ok(())
}

#[test]
#[allow(deprecated, reason = "a fake has none of the faults for which these are")]
fn policies_settings_and_violations_are_kept() -> Outcome {
    let fake = machine();
    let rdc = Rdc::from_fake(&fake).start_embedded(Mode::Manual)?;
    let (group, other) = (rdc.create_gpu_group("g", &[0])?, rdc.create_gpu_group("h", &[1])?);
    let heat = |degrees| Limit::Temperature(Millicelsius::from_celsius(degrees));
    group.set_policy(heat(90), Action::default())?;
    assert_eq!((group.policies()?.len(), other.policies()?.len()), (1, 0));
    let (sender, violations) = mpsc::channel();
    let _watch = group.on_violation(move |violation| sender.send(violation).unwrap())?;
    fake.for_gpu_group(&other).report_violation(heat(90), heat(91))?;
    fake.every_gpu_group().report_violation(heat(90), heat(95))?;
    assert_eq!(violations.recv_timeout(MINUTE).unwrap().value, heat(95));
    (0..20).try_for_each(|_| fake.every_gpu_group().report_violation(heat(90), heat(96)))?;
    assert_eq!((0..20).map_while(|_| violations.recv_timeout(MINUTE).ok()).count(), 20);
    group.remove_policy(LimitKind::Temperature)?;

    let setting = Setting::PowerLimit(Microwatts::from_watts(200));
    group.set(setting)?;
    assert_eq!(group.settings()?, [setting]);
    group.clear_settings()?;
    assert_eq!(group.settings()?, []);
    fake.every_rdc_session().on_link_status_unchecked(|| Ok(LinkStatus::default()));
    assert_eq!(rdc.link_status()?, LinkStatus::default());
    Ok(())
}

#[test]
fn a_diagnosis_reports_progress_and_partitions_have_numbers() -> Outcome {
    let fake = machine();
    fake.on_entity_number(|entity| Ok(entity.device * 100 + entity.partition));
    let library = Rdc::from_fake(&fake);
    assert_eq!(library.partition_number(Partition { gpu: 1, index: 2 })?, 102);
    assert_fails(
        library.partition_number(Partition { gpu: 1024, index: 0 }),
        ErrorKind::InvalidArgument,
        "1023",
    );

    let group = library.start_embedded(Mode::Manual)?.create_gpu_group("g", &[0])?;
    assert_fails(
        group.diagnose(DiagnosticLevel::default(), |_| ()),
        ErrorKind::NotSupported,
        "no answer",
    );
    fake.every_gpu_group().on_diagnose(|_, progress| {
        progress("halfway");
        Ok(vec![TestResult::default()])
    });
    let mut lines = Vec::new();
    assert_eq!(
        group.diagnose(DiagnosticLevel::default(), |line| lines.push(line.to_owned()))?.len(),
        1
    );
    assert_eq!(lines, ["halfway"]);
    Ok(())
}

#[test]
fn recorded_gpus_keep_the_gaps_in_their_numbers() -> Outcome {
    let calls = r#"{"on":"Rdc","call":"open_embedded","with":["Manual"],"gives":7},{"on":"RdcSession 7","call":"gpus","gives":[0,5]}"#;
    let fake = Fake::from_recording(&format!(
        r#"{{"format":1,"crate":"rocm-rdc","release":["7.0"],"calls":[{calls}]}}"#
    ))?;
    fake.device(0).vanish();
    fake.add_device();
    assert_eq!(Rdc::from_fake(&fake).start_embedded(Mode::Auto)?.gpus()?, [5, 6]);
    Ok(())
}
