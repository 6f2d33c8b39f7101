//! Prints the seconds that bindgen's loader takes. With an argument, it opens the library as we do.

#![allow(warnings)]

use libloading::os::unix::{Library, RTLD_LAZY, RTLD_NOW};

include!("bindings.rs");

fn main() {
    let path = std::env::var_os("BINDSMITH_ROCM_SMI_LIBRARY").unwrap();
    let binding = if std::env::args().len() > 1 { RTLD_NOW } else { RTLD_LAZY };
    let start = std::time::Instant::now();
    let loaded = unsafe { Eager::from_library(Library::open(Some(path), binding).unwrap()) };
    std::mem::forget(std::hint::black_box(loaded.unwrap()));
    println!("{}", start.elapsed().as_secs_f64());
}
