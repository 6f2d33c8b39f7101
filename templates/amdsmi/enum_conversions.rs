//! `From`, both ways, between the enums and flag sets of `rocm-smi` and those of this crate.
#![cfg(feature = "rocm-smi")]

/// The number for a variant that the other crate lacks. Its number in C would not do, since that
/// changes between releases, and may be that of another variant in the other library.
fn stand_in<T: PartialEq>(variant: T, all: impl Iterator<Item = T>) -> i64 {
    -1 - all.take_while(|earlier| *earlier != variant).count() as i64
}

macro_rules! one_way {
    ($from:ty => $to:ty, $($old:ident => $new:ident,)*) => {
        /// A variant with no counterpart becomes `Unrecognized`, with a negative number: -1 less
        /// its position in its own type's `all()`. `Unrecognized` stays so, and keeps its number.
        impl From<$from> for $to {
            fn from(variant: $from) -> Self {
                type Source = $from;
                match variant {
                    $(Source::$old => Self::$new,)*
                    Source::Unrecognized(number) => Self::Unrecognized(number),
                    #[allow(unreachable_patterns, reason = "some enums have no other variant")]
                    other => Self::Unrecognized(stand_in(other, Source::all())),
                }
            }
        }
    };
}

/// In each pair, `rocm-smi`'s name is first. A variant that has one name in both is listed once.
macro_rules! enums {
    ($($rocm:ident = $amd:ident { $($variant:ident $(= $renamed:ident)?),* $(,)? })*) => {
        $(enums!(@pairs $rocm $amd $([$variant $($renamed)? $variant])*);)*
    };
    (@pairs $rocm:ident $amd:ident $([$in_rocm:ident $in_amd:ident $($unused:ident)?])*) => {
        one_way!(rocm_smi::$rocm => crate::$amd, $($in_rocm => $in_amd,)*);
        one_way!(crate::$amd => rocm_smi::$rocm, $($in_amd => $in_rocm,)*);
    };
}

enums! {
    ClockLimit = ClockLimit { Max, Min }
    ClockType = ClockType { Dcef, Df, Mem, Pcie, Soc, Sys }
    ComputePartition = ComputePartition { Cpx, Dpx, Qpx, Spx, Tpx }
    CounterEvent = CounterEvent {
        Xgmi0BeatsTx, Xgmi0NopTx, Xgmi0RequestTx, Xgmi0ResponseTx, Xgmi1BeatsTx, Xgmi1NopTx,
        Xgmi1RequestTx, Xgmi1ResponseTx, XgmiDataOut0, XgmiDataOut1, XgmiDataOut2, XgmiDataOut3,
        XgmiDataOut4, XgmiDataOut5,
    }
    CounterGroup = CounterGroup { Xgmi, XgmiDataOut }
    EccState = EccState {
        Disabled, Enabled, MultipleUncorrectable, None, Parity, Poison, SingleCorrectable,
    }
    EventKind = EventKind { PostReset, PreReset, QueueEviction, RingHang, ThermalThrottle, VmFault }
    GpuBlock = GpuBlock {
        Athub, Df, Fuse, Gfx, Hdp, Mmhub, Mp0, Mp1, PcieBif, Sdma, Sem, Smn, Umc, XgmiWafl,
    }
    MemoryPartition = MemoryPartition { Nps1, Nps2, Nps4, Nps8 }
    MemoryType = MemoryType { Gtt, VisibleVram, Vram }
    PageStatus = PageStatus { Pending, Reserved, Unreservable }
    PerformanceLevel = PerformanceLevel {
        Auto, Determinism, High, Low, Manual, StableMinMemoryClock, StableMinSystemClock,
        StablePeak, StableStandard, Unknown,
    }
    PowerProfile = PowerProfile {
        BootupDefault, Compute, Custom, FullScreen, PowerSaving, Video, Vr,
    }
    TemperatureMetric = TemperatureMetric {
        Critical, CriticalHysteresis, CriticalMin, CriticalMinHysteresis, Current, Emergency,
        EmergencyHysteresis, Highest, Lowest, Max, MaxHysteresis, Min, MinHysteresis, Offset,
    }
    TemperatureType = TemperatureType { Edge, Hbm0, Hbm1, Hbm2, Hbm3, Junction, Memory }
    UtilizationKind = UtilizationKind { Graphics, Memory }
    VoltageMetric = VoltageMetric {
        Average, CriticalMax, CriticalMin, Current, Highest, Lowest, Max, Min,
    }
    VoltageType = VoltageType { Board, Graphics }
    XgmiStatus = XgmiStatus { Error, MultipleErrors, NoErrors }
    ClockLimit = OverdriveLimit { Max, Min }
    LinkType = LinkType { Pcie, Xgmi, Undefined = Unknown }
    LinkType = RouteKind { Pcie, Xgmi, Undefined = Unknown }
    PowerKind = PowerKind { Average, Current }
    // These are the names under which AMD SMI lists the versions that it reads through ROCm SMI. It
    // lists neither of the last two.
    FirmwareBlock = FirmwareBlock {
        Asd, Ce = CpCe, Dmcu, Mc, Me = CpMe, Mec = CpMec1, Mec2 = CpMec2, Pfp = CpPfp, Rlc,
        RlcSrlc = RlcRestoreListCntl, RlcSrlg = RlcRestoreListGpmMem,
        RlcSrls = RlcRestoreListSrmMem, Sdma = Sdma0, Sdma2 = Sdma1, Smc = Pm, Sos = PspSosdrv,
        TaRas, TaXgmi, Uvd, Vce, Vcn, Mes = CpMes, MesKiq,
    }
}

macro_rules! flags {
    ($($name:ident),*) => {$(
        flags!(rocm_smi::$name => crate::$name);
        flags!(crate::$name => rocm_smi::$name);
    )*};
    ($from:ty => $to:ty) => {
        /// Every bit means the same in both crates, so one that has no name is kept.
        impl From<$from> for $to {
            fn from(set: $from) -> Self {
                Self::from_bits_retain(set.bits())
            }
        }
    };
}

flags!(GpuBlocks, PowerProfiles, ThrottleReasons);
