//! The fakes of `amd-adl` and `smctrl`.

use std::ptr;
use std::sync::mpsc;

use amd_adl::units::Millicelsius;
use amd_adl::{Adl, ErrorKind, Sensors};
use smctrl::{CudaDevice, NvdebugDevice, Smctrl, TpcSet};

use super::{Outcome, assert_fails};

#[test]
fn adapters_are_grouped_into_gpus_and_have_sensors() -> Outcome {
    let (fake, mut sensors) = (amd_adl::fake::Fake::new(), Sensors::default());
    sensors.edge_temperature = Some(Millicelsius::from_celsius(51));
    fake.add_device().on_sensors(move || Ok(sensors.clone()));
    fake.add_adapter("Second output", "01:00.0".parse()?);
    fake.add_device().on_id(|| Ok(9));
    let context = Adl::from_fake(&fake).context()?;
    let gpus = context.gpus()?;
    assert_eq!((context.adapters()?.len(), context.adapter_count()?, gpus.len()), (3, 3, 2));
    assert_eq!(
        gpus[0].adapter().sensor_reader().read()?.edge_temperature,
        Some(Millicelsius::new(51_000))
    );
    assert_eq!(gpus[1].adapter().id()?, 9);
    assert_fails(gpus[1].adapter().sensor_reader().read(), ErrorKind::NotSupported, "no answer");

    let probe = bindsmith_probe::Probe::from_fake(&fake).unwrap();
    assert_eq!(probe.gpus()[0].sample().temperature, Some(Millicelsius::new(51_000)));
    fake.device(2).vanish();
    assert_fails(gpus[1].adapter().id(), ErrorKind::DeviceLost, "vanished");
    assert_eq!(Adl::from_fake(&fake).gpus()?.len(), 1);
    Ok(())
}

#[test]
fn masks_reach_their_answers_once_they_are_checked() -> Outcome {
    let (fake, (sender, masks)) = (smctrl::fake::Fake::new(), mpsc::channel());
    let for_streams = sender.clone();
    fake.on_set_global_mask(move |tpcs| sender.send(tpcs).map_err(|_| unreachable!()))
        .on_tpc_count_cuda(|device| Ok(60 + device.0));
    fake.on_set_stream_mask(move |_, tpcs| for_streams.send(tpcs).map_err(|_| unreachable!()));
    let (library, tpcs) = (Smctrl::from_fake(&fake), TpcSet::range(60..100)?);
    library.set_global_mask(tpcs)?;
    assert_eq!(library.tpc_count_cuda(CudaDevice(6))?, 66);
    assert_fails(library.set_global_mask(TpcSet::EMPTY), ErrorKind::InvalidArgument, "empty");
    assert_fails(library.gpc_info(NvdebugDevice(16)), ErrorKind::InvalidArgument, "0 to 15");
    assert_fails(library.set_next_mask(tpcs), ErrorKind::NotSupported, "no answer");
    assert_fails(library.tpc_count(NvdebugDevice(0)), ErrorKind::NotSupported, "no answer");
    // SAFETY: a fake never follows the pointer.
    unsafe {
        library.set_stream_mask(ptr::without_provenance_mut(64), tpcs)?;
        assert_fails(
            library.set_stream_mask(ptr::null_mut(), tpcs),
            ErrorKind::InvalidArgument,
            "default",
        );
        assert_fails(
            library.clear_stream_mask(ptr::without_provenance_mut(64)),
            ErrorKind::NotSupported,
            "no answer",
        );
    }
    assert_eq!(Vec::from_iter(masks.try_iter()), [tpcs; 2]);
    Ok(())
}
