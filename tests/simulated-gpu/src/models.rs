//! Machines of MI300s or APUs, as node files.

use anyhow::{Context, Result};
use toml::{Table, Value, toml};

use crate::{TWO_GPUS, metrics_table};

/// A machine of identical GPUs. All its values are invented.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// The number of GPUs.
    pub gpus: u32,
    /// The partitions of each GPU: 1, 2, 4 or 8.
    pub partitions: u32,
    /// The revision of their metrics table: 1.5 to 1.9 for MI300s, and 2.4 or 3.0 for APUs.
    pub table: (u8, u8),
    /// How many of them, from the first on, have a render node that can be opened.
    pub render_nodes: u32,
    /// Their power limit.
    pub watts: u32,
}

/// Those that `cargo xtask simulate --machine` offers. `None` is [`TWO_GPUS`].
pub const MACHINES: &[(&str, Option<Model>)] = &[
    ("two-gpus", None),
    ("mi300", Some(Model::MI300)),
    ("mi300-table-1.5", Some(Model { table: (1, 5), ..Model::MI300 })),
    ("mi300-table-1.7", Some(Model { table: (1, 7), ..Model::MI300 })),
    ("mi300-table-1.8", Some(Model { table: (1, 8), watts: 1000, ..Model::MI300 })),
    ("mi300-table-1.9", Some(Model { table: (1, 9), watts: 1400, ..Model::MI300 })),
    ("mi300-partitions", Some(Model { partitions: 8, ..Model::MI300 })),
    (
        "mi300-no-render-nodes",
        Some(Model { gpus: 8, table: (1, 5), render_nodes: 0, ..Model::MI300 }),
    ),
    ("apu-table-2.4", Some(Model { gpus: 1, table: (2, 4), ..Model::MI300 })),
    ("apu-table-3.0", Some(Model { gpus: 1, table: (3, 0), ..Model::MI300 })),
];

/// The node file of one of [`MACHINES`].
pub fn node_named(name: &str) -> Result<String> {
    let (_, model) = MACHINES
        .iter()
        .find(|(own, _)| *own == name)
        .with_context(|| format!("there is no machine called {name}"))?;
    Ok(model.map_or(TWO_GPUS.into(), Model::node))
}

