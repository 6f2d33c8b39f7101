//! Times calls beside the same calls from C, whose library is the argument.
//!
//! It prints a line for each: the seconds of ours and of the peer's, and the allocations of ours.
//! The last line is what a second thread gains each of them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::error::Error;
use std::ffi::c_char;
use std::hint::black_box;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{fs, thread};

use rocm_smi::{RocmSmi, sys};

struct Counting(AtomicUsize);

#[global_allocator]
static ALLOCATIONS: Counting = Counting(AtomicUsize::new(0));

// SAFETY: it passes everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // An atomic addition would distort the timings. The count is only used while one thread runs.
        self.0.store(self.0.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
        // SAFETY: the caller meets the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the caller meets the same contract.
        unsafe { System.dealloc(address, layout) }
    }
}

fn seconds_each(calls: u32, call: &mut impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..calls).for_each(|_| call());
    start.elapsed().as_secs_f64() / f64::from(calls)
}

fn median(all: &mut [f64]) -> f64 {
    *all.select_nth_unstable_by(all.len() / 2, f64::total_cmp).1
}

/// The speed-up from calling two GPUs with a thread each, over calling them from one thread.
fn gain(call: &(impl Fn(u32) + Sync)) -> f64 {
    let on = |gpu| seconds_each(2000, &mut || call(gpu));
    let (alone, start) = (on(0) + on(1), Instant::now());
    thread::scope(|scope| {
        scope.spawn(|| on(1));
        on(0);
    });
    alone * 2000.0 / start.elapsed().as_secs_f64()
}

/// Times both in short alternating batches, so that other load on the machine affects them equally.
fn compare(calls: u32, mut ours: impl FnMut(), mut peer: impl FnMut()) {
    let turns = (0..2001).map(|_| (seconds_each(calls, &mut ours), seconds_each(calls, &mut peer)));
    let mut times: (Vec<_>, Vec<_>) = turns.unzip();
    let before = ALLOCATIONS.0.load(Ordering::Relaxed);
    ours();
    let allocations = ALLOCATIONS.0.load(Ordering::Relaxed) - before;
    println!("{} {} {allocations}", median(&mut times.0), median(&mut times.1));
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the peer's library")?;
    // SAFETY: these are AMD's library and `peers/calls.c`, which links to it.
    let (library, peer) = unsafe { (sys::Library::load()?, libloading::Library::new(path)?) };
    let devices = RocmSmi::from_library(&library)?.devices()?;
    let device = &devices[0];

    // SAFETY: these are the functions' signatures, and `text` is there for the library to write.
    unsafe {
        type Describe =
            unsafe extern "C" fn(sys::rsmi_status_t, *mut *const c_char) -> sys::rsmi_status_t;
        let (describe, status) =
            (*peer.get::<Describe>(b"rsmi_status_string")?, sys::RSMI_STATUS_SUCCESS);
        let text = &raw mut *Box::leak(Box::new(std::ptr::null()));
        compare(
            20_000,
            || assert_eq!(black_box(&library).rsmi_status_string(status, text).unwrap(), status),
            || assert_eq!(black_box(&describe)(status, text), status),
        );
    }
    // SAFETY: these are their signatures, and the library is initialised.
    let (busy_percent, metrics) = unsafe {
        (
            *peer.get::<extern "C" fn(u32) -> i32>(b"busy_percent")?,
            *peer.get::<extern "C" fn() -> i32>(b"metrics")?,
        )
    };
    let ours = |gpu: u32| _ = black_box(devices[gpu as usize].busy_percent().unwrap());
    let theirs = |gpu| assert_eq!(busy_percent(gpu), 0);
    compare(20, || ours(0), || theirs(0));
    let our_metrics = || _ = black_box(device.metrics().unwrap());
    compare(5, our_metrics, || assert_eq!(metrics(), 0));

    // The checks cannot be turned off, so this is C's call between the same two reads.
    let check = || {
        let mut file = fs::File::open("/sys/class/drm/card0/device/gpu_metrics").unwrap();
        assert!(file.read(&mut [0; 64]).unwrap() > 0);
    };
    let checked = || {
        check();
        assert_eq!(metrics(), 0);
        check();
    };
    compare(5, checked, || assert_eq!(metrics(), 0));

    let mut gains: (Vec<_>, Vec<_>) = (0..101).map(|_| (gain(&ours), gain(&theirs))).unzip();
    println!("{} {}", median(&mut gains.0), median(&mut gains.1));
    Ok(())
}
