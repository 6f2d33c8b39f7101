//! What is particular to the fake of `amd-smi`.

use std::time::Duration;

use amd_smi::fake::Fake;
use amd_smi::units::Microwatts;
use amd_smi::{AmdSmi, ErrorKind, ErrorRecord, EventKind, LinkType, ProcessorKind, Severity};

use super::{Outcome, assert_fails};

#[test]
fn processors_are_listed_by_their_kind() -> Outcome {
    let (fake, address) = (Fake::new(), "0000:03:00.0".parse()?);
    let gpu = fake.add_device().on_pci_address(move || Ok(address)).handle();
    fake.add_processor(ProcessorKind::Cpu).on_cpu_power(|| Ok(Microwatts::from_watts(90)));
    let card = fake.add_processor(ProcessorKind::Nic).handle();
    let smi = AmdSmi::from_fake(&fake);
    assert_eq!((smi.gpus()?, smi.cpu_cores()?), (vec![gpu.clone()], vec![]));
    assert_eq!(smi.cpus()?[0].cpu_power()?.watts(), 90.0);
    assert_fails(gpu.cpu_power(), ErrorKind::InvalidArgument, "is for a Cpu");
    assert_eq!(smi.sockets()?[2].nics()?, [card]);
    assert_eq!([smi.processor_at(address)?, smi.device_at(address)?], [gpu.clone(), gpu]);
    assert_fails(smi.processor_at("04:00.0".parse()?), ErrorKind::NotFound, "address");
    Ok(())
}

#[test]
fn an_answer_is_not_corrected_and_needs_no_other_answer() -> Outcome {
    let fake = Fake::new();
    let other = fake.add_device().handle();
    // On the real library, the first needs a serial number and the second the ECC blocks.
    let gpu = fake
        .add_device()
        .on_uuid(|| Ok("mine".into()))
        .on_total_ecc_count(|| Ok(Default::default()));
    gpu.on_neighbors(move |_| Ok(vec![other.clone()]));
    let gpus = AmdSmi::from_fake(&fake).gpus()?;
    assert_eq!((gpus[1].uuid()?, gpus[1].total_ecc_count()?.correctable), ("mine".into(), 0));
    assert_eq!(gpus[1].neighbors(LinkType::Xgmi)?, gpus[..1]);
    assert_fails(gpus[1].cpu_io_megabits_per_second("P\0"), ErrorKind::InvalidArgument, "NUL");
    assert_fails(gpus[1].fabric_telemetry(), ErrorKind::NotSupported, "no answer");
    Ok(())
}

#[test]
fn error_records_and_events_can_be_made() -> Outcome {
    let fake = Fake::new();
    let gpu = fake
        .add_device()
        .on_error_records(|_| Ok(vec![ErrorRecord::new(Severity::Fatal, vec![7])]));
    fake.on_fault_ids(|record| Ok(vec![record.as_bytes()[0].into()]));
    let smi = AmdSmi::from_fake(&fake);
    let gpus = smi.gpus()?;
    assert_eq!(smi.fault_ids(&gpus[0].error_records(&[Severity::Fatal])?[0])?, [7]);

    gpu.send_event(EventKind::PreReset, "first");
    gpu.send_event(EventKind::PreReset, "second");
    let mut watch = smi.watch_events(&gpus, &[EventKind::PreReset])?;
    let event = watch.wait(Duration::ZERO)?.unwrap();
    assert_eq!((event.gpu.as_ref(), &*event.message), (gpus.first(), "first"));
    assert_eq!(watch.wait(Duration::ZERO)?.unwrap().message, "second");
    assert_eq!(watch.wait(Duration::ZERO)?, None);
    Ok(())
}

#[test]
fn the_real_library_never_parses_a_record_that_it_did_not_read() -> Outcome {
    let double = bindsmith_tests::Double::amdsmi("10.1").build();
    // SAFETY: the double is a build of the library.
    let smi = AmdSmi::from_library(&unsafe { amd_smi::sys::Library::open(&double.file) }?)?;
    let forged = ErrorRecord::new(Severity::Fatal, vec![0xff; 128]);
    assert_fails(smi.fault_ids(&forged), ErrorKind::InvalidArgument, "read itself");
    Ok(())
}

#[test]
fn a_later_session_does_not_find_a_vanished_gpu_by_its_address() -> Outcome {
    let fake = Fake::mi300_node();
    let address = AmdSmi::from_fake(&fake).device(1)?.pci_address()?;
    fake.device(1).vanish();
    assert_fails(AmdSmi::from_fake(&fake).processor_at(address), ErrorKind::NotFound, "vanished");
    Ok(())
}
