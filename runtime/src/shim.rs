//! Lazy, cached and ABI-checked lookup of a loaded library's functions.

use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{env, fmt};

use crate::load::{self, Handle};
use crate::table::{self, Export, Signature, Span, Trust, covers};
use crate::{Error, ErrorKind, Release, detect};

/// A loaded library, seen through one table of signatures.
pub struct Shim {
    pub(crate) handle: Handle,
    path: PathBuf,
    release: Release,
    signatures: &'static [Signature],
    addresses: Box<[AtomicPtr<c_void>]>,
}

impl Shim {
    /// Opens the file at `path`, or with no path searches, and detects the release.
    ///
    /// # Safety
    ///
    /// The file must be a build of `library`: its initialisers and probe functions run.
    pub unsafe fn load(
        library: &'static table::Library,
        signatures: &'static [Signature],
        path: Option<&Path>,
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the file.
        unsafe {
            let found = match path {
                Some(path) => load::open(library, path)?,
                None => load::find(library, &mut Vec::new())?,
            };
            Self::identify(library, signatures, found)
        }
    }

    /// # Safety
    ///
    /// The open file must be a build of `library`: its probe functions run.
    pub(crate) unsafe fn identify(
        library: &'static table::Library,
        signatures: &'static [Signature],
        (handle, path): (Handle, PathBuf),
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the file.
        let detected = unsafe { detect::release(library, handle) };
        let variable = format!("{}_RELEASE", library.variable_stem);
        let release = match env::var_os(&variable).filter(|stated| !stated.is_empty()) {
            Some(stated) => (detected.narrowed_to(stated.to_string_lossy().trim()))
                .map_err(|error| Error::new(error.kind(), format!("{variable}: {error}")))?,
            None => detected,
        };
        Ok(Self::new(handle, path, release, signatures))
    }

    fn new(
        handle: Handle,
        path: PathBuf,
        release: Release,
        signatures: &'static [Signature],
    ) -> Self {
        let addresses = signatures.iter().map(|_| AtomicPtr::default()).collect();
        Self { handle, path, release, signatures, addresses }
    }

    /// The same library, taken to be the `stated` release.
    pub fn assuming(&self, stated: &str) -> Result<Self, Error> {
        let release = self.release.narrowed_to(stated)?;
        Ok(Self::new(self.handle, self.path.clone(), release, self.signatures))
    }

    /// The same library, seen through another table.
    pub(crate) fn with_signatures(&self, signatures: &'static [Signature]) -> Self {
        Self::new(self.handle, self.path.clone(), self.release, signatures)
    }

    /// The release that was detected or stated.
    pub fn release(&self) -> &Release {
        &self.release
    }

    /// The path or soname that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn function_name(&self, signature: usize) -> &'static str {
        self.signatures[signature].function
    }

    /// The address of a function that has the signature at this index of the table.
    #[inline]
    pub fn address(&self, signature: usize) -> Result<NonNull<c_void>, Error> {
        // Relaxed is enough: the address is all that is published, and the code is mapped already.
        match NonNull::new(self.addresses[signature].load(Ordering::Relaxed)) {
            Some(address) => Ok(address),
            None => self.look_up(signature),
        }
    }

    #[cold]
    fn look_up(&self, index: usize) -> Result<NonNull<c_void>, Error> {
        let signature = &self.signatures[index];
        let mut refusal = None;
        for export in signature.exports() {
            match self.judge(signature, export) {
                Some(Ok(address)) => {
                    self.addresses[index].store(address.as_ptr(), Ordering::Relaxed);
                    return Ok(address);
                }
                Some(Err(error)) => _ = refusal.get_or_insert(error),
                None => {}
            }
        }
        let error = refusal.unwrap_or_else(|| self.release.lacks("this function"));
        Err(error.in_function(signature.function))
    }

    /// `None` if the library does not export the symbol, or no candidate release declares it.
    fn judge(
        &self,
        signature: &Signature,
        export: &Export,
    ) -> Option<Result<NonNull<c_void>, Error>> {
        let release = &self.release;
        let applies = |spans: &[Span]| release.indices().any(|it| covers(spans, it));
        let address = self.handle.symbol(export.symbol)?;
        // Between a release that lacks a function and one that has it, its types may be an early form.
        let is_confirmed = signature.trust != Trust::KnownOnly
            || release
                .indices()
                .all(|it| signature.exports().iter().any(|any| covers(any.fits, it)));
        Some(match (applies(export.fits), applies(export.differs)) {
            (false, false) => return None,
            (true, false) if is_confirmed && release.trusts(signature.trust) => Ok(address),
            (true, _) => Err(release.refusal("its ABI")),
            (false, true) => Err(Error::new(
                ErrorKind::UnknownAbi,
                format!(
                    "the loaded {} (release: {release}) has this function with another ABI; \
                     the raw crate's module for that release can call it",
                    release.library.name
                ),
            )),
        })
    }
}

impl fmt::Debug for Shim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Library").field("path", &self.path).field("release", &self.release))
            .finish()
    }
}

/// A tuple of arguments for a C function.
pub trait Arguments {
    /// # Safety
    ///
    /// `function` must take exactly these types and return `R`, and its own contract must be met.
    unsafe fn pass_to<R>(self, function: NonNull<c_void>) -> R;
}

macro_rules! arguments {
    () => { arguments!(@tuple); };
    ($first:ident $($rest:ident)*) => {
        arguments!(@tuple $first $($rest)*);
        arguments!($($rest)*);
    };
    (@tuple $($argument:ident)*) => {
        impl<$($argument),*> Arguments for ($($argument,)*) {
            #[inline]
            #[allow(non_snake_case)]
            unsafe fn pass_to<R>(self, function: NonNull<c_void>) -> R {
                let ($($argument,)*) = self;
                // SAFETY: the caller vouches for the signature and the contract.
                unsafe {
                    let function: unsafe extern "C" fn($($argument),*) -> R =
                        std::mem::transmute(function);
                    function($($argument),*)
                }
            }
        }
    };
}

// The generator leaves out a function with more parameters than this.
arguments!(A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15 A16 A17 A18 A19 A20 A21 A22 A23 A24);
