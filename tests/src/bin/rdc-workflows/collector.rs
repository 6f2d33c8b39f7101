//! What a collector goes through in months: its daemon restarts or hangs, and clients are killed.

use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use rocm_rdc::{Error, ErrorKind, Field, Rdc, RdcSession, Security, Watch};

use crate::orders::{Defect, order, restart_daemon};
use crate::{DAEMON, MILLISECOND, MINUTE, Outcome, assert_fails, eventually, is_since, remote};

const HEAT: Field = Field::GpuTemp;

fn watch(rdc: &RdcSession, name: &str, gpu: u32) -> Result<Watch, Error> {
    let fields = rdc.ensure_field_group(name, &[HEAT])?.group;
    rdc.ensure_gpu_group(name, &[gpu])?.group.ensure_watch(&fields, 10 * MILLISECOND, MINUTE, 10)
}

/// Waits until the daemon has taken a further sample.
fn assert_is_sampled(rdc: &RdcSession, gpu: u32) {
    eventually(|| rdc.latest(gpu, HEAT).is_ok());
    let first = rdc.latest(gpu, HEAT).unwrap().time;
    eventually(|| rdc.latest(gpu, HEAT).is_ok_and(|sample| sample.time > first));
}

pub fn values_from_before_a_restart_touch_nothing() -> Outcome {
    for is_noticed in [true, false] {
        let old = remote()?;
        restart_daemon();
        eventually(|| old.gpus().is_ok());
        let stale = watch(&old, "old", 0)?;
        let job = stale.gpus().start_job("job", MILLISECOND)?;
        order("stop");
        if is_noticed {
            assert_fails(old.gpus(), ErrorKind::Connection, "");
        }
        order("start");
        eventually(|| remote().is_ok());

        let other = remote()?;
        let theirs = watch(&other, "other", 1)?;
        let their_job = theirs.gpus().start_job("job", MILLISECOND)?;
        assert_eq!(
            (theirs.gpus().id(), theirs.fields().id()),
            (stale.gpus().id(), stale.fields().id())
        );
        eventually(|| old.gpus().is_ok());
        let fresh = old.create_gpu_group("fresh", &[0])?;
        eventually(|| stale.gpus().info().is_err_and(|error| error.kind() == ErrorKind::Stale));
        assert!(stale.is_stale() && !theirs.is_stale());
        assert_fails(stale.gpus().add(0), ErrorKind::Stale, "restarted");
        assert_fails(stale.fields().clone().destroy(), ErrorKind::Stale, "");
        assert_fails(job.stop(), ErrorKind::Stale, "");
        drop((stale, job));

        assert_eq!(
            (theirs.gpus().info()?.gpus, theirs.fields().info()?.fields),
            (vec![1], vec![HEAT])
        );
        assert_is_sampled(&other, 1);
        their_job.stop()?;
        fresh.destroy()?;
    }
    Ok(())
}

pub fn one_call_sets_a_watch_up_again() -> Outcome {
    let rdc = remote()?;
    let mut watch = watch(&rdc, "renewed", 0)?;
    assert!(!watch.renew()?);
    order("stop");
    assert_fails(watch.renew(), ErrorKind::Connection, "");
    order("start");
    eventually(|| watch.renew() == Ok(true));
    assert_is_sampled(&rdc, 0);
    assert_eq!((watch.renew()?, watch.gpus().info()?.name), (false, "renewed".into()));

    // The old value is dropped after the new one has got its numbers.
    for _ in 0..2 {
        restart_daemon();
        eventually(|| rdc.gpus().is_ok());
        watch = self::watch(&rdc, "renewed", 0)?;
        assert_is_sampled(&rdc, 0);
    }
    drop(watch);
    assert_eq!((rdc.gpu_groups()?, rdc.field_groups()?), (vec![], vec![]));
    Ok(())
}

pub fn the_watch_of_a_killed_client_is_taken_over_or_ended() -> Outcome {
    watch(&remote()?, "left", 1)?.detach();
    let rdc = remote()?;
    let (gpus, fields) =
        (rdc.ensure_gpu_group("left", &[1])?.group, rdc.ensure_field_group("left", &[HEAT])?.group);
    assert_fails(gpus.watch(&fields, MILLISECOND, MINUTE, 10), ErrorKind::Conflict, "");
    assert_is_sampled(&rdc, 1);

    // The next sample is an hour away, so only an earlier one could be given.
    let slow = gpus.ensure_watch(&fields, 60 * MINUTE, MINUTE, 10)?;
    let taken_over = std::time::SystemTime::now();
    match rdc.latest(1, HEAT) {
        Ok(sample) => assert!(sample.time + Duration::from_millis(5) >= taken_over),
        outcome => assert_fails(outcome, ErrorKind::NotFound, "no sample has been taken since"),
    }
    gpus.unwatch(&fields)?;
    let fast = gpus.watch(&fields, MILLISECOND, MINUTE, 10)?;
    drop(slow);
    assert_is_sampled(&rdc, 1);
    drop(fast);
    fields.destroy().and(gpus.destroy())
}

