//! The double of ADL, which is `double.c`.

use std::ffi::{CString, c_char, c_int};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{fs, process};

use amd_adl::{Adl, sys};

/// A driver with all 25 functions.
pub const NEW_DRIVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/new.dll"));
/// A driver with no sensors, and only the oldest form of each other function.
pub const OLD_DRIVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/old.dll"));

/// A loaded copy of a driver, with its own state.
pub struct Double {
    file: PathBuf,
    controls: libloading::Library,
}

impl Double {
    /// Loads a copy.
    pub fn new(driver: &[u8]) -> Self {
        static COPIES: AtomicU32 = AtomicU32::new(0);
        let name = format!("adl-{}-{}.dll", process::id(), COPIES.fetch_add(1, Ordering::Relaxed));
        let file = std::env::temp_dir().join(name);
        fs::write(&file, driver).unwrap();
        // SAFETY: the double has no initialisers.
        Self { controls: unsafe { libloading::Library::new(&file) }.unwrap(), file }
    }

    /// A session on it.
    pub fn adl(&self) -> Adl {
        // SAFETY: the double is a build of the library.
        Adl::from_library(&unsafe { sys::Library::open(&self.file) }.unwrap()).unwrap()
    }

    /// Selects one of the misbehaviours that `double.c` has by name. The empty name selects none.
    pub fn set_behaviour(&self, behaviour: &str) {
        let behaviour = CString::new(behaviour).unwrap();
        // SAFETY: this is its signature, and it copies the text.
        unsafe {
            let set =
                self.controls.get::<unsafe extern "C" fn(*const c_char)>(b"double_set_behaviour");
            set.unwrap()(behaviour.as_ptr());
        }
    }

    /// How many contexts and logs have been made and not destroyed.
    pub fn open_handles(&self) -> c_int {
        // SAFETY: this is its signature.
        unsafe { self.controls.get::<extern "C" fn() -> c_int>(b"double_open_handles") }.unwrap()()
    }
}

impl Drop for Double {
    fn drop(&mut self) {
        // Windows cannot remove a library that is loaded.
        _ = fs::remove_file(&self.file);
        assert!(std::thread::panicking() || self.open_handles() == 0, "something was left open");
    }
}
