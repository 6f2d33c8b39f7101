//! Faults of the AMD SMI releases that no test has a real library for. `doubles/amdsmi/quirks.c`
//! reproduces them.

use amd_smi::units::{Hertz, Nanoseconds};
use amd_smi::{AcceleratorPartition, AmdSmi, ClockType, ErrorKind, LinkType, Processor, sys};
use bindsmith_tests::Double;

fn on(release: &str, body: impl FnOnce(&Processor, &Processor)) {
    let double = Double::amdsmi(release).defining("QUIRKS").build();
    // SAFETY: the double is a build of the library.
    let library = unsafe { sys::Library::open(&double.file) }.unwrap();
    let gpus = AmdSmi::from_library(&library).unwrap().gpus().unwrap();
    body(&gpus[0], &gpus[1]);
}

#[test]
fn what_6_2_and_6_3_leave_unwritten_is_no_value() {
    on("6.2", |gpu, _| assert_eq!(gpu.asic_info().unwrap().oam_id, None));
    on("6.3", |gpu, other| {
        assert!(gpu.link_weight(other).unwrap_err().is_not_supported());
        assert_eq!(gpu.link_weight(gpu), Ok(0));
        assert_eq!(gpu.violations().unwrap().firmware_time, None);
        assert_eq!(gpu.neighbors(LinkType::Xgmi).unwrap_err().kind(), ErrorKind::InvalidData);
        let current = gpu.partition_profile().unwrap();
        assert_eq!((current.partition_id(), current.partition_ids.len()), (Some(1), 1));
        assert_eq!(
            (current.profile.kind, current.profile.partitions, current.profile.index),
            (AcceleratorPartition::Cpx, None, None)
        );
    });
}

#[test]
fn the_clock_range_of_6_4_holds_the_level_in_use() {
    on("6.4.1", |gpu, _| {
        let info = gpu.clock_info(ClockType::Sys).unwrap();
        assert_eq!(
            [info.min, info.max],
            [510, 2475].map(|megahertz| Some(Hertz::from_megahertz(megahertz)))
        );
        assert_eq!(gpu.violations().unwrap().firmware_time, Some(Nanoseconds::new(7_770_008_880)));
    });
}

#[test]
fn a_total_of_no_block_is_not_a_count_of_no_errors() {
    on("6.4", |gpu, _| assert!(gpu.total_ecc_count().unwrap_err().is_not_supported()));
}
