//! The driver's `gpu_metrics` file for MI300s and APUs, with invented values.

/// One member of the kernel's struct: a number, or an array of them.
struct Member {
    size: usize,
    values: Vec<u64>,
    /// The member's identifier in table 1.9, which is self-describing.
    id: u64,
}

/// Table 1.9 numbers its members in this order, and earlier tables lack some.
#[derive(Default)]
struct Members(Vec<Member>);

impl Members {
    fn add(&mut self, size: usize, values: impl IntoIterator<Item = u64>) -> &mut Self {
        self.0.push(Member { size, values: values.into_iter().collect(), id: self.0.len() as u64 });
        self
    }

    /// Adds one scalar member for each value.
    fn each(&mut self, size: usize, values: &[u64]) -> &mut Self {
        values.iter().fold(self, |members, value| members.add(size, [*value]))
    }
}

/// `revision` is 1.5 to 1.9, 2.4 or 3.0. GPU number `gpu` is hotter and draws more than those before it.
pub(crate) fn table(revision: (u8, u8), gpu: u64, partitions: u64) -> Vec<u8> {
    let members = match revision {
        (1, minor) => mi300(minor, gpu, partitions),
        (2, _) => older_apu(gpu),
        _ => newer_apu(gpu),
    };
    let mut bytes = vec![0, 0, revision.0, revision.1];
    let describes_itself = revision == (1, 9);
    if describes_itself {
        bytes.extend((members.0.len() as u32).to_le_bytes());
    }
    for Member { size, values, id } in members.0 {
        match describes_itself {
            true => bytes.extend(
                (u64::from(2 * size.ilog2()) << 20 | id << 10 | values.len() as u64).to_le_bytes(),
            ),
            false => bytes.resize(bytes.len().next_multiple_of(size), 0),
        }
        values.iter().for_each(|value| bytes.extend(&value.to_le_bytes()[..size]));
    }
    if !describes_itself {
        bytes.resize(bytes.len().next_multiple_of(8), 0);
    }
    let length = bytes.len() as u16;
    bytes[..2].copy_from_slice(&length.to_le_bytes());
    bytes
}

const NONE: u64 = u64::MAX;

fn mi300(minor: u8, gpu: u64, partitions: u64) -> Members {
    let mut table = Members::default();
    // Hotspot, memory and regulator; socket power; graphics and memory activity.
    table.each(2, &[60 + gpu, 50, 40, 500 + gpu, 90, 30]);
    match minor {
        // Video and JPEG engines.
        5 => table.add(2, [10, 20, 30, 40]).add(2, [5; 32]),
        6 => &mut table,
        // Memory bandwidth.
        _ => table.add(8, [5300]),
    };
    // Energy and the driver's clock; then the throttle status, or cycles and their residencies.
    table.each(8, &[(1 << 40) + gpu, 555_000_111]);
    table.each(4, if minor == 5 { &[0] } else { &[100_000, 0, 700, 0, 0, 0] });
    // Clock locks; PCIe and XGMI width and speed; total activity; PCIe counters; XGMI traffic.
    table.add(4, [0]).each(2, &[16, 320, 16, 32]).each(4, &[123_456, 654_321]);
    table.each(8, &[9000, 18, 1, 2, 3]).each(4, &[4, 5]).add(8, 100..108).add(8, 200..208);
    // The state of each XGMI link, and padding.
    if minor >= 7 {
        table.add(2, [NONE, 1, 1, 1, 1, 1, 1, 1]);
    }
    if (7..=8).contains(&minor) {
        table.add(2, [0]);
    }
    // The firmware's clock in steps of 10 ns; graphics, chip, video, decoder and memory clocks.
    table.add(8, [777_000_888]).add(2, 2001..2009).add(2, [1100; 4]).add(2, [914; 4]);
    table.add(2, [711; 4]).add(2, [1300]).add(2, [if minor == 5 { 0 } else { partitions }]);
    if (6..=8).contains(&minor) {
        for partition in 0..8 {
            let dies = if partition < partitions { 8 / partitions } else { 0 };
            let per_die = |value| (0..8).map(move |die| if die < dies { value } else { NONE });
            let engines = |count, value| vec![if dies > 0 { value } else { NONE }; count];
            table.add(8, []).add(4, per_die(90 - 10 * partition));
            table.add(2, engines(if minor == 8 { 40 } else { 32 }, 5)).add(2, engines(4, 10));
            table.add(8, per_die(1000 + partition));
            for _ in 0..[0, 1, 4][usize::from(minor - 6)] {
                table.add(8, per_die(70 + partition));
            }
        }
        table.add(4, [6]);
    }
    table
}

/// In milliwatts, and hundredths of a degree or a percent.
fn older_apu(gpu: u64) -> Members {
    let mut table = Members::default();
    table
        .each(2, &[4500 + 100 * gpu, 4400])
        .add(2, [4600; 10])
        .each(2, &[1700, 300])
        .add(8, [555_000_111]);
    table.each(2, &[15_000, 4000, 2000, 6000]).add(2, [500; 8]);
    table
        .each(2, &[790, 400, 2790, 1590, 700, 600, 800, 401, 2800, 1600, 701, 601])
        .add(2, [3000; 10]);
    table
        .add(4, [0])
        .add(2, [0; 4])
        .add(8, [0])
        .add(2, [4500; 12])
        .each(2, &[900, 800, 700, 10, 11, 12]);
    table
}

fn newer_apu(gpu: u64) -> Members {
    let mut table = Members::default();
    table
        .each(2, &[4500 + 100 * gpu, 4400])
        .add(2, [4600; 16])
        .each(2, &[3500, 17, 3])
        .add(2, [0; 28]);
    table.add(8, [555_000_111]).add(4, [15_000]).add(2, [0]).each(4, &[15_000, 8000, 0, 4000]);
    table.add(2, [500; 16]).each(2, &[0, NONE, NONE, 790, 400, 0, 0, 1590, 700, 1000, 0]);
    table.add(2, [3000; 18]).add(4, [0; 8]);
    table
}
