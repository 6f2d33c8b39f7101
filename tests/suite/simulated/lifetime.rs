//! What a process does around its sessions: it exits, forks, loads plugins and starts again.

use std::process::Command;
use std::sync::mpsc;
use std::{env, fs, thread};

use amd_smi::{AmdSmi, ErrorKind};
use bindsmith_tests::run;
use rocm_smi::RocmSmi;
use simulated_gpu::{TWO_GPUS, node_named};

use super::Case;
use super::isolation::{TEMPERATURE, while_hung};
use super::sweep::faults::TIME_LIMIT;
use super::sweep::getters::Smi;

/// Set in the copies of this program that end while they poll.
const POLLING: &str = "BINDSMITH_TEST_POLLING";

pub fn the_process_ends_cleanly_while_a_thread_polls(case: Case) {
    case.on(TWO_GPUS, || {
        if env::var_os(POLLING).is_none() {
            let mut again = Command::new(env::current_exe().unwrap());
            again.args(env::args_os().skip(1)).env(POLLING, "1");
            return (0..60).for_each(|_| _ = run(&mut again).exits(0).says("1 passed"));
        }
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let smi = Smi::start(case, TIME_LIMIT);
            loop {
                smi.poll_metrics();
                _ = sender.send(());
            }
        });
        receiver.recv().unwrap();
    });
}

pub fn two_thousand_sessions_leak_no_descriptor(case: Case) {
    case.on(&node_named("apu-table-3.0").unwrap(), || {
        let descriptors_after = |sessions| {
            (0..sessions).for_each(|_| assert_eq!(Smi::count_in_a_new_session(case), 1));
            fs::read_dir("/proc/self/fd").unwrap().count()
        };
        assert_eq!(descriptors_after(1), descriptors_after(2000));
        assert_eq!(Smi::start(case, TIME_LIMIT).get(TEMPERATURE, 0).unwrap(), 45_000);
    });
}

pub fn a_second_copy_of_the_runtime_gets_a_conflict(case: Case) {
    case.on(TWO_GPUS, || {
        let file = env::current_exe().unwrap().with_file_name("libsecond_copy_tests.so");
        // SAFETY: the plugin is `tests/second-copy`, whose function has this signature.
        let (try_a_session, _plugin) = unsafe {
            let plugin = std::mem::ManuallyDrop::new(libloading::Library::new(file).unwrap());
            (*plugin.get::<extern "C" fn(bool) -> u8>(b"try_a_session").unwrap(), plugin)
        };
        let (smi, is_amd_smi) = (Smi::start(case, TIME_LIMIT), case.folder() == "amdsmi");
        assert_eq!(try_a_session(is_amd_smi), 1);
        assert_eq!(smi.get(TEMPERATURE, 0).unwrap(), 45_000);
        drop(smi);
        // The oldest releases are kept running, by the copy that started them.
        assert_eq!(try_a_session(is_amd_smi), u8::from(case.release.starts_with("5.")));
    });
}

pub fn a_child_that_was_forked_during_a_call_gets_an_error(case: Case) {
    unsafe extern "C" {
        fn fork() -> i32;
        fn _exit(code: i32) -> !;
        fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
    }
    case.on(TWO_GPUS, || {
        let (smi, mut status) = (Smi::start(case, TIME_LIMIT), -1);
        // SAFETY: the child only makes a call and ends, and `status` is there to be written.
        let in_a_child = || unsafe {
            match fork() {
                0 => _exit(i32::from(
                    smi.count().map_err(|error| error.kind()) != Err(ErrorKind::Conflict),
                )),
                child => _ = waitpid(child, &mut status, 0),
            }
        };
        while_hung("hwmon/*/temp1_input", || smi.get(TEMPERATURE, 0), in_a_child);
        assert_eq!(status, 0);
    });
}

pub fn both_crates_start_one_file_that_has_both_apis(case: Case) {
    case.on(TWO_GPUS, || {
        let file = env::var_os("BINDSMITH_AMDSMI_LIBRARY").unwrap();
        // SAFETY: this AMD SMI has a ROCm SMI inside, and exports it.
        let rocm =
            RocmSmi::from_library(&unsafe { rocm_smi::sys::Library::open(file) }.unwrap()).unwrap();
        let amd = AmdSmi::init().unwrap();
        assert_eq!(rocm.device(0).unwrap().id(), Ok(0x740f));
        drop(rocm);
        assert_eq!(super::amd::gpus(&amd)[0].id(), Ok(0x740f));
    });
}
