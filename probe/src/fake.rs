//! Probing a fake in place of a library, for tests. It needs the feature `fake`.
//!
//! ```
//! use bindsmith_probe::fake::amd_smi::{ErrorKind, fake::Fake};
//! use bindsmith_probe::{Probe, Status};
//!
//! let fake = Fake::mi300_node();
//! let probe = Probe::from_fake(&fake)?;
//! fake.device(5).fail_with(ErrorKind::DeviceLost);
//! assert_eq!(probe.gpus()[4].sample().status, Status::Ok);
//! assert_eq!(probe.gpus()[5].sample().status, Status::Lost);
//! # Ok::<(), bindsmith_probe::Error>(())
//! ```

#[doc(no_inline)]
pub use {amd_adl, amd_smi, rocm_smi};

use crate::sources::{self, TIME_LIMIT};
use crate::{Error, Probe, Source};

/// A session with the fake of any of the three libraries. A reference to a `Fake` converts to it.
#[derive(Clone, Debug)]
pub struct AnyFake(FakeSession);

#[derive(Clone, Debug)]
enum FakeSession {
    AmdSmi(amd_smi::AmdSmi),
    RocmSmi(rocm_smi::RocmSmi),
    Adl(amd_adl::Adl),
}

macro_rules! from_fake {
    ($($library:ident::$session:ident),*) => {$(
        impl From<&$library::fake::Fake> for AnyFake {
            fn from(fake: &$library::fake::Fake) -> Self {
                let builder = $library::$session::builder().time_limit(TIME_LIMIT);
                Self(FakeSession::$session(builder.init_from_fake(fake)))
            }
        }
    )*};
}

from_fake!(amd_smi::AmdSmi, rocm_smi::RocmSmi, amd_adl::Adl);

impl Probe {
    /// Finds the GPUs of a fake of AMD SMI, ROCm SMI or ADL. Each needs an answer for its PCI address.
    ///
    /// # Errors
    ///
    /// - [`Error::NoGpu`] if the fake has none, or fails to list them.
    pub fn from_fake(fake: impl Into<AnyFake>) -> Result<Self, Error> {
        let (source, found) = match fake.into().0 {
            FakeSession::AmdSmi(smi) => (Source::AmdSmi, sources::amd_smi::gpus(&smi)),
            FakeSession::RocmSmi(smi) => (Source::RocmSmi, sources::rocm_smi::gpus(&smi)),
            FakeSession::Adl(adl) => (Source::Adl, sources::adl::gpus(&adl)),
        };
        match found {
            Ok(found) if !found.is_empty() => Ok(Self::new(source, found, Vec::new())),
            other => Err(Error::NoGpu { tried: vec![(source, other.err())] }),
        }
    }
}
