//! The real libraries' events.

use std::io::{Read, Write};
use std::time::Duration;
use std::{fs, thread};

use amd_smi::*;

use crate::simulated::Case;
use crate::simulated::driver::{self, LONG, accept};

pub fn a_watch_gets_events_and_holds_up_no_other_call(case: Case) {
    driver::run(case, |driver| {
        let smi = AmdSmi::init().unwrap();
        let (gpus, kinds) = (&super::gpus(&smi)[1..], [EventKind::VmFault, EventKind::PreReset]);
        let mut watch = smi.watch_events(gpus, &kinds).unwrap();
        let (mut stream, mask) = accept(driver);
        assert_eq!(mask, 0b101);
        assert_eq!(smi.watch_events(gpus, &kinds).unwrap_err().kind(), ErrorKind::Conflict);
        assert_eq!(watch.wait(Duration::from_millis(1)), Ok(None));

        let event = thread::scope(|scope| {
            let waiting = scope.spawn(|| watch.wait(LONG).unwrap().unwrap());
            for _ in 0..20 {
                thread::sleep(Duration::from_millis(5));
                assert_eq!(gpus[0].id(), Ok(0x73bf));
            }
            stream.write_all(b"1 2a:trainer\n").unwrap();
            waiting.join().unwrap()
        });
        assert_eq!((event.gpu.as_ref(), event.kind), (gpus.first(), EventKind::VmFault));
        assert!(event.message.contains("trainer"), "{event:?}");

        // Events that come together are taken one by one.
        stream.write_all(b"3 7\n1 2b:server\n").unwrap();
        let mut next = || watch.wait(Duration::from_secs(5)).unwrap().map(|event| event.kind);
        assert_eq!([next(), next()], [Some(EventKind::PreReset), Some(EventKind::VmFault)]);

        // The library asserts that `errno` is clear when a watch ends.
        assert!(fs::read("/no/such/file").is_err());
        drop(watch);
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    });
}
