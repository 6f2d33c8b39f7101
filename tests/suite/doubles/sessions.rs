//! What comes from a session keeps it open. The double aborts on a call after its shutdown, on a
//! second init, and on a shutdown while a handle or watch is left.

use std::fmt::Debug;
use std::time::Duration;

use bindsmith_tests::{Built, Double};
use rocm_smi::*;

fn open(double: &Built) -> sys::Library {
    // SAFETY: the double is a build of the library.
    unsafe { sys::Library::open(&double.file) }.unwrap()
}

/// The double counts no device while it is shut down.
fn is_running(library: &sys::Library) -> bool {
    let mut count = 0;
    // SAFETY: the pointer is to a count.
    unsafe { library.rsmi_num_monitor_devices(&mut count) }.unwrap();
    count > 0
}

#[track_caller]
fn assert_outlives_its_session<T>(
    make: fn(&RocmSmi) -> Result<T, Error>,
    works: fn(&mut T) -> bool,
) {
    let library = open(&Double::rocm_smi("7.0").build());
    let mut value = make(&RocmSmi::from_library(&library).unwrap()).unwrap();
    assert!(is_running(&library) && works(&mut value));
    drop(value);
    assert!(!is_running(&library));
}

#[test]
fn a_device_a_counter_and_a_watch_each_keep_the_session_open() {
    assert_outlives_its_session(|smi| smi.device(1), |gpu| gpu.name().is_ok());
    assert_outlives_its_session(
        |smi| smi.device(1)?.create_counter(CounterEvent::Xgmi0NopTx),
        |counter| counter.start().and_then(|()| counter.read()).is_ok(),
    );
    assert_outlives_its_session(
        |smi| smi.watch_events(&smi.devices()?, &[EventKind::VmFault]),
        |watch| watch.wait(Duration::MAX).is_ok_and(|events| events.len() == 2),
    );
}

#[test]
fn two_users_of_one_library_cannot_shut_each_other_down() {
    let double = Double::rocm_smi("6.2").build();
    let (mine, theirs) = (open(&double), open(&double));
    let smi = RocmSmi::from_library(&mine).unwrap();
    drop(RocmSmi::from_library(&theirs).unwrap());
    assert_eq!(smi.device_count(), Ok(2));
    drop(smi);
    assert!(!is_running(&theirs));
    assert_eq!(RocmSmi::from_library(&theirs).unwrap().device_count(), Ok(2));
}

#[test]
fn a_device_that_the_library_lacks_never_reaches_it() {
    let [a, b] = ["5.7", "7.0"]
        .map(|release| RocmSmi::from_library(&open(&Double::rocm_smi(release).build())).unwrap());
    let (own, foreign) = (a.device(0).unwrap(), b.device(0).unwrap());
    assert_eq!(a.device(2).unwrap_err().to_string(), "there is no device 2: the library has 2");
    assert_eq!(own.link(&foreign).unwrap_err().kind(), ErrorKind::InvalidArgument);
    let watch = a.watch_events(&[foreign], &[EventKind::VmFault]);
    assert_eq!(watch.unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_slow_call_holds_up_no_other_device_even_with_a_call_waiting_behind_it() {
    let smi = RocmSmi::from_library(&open(&Double::rocm_smi("7.0").build())).unwrap();
    let (first, second) = (smi.device(0).unwrap(), smi.device(1).unwrap());
    let pause = || std::thread::sleep(Duration::from_millis(1));
    std::thread::scope(|scope| {
        let slow = scope.spawn(|| first.pcie_throughput().unwrap());
        scope.spawn(|| (0..100).for_each(|_| _ = (pause(), first.busy_percent().unwrap())));
        (0..100).for_each(|_| _ = (pause(), second.busy_percent().unwrap()));
        slow.join().unwrap();
    });
}

const _: () = {
    const fn is_shared<T: Debug + Send + Sync>() {}
    const fn is_value<T: Debug + Clone + PartialEq + Send + Sync>() {}
    is_shared::<(Counter, EventWatch)>();
    is_value::<(RocmSmi, Device, Error, Release, Metrics, Capability, GpuBlocks)>();
};
