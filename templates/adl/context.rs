use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::Arc;

use bindsmith_runtime::safe::{Session, error};

use crate::{Adl, Error, ErrorKind, Gpu};

/// One client's view of the adapters. It is destroyed once it and everything that came from it have
/// been dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "ADL_CONTEXT_HANDLE", alias = "ADL2_Main_Control_Destroy")]
pub struct Context(Arc<OwnedHandle>);

#[derive(Debug, PartialEq, Eq)]
struct OwnedHandle {
    adl: Adl,
    handle: usize,
}

/// The library's allocation callback. The wrappers release its memory with `free`.
unsafe extern "system" fn allocate(size: c_int) -> *mut c_void {
    unsafe extern "C" {
        safe fn calloc(count: usize, size: usize) -> *mut c_void;
    }
    usize::try_from(size).map_or(ptr::null_mut(), |size| calloc(1, size))
}

/// # Contexts and GPUs
impl Adl {
    /// Creates a context with the adapters that are present and enabled.
    ///
    /// # Errors
    ///
    /// - `InvalidData` if the library gives a null handle.
    /// - Any that a call into the library can give.
    #[doc(alias = "ADL2_Main_Control_Create", alias = "ADL2_Main_ControlX2_Create")]
    pub fn context(&self) -> Result<Context, Error> {
        let callback = allocate as *const () as usize;
        // SAFETY: the callback has the declared type, and may be called at any time.
        let handle = unsafe {
            match self.create_locked_context(callback) {
                Err(error) if error.kind() == ErrorKind::NotInRelease => {
                    self.create_context(callback)
                }
                outcome => outcome,
            }
        }?;
        if handle == 0 {
            let message = "the library gave a null handle";
            return Err(error(ErrorKind::InvalidData, "ADL2_Main_Control_Create", message));
        }
        Ok(Context(Arc::new(OwnedHandle { adl: self.clone(), handle })))
    }

    /// Lists AMD's GPUs in a new context.
    ///
    /// # Errors
    ///
    /// Those of [`context`](Self::context) and [`Context::gpus`].
    ///
    /// # Examples
    ///
    /// ```
    /// # let fake = amd_adl::fake::Fake::new();
    /// # fake.add_adapter("Radeon", amd_adl::PciAddress { domain: 0, bus: 3, device: 0, function: 0 });
    /// # let adl = amd_adl::Adl::from_fake(&fake);
    /// let gpus = adl.gpus()?;
    /// assert_eq!(gpus[0].adapter().name(), "Radeon");
    /// assert_eq!(gpus[0].pci_address().to_string(), "0000:03:00.0");
    /// # Ok::<(), amd_adl::Error>(())
    /// ```
    pub fn gpus(&self) -> Result<Vec<Gpu>, Error> {
        self.context()?.gpus()
    }
}

#[allow(non_snake_case, reason = "generated code calls a handle by its C type")]
impl Context {
    pub(crate) fn session(&self) -> &Session {
        &self.0.adl.session
    }

    pub(crate) fn ADL_CONTEXT_HANDLE(&self) -> usize {
        self.0.handle
    }
}

impl Drop for OwnedHandle {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and nothing uses it after this. A drop cannot report a
        // failure.
        let _ = unsafe { self.adl.destroy_context(self.handle) };
    }
}