/// The desktop card of [`TWO_GPUS`] alone, with the process that uses only that.
pub fn desktop() -> String {
    let mut node = parse(&TWO_GPUS.replace("node_from = 2", "node_from = 1"));
    node["gpu"].as_array_mut().into_iter().for_each(|gpus| _ = gpus.remove(0));
    node["sys"]
        .as_table_mut()
        .into_iter()
        .for_each(|files| _ = files.remove("class/kfd/kfd/proc/4242"));
    node.to_string()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Adds `more` to the table under `key`.
fn extend(parent: &mut Table, key: &str, more: Table) {
    if let Value::Table(table) = parent.entry(key).or_insert(Table::new().into()) {
        table.extend(more);
    }
}

impl Model {
    /// Two whole GPUs that are joined by XGMI.
    pub const MI300: Self =
        Self { gpus: 2, partitions: 1, table: (1, 6), render_nodes: u32::MAX, watts: 750 };

    /// Whether its GPUs are APUs.
    pub fn is_apu(self) -> bool {
        self.table.0 > 1
    }

    /// In the format that [`Machine::new`](crate::Machine::new) takes.
    pub fn node(self) -> String {
        let mut node: Table = parse(include_str!("../models/host.toml"));
        node.insert(
            "gpu".into(),
            Vec::from_iter((0..self.gpus).map(|index| self.gpu(index))).into(),
        );
        node.to_string()
    }

    fn gpu(self, index: u32) -> Table {
        let model = if self.is_apu() {
            include_str!("../models/apu.toml")
        } else {
            include_str!("../models/mi300.toml")
        };
        let (mut gpu, number) = (parse(model), i64::from(index));
        let nodes: Vec<_> =
            (0..self.partitions).map(|partition| self.kfd_node(index, partition)).collect();
        let table = hex(&metrics_table::table(self.table, index.into(), self.partitions.into()));
        gpu.extend(toml! {
            address = (format!("0000:{:02x}:00.0", 0x0c + 0x10 * index))
            has_render_node = (index < self.render_nodes)
            kfd = nodes
        });
        extend(&mut gpu, "binary", toml! { gpu_metrics = table });
        extend(&mut gpu, "device", toml! { mem_info_vram_used = ((100 + number) << 30) });
        if !self.is_apu() {
            self.add_mi300_files(&mut gpu, number);
        }
        gpu
    }

    fn add_mi300_files(self, gpu: &mut Table, number: i64) {
        let (cap, mode) = (
            i64::from(self.watts) * 1_000_000,
            ["SPX", "DPX", "QPX", "CPX"][self.partitions.ilog2() as usize],
        );
        let ports: Vec<_> = (0..self.gpus)
            .filter(|peer| i64::from(*peer) != number)
            .enumerate()
            .map(|(port, peer)| format!("{}:{port} -> {}:0", number + 1, peer + 1))
            .collect();
        extend(
            gpu,
            "device",
            toml! {
                product_name = (format!("Simulated Module {number}"))
                unique_id = (format!("{:016x}", 0x5a17_0000_0000_abc0 + number))
                xgmi_physical_id = number
                xgmi_port_num = ports
                current_compute_partition = mode
            },
        );
        extend(
            gpu,
            "hwmon",
            toml! {
                temp2_input = ((60 + number) * 1000)
                power1_input = ((500 + number) * 1_000_000)
                power1_cap = cap
                power1_cap_default = cap
                power1_cap_max = cap
            },
        );
        extend(
            gpu,
            "binary",
            toml! {
                pm_metrics = (hex(&power_management_table()))
                reg_state = (hex(&register_tables()))
            },
        );
    }

    fn kfd_node(self, gpu: u32, partition: u32) -> Table {
        let (own, parts) = (1 + gpu * self.partitions + partition, self.partitions);
        let link = |kind: u32, to: u32, weight: u32| {
            toml! {
                [properties]
                type = kind
                node_from = own
                node_to = to
                weight = weight
                min_bandwidth = 64000
                max_bandwidth = 64000
                flags = 1
            }
        };
        let peers =
            (1..=self.gpus * parts).filter(|peer| *peer != own).map(|peer| link(11, peer, 15));
        let links = [link(2, 0, 20)].into_iter().chain(peers).enumerate();
        let links: Table = links.map(|(index, link)| (index.to_string(), link.into())).collect();
        let (version, hive) = if self.is_apu() { (110_501, 0) } else { (90_402, 77) };
        toml! {
            gpu_id = (10_000 + own)
            name = "ip discovery"
            io_links = links
            p2p_links = {}

            [properties]
            cpu_cores_count = 0
            simd_count = (1216 / parts)
            simd_per_cu = 4
            array_count = (32 / parts)
            simd_arrays_per_engine = 1
            cu_per_simd_array = 10
            gfx_target_version = version
            hive_id = hive

            [mem_banks."0".properties]
            heap_type = 1
            size_in_bytes = ((192_i64 << 30) / i64::from(parts))
            width = 8192
        }
    }
}

fn parse(text: &str) -> Table {
    text.parse().expect("the files in models/ are TOML")
}

/// Version 4, with every counter at 0.
fn power_management_table() -> Vec<u8> {
    let mut table = vec![0; 4096];
    table[12] = 4;
    table
}

/// Five pages, each with four links of eight registers that hold 7.
fn register_tables() -> Vec<u8> {
    let mut page = vec![0, 0, 1, 0, 1, 4, 0, 0];
    for link in 0..4_u16 {
        page.extend([link, 1, 8, 0].into_iter().flat_map(u16::to_le_bytes));
        page.extend((0x100..0x108_u64).flat_map(|address| [address, 7]).flat_map(u64::to_le_bytes));
    }
    page.resize(4096, 0);
    page.repeat(5)
}
