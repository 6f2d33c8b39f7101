//! Changes the daemon or the machine while a workflow runs.

use std::env;
use std::ffi::{CString, c_char};
use std::process::Command;

use crate::eventually;

/// Names a program that takes `stop`, `start`, `hang` or `resume`, to try a real daemon.
const DAEMON_CONTROL: &str = "RDC_DAEMON_CONTROL";

/// Whether the library is a double, whose processes, links and messages are invented.
pub fn is_double() -> bool {
    env::var_os(DAEMON_CONTROL).is_none()
}

/// Gives the double one of the orders in `orders.c`. The library must have a session.
pub fn order(order: &str) {
    if let Some(program) = env::var_os(DAEMON_CONTROL) {
        return assert!(Command::new(program).arg(order).status().unwrap().success());
    }
    let (file, order) =
        (env::var_os("BINDSMITH_RDC_LIBRARY").unwrap(), CString::new(order).unwrap());
    // SAFETY: the double is loaded already, and has this function.
    unsafe {
        let double = libloading::Library::new(file).unwrap();
        double.get::<unsafe extern "C" fn(*const c_char)>(b"rdc_double_obey").unwrap()(
            order.as_ptr(),
        );
    }
}

/// Restarts the daemon unnoticed, and waits until it answers.
pub fn restart_daemon() {
    order("stop");
    order("start");
    eventually(|| crate::remote().is_ok());
}

/// Holds a defect in place, until it is dropped.
pub struct Defect;

impl Defect {
    pub fn new(name: &str) -> Self {
        order(name);
        Self
    }
}

impl Drop for Defect {
    fn drop(&mut self) {
        order("normal");
    }
}
