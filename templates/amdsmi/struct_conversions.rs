//! `From`, both ways, between the structs of `rocm-smi` and those of this crate.
#![cfg(feature = "rocm-smi")]

fn optional<A, B: From<A>>(value: Option<A>) -> Option<B> {
    value.map(B::from)
}

fn list<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

fn optional_list<A, B: From<A>>(items: Option<Vec<A>>) -> Option<Vec<B>> {
    items.map(list)
}

/// Some counters have 32 bits in ROCm SMI and 64 in AMD SMI.
fn if_in_range<A, B: TryFrom<A>>(number: Option<A>) -> Option<B> {
    number?.try_into().ok()
}

macro_rules! one_way {
    ($from:ty => $to:ty { $($field:ident $(: $convert:path)?),* $(,)? }) => {
        /// A field is `None` if the source lacks it, or has a number that does not fit. The one
        /// exception is `ErrorCount::deferred`, which is then 0.
        impl From<$from> for $to {
            fn from(source: $from) -> Self {
                let mut target = Self::default();
                $(target.$field = $($convert)?(source.$field);)*
                target
            }
        }
    };
}

/// In each pair, `rocm-smi`'s name is first. A field whose type differs names its conversion.
macro_rules! structs {
    ($($rocm:ident = $amd:ident $fields:tt)*) => {$(
        one_way!(rocm_smi::$rocm => crate::$amd $fields);
        one_way!(crate::$amd => rocm_smi::$rocm $fields);
    )*};
}

structs! {
    Activity = Activity { graphics, memory, multimedia }
    CounterReading = CounterReading { time_enabled, time_running, value }
    Energy = Energy { count, resolution, timestamp }
    ErrorCount = ErrorCount { correctable, uncorrectable }
    GraphicsVersion = GraphicsVersion { major, minor, stepping }
    LinkBandwidth = LinkBandwidth { max, min }
    Metrics = Metrics {
        accumulation_counter, average_dclk0_frequency, average_dclk1_frequency,
        average_gfx_activity, average_gfxclk_frequency, average_mm_activity,
        average_socclk_frequency, average_socket_power, average_uclk_frequency,
        average_umc_activity, average_vclk0_frequency, average_vclk1_frequency, current_dclk0,
        current_dclk0s, current_dclk1, current_fan_speed, current_gfxclk, current_gfxclks,
        current_socclk, current_socclks, current_socket_power, current_uclk, current_vclk0,
        current_vclk0s, current_vclk1, energy_accumulator, firmware_timestamp,
        gfx_activity_acc: if_in_range, gfxclk_lock_status, hbm_thm_residency_acc, header: optional,
        indep_throttle_status, jpeg_activity, mem_activity_acc: if_in_range, num_partition,
        partitions: optional_list, pcie_bandwidth_acc, pcie_bandwidth_inst,
        pcie_l0_to_recov_count_acc, pcie_lc_perf_other_end_recovery: if_in_range, pcie_link_speed,
        pcie_link_width, pcie_nak_rcvd_count_acc: if_in_range, pcie_nak_sent_count_acc: if_in_range,
        pcie_replay_count_acc, pcie_replay_rollover_count_acc, ppt_residency_acc,
        prochot_residency_acc, socket_thm_residency_acc, system_clock_counter, temperature_edge,
        temperature_hbm, temperature_hotspot, temperature_mem, temperature_vrgfx, temperature_vrmem,
        temperature_vrsoc, throttle_status, vcn_activity, voltage_gfx, voltage_mem, voltage_soc,
        vr_thm_residency_acc, vram_max_bandwidth, xgmi_link_speed, xgmi_link_status,
        xgmi_link_width, xgmi_read_data_acc, xgmi_write_data_acc,
    }
    MetricsHeader = MetricsHeader { content_revision, format_revision, structure_size }
    OverdriveInfo = OverdriveInfo {
        memory_clock: Into::into, memory_clock_limits: Into::into, system_clock: Into::into,
        system_clock_limits: Into::into,
    }
    PartitionMetrics = PartitionMetrics {
        gfx_below_host_limit_acc, gfx_below_host_limit_ppt_acc, gfx_below_host_limit_thm_acc,
        gfx_below_host_limit_total_acc, gfx_busy_acc, gfx_busy_inst, gfx_low_utilization_acc,
        jpeg_busy, vcn_busy,
    }
    PcieThroughput = PcieThroughput { max_packet_size, received, sent }
    Power = Power { kind: Into::into, value }
    PowerCapRange = PowerCapRange { max, min }
    PowerProfileStatus = PowerProfileStatus { available: Into::into, current: optional }
    Range = Range { lower_bound, upper_bound }
    RetiredPage = RetiredPage { address, size, status: Into::into }
    VoltageCurve = VoltageCurve { points: list }
    VoltagePoint = VoltagePoint { frequency, voltage }
    VoltageRegion = VoltageRegion { frequency: Into::into, voltage: Into::into }
    Link = Route { hops, kind: Into::into }
    Process = ComputeProcess { cu_occupancy, pasid, pid, sdma_time, vram }
}
