//! Answers, on the fake of `rocm-smi`.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use rocm_smi::fake::Fake;
use rocm_smi::units::{Hertz, Percent};
use rocm_smi::{ClockType, CounterEvent, CounterReading, ErrorKind, EventKind, RocmSmi, Variant};

use super::{MINUTE, Outcome, assert_fails};

#[test]
fn a_devices_own_answer_comes_before_that_for_all() -> Outcome {
    let (fake, mut calls) = (Fake::new(), 0);
    let smi = RocmSmi::from_fake(&fake);
    assert_eq!(smi.gpus()?, []);
    fake.every_device().on_busy_percent(|| Ok(Percent::new(99)));
    fake.add_device();
    fake.add_device().on_busy_percent(move || {
        calls += 1;
        Ok(Percent::new(calls))
    });
    let read = |index| Ok::<_, rocm_smi::Error>(smi.device(index)?.busy_percent()?.get());
    assert_eq!([read(0)?, read(1)?, read(1)?], [99, 1, 2]);
    assert_fails(smi.device(2), ErrorKind::InvalidArgument, "no device 2");
    let unanswered = smi.device(1)?.fan_rpm(3);
    assert_fails(
        unanswered,
        ErrorKind::NotSupported,
        "rsmi_dev_fan_rpms_get: the fake Device 1 has no answer for fan_rpm(3)",
    );
    Ok(())
}

#[test]
fn a_bad_argument_is_refused_before_the_answer_is_asked() -> Outcome {
    let (fake, (sender, asked)) = (Fake::new(), mpsc::channel());
    fake.add_device()
        .on_set_clock_range(move |clock, _, _| sender.send(clock).map_err(|_| unreachable!()))
        .on_link_weight(|_| Ok(1));
    let (gpu, mhz) = (RocmSmi::from_fake(&fake).device(0)?, Hertz::from_megahertz);
    let invalid = ErrorKind::InvalidArgument;
    assert_fails(gpu.set_clock_range(ClockType::Mem, mhz(5), mhz(5)), invalid, "must be less than");
    assert_fails(gpu.set_clock_range(ClockType::Soc, mhz(5), mhz(6)), invalid, "`clock` must be");
    assert_fails(
        gpu.set_clock_range(ClockType::Mem, Hertz::new(1), mhz(6)),
        invalid,
        "multiple of",
    );
    assert_fails(gpu.clock_levels(ClockType::Unrecognized(7)), invalid, "never sent");
    let foreign = RocmSmi::from_fake(&Fake::desktop()).device(0)?;
    assert_fails(gpu.link_weight(&foreign), invalid, "different libraries");
    gpu.set_clock_range(ClockType::Sys, mhz(5), mhz(6))?;
    assert_eq!(Vec::from_iter(asked.try_iter()), [ClockType::Sys]);
    Ok(())
}

#[test]
fn a_function_that_the_newest_release_lacks_can_be_answered() -> Outcome {
    let fake = Fake::new();
    fake.add_device().on_reset_compute_partition(|| Ok(()));
    let smi = RocmSmi::from_fake(&fake);
    assert_eq!(smi.release().name(), Some("7.0"));
    smi.device(0)?.reset_compute_partition()
}

#[test]
fn a_hand_written_method_has_its_own_answer_or_builds_on_the_wrappers() -> Outcome {
    let fake = Fake::new();
    let address = "0001:c4:00.0".parse()?;
    fake.add_device().on_packed_pci_address(|| Ok(0x300));
    fake.add_device().on_pci_address(move || Ok(address)).on_unique_id(|| Ok(0xabc));
    let smi = RocmSmi::from_fake(&fake);
    assert_eq!(smi.device(0)?.pci_address()?.to_string(), "0000:03:00.0");
    assert_eq!(smi.device_at(address)?.index(), 1);
    assert_eq!(smi.device_with_uuid("GPU-0000000000000abc")?.index(), 1);
    assert_fails(smi.device(0)?.supported(), ErrorKind::NotSupported, "no answer for supported()");

    let gpu = RocmSmi::from_fake(&Fake::desktop()).device(0)?;
    assert!(gpu.supports(
        "rsmi_dev_gpu_clk_freq_get",
        Some(Variant::Clock(ClockType::Mem)),
        None
    )?);
    Ok(())
}

