//! One build of the example, on every real release.

use simulated_gpu::TWO_GPUS;

use crate::EXAMPLE;
use crate::simulated::Case;

/// The values are those of `expected.tsv`, and the hotspots those of `node.toml`.
pub const LISTING: &str = "\
GPU 0: Simulated Accelerator A at 0000:03:00.0
  memory 68719476736
  edge 45.0
  clocks [500000000, 1200000000, 1700000000], current 1
  smc 0x443f00
  hotspot 52.0
  serial SIMA00012345
GPU 1: Simulated Desktop B at 0001:c4:00.0
  memory 17163091968
  edge 33.0
  clocks [510000000, 2475000000], current 0
  smc 0x3a5900
  hotspot 37.0
  no serial
";

pub fn the_example_prints_the_expected_values(case: Case) {
    let printed = case.run(TWO_GPUS, EXAMPLE, &[]).exits(0).out;
    assert_eq!(printed, format!("ROCm {}\n{LISTING}", case.release));
}

pub fn the_example_says_when_there_is_no_driver(case: Case) {
    let graphics_but_no_card = "sys.\"class/drm\".version = \"drm 1.1.0\"";
    for node in ["", graphics_but_no_card] {
        case.run(node, "timeout", &["60", EXAMPLE])
            .exits(1)
            .says("the amdgpu driver is not loaded");
    }
}
