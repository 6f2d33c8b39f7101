//! The traits and conversions that the safe crates' types have, and the spans of `tracing`.

use std::collections::HashSet;
use std::fmt::{Debug, Display, Write};
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use bindsmith_tests::Double;
use rocm_smi::fake::Fake;
use rocm_smi::{Error, ErrorKind, GpuBlock, GpuBlocks, RocmSmi};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tracing::span::{Attributes, Id, Record};

fn assert_text_round_trips<T: Display + FromStr<Err = Error> + PartialEq + Debug>(
    all: impl Iterator<Item = T>,
) {
    let all: Vec<_> = all.collect();
    assert!(all.len() > 1);
    for variant in all {
        for text in [variant.to_string(), format!("{variant:?}").to_uppercase()] {
            assert_eq!(text.parse::<T>().as_ref(), Ok(&variant));
        }
    }
}

#[test]
fn enums_are_listed_displayed_and_parsed() -> Result<(), Error> {
    use amd_smi::{ClockType, TemperatureType, VoltageType};
    assert_text_round_trips(GpuBlock::all());
    assert_text_round_trips(TemperatureType::all());
    assert_text_round_trips(amd_smi::PowerKind::all());
    assert_text_round_trips(amd_smi::TrafficDirection::all());
    assert_text_round_trips(rocm_rdc::Field::all());
    assert_text_round_trips(rocm_rdc::Unit::all());
    assert_text_round_trips(ErrorKind::all());
    assert_eq!(("hotspot".parse()?, "Gfx".parse()?), (TemperatureType::Junction, ClockType::Sys));
    assert_eq!("AMDSMI_VOLT_TYPE_VDDGFX".parse(), Ok(VoltageType::Graphics));
    assert_eq!("device-lost".parse(), Ok(ErrorKind::DeviceLost));
    assert!("hot".parse::<TemperatureType>().unwrap_err().to_string().contains("such as Edge"));
    Ok(())
}

#[test]
fn a_set_of_flags_feeds_the_methods_that_take_its_enum() -> Result<(), Error> {
    let (fake, blocks) = (Fake::new(), GpuBlocks::UMC | GpuBlocks::GFX);
    let asked = Arc::new(Mutex::new(Vec::new()));
    let own = asked.clone();
    fake.add_device().on_ecc_blocks(move || Ok(blocks)).on_ecc_count(move |block| {
        own.lock().unwrap().push(block);
        Ok(Default::default())
    });
    let gpu = RocmSmi::from_fake(&fake).device(0)?;
    for block in gpu.ecc_blocks()? {
        assert!(blocks.contains(block));
        gpu.ecc_count(block)?;
    }
    assert_eq!(*asked.lock().unwrap(), [GpuBlock::Umc, GpuBlock::Gfx]);
    assert_eq!(gpu.ecc_count(blocks).unwrap_err().kind(), ErrorKind::InvalidArgument);
    let with_unknown = blocks | GpuBlocks::from_bits_retain(1 << 40);
    assert!(with_unknown.variants().eq([
        GpuBlock::Umc,
        GpuBlock::Gfx,
        GpuBlock::Unrecognized(1 << 40)
    ]));
    Ok(())
}

fn assert_json_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(), value);
}

#[test]
fn data_and_errors_go_through_serde_and_devices_hash() -> Result<(), Error> {
    let smi = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node());
    let gpu = smi.device(0)?;
    assert_json_round_trips((
        gpu.metrics()?,
        gpu.asic_info()?,
        gpu.pci_address()?,
        gpu.ecc_blocks()?,
    ));
    assert_json_round_trips((
        rocm_rdc::Sample::default(),
        amd_smi::CpuMetrics::default(),
        amd_adl::Sensors::default(),
    ));
    assert_json_round_trips(gpu.fan_rpm(9).unwrap_err());
    let error = json!({"kind": "Busy", "message": "later", "function": null, "status": null, "vendor_message": null});
    assert_eq!(json!(Error::new(ErrorKind::Busy, "later")), error);
    assert_eq!(json!(amd_adl::Adl::report())["library"], "adl");
    let twice = [smi.gpus()?, smi.gpus()?].concat();
    assert_eq!(HashSet::<_>::from_iter(twice).len(), 8);
    Ok(())
}

/// Writes the fields of every span.
struct Fields(Arc<Mutex<String>>);

impl Fields {
    fn visitor(&self) -> impl tracing::field::Visit {
        |field: &tracing::field::Field, value: &dyn Debug| {
            write!(self.0.lock().unwrap(), " {field}={value:?}").unwrap()
        }
    }
}

impl tracing::Subscriber for Fields {
    fn enabled(&self, _: &tracing::Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        span.record(&mut self.visitor());
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, values: &Record<'_>) {
        values.record(&mut self.visitor());
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &tracing::Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_c_call_has_a_span() -> Result<(), Error> {
    let (double, fields) = (Double::rocm_smi("7.0").build(), Arc::<Mutex<String>>::default());
    // SAFETY: the double is a build of the library.
    let gpu = RocmSmi::from_library(&unsafe { rocm_smi::sys::Library::open(&double.file) }?)?
        .device(1)?;
    tracing::subscriber::with_default(Fields(fields.clone()), || gpu.revision())?;
    let fields = fields.lock().unwrap();
    let start = r#" library="rocm_smi" function="rsmi_dev_revision_get" device=1 duration_ns="#;
    assert!(fields.starts_with(start) && fields.ends_with(" status=0"), "{fields}");
    Ok(())
}
