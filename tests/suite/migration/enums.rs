//! Conversions of enums and flag sets.

use std::collections::BTreeSet;
use std::fmt::Debug;

/// Converts each variant there and back, and lists those whose names change, as `Old>New`. One that
/// becomes `Unrecognized` although `others` has its name is listed as `Old>`.
fn renamed<A, B>(all: impl Iterator<Item = A>, others: impl Iterator<Item = B>) -> String
where
    A: Copy + Debug + PartialEq + From<B>,
    B: Copy + Debug + From<A>,
{
    let others = BTreeSet::from_iter(others.map(|other| format!("{other:?}")));
    let (mut changes, mut stand_ins) = (Vec::new(), BTreeSet::new());
    for variant in all {
        let converted = B::from(variant);
        let (old, new) = (format!("{variant:?}"), format!("{converted:?}"));
        if new.starts_with("Unrecognized(-") {
            assert_eq!(format!("{:?}", A::from(converted)), new);
            assert!(stand_ins.insert(new), "{old} shares its number");
            changes.extend(others.contains(&old).then(|| format!("{old}>")));
        } else {
            assert_eq!(A::from(converted), variant);
            changes.extend((old != new).then(|| format!("{old}>{new}")));
        }
    }
    changes.sort();
    changes.join(" ")
}

/// The changes of name from `rocm-smi` to `amd-smi`, and those on the way back.
macro_rules! changes {
    ($rocm:ident, $amd:ident) => {{
        use amd_smi::$amd as Amd;
        use rocm_smi::$rocm as Rocm;
        assert_eq!(Amd::from(Rocm::Unrecognized(1)), Amd::Unrecognized(1));
        assert_eq!(Rocm::from(Amd::Unrecognized(1)), Rocm::Unrecognized(1));
        [renamed(Rocm::all(), Amd::all()), renamed(Amd::all(), Rocm::all())]
    }};
}

#[test]
fn each_variant_keeps_its_name_or_becomes_unrecognized() {
    macro_rules! check {
        ($($name:ident)*) => { $(assert_eq!(changes!($name, $name), ["", ""]);)* };
    }
    check! {
        ClockLimit ClockType ComputePartition CounterEvent CounterGroup EccState EventKind GpuBlock
        MemoryPartition MemoryType PageStatus PerformanceLevel PowerKind PowerProfile
        TemperatureMetric TemperatureType UtilizationKind VoltageMetric VoltageType XgmiStatus
    }
    assert_eq!(changes!(ClockLimit, OverdriveLimit), ["", ""]);
}

#[test]
fn a_variant_that_has_two_names_is_translated() {
    assert_eq!(changes!(LinkType, LinkType), ["Undefined>Unknown", "Unknown>Undefined"]);
    assert_eq!(changes!(LinkType, RouteKind), ["Undefined>Unknown", "Unknown>Undefined"]);
    let [there, back] = changes!(FirmwareBlock, FirmwareBlock);
    assert_eq!(
        there,
        "Ce>CpCe Me>CpMe Mec2>CpMec2 Mec>CpMec1 Mes>CpMes Pfp>CpPfp RlcSrlc>RlcRestoreListCntl \
         RlcSrlg>RlcRestoreListGpmMem RlcSrls>RlcRestoreListSrmMem Sdma2>Sdma1 Sdma>Sdma0 Smc>Pm \
         Sos>PspSosdrv"
    );
    // AMD SMI has these two names as well, but lists no firmware under them.
    assert!(back.contains("RlcSrlg> RlcSrls> "), "{back}");
}

#[test]
fn a_missing_variant_has_the_documented_number() {
    assert_eq!(amd_smi::ClockType::all().nth(6), Some(amd_smi::ClockType::Vclk0));
    assert_eq!(rocm_smi::ClockType::Unrecognized(-7), amd_smi::ClockType::Vclk0.into());
}

#[test]
fn each_flag_keeps_its_name_and_no_bit_is_lost() {
    macro_rules! check {
        ($($name:ident)*) => {$(
            for (name, flag) in rocm_smi::$name::all().iter_names() {
                assert_eq!(amd_smi::$name::from_name(name), Some(flag.into()));
            }
            let everything = amd_smi::$name::from_bits_retain(u64::MAX);
            assert_eq!(everything, rocm_smi::$name::from(everything).into());
        )*};
    }
    check!(GpuBlocks PowerProfiles ThrottleReasons);
}
