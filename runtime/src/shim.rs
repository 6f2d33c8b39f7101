//! Lazy, cached and ABI-checked lookup of a loaded library's functions.

use std::ffi::c_void;
use std::fmt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::detect::{self, Probes};
use crate::load::{self, Handle};
use crate::table::{self, Export, Signature, Span, Trust, covers};
use crate::{Error, ErrorKind, Release};

/// A loaded library, with one table of signatures and a cache of their addresses.
pub struct Shim {
    /// `None` for a fake, which has no file.
    file: Option<Handle>,
    /// Tells this library from every other in the process.
    pub(crate) identity: usize,
    path: PathBuf,
    release: Release,
    /// The releases that the user has stated the library to be, in the order of the statements.
    statements: Vec<Statement>,
    signatures: &'static [Signature],
    addresses: Box<[AtomicPtr<c_void>]>,
}

/// A user's word for the release, from an environment variable or from `assume_release`.
#[derive(Clone)]
struct Statement {
    /// Where it comes from, as a prefix for error messages.
    source: String,
    release: String,
}

impl Statement {
    fn apply(&self, release: Release) -> Result<Release, Error> {
        let with_source =
            |error: Error| Error::new(error.kind(), format!("{}{error}", self.source));
        release.narrowed_to(&self.release).map_err(with_source)
    }
}

impl Shim {
    /// Opens the file at `path`, or searches for the library if there is no path. Then detects its
    /// release.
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
        // SAFETY: the caller vouches for the file, which is not taken to be started.
        let witness = unsafe { Probes::new(library, handle, false) };
        let release =
            Release { library, candidates: detect::weigh(&library.fingerprints, &witness) };
        let addresses = Box::default();
        let (file, identity) = (Some(handle), handle.number());
        let mut shim =
            Self { file, identity, path, release, statements: Vec::new(), signatures, addresses };
        let variable = format!("{}_RELEASE", library.variable_stem);
        if let Ok(stated) = load::variable(&variable) {
            let (source, release) = (variable + ": ", stated.to_string_lossy().trim().into());
            shim.statements.push(Statement { source, release });
        }
        shim.detected_as(release)
    }

    /// A stand-in that exports nothing.
    #[cfg(feature = "fake")]
    pub(crate) fn without_file(
        identity: usize,
        release: Release,
        signatures: &'static [Signature],
    ) -> Self {
        let (statements, addresses) = Default::default();
        let shim = Self {
            file: None,
            identity,
            path: "a fake".into(),
            release,
            statements,
            signatures,
            addresses,
        };
        shim.with_signatures(signatures)
    }

    /// The open file, for detection and for starting the library.
    pub(crate) fn handle(&self) -> Handle {
        self.file.expect("a fake is never detected or started")
    }

    pub(crate) fn symbol(&self, symbol: &str) -> Option<NonNull<c_void>> {
        self.file?.symbol(symbol)
    }

    /// Whether some candidate release has the signature at this index of the table.
    pub(crate) fn may_have(&self, signature: usize) -> bool {
        let mut exports = self.signatures[signature].exports().iter();
        exports.any(|export| self.release.indices().any(|index| covers(export.fits, index)))
    }

    /// The same library, with the statements applied to `detected`, and nothing looked up yet.
    pub(crate) fn detected_as(&self, detected: Release) -> Result<Self, Error> {
        let mut statements = self.statements.iter();
        let release = statements.try_fold(detected, |release, stated| stated.apply(release))?;
        Ok(Self { release, ..self.with_signatures(self.signatures) })
    }

    /// Whether the library has reported no version yet, and one could help once it is started.
    pub(crate) fn awaits_version(&self) -> bool {
        !self.release.library.fingerprints.versions.is_empty()
            && !self.release.candidates.has_answered
    }

    /// The probes that can be called in the library's current state.
    ///
    /// # Safety
    ///
    /// If `is_started`, the library must stay so while the result lives.
    pub(crate) unsafe fn witness(&self, is_started: bool) -> Probes {
        // SAFETY: whoever loaded the file vouched for it, and the caller does for its state.
        unsafe { Probes::new(self.release.library, self.handle(), is_started) }
    }

    /// The same library, with its release detected anew now that it is started.
    ///
    /// # Safety
    ///
    /// The library must be started, and stay so during this call.
    pub unsafe fn detect_again(&self) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the library's state.
        self.detected_as(unsafe { self.detect_started() })
    }

    /// # Safety
    ///
    /// As for [`Self::detect_again`].
    pub(crate) unsafe fn detect_started(&self) -> Release {
        let library = self.release.library;
        // SAFETY: the caller vouches for the library's state.
        let candidates = detect::weigh(&library.fingerprints, &unsafe { self.witness(true) });
        Release { library, candidates }
    }

    /// The same library, taken to be the `stated` release.
    pub fn assuming(&self, stated: &str) -> Result<Self, Error> {
        let statement = Statement { source: String::new(), release: stated.into() };
        let release = statement.apply(self.release)?;
        let mut shim = Self { release, ..self.with_signatures(self.signatures) };
        shim.statements.push(statement);
        Ok(shim)
    }

    /// The same library with another table of signatures, and an empty cache.
    pub(crate) fn with_signatures(&self, signatures: &'static [Signature]) -> Self {
        Self {
            file: self.file,
            identity: self.identity,
            path: self.path.clone(),
            release: self.release,
            statements: self.statements.clone(),
            signatures,
            addresses: signatures.iter().map(|_| AtomicPtr::default()).collect(),
        }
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
        // Relaxed is enough, since the address is the only data that is shared, and the code that it
        // points to is mapped already.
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
            match self.check_export(signature, export) {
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

    /// The address of one symbol, or the reason why it must not be called. `None` if the library
    /// does not export it, or no candidate release declares it.
    fn check_export(
        &self,
        signature: &Signature,
        export: &Export,
    ) -> Option<Result<NonNull<c_void>, Error>> {
        let release = &self.release;
        let applies = |spans: &[Span]| release.indices().any(|index| covers(spans, index));
        let address = self.symbol(export.symbol)?;
        // If one candidate lacks the function and the next has it, the library may lie between
        // them and have an early form of its types. So all candidates must have it.
        let is_confirmed = signature.trust == Trust::Plain
            || release
                .indices()
                .all(|index| signature.exports().iter().any(|export| covers(export.fits, index)));
        Some(match (applies(export.fits), applies(export.differs)) {
            (false, false) => return None,
            (true, false) if is_confirmed && release.trusts(signature) => Ok(address),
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
