//! Loads libclang, or says how to get it.

use std::sync::{Arc, OnceLock};

use clang_sys::{SharedLibrary, Version};

use crate::problem::Problem;
use crate::system;

/// Makes libclang usable on this thread; `clang-sys` keeps it per thread.
pub fn load() -> Result<(), Problem> {
    static LIBRARY: OnceLock<Result<Arc<SharedLibrary>, String>> = OnceLock::new();
    let library = LIBRARY.get_or_init(|| {
        let library = clang_sys::load_manually()?;
        // Versions 12 to 15 export the same functions, so this is as fine as the check can be.
        match library.version() {
            Some(version) if version >= Version::V12_0 => Ok(Arc::new(library)),
            _ => Err(format!("{} is too old", library.path().display())),
        }
    });
    let library = library.clone().map_err(|reason| {
        Problem::new(format!("libclang 14 or later is needed to read headers: {reason}"))
            .help(format!("install it with: {}", system::install_command(system::Tool::Libclang)))
    })?;
    clang_sys::set_library(Some(library));
    Ok(())
}
