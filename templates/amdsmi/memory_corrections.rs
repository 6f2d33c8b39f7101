//! Corrections for amounts of memory, errors and bad pages that the library reports too low.

use crate::units::Bytes;
use crate::{
    AmdSmi, Error, ErrorCount, GpuBlock, GpuMemoryByPool, MemoryByPool, Process, ProcessOnGpus,
    Processor, RetiredPage,
};

/// Corrects sizes that the library converted at 1000 bytes to a kibibyte. The exception is a
/// process that it may not inspect: that has no name and only a VRAM size, which is already in
/// bytes.
fn to_true_bytes(has_name: bool, pools @ [gtt, cpu, _]: [Bytes; 3]) -> [Bytes; 3] {
    let is_from_kibibytes =
        (has_name || gtt.max(cpu).get() > 0) && pools.iter().all(|size| size.get() % 1000 == 0);
    pools.map(|size| {
        if is_from_kibibytes { Bytes::new((size.get() / 1000).saturating_mul(1024)) } else { size }
    })
}

fn sum(pools: [Bytes; 3]) -> Bytes {
    Bytes::new(pools.map(Bytes::get).into_iter().fold(0, u64::saturating_add))
}

impl AmdSmi {
    /// Applies the corrections of `Processor::processes` to each GPU's share of a process.
    pub(crate) fn memory_of_shares(
        &self,
        _: &[Processor],
        all: Result<Vec<ProcessOnGpus>, Error>,
    ) -> Result<Vec<ProcessOnGpus>, Error> {
        let mut all = all?;
        for process in &mut all {
            for share in &mut process.gpus {
                let GpuMemoryByPool { gtt, cpu, vram } = share.memory_by_pool;
                let pools @ [gtt, cpu, vram] =
                    to_true_bytes(process.name.is_some(), [gtt, cpu, vram]);
                share.memory_by_pool = GpuMemoryByPool { gtt, cpu, vram };
                share.memory = share.memory.max(sum(pools));
            }
        }
        Ok(all)
    }
}

impl Processor {
    /// Falls back to the retired pages, since the library lists no bad pages without a render node.
    pub(crate) fn bad_pages_without_render_node(
        &self,
        pages: Result<Vec<RetiredPage>, Error>,
    ) -> Result<Vec<RetiredPage>, Error> {
        pages.and_then(|pages| if pages.is_empty() { self.retired_pages() } else { Ok(pages) })
    }

    /// Accepts a total of zero only if block states can be read. The library skips each block whose
    /// state it cannot read, and without a render node 6.4 skips them all.
    ///
    /// # Errors
    ///
    /// - Any error of `ras_state` if the counts are all zero, since the library leaves out each
    ///   block whose state it cannot read.
    pub(crate) fn no_errors_need_block_states(
        &self,
        total: Result<ErrorCount, Error>,
    ) -> Result<ErrorCount, Error> {
        let total = total?;
        if [total.correctable, total.uncorrectable, total.deferred] == [0; 3] {
            self.ras_state(GpuBlock::Umc)?;
        }
        Ok(total)
    }

    /// Applies `to_true_bytes` to each process's memory pools.
    pub(crate) fn pools_in_thousands(
        &self,
        all: Result<Vec<Process>, Error>,
    ) -> Result<Vec<Process>, Error> {
        let mut all = all?;
        for process in &mut all {
            let MemoryByPool { gtt, cpu, vram } = process.memory_by_pool;
            let [gtt, cpu, vram] = to_true_bytes(process.name.is_some(), [gtt, cpu, vram]);
            process.memory_by_pool = MemoryByPool { gtt, cpu, vram };
        }
        Ok(all)
    }

    /// Raises a process's total to the sum of its pools. For a process that it may not inspect, the
    /// library knows only the VRAM.
    pub(crate) fn memory_of_hidden_processes(
        &self,
        all: Result<Vec<Process>, Error>,
    ) -> Result<Vec<Process>, Error> {
        let mut all = all?;
        for process in &mut all {
            let MemoryByPool { gtt, cpu, vram } = process.memory_by_pool;
            process.memory = process.memory.max(sum([gtt, cpu, vram]));
        }
        Ok(all)
    }
}
