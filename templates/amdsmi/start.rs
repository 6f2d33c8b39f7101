use bindsmith_runtime::safe::Encode;

use crate::{AmdSmi, AmdSmiBuilder, Error, InitFlag, ProcessorKind, sys};

/// The flag that makes the library find this kind of processor. GPUs need none.
fn flag_for(kind: &ProcessorKind) -> Option<InitFlag> {
    match kind {
        ProcessorKind::Cpu | ProcessorKind::CpuCore => Some(InitFlag::Cpus),
        ProcessorKind::Nic | ProcessorKind::BroadcomNic | ProcessorKind::BroadcomSwitch => {
            Some(InitFlag::Nics)
        }
        _ => None,
    }
}

impl AmdSmiBuilder {
    /// Makes the session find `Cpu`s or `Nic`s as well as GPUs, by setting their
    /// [`flags`](Self::flags).
    ///
    /// Starting can then fail if their drivers are missing. It fails with `ErrorKind::NotInRelease`
    /// on a release that does not know the kind.
    pub fn kinds(self, kinds: &[ProcessorKind]) -> Self {
        self.flags(&Vec::from_iter(kinds.iter().filter_map(flag_for)))
    }
}

/// # Starting a session for other processors
impl AmdSmi {
    /// Like [`from_library`](Self::from_library), with [`AmdSmiBuilder::kinds`]. A kind that the
    /// release does not know is left out.
    ///
    /// # Errors
    ///
    /// Those of [`AmdSmiBuilder::init_from`].
    pub fn with_kinds(library: &sys::Library, kinds: &[ProcessorKind]) -> Result<Self, Error> {
        let is_known = |flag: &InitFlag| flag.encode(&library.release()).is_ok();
        let flags: Vec<_> = kinds.iter().filter_map(flag_for).filter(is_known).collect();
        Self::builder().flags(&flags).init_from(library)
    }
}
