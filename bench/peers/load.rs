//! Prints the seconds that bindgen's loader takes.

#![allow(warnings)]

include!("bindings.rs");

fn main() {
    let path = std::env::var_os("BINDSMITH_ROCM_SMI_LIBRARY").unwrap();
    let start = std::time::Instant::now();
    std::mem::forget(std::hint::black_box(unsafe { Eager::new(path) }.unwrap()));
    println!("{}", start.elapsed().as_secs_f64());
}
