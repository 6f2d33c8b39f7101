//! The methods that have one name in both crates.

use amd_smi::units::Microwatts;
use amd_smi::{AmdSmi, ErrorKind, PowerKind, Processor, ThrottleReasons};
use rocm_smi::{Device, RocmSmi};

use super::{Case, by_kind};

/// Each GPU in both crates, in the order of their addresses.
fn pairs() -> Vec<(Processor, Device)> {
    let (mut gpus, rocm) = (AmdSmi::init().unwrap().devices().unwrap(), RocmSmi::init().unwrap());
    gpus.sort_by_key(|gpu| gpu.pci_address().unwrap());
    let twin = |gpu: &Processor| rocm.device_at(gpu.pci_address().unwrap()).unwrap();
    gpus.iter().map(|gpu| (gpu.clone(), twin(gpu))).collect()
}

/// Asserts that each call gives the same in both crates, once `rocm-smi`'s result is converted.
macro_rules! assert_same {
    ($amd:ident, $rocm:ident: $($method:ident($($argument:expr),*)),* $(,)?) => {$(
        assert_eq!(
            by_kind($amd.$method($($argument.into()),*)),
            by_kind($rocm.$method($($argument),*).map(Into::into)),
            stringify!($method),
        );
    )*};
}

pub fn the_same_names_give_the_same_values(case: Case) {
    case.on("two-gpus", || {
        with_each_crate!(|smi| {
            assert_eq!(smi.driver_version().unwrap(), "6.8.5");
            assert_eq!(smi.device_count(), Ok(2));
            assert_eq!(smi.devices(), smi.gpus());
            assert_eq!(smi.devices().unwrap(), [0, 1].map(|index| smi.device(index).unwrap()));
            assert_eq!(by_kind(smi.device(2)), Err(ErrorKind::InvalidArgument));
        });
        let pairs = pairs();
        for (amd, rocm) in &pairs {
            assert_same! { amd, rocm:
                name(), serial_number(), unique_id(), vendor_id(), subsystem_vendor_id(),
                vbios_version(), power(), socket_power(), default_power_cap(),
                power_cap_range(0_u32),
            }
            if !case.is_old() {
                assert_same! { amd, rocm:
                    graphics_version(), drm_render_minor(), kfd_gpu_id(), kfd_node_id(),
                    partition_id(),
                }
            }
            for block in rocm_smi::FirmwareBlock::all() {
                assert_same!(amd, rocm: firmware_version(block));
            }
        }

        let (accelerator, desktop) = (&pairs[0].0, &pairs[1].0);
        assert_eq!(accelerator.name().unwrap(), "Simulated Accelerator A");
        assert_eq!(accelerator.serial_number().unwrap(), "SIMA00012345");
        assert_eq!(accelerator.vbios_version().unwrap(), "113-SIMA-001");
        assert_eq!(accelerator.unique_id(), Ok(0x8f3a_5c7e_1234_5678));
        assert_eq!(accelerator.default_power_cap(), Ok(Microwatts::from_watts(300)));
        let power = accelerator.power().unwrap();
        assert_eq!((power.value, power.kind), (Microwatts::from_watts(187), PowerKind::Average));
        assert_eq!(desktop.subsystem_vendor_id(), Ok(0x1da2));
        assert_eq!(by_kind(desktop.serial_number()), Err(ErrorKind::NotSupported));
        assert_eq!(by_kind(desktop.unique_id()), Err(ErrorKind::NotSupported));
    });
}

pub fn converted_readings_are_those_of_the_other_crate(case: Case) {
    use rocm_smi::{ClockType, GpuBlock, MemoryType, TemperatureMetric, TemperatureType};
    case.on("two-gpus", || {
        let (amd, rocm) = pairs().remove(0);
        assert_same! { amd, rocm:
            temperature(TemperatureType::Memory, TemperatureMetric::Critical),
            memory_used(MemoryType::VisibleVram), clock_levels(ClockType::Mem), pcie_levels(),
            ecc_blocks(), performance_level(), pcie_throughput(),
        }
        assert_eq!(amd.ecc_count(GpuBlock::Umc), Ok(rocm.ecc_count(GpuBlock::Umc).unwrap().into()));

        let (own, other) = (rocm.metrics().unwrap(), amd.metrics().unwrap());
        let reasons = ThrottleReasons::PPT0 | ThrottleReasons::TEMP_GPU;
        assert_eq!(other.throttle_reasons(), Some(reasons));
        assert_eq!(own.throttle_reasons(), Some(reasons.into()));
        // Each release copies other values into the fields that this GPU's table lacks.
        let [own, converted] = [own, other.into()].map(|all| serde_json::to_value(all).unwrap());
        let fields = own.as_object().unwrap().iter();
        let shared = fields.filter(|(name, value)| value.is_u64() && converted[name].is_u64());
        let compared =
            shared.inspect(|(name, value)| assert_eq!(converted[name], **value, "{name}"));
        assert!(compared.count() > 30);

        let refused = rocm.clock_levels(amd_smi::ClockType::Vclk0.into());
        assert_eq!(by_kind(refused), Err(ErrorKind::InvalidArgument));
    });
}

pub fn an_mi300_has_its_current_power_and_no_throttle_reasons(case: Case) {
    case.on("mi300", || {
        let (amd, rocm) = pairs().remove(1);
        assert_same!(amd, rocm: power(), socket_power());
        assert_eq!(amd.socket_power(), Ok(Microwatts::from_watts(501)));
        assert_eq!(amd.power().unwrap().kind, PowerKind::Current);
        assert_eq!(amd.metrics().unwrap().throttle_reasons(), None);
        assert_eq!(rocm.metrics().unwrap().throttle_reasons(), None);
    });
}

pub fn the_vbios_version_is_right_or_an_error_without_a_render_node(case: Case) {
    case.on("mi300-no-render-nodes", || {
        let version = by_kind(AmdSmi::init().unwrap().device(0).unwrap().vbios_version());
        let expected =
            if case.is_old() { Ok("113-SIM-300".into()) } else { Err(ErrorKind::Vendor) };
        assert_eq!(version, expected);
    });
}
