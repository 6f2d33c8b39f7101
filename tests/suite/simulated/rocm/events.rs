//! The real libraries' events, with `doubles/fake-kfd.c` in place of the driver.

use std::io::{Read, Write};
use std::os::unix::net::UnixListener;
use std::time::Duration;
use std::{fs, thread};

use rocm_smi::*;

use crate::simulated::Case;
use crate::simulated::driver::{self, LONG, accept};

/// Runs `body` with the second GPU, and the driver's end of its events.
fn with_driver(case: Case, body: impl FnOnce(&RocmSmi, &[Device], &UnixListener)) {
    driver::run(case, |driver| {
        let smi = RocmSmi::init().unwrap();
        body(&smi, &[smi.device(1).unwrap()], driver);
    });
}

pub fn a_watch_gets_events_and_holds_up_no_other_call(case: Case) {
    with_driver(case, |smi, gpus, driver| {
        let kinds = [EventKind::VmFault, EventKind::PreReset];
        let mut watch = smi.watch_events(gpus, &kinds).unwrap();
        let (mut stream, mask) = accept(driver);
        assert_eq!(mask, 0b101);
        assert_eq!(smi.watch_events(gpus, &kinds).unwrap_err().kind(), ErrorKind::Conflict);
        assert_eq!(watch.wait(Duration::from_millis(1)), Ok(vec![]));

        let events = thread::scope(|scope| {
            let waiting = scope.spawn(|| watch.wait(LONG).unwrap());
            for _ in 0..20 {
                thread::sleep(Duration::from_millis(5));
                assert_eq!(gpus[0].id(), Ok(0x73bf));
            }
            stream.write_all(b"1 2a:trainer\n").unwrap();
            waiting.join().unwrap()
        });
        let [event] = &events[..] else { panic!("{events:?}") };
        assert_eq!((event.device_index, event.kind), (1, EventKind::VmFault));
        assert!(event.message.contains("trainer"), "{event:?}");

        // The library asserts that `errno` is clear when a watch ends.
        assert!(fs::read("/no/such/file").is_err());
        drop(watch);
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
        smi.watch_events(gpus, &kinds).unwrap();
    });
}

pub fn every_kind_of_event_is_delivered_or_refused(case: Case) {
    let lines = [
        (EventKind::VmFault, "2a:trainer"),
        (EventKind::ThermalThrottle, "1:5"),
        (EventKind::PreReset, "7 RAS error"),
        (EventKind::PostReset, "7"),
        (EventKind::RingHang, "gfx_0.0.0"),
        (EventKind::QueueEviction, "123456789012 -42 56ce 1"),
    ];
    with_driver(case, |smi, gpus, driver| {
        let mut delivered = 0;
        for (kind, details) in lines {
            let mut watch = match smi.watch_events(gpus, &[kind]) {
                Err(error) if error.kind() == ErrorKind::NotInRelease => continue,
                outcome => outcome.unwrap(),
            };
            let (mut stream, mask) = accept(driver);
            writeln!(stream, "{:x} {details}", mask.trailing_zeros() + 1).unwrap();
            let events = watch.wait(LONG).unwrap();
            assert_eq!(events.iter().map(|event| event.kind).collect::<Vec<_>>(), [kind]);
            delivered += 1;
        }
        assert_eq!(delivered, if case.release < "6.1" { 4 } else { 5 });
    });
}
