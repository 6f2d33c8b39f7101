//! Cases in which the library returns wrong values, and the crate must correct them.

use std::time::Duration;

use amd_smi::units::{Bytes, Hertz, Microwatts, Millicelsius, Nanoseconds, Percent};
use amd_smi::*;
use bindsmith_tests::run;
use simulated_gpu::{Machine, Model, TWO_GPUS};

use super::gpus;
use crate::PROBE;
use crate::simulated::isolation::while_hung;
use crate::simulated::{Case, with_missing_values};

fn both() -> [Processor; 2] {
    gpus(&AmdSmi::init().unwrap()).try_into().unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, Error>, kind: ErrorKind) {
    assert_eq!(outcome.unwrap_err().kind(), kind);
}

pub fn an_mi300_has_its_true_tables_clocks_and_links(case: Case) {
    case.on(&Model { table: (1, 5), ..Model::MI300 }.node(), || {
        let [gpu, _] = both();
        for table in [gpu.power_management_table(), gpu.register_table(RegisterTable::Pcie)] {
            let table = table.unwrap();
            let is_name = |entry: &NamedValue| {
                !entry.name.is_empty() && entry.name.chars().all(|c| c.is_ascii_graphic())
            };
            assert!(table.len() > 50 && table.iter().all(is_name), "{table:?}");
            let version = table
                .iter()
                .find(|entry| ["pmmetrics_version", "num_instances"].contains(&&*entry.name));
            assert_eq!(version.unwrap().value, 4);
        }

        let video = gpu.clock_levels(ClockType::Vclk0).unwrap();
        assert_eq!(video.frequency[video.current.unwrap() as usize], Hertz::from_megahertz(914));

        let heat = |metric| gpu.temperature(TemperatureType::Plx, metric);
        assert_eq!(heat(TemperatureMetric::Current), Ok(Millicelsius::from_celsius(40)));
        assert_fails(heat(TemperatureMetric::Critical), ErrorKind::NotSupported);

        let links = gpu.link_metrics().unwrap().links;
        assert!(
            !links.is_empty() && links.iter().all(|link| link.max_bandwidth == Some(512)),
            "{links:?}"
        );

        if case.release == "10.1" {
            let kinds = [UtilizationKind::FineDecoder, UtilizationKind::Decoder];
            let counters = gpu.utilization_counters(&kinds).unwrap().counters;
            assert_eq!(counters[0].fine_values, Some([10, 20, 30, 40].map(Some).into()));
            assert_eq!((counters[1].value, &counters[1].fine_values), (Some(25), &Some(vec![])));
        }
    });
}

pub fn what_a_gpu_lacks_is_not_supported(case: Case) {
    case.on(&with_missing_values(), || {
        let ([gpu, desktop], absent) = (both(), ErrorKind::NotSupported);
        assert_fails(gpu.energy(), absent);
        assert_fails(gpu.pcie_throughput(), absent);
        assert_fails(gpu.temperature(TemperatureType::Plx, TemperatureMetric::Current), absent);
        assert_fails(desktop.total_ecc_count(), absent);
        assert_fails(desktop.uuid(), absent);
        assert_eq!(desktop.link_metrics().unwrap().links, []);
        assert!(desktop.identifiers().map_or(case.release == "6.1", |ids| ids.hip_uuid.is_none()));
        assert!(
            gpu.clock_info(ClockType::Soc)
                .map_or_else(|error| error.is_not_supported(), |_| case.release == "10.1")
        );
        assert_fails(gpu.cpu_power(), ErrorKind::InvalidArgument);
        let nowhere = PciAddress { bus: 0x77, ..gpu.pci_address().unwrap() };
        assert_fails(AmdSmi::init().unwrap().processor_at(nowhere), ErrorKind::NotFound);
    });
}

pub fn a_limit_of_ten_digits_is_right_or_an_error(case: Case) {
    case.on(&Model { table: (1, 5), watts: 1000, ..Model::MI300 }.node(), || {
        let [gpu, _] = both();
        let right = (case.release == "10.1").then_some(Microwatts::from_watts(1000));
        assert_eq!(gpu.power_cap(0).ok().map(|cap| cap.current), right);
        assert_eq!(gpu.power_info().unwrap().power_limit, right);
    });
}

pub fn gpus_without_render_nodes_are_told_apart(case: Case) {
    let mut node: toml::Table =
        Model { gpus: 8, table: (1, 5), render_nodes: 0, ..Model::MI300 }.node().parse().unwrap();
    let ras = node["gpu"][0]["device"]["ras"].as_table_mut().unwrap();
    ras.insert("gpu_vram_bad_pages".into(), "0x00001234 : 0x00001000 : R".into());
    let node = node.to_string();
    let addresses = (0..8).map(|gpu| format!("0000:{:02x}:00.0", 0x0c + 0x10 * gpu));
    case.on(&node, || {
        let smi = AmdSmi::init().unwrap();
        let all = gpus(&smi);
        assert!(all.iter().map(|gpu| gpu.pci_address().unwrap().to_string()).eq(addresses.clone()));
        assert!(
            all.iter().all(|gpu| smi.processor_at(gpu.pci_address().unwrap()).as_ref() == Ok(gpu))
        );
        assert_eq!(all[0].bad_pages().unwrap().len(), 1);
        assert!(all[0].asic_info().map_or(case.release == "10.1", |info| info.device_id == 0x74a1));
        let table = run(&mut std::process::Command::new(PROBE)).exits(0).out;
        assert!(table.lines().skip(1).map(|line| &line[..12]).eq(addresses.clone()), "{table}");
    });
}

