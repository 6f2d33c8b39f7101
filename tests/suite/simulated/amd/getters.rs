//! Every getter, on both real releases.

use amd_smi::*;
use bindsmith_tests::{Transcript, side_by_side};

use crate::SURVEY;
use crate::simulated::{Case, with_more_files, with_peer_links};

/// Results that depend on the host's clock, list of PCI vendors, CPUs or order of folders.
const HOST_DEPENDENT: [&str; 6] = [
    "violations()",
    ".processes",
    "vendor_name",
    "subsystem_name()",
    "cpu_affinity(",
    "manufacturer_name",
];

pub fn every_getter_gives_its_recorded_value(case: Case) {
    let survey = |index: &str| {
        let ran = case.run(&with_more_files(), SURVEY, &["amdsmi", index]).exits(0);
        (format!("GPU {index}"), Transcript::parse(&ran.out))
    };
    let results = side_by_side(&["0", "1"].map(survey));
    let is_kept = |line: &&str| {
        !line.ends_with("NotInRelease")
            && !HOST_DEPENDENT.iter().any(|pattern| line.contains(pattern))
    };
    let kept: Vec<_> = results.lines().filter(is_kept).collect();
    insta::assert_snapshot!(case.library.replace(['-', '.'], "_"), kept.join("\n"));
}

/// On the plain machine, which lists no peer links, the survey shows these calls to be refused.
pub fn peers_are_read_where_the_kernel_lists_them(case: Case) {
    case.on(&with_peer_links(), || {
        let gpus = super::gpus(&AmdSmi::init().unwrap());
        assert_eq!(gpus[0].can_access(&gpus[1]), Ok(true));
        assert_eq!(gpus[1].can_access(&gpus[0]), Ok(false));
        if case.release != "6.1" {
            assert_eq!(gpus[0].peer_link(&gpus[1]).unwrap().kind, RouteKind::Pcie);
            assert_eq!(gpus[0].neighbors(LinkType::Pcie).unwrap(), gpus[1..]);
        }
    });
}
