//! Without a lock, the real libraries mix up the metrics of different GPUs.

use std::sync::Barrier;
use std::thread;

use rocm_smi::RocmSmi;
use simulated_gpu::TWO_GPUS;

use crate::simulated::Case;

const THREADS: u32 = 4;
const ROUNDS: u32 = 10;
const SESSIONS_A_ROUND: u32 = 5;
const READS_A_SESSION: u32 = 50;

/// How many readings were wrong.
fn read_in_one_session(index: u32) -> usize {
    let right = [(45_000, 9_876_543_210_123, 16), (33_000, 4_321_000, 4)][index as usize];
    let gpu = RocmSmi::init().and_then(|smi| smi.device(index));
    let reading = || {
        let metrics = gpu.as_ref().ok()?.metrics().ok()?;
        Some((
            metrics.temperature_edge?.get(),
            metrics.energy_accumulator?,
            metrics.pcie_link_width?,
        ))
    };
    (0..READS_A_SESSION).filter(|_| reading() != Some(right)).count()
}

pub fn threads_read_right_while_sessions_open_and_close(case: Case) {
    const { assert!(THREADS * ROUNDS * SESSIONS_A_ROUND * READS_A_SESSION == 10_000) };
    case.on(TWO_GPUS, || {
        // Between rounds no session is open, so the library really is shut down and started again.
        let barrier = &Barrier::new(THREADS as usize);
        let round = move |index| {
            barrier.wait();
            (0..SESSIONS_A_ROUND).map(|_| read_in_one_session(index)).sum::<usize>()
        };
        let wrong: usize = thread::scope(|scope| {
            let start =
                |thread| scope.spawn(move || (0..ROUNDS).map(|_| round(thread % 2)).sum::<usize>());
            let threads: Vec<_> = (0..THREADS).map(start).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).sum()
        });
        assert_eq!(wrong, 0);
    });
}