pub fn a_group_stays_itself_when_another_client_adds_to_it() -> Outcome {
    let (rdc, other) = (remote()?, remote()?);
    let mut watch = watch(&rdc, "grown", 1)?;
    other.ensure_gpu_group("grown", &[1])?.group.add(0)?;
    assert_eq!((watch.renew()?, watch.gpus().info()?.gpus), (false, vec![1, 0]));
    drop(watch);
    assert_eq!(rdc.gpu_groups()?, []);
    Ok(())
}

pub fn a_watch_that_another_client_ended_gives_no_old_sample() -> Outcome {
    let (rdc, other) = (remote()?, remote()?);
    let fields = rdc.create_field_group("ended", &[Field::GpuUtil])?;
    let mut watch = rdc.create_gpu_group("ended", &[0])?.watch(&fields, 60 * MINUTE, MINUTE, 10)?;
    eventually(|| rdc.latest(0, Field::GpuUtil).is_ok());
    let old = rdc.latest(0, Field::GpuUtil)?;
    other.gpu_groups()?[0].unwatch(&other.field_groups()?[0])?;
    assert!(watch.renew()?);
    assert_ne!(rdc.latest(0, Field::GpuUtil), Ok(old));
    Ok(())
}

pub fn a_hung_daemon_runs_into_the_time_limit() -> Outcome {
    let library = Rdc::builder().time_limit(Duration::from_secs(2)).init()?;
    let rdc = library.connect(DAEMON, &Security::Plaintext)?;
    let watch = watch(&rdc, "hung", 0)?;
    order("hang");
    assert_fails(rdc.latest(0, HEAT), ErrorKind::Timeout, "did not answer");
    assert_fails(watch.gpus().info(), ErrorKind::Timeout, "earlier call");
    order("resume");
    eventually(|| rdc.gpus().is_ok());
    assert!(!watch.is_stale());
    Ok(())
}

pub fn a_refusal_is_told_from_an_absent_daemon() -> Outcome {
    let (rdc, listener) = (Rdc::init()?, TcpListener::bind("127.0.0.1:0").unwrap());
    let address = listener.local_addr().unwrap().to_string();
    listener.set_nonblocking(true).unwrap();
    thread::scope(|scope| {
        let client = scope.spawn(|| rdc.connect(&address, &Security::Plaintext));
        eventually(|| {
            drop(listener.accept());
            client.is_finished()
        });
        assert_fails(client.join().unwrap(), ErrorKind::Permission, "wants other security");
    });
    drop(listener);
    assert_fails(
        rdc.connect(&address, &Security::Plaintext),
        ErrorKind::Connection,
        "no daemon answers",
    );
    Ok(())
}

pub fn a_violation_watch_says_that_its_daemon_is_gone() -> Outcome {
    if !is_since("6.4") {
        return Ok(());
    }
    let watch = remote()?.create_gpu_group("g", &[0])?.on_violation(|_| ())?;
    assert!(!watch.is_stale());
    order("stop");
    assert!(watch.is_stale());
    drop(watch);
    order("start");
    eventually(|| remote().is_ok());
    Ok(())
}

pub fn what_an_old_daemon_lacks_is_no_value() -> Outcome {
    let rdc = remote()?;
    let _defect = Defect::new("old-daemon");
    let group = rdc.create_gpu_group("g", &[0])?;
    let job = group.start_job("old", MILLISECOND)?;
    eventually(|| job.statistics().unwrap().summary.power_watts.is_some());
    let statistics = job.statistics()?;
    for usage in [&statistics.summary, &statistics.gpus[&0]] {
        assert_eq!((usage.energy_joules, &usage.pcie_total), (None, &None));
    }
    assert_eq!(statistics.processes, None);
    // A call that it lacks fails as a lost connection does, and must disown nothing.
    assert!(group.settings().is_err());
    drop(job);
    group.destroy()
}
