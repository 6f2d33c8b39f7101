//! Corrections for metrics table 1.8. From 7.13 the library reads it as if each partition's entry
//! ended in temperatures, so everything after the first partition's real entry comes from the wrong
//! offset.

use crate::{Error, Metrics, PartitionMetrics, PcieInfo, Processor, Violations};

const UNKNOWN: PartitionMetrics = PartitionMetrics {
    gfx_busy_inst: None,
    jpeg_busy: None,
    vcn_busy: None,
    gfx_busy_acc: None,
    gfx_below_host_limit_acc: None,
    gfx_below_host_limit_ppt_acc: None,
    gfx_below_host_limit_thm_acc: None,
    gfx_low_utilization_acc: None,
    gfx_below_host_limit_total_acc: None,
    temperature_xcd: None,
};

fn keep_first_partition<T>(partitions: &mut Option<Vec<Vec<Option<T>>>>) {
    partitions.iter_mut().flatten().skip(1).flatten().for_each(|die| *die = None);
}

impl Processor {
    fn has_misread_table(&self) -> Result<bool, Error> {
        let header = self.metrics_header()?;
        Ok((header.format_revision, header.content_revision) == (1, 8))
    }

    pub(crate) fn misread_partitions(
        &self,
        metrics: Result<Metrics, Error>,
    ) -> Result<Metrics, Error> {
        let mut metrics = metrics?;
        let header = metrics.header.as_ref();
        let revision = header.map(|header| (header.format_revision, header.content_revision));
        // A partition's own table 1.0 has no temperatures either.
        if let Some((1, 0 | 8)) = revision {
            metrics
                .partitions
                .iter_mut()
                .flatten()
                .for_each(|partition| partition.temperature_xcd = None);
        }
        if revision == Some((1, 8)) {
            metrics
                .partitions
                .iter_mut()
                .flatten()
                .skip(1)
                .for_each(|partition| *partition = UNKNOWN);
            metrics.pcie_lc_perf_other_end_recovery = None;
        }
        Ok(metrics)
    }

    pub(crate) fn misread_recoveries(
        &self,
        info: Result<PcieInfo, Error>,
    ) -> Result<PcieInfo, Error> {
        let mut info = info?;
        if info.state.other_end_recoveries.is_some() && self.has_misread_table()? {
            info.state.other_end_recoveries = None;
        }
        Ok(info)
    }

    pub(crate) fn misread_dies(
        &self,
        sample: Result<Violations, Error>,
    ) -> Result<Violations, Error> {
        let mut sample = sample?;
        if self.has_misread_table()? {
            keep_first_partition(&mut sample.die_power_cycles);
            keep_first_partition(&mut sample.die_heat_cycles);
            keep_first_partition(&mut sample.die_low_load_cycles);
            keep_first_partition(&mut sample.die_below_limit_cycles);
            keep_first_partition(&mut sample.die_power_percent);
            keep_first_partition(&mut sample.die_heat_percent);
            keep_first_partition(&mut sample.die_low_load_percent);
            keep_first_partition(&mut sample.die_below_limit_percent);
            keep_first_partition(&mut sample.die_power_active);
            keep_first_partition(&mut sample.die_heat_active);
            keep_first_partition(&mut sample.die_low_load_active);
            keep_first_partition(&mut sample.die_below_limit_active);
        }
        Ok(sample)
    }
}
