//! Health, topology, settings and policies, which were added after 6.2.

use std::fmt::Debug;
use std::sync::mpsc;
use std::{fs, panic};

use rocm_rdc::units::{Microwatts, Millicelsius};
use rocm_rdc::*;

use crate::orders::is_double;
use crate::{MINUTE, Outcome, assert_fails, embedded, is_since, remote};

pub const CAP: Setting = Setting::PowerLimit(Microwatts::new(250_000_000));

/// Whether the release has these calls. If not, `outcome` must say so.
#[track_caller]
fn is_usable<T: Debug>(outcome: Result<T, Error>) -> bool {
    if !is_since("6.4") {
        assert_fails(outcome, ErrorKind::NotInRelease, "");
    }
    is_since("6.4")
}

const fn heat(degrees: i64) -> Limit {
    Limit::Temperature(Millicelsius::new(degrees * 1000))
}

/// GPU 0's power cap, in watts.
pub fn drivers_cap() -> u64 {
    let text = fs::read_to_string("/sys/class/drm/card0/device/hwmon/hwmon0/power1_cap").unwrap();
    text.trim().parse::<u64>().unwrap() / 1_000_000
}

pub fn health_is_checked() -> Outcome {
    let rdc = embedded()?;
    let group = rdc.create_gpu_group("g", &[0, 1])?;
    if !is_usable(group.check_health()) {
        return Ok(());
    }
    assert_fails(group.check_health(), ErrorKind::NotFound, "");
    assert_fails(group.watch_health(HealthComponents::empty()), ErrorKind::InvalidArgument, "");
    group.watch_health(HealthComponents::MEMORY)?;
    assert_eq!(group.watched_health()?, HealthComponents::MEMORY);
    let report = group.check_health()?;
    let found =
        report.incidents.iter().map(|incident| (incident.gpu, incident.component, incident.health));
    let expected = [Health::Fail, Health::Warn].map(|health| (0, HealthComponent::Memory, health));
    assert_eq!((report.health, Vec::from_iter(found)), (Health::Fail, expected.into()));
    drop(group);
    assert_eq!(rdc.field_groups()?, []);
    Ok(())
}

#[expect(deprecated, reason = "it calls the `unsafe` method, so both are tested")]
pub fn topology_and_partitions_are_read() -> Outcome {
    let (library, rdc) = (Rdc::init()?, embedded()?);
    if !is_usable(rdc.topology(0)) {
        return Ok(());
    }
    let (topology, links) = (rdc.topology(0)?, rdc.link_status()?.gpus);
    let link = &topology.links[1];
    assert_eq!((link.weight, link.min_bandwidth), (Some(50), None));
    assert_eq!((topology.numa_node, link.kind), (Some(0), Some(LinkType::Pcie)));
    assert_eq!(links.len(), 2);
    if !is_double() {
        return rdc.smi_version().map(drop);
    }
    assert_eq!((links[0].states.len(), &*rdc.smi_version()?), (16, "27.1.0"));
    if !is_since("7.0") {
        assert!(rdc.resource_share(1, Resource::Xcc).is_err());
        return Ok(());
    }
    assert_eq!(library.rocm_path("librdc.so")?, "/opt/rocm");

    assert_fails(rdc.partition_count(0), ErrorKind::NotSupported, "");
    assert_fails(rdc.resource_share(0, Resource::Xcc), ErrorKind::NotSupported, "no partitions");
    assert_eq!((rdc.partition_count(1)?, rdc.resource_share(1, Resource::Xcc)?.engines), (4, 2));
    let partition = library.parse_partition("g3.2")?.unwrap();
    assert_eq!(
        (library.partition_number(partition)?, &*partition.to_string()),
        (0x800_1003, "g3.2")
    );
    assert_eq!((library.partition(0x800_1003)?, library.partition(1)?), (Some(partition), None));
    Ok(())
}

pub fn settings_reach_the_driver() -> Outcome {
    let group = embedded()?.create_gpu_group("g", &[0])?;
    if !is_usable(group.set(CAP)) {
        return Ok(());
    }
    assert_eq!((group.settings()?, drivers_cap()), (vec![CAP], 250));
    assert_fails(
        group.set(Setting::PowerLimit(Microwatts::new(250))),
        ErrorKind::InvalidArgument,
        "",
    );
    group.clear_settings()?;
    assert_eq!((group.settings()?, drivers_cap()), (vec![], 300));
    Ok(())
}

/// GPU 1 allows 243 W at most.
pub fn a_refused_setting_stays_on_no_gpu() -> Outcome {
    let rdc = embedded()?;
    let group = rdc.create_gpu_group("g", &[0, 1])?;
    if !is_usable(group.settings()) {
        return Ok(());
    }
    assert_fails(group.set(CAP), ErrorKind::Vendor, "GPU 1 refuses");
    assert_eq!((group.settings()?, drivers_cap()), (vec![], 300));
    let lower = Setting::PowerLimit(Microwatts::new(220_000_000));
    let first = rdc.create_gpu_group("first", &[0])?;
    first.set(lower)?;
    assert_fails(group.set(CAP), ErrorKind::Vendor, "GPU 1 refuses");
    assert_eq!((first.settings()?, drivers_cap()), (vec![lower], 220));
    drop(first);
    group.set(lower)?;
    assert_fails(group.set(CAP), ErrorKind::Vendor, "GPU 1 refuses");
    assert_eq!((group.settings()?, drivers_cap()), (vec![lower], 220));
    Ok(())
}

#[expect(deprecated, reason = "it calls the `unsafe` method, so both are tested")]
pub fn violations_reach_their_own_closure() -> Outcome {
    for rdc in [embedded()?, remote()?] {
        let groups = [rdc.create_gpu_group("a", &[0])?, rdc.create_gpu_group("b", &[1])?];
        if !is_usable(groups[0].set_policy(heat(30), Action::None)) {
            assert!(!is_usable(groups[0].on_violation(|_| ())));
            continue;
        }
        groups[1].set_policy(heat(30), Action::None)?;
        assert_eq!(groups[1].policies()?[0].limit, heat(30));
        // A daemon allows only one registration for a group, so the second watch must reuse the
        // first's.
        for _ in 0..2 {
            let listen = |group: &GpuGroup| {
                let (sender, heard) = mpsc::channel();
                (group.on_violation(move |violation| _ = sender.send(violation)).unwrap(), heard)
            };
            let listeners = groups.each_ref().map(listen);
            assert_fails(groups[0].on_violation(|_| ()), ErrorKind::Conflict, "already");
            for ((watch, heard), degrees) in listeners.into_iter().zip([45, 33]) {
                let first = heard.recv_timeout(MINUTE).unwrap();
                assert_eq!((first.limit, first.value), (heat(30), heat(degrees)));
                drop(watch);
                assert!(heard.iter().all(|violation| violation == first));
            }
        }
        groups[1].remove_policy(LimitKind::Temperature)?;
        assert_eq!(groups[1].policies()?, []);
    }
    Ok(())
}

#[expect(deprecated, reason = "it calls the `unsafe` method, so both are tested")]
pub fn a_panic_in_a_closure_stays_on_its_thread() -> Outcome {
    let (group, (sender, heard)) = (embedded()?.create_gpu_group("g", &[0])?, mpsc::channel());
    if !is_usable(group.set_policy(heat(30), Action::None)) {
        return Ok(());
    }
    let _watch = group.on_violation(move |_| {
        sender.send(()).unwrap();
        panic::resume_unwind(Box::new(()))
    })?;
    assert_eq!((heard.iter().count(), group.policies()?.len()), (1, 1));
    Ok(())
}
