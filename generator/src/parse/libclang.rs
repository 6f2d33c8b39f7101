//! Loads libclang, or says how to get it.

use std::ffi::c_longlong;
use std::sync::{Arc, OnceLock};

use clang_sys::{CXCursor, CXTypeLayoutError_Invalid, SharedLibrary, Version};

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

/// Whether the libclang that is loaded on this thread is older than 17.
pub fn is_before_17() -> bool {
    clang_sys::get_library().and_then(|library| library.version()) < Some(Version::V17_0)
}

/// Text that changes whenever the libclang in use does.
pub fn identity() -> Option<String> {
    load().ok()?;
    let library = clang_sys::get_library()?;
    let file = library.path().metadata().ok()?;
    Some(format!("{:?} {} {:?}", library.path(), file.len(), file.modified().ok()?))
}

/// Runs `work` with a libclang that answers every question about a field's offset with an error.
///
/// bindgen asks for every offset, which can take [exponential time](super::offsets). It copes with
/// the error, and the generator does not use the layouts that bindgen computes.
pub fn without_offsets<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    extern "C" fn no_offset(_: CXCursor) -> c_longlong {
        CXTypeLayoutError_Invalid.into()
    }
    let mut library = clang_sys::load_manually().ok()?;
    library.functions.clang_Cursor_getOffsetOfField = Some(no_offset);
    let usual = clang_sys::set_library(Some(Arc::new(library)));
    let outcome = work();
    clang_sys::set_library(usual);
    outcome
}