/// Process 1 is on the first GPU too, and its files can be read.
const VISIBLE_PROCESS: &str = r#"
[sys."class/kfd/kfd/proc/1"]
pasid = 32770
vram_11111 = 4194304
sdma_11111 = 1
stats_11111 = { cu_occupancy = 1 }
queues = { 0 = { gpuid = 11111 } }

[proc.1]
comm = "trainer"
cgroup = "0::/"
fdinfo.5 = ["pasid:\t32770", "drm-pdev:\t0000:03:00.0", "drm-memory-vram:\t4096 KiB", "drm-memory-gtt:\t2048 KiB"]
"#;

pub fn processes_have_their_own_gpus_values_in_bytes(case: Case) {
    case.on_custom_machine(
        || Machine::new(&format!("{TWO_GPUS}{VISIBLE_PROCESS}")).unwrap(),
        |_| (),
        || {
            let (smi, gpus) = (AmdSmi::init().unwrap(), both());
            let process = |gpu: usize, pid| {
                gpus[gpu]
                    .processes()
                    .unwrap()
                    .into_iter()
                    .find(|process| process.pid == pid)
                    .unwrap()
            };
            let whole = smi.compute_process(4242).unwrap();
            if case.release == "6.1" {
                let share = Some(Percent::new(14));
                return assert_eq!((whole.compute_units, whole.cu_occupancy), (None, share));
            }
            assert_eq!((whole.compute_units, whole.cu_occupancy), (Some(26), None));
            let pools = process(0, 1).memory_by_pool;
            assert_eq!([pools.vram, pools.gtt], [4 << 20, 2 << 20].map(Bytes::new));
            for _ in 0..20 {
                let held = [5 << 30, 256 << 20].map(Bytes::new);
                assert_eq!([0, 1].map(|gpu| process(gpu, 4242).memory), held);
                let shares = smi
                    .processes_on(&gpus)
                    .unwrap()
                    .into_iter()
                    .find(|process| process.pid == 4242)
                    .unwrap()
                    .gpus;
                assert!(shares.iter().map(|share| share.memory).eq(held), "{shares:?}");
            }
        },
    );
}

pub fn newer_tables_have_the_firmwares_time_and_every_link(case: Case) {
    for table in [(1, 7), (1, 8), (1, 9)] {
        case.on(&Model { table, ..Model::MI300 }.node(), || {
            let ([gpu, _], time) = (both(), Some(Nanoseconds::new(7_770_008_880)));
            assert_eq!(gpu.metrics().unwrap().firmware_timestamp, time);
            assert_eq!(gpu.violations().unwrap().firmware_time, time);
            let states = gpu.xgmi_links().unwrap().states;
            assert_eq!(
                (states[0], &states[1..]),
                (XgmiLinkState::Disabled, &[XgmiLinkState::Up; 7][..])
            );
        });
    }
}

pub fn partition_profiles_list_what_was_written(case: Case) {
    case.on(&Model { partitions: 8, ..Model::MI300 }.node(), || {
        let all = gpus(&AmdSmi::init().unwrap());
        let current = all[0].partition_profile().unwrap();
        assert_eq!(
            (current.profile.kind, current.profile.partitions),
            (AcceleratorPartition::Cpx, Some(8))
        );
        assert_eq!(current.partition_ids, [0]);
        let offered = all[0].partition_profiles().unwrap();
        assert_eq!((offered.profiles.len(), offered.resources.len()), (4, 16));
        assert_eq!(offered.profiles[1].resources, [[4, 5, 6, 7]; 2]);
        assert_eq!(all[1].asic_info().unwrap().subsystem_vendor_id, 0x1002);
    });
}

pub fn each_of_32_partitions_has_its_own_lock(case: Case) {
    case.on(&Model { gpus: 4, partitions: 8, ..Model::MI300 }.node(), || {
        let all = gpus(&AmdSmi::builder().time_limit(Duration::from_millis(20)).init().unwrap());
        let others = || {
            let waiting = all.iter().filter(|gpu| {
                gpu.kfd_info().is_err_and(|error| error.kind() == ErrorKind::Timeout)
            });
            assert_eq!((all.len(), Vec::from_iter(waiting)), (32, vec![&all[0]]));
        };
        let heat = || all[0].temperature(TemperatureType::Junction, TemperatureMetric::Current);
        while_hung("hwmon/*/temp2_input", heat, others);
    });
}

pub fn partitions_have_their_own_metrics_or_none(case: Case) {
    for table in [(1, 7), (1, 8)] {
        case.on(&Model { table, partitions: 8, ..Model::MI300 }.node(), || {
            let metrics = gpus(&AmdSmi::init().unwrap())[0].metrics().unwrap();
            let is_misread = metrics.header.unwrap().content_revision == 8;
            for (index, partition) in (0..).zip(metrics.partitions.unwrap()) {
                let busy = (index == 0 || !is_misread).then(|| Percent::new(90 - 10 * index));
                assert_eq!(partition.gfx_busy_inst.and_then(|dies| dies[0]), busy);
                assert_eq!(partition.temperature_xcd.and_then(|dies| dies[0]), None);
            }
            assert_eq!(metrics.pcie_lc_perf_other_end_recovery, (!is_misread).then_some(6));
        });
    }
}
