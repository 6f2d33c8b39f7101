//! Stops a second copy of this crate from starting a library that is already running. The copy may
//! be another project's, a plugin's or of another version.
//!
//! Each copy has its own locks, so only one may run a library at a time. The copies share no Rust
//! variable, and publish their claims in ways that every version keeps.

#[cfg(windows)]
mod event;
#[cfg(target_os = "linux")]
mod linked;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod mapping;

use crate::load::Handle;
use crate::{Error, ErrorKind};

/// This copy's right to run a library. The fields are kept for their drops, which go in this order
/// so that the next holder of the linked claim finds no mapping left.
pub(super) struct Claim {
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    _mapping: mapping::MappingClaim,
    #[cfg(target_os = "linux")]
    _linked: linked::LinkedClaim,
    #[cfg(windows)]
    _event: event::EventClaim,
}

impl Claim {
    #[cfg_attr(not(any(target_os = "linux", windows)), allow(unused_variables))]
    pub(super) fn new(library: Handle) -> Result<Self, Error> {
        let number = library.number();
        Ok(Self {
            #[cfg(target_os = "linux")]
            _linked: linked::LinkedClaim::new(number).ok_or_else(conflict)?,
            #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
            _mapping: mapping::MappingClaim::new(number).ok_or_else(conflict)?,
            #[cfg(windows)]
            _event: event::EventClaim::new(number).ok_or_else(conflict)?,
        })
    }
}

#[cfg_attr(not(any(target_os = "linux", windows)), allow(dead_code))]
fn conflict() -> Error {
    let message = "another copy of bindsmith-runtime in this process is running the library: \
                   end its sessions first, or bind the library in one project only";
    Error::new(ErrorKind::Conflict, message)
}