#[test]
fn a_counter_is_a_handle_with_answers_of_its_own() -> Outcome {
    let fake = Fake::new();
    let mut reading = CounterReading::default();
    reading.value = 7;
    let made = fake.new_counter().on_start(|| Ok(())).on_read(move || Ok(reading.clone())).handle();
    fake.add_device().on_create_counter(move |_| Ok(made.clone()));
    let counter =
        RocmSmi::from_fake(&fake).device(0)?.create_counter(CounterEvent::XgmiDataOut0)?;
    counter.start()?;
    assert_eq!(counter.read()?.value, 7);
    fake.for_counter(&counter).fail_with(ErrorKind::Busy);
    assert_fails(counter.read(), ErrorKind::Busy, "Counter 1");
    Ok(())
}

#[test]
fn a_watch_gets_the_events_of_its_devices_and_kinds() -> Outcome {
    let fake = Fake::mi300_node();
    fake.device(0).vanish();
    let smi = RocmSmi::from_fake(&fake);
    let mut watch = smi.watch_events(&[smi.device(2)?], &[EventKind::ThermalThrottle])?;
    fake.device(2).send_event(EventKind::ThermalThrottle, "another GPU");
    fake.device(3).send_event(EventKind::VmFault, "another kind");
    assert_eq!(watch.wait(Duration::from_millis(1))?, []);
    let waiting = thread::spawn(move || watch.wait(MINUTE));
    fake.device(3).send_event(EventKind::ThermalThrottle, "hot");
    let events = waiting.join().unwrap()?;
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| (event.device_index, &*event.message))),
        [(2, "hot")]
    );
    Ok(())
}

#[test]
fn an_answer_can_call_and_change_its_fake() -> Outcome {
    let fake = Fake::desktop();
    let (own, gpu) = (fake.clone(), RocmSmi::from_fake(&fake).device(0)?);
    let same = gpu.clone();
    fake.device(0).on_brand(move || {
        own.device(0).on_brand(|| Ok("replaced".into()));
        same.name()
    });
    assert_eq!([gpu.brand()?, gpu.brand()?], ["Simulated Desktop B", "replaced"]);
    Ok(())
}

#[test]
fn a_fake_lives_as_long_as_its_sessions_and_no_longer() -> Outcome {
    let (fake, witness) = (Fake::new(), Arc::new(()));
    let (counter, held) = (fake.new_counter().handle(), witness.clone());
    fake.add_device().on_create_counter(move |_| Ok((&held, counter.clone()).1));
    let gpu = RocmSmi::from_fake(&fake).device(0)?;
    drop(fake);
    let counter = gpu.create_counter(CounterEvent::XgmiDataOut0)?;
    drop(gpu);
    assert_eq!(Arc::strong_count(&witness), 2);
    drop(counter);
    assert_eq!(Arc::strong_count(&witness), 1);
    Ok(())
}

#[test]
fn a_closure_that_blocks_or_calls_itself_gives_other_calls_an_error() -> Outcome {
    let (fake, (entered, has_entered), (leave, must_leave)) =
        (Fake::mi300_node(), mpsc::channel(), mpsc::channel::<()>());
    let gpus =
        RocmSmi::builder().time_limit(Duration::from_millis(5)).init_from_fake(&fake).devices()?;
    let other = gpus[1].clone();
    fake.every_device().on_brand(move || other.brand()).on_id(move || {
        entered.send(()).unwrap();
        Ok(must_leave.recv().map_or(1, |()| 0))
    });
    assert_fails(gpus[0].brand(), ErrorKind::Conflict, "called itself");
    thread::scope(|scope| {
        scope.spawn(|| gpus[0].id());
        has_entered.recv().unwrap();
        assert_fails(gpus[1].id(), ErrorKind::Timeout, "time limit");
        drop(leave);
    });
    Ok(())
}
