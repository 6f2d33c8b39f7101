//! Finding a GPU by address and by UUID.

use std::fs;

use amd_smi::{AmdSmi, ErrorKind, PciAddress};
use rocm_smi::RocmSmi;
use simulated_gpu::{Fault, SimulatedGpu};

use super::{Case, by_kind};

const MI300_UUIDS: [&str; 2] = ["GPU-5a1700000000abc0", "GPU-5a1700000000abc1"];

fn at(bus: u8, function: u8) -> PciAddress {
    PciAddress { domain: 0, bus, device: 0, function }
}

/// The address of what a lookup finds.
macro_rules! found {
    ($lookup:expr) => {
        by_kind($lookup.map(|gpu| gpu.pci_address().unwrap()))
    };
}

pub fn a_gpu_is_found_by_address_and_by_each_uuid(case: Case) {
    case.on("two-gpus", || {
        let own = AmdSmi::init().unwrap().device_at(at(3, 0)).unwrap().uuid().unwrap();
        with_each_crate!(|smi| {
            for gpu in smi.gpus().unwrap() {
                assert_eq!(smi.device_at(gpu.pci_address().unwrap()), Ok(gpu));
            }
            // The second GPU is on this bus, in another domain.
            assert_eq!(found!(smi.device_at(at(0xc4, 0))), Err(ErrorKind::NotFound));

            let find = |uuid: &str| found!(smi.device_with_uuid(uuid));
            let newer = "8f00740f-0000-1000-803a-5c7e12345678";
            for uuid in [&own, "GPU-8f3a5c7e12345678", newer, &newer.replace("8f00", "8fff")] {
                for uuid in [uuid.to_lowercase(), uuid.to_uppercase()] {
                    assert_eq!(find(&uuid), Ok(at(3, 0)), "{uuid}");
                }
            }
            // The second GPU has no identifier, which is neither an error nor a match for zero.
            let partition = newer.replace("8f00", "8f01");
            for uuid in ["GPU-8f3a5c7e12345679", "GPU-0000000000000000", &partition] {
                assert_eq!(find(uuid), Err(ErrorKind::NotFound), "{uuid}");
            }
            for text in ["", "GPU-XX", "GPU-+f3a5c7e12345678", "GPU-8f3a5c7e1234567", &newer[1..]] {
                assert_eq!(find(text), Err(ErrorKind::InvalidArgument), "{text}");
            }
        });
    });
}

pub fn each_partition_is_found(case: Case) {
    case.on("mi300-partitions", || {
        let partitions = AmdSmi::init().unwrap().gpus().unwrap();
        assert_eq!(partitions.len(), 16);
        with_each_crate!(|smi| {
            for partition in &partitions {
                let (address, uuid) = (partition.pci_address().unwrap(), partition.uuid().unwrap());
                assert_eq!(found!(smi.device_with_uuid(&uuid)), Ok(address), "{uuid}");
                let number = smi.device_at(address).unwrap().partition_id();
                assert_eq!(number, Ok(address.function.into()));
            }
            assert_eq!(found!(smi.device_with_uuid(MI300_UUIDS[1])), Ok(at(0x1c, 0)));
        });

        let smi = AmdSmi::init().unwrap();
        let _removed = SimulatedGpu::all("/sys").unwrap()[0].remove().unwrap();
        let third = smi.device_with_uuid("5a0374a1-0000-1000-8017-00000000abc1");
        assert_eq!(found!(third), Ok(at(0x1c, 3)));
    });
}

pub fn a_gpu_with_two_identifiers_is_found_by_either(case: Case) {
    case.on("mi300", || {
        let file = "/sys/class/kfd/kfd/topology/nodes/2/properties";
        let in_sysfs = 0x5a17_0000_0000_abc1_u64;
        let properties = fs::read_to_string(file).unwrap();
        fs::write(file, properties.replace(&in_sysfs.to_string(), "4660")).unwrap();

        let (amd, rocm) = (AmdSmi::init().unwrap(), RocmSmi::init().unwrap());
        let gpu = amd.device_at(at(0x1c, 0)).unwrap();
        let of_the_runtime = "GPU-0000000000001234";
        assert_eq!(gpu.identifiers().unwrap().hip_uuid.unwrap(), of_the_runtime);
        assert_eq!(gpu.unique_id(), Ok(in_sysfs));
        assert_eq!(rocm.device_at(at(0x1c, 0)).unwrap().unique_id(), Ok(in_sysfs));
        for uuid in [of_the_runtime, MI300_UUIDS[1], &gpu.uuid().unwrap()] {
            assert_eq!(amd.device_with_uuid(uuid).as_ref(), Ok(&gpu), "{uuid}");
        }
        assert_eq!(found!(rocm.device_with_uuid(of_the_runtime)), Err(ErrorKind::NotFound));
    });
}

pub fn a_gpu_without_a_render_node_is_found(case: Case) {
    case.on("mi300-no-render-nodes", || {
        with_each_crate!(|smi| {
            assert_eq!(found!(smi.device_at(at(0x1c, 0))), Ok(at(0x1c, 0)));
            assert_eq!(found!(smi.device_with_uuid(MI300_UUIDS[1])), Ok(at(0x1c, 0)));
        });
    });
}

pub fn a_lost_gpu_hides_no_other(case: Case) {
    case.on("mi300", || {
        let gpus = SimulatedGpu::all("/sys").unwrap();
        for (lost, kept, address) in [(0, 1, at(0x1c, 0)), (1, 0, at(0x0c, 0))] {
            with_each_crate!(|smi| {
                let _removed = gpus[lost].remove().unwrap();
                assert_eq!(found!(smi.device_at(address)), Ok(address));
                assert_eq!(found!(smi.device_with_uuid(MI300_UUIDS[kept])), Ok(address));
                let missing = smi.device_with_uuid(MI300_UUIDS[lost]);
                assert_eq!(found!(missing), Err(ErrorKind::DeviceLost));
            });
        }
    });
}

pub fn a_broken_gpu_hides_no_other(case: Case) {
    case.on("mi300", || {
        let (smi, gpus) = (AmdSmi::init().unwrap(), SimulatedGpu::all("/sys").unwrap());
        for (broken, healthy, address) in [(0, 1, at(0x1c, 0)), (1, 0, at(0x0c, 0))] {
            let break_file = |file| gpus[broken].inject(file, Fault::Unreadable).unwrap();
            let _faults = ["device", "unique_id"].map(break_file);
            assert_eq!(found!(smi.device_with_uuid(MI300_UUIDS[healthy])), Ok(address));
            let unknown = smi.device_with_uuid(MI300_UUIDS[broken]);
            assert_eq!(found!(unknown), Err(ErrorKind::InvalidData));
        }
    });
}
