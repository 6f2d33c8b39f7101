//! Devices that fail, hang and vanish.

use std::thread;
use std::time::Duration;

use bindsmith_probe::{Gpu, Probe, Status};
use rocm_smi::ErrorKind;

use super::{MINUTE, Outcome, assert_fails};

/// Defines each test for both SMI crates. Its body has the crate's `Fake`, and its session as `Smi`.
macro_rules! on_both_crates {
    ($($test:item)*) => {
        mod on_rocm_smi {
            use rocm_smi::{RocmSmi as Smi, fake::Fake};
            use super::*;
            $(#[test] $test)*
        }
        mod on_amd_smi {
            use amd_smi::{AmdSmi as Smi, fake::Fake};
            use super::*;
            $(#[test] $test)*
        }
    };
}

on_both_crates! {
    fn a_failure_is_one_devices_until_it_recovers() -> Outcome {
        let fake = Fake::mi300_node();
        let smi = Smi::from_fake(&fake);
        fake.device(1).fail_with(ErrorKind::Busy);
        let gpus = smi.devices()?;
        assert_fails(gpus[1].metrics(), ErrorKind::Busy, "told to fail");
        assert_fails(gpus[1].reset(), ErrorKind::Busy, "told to fail");
        assert_eq!(gpus[2].name()?, "Simulated Module 2");
        fake.device(1).recover();
        gpus[1].metrics()?;
        fake.fail_with(ErrorKind::NoDriver);
        assert_fails(smi.devices(), ErrorKind::NoDriver, "told to fail");
        Ok(())
    }

    fn a_hang_blocks_its_first_call_and_times_out_the_others() -> Outcome {
        let fake = Fake::mi300_node();
        let smi = Smi::builder().time_limit(Duration::from_millis(5)).init_from_fake(&fake);
        let (hung, gpus) = (fake.device(3).hang(), smi.devices()?);
        assert!(!hung.await_stuck_call(Duration::ZERO));
        thread::scope(|scope| {
            let stuck = scope.spawn(|| gpus[3].busy_percent());
            assert!(hung.await_stuck_call(MINUTE));
            assert_fails(gpus[3].metrics(), ErrorKind::Timeout, "time limit");
            assert!(gpus[4].metrics().is_ok() && !stuck.is_finished());
            hung.release();
            assert_eq!(stuck.join().unwrap()?.get(), 90);
            Ok(())
        })
    }

    fn a_vanished_device_is_lost_to_old_sessions_and_absent_from_new_ones() -> Outcome {
        let fake = Fake::mi300_node();
        let (old, hung) = (Smi::from_fake(&fake), fake.device(2).hang());
        let gpu = old.device(2)?;
        let stuck = thread::spawn(move || gpu.busy_percent());
        assert!(hung.await_stuck_call(MINUTE));
        fake.device(2).vanish();
        assert_fails(stuck.join().unwrap(), ErrorKind::DeviceLost, "vanished");
        assert_fails(old.device(2)?.name(), ErrorKind::DeviceLost, "vanished");
        assert_fails(old.device(0)?.link_weight(&old.device(2)?), ErrorKind::DeviceLost, "vanished");
        let new = Smi::from_fake(&fake);
        assert_eq!((old.device_count()?, new.device_count()?), (8, 7));
        assert_eq!(new.device(2)?.name()?, "Simulated Module 3");
        assert_eq!(new.device(2)?.link_weight(&new.device(6)?), old.device(3)?.link_weight(&old.device(7)?));
        Ok(())
    }

    fn a_device_can_be_added_to_a_recorded_machine() -> Outcome {
        let fake = Fake::apu();
        fake.add_device().on_name(|| Ok("added".into()));
        let names: Result<Vec<_>, _> = Smi::from_fake(&fake).devices()?.iter().map(|gpu| gpu.name()).collect();
        assert_eq!(names?, ["Simulated APU", "added"]);
        Ok(())
    }

    fn the_probe_shows_a_hung_and_a_lost_gpu() {
        let fake = Fake::mi300_node();
        let probe = Probe::from_fake(&fake).unwrap();
        fake.device(1).hang();
        fake.device(2).vanish();
        assert_eq!(probe.gpus()[0].sample().power_limit.map(|limit| limit.watts()), Some(750.0));
        assert_eq!(probe.gpus()[2].sample().status, Status::Lost);
        assert_eq!(Gpu::sample_all(&probe.gpus()[1..2], Duration::from_millis(5))[0].status, Status::Hung);
        fake.device(1).release();
        assert!(Probe::from_fake(&Fake::new()).is_err());
    }
}

#[test]
#[should_panic = "there is no device 1: the fake has 1"]
fn a_test_that_names_no_device_is_told_so() {
    rocm_smi::fake::Fake::desktop().device(1);
}
