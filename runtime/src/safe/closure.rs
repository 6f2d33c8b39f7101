//! Lets C call a Rust closure while one call lasts.
//!
//! C never gets the closure's address. Its user data is a token, so a library that calls too late
//! finds nothing.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use super::{Call, lock};
use crate::{Error, ErrorKind};

static NEXT_TOKEN: AtomicUsize = AtomicUsize::new(1);

thread_local! {
    /// The innermost closure that this thread is running.
    static RUNNING: Cell<*const Frame<'static>> = const { Cell::new(ptr::null()) };
}

struct Frame<'a> {
    call: &'a Call<'a>,
    outer: *const Frame<'static>,
}

/// Why a call's closures are no longer run.
pub(super) enum Interruption {
    Panic(Box<dyn Any + Send>),
    Failure(Error),
}

/// It gets the bytes of each of C's arguments, other than the user data.
type Body<'f, R> = dyn FnMut(&Call<'_>, &[&[u8]]) -> Result<R, Error> + Send + 'f;

/// The closures that calls in progress have passed for one parameter. `R` is what C gets back.
pub struct Closures<R: 'static>(Mutex<Vec<Arc<Entry<R>>>>);

struct Entry<R: 'static> {
    token: usize,
    thread: usize,
    /// `None` once the call is over. Its lock keeps two threads from running the closure at once.
    target: Mutex<Option<Target<R>>>,
    /// Set when C ran a closure that may have been this one. It needs no lock, since the closure may be running.
    is_missed: Arc<AtomicBool>,
}

/// Neither lifetime is really `'static`: both end with the [`LentClosure`].
struct Target<R: 'static> {
    call: NonNull<Call<'static>>,
    body: Box<Body<'static, R>>,
}

// SAFETY: the body is `Send`. A closure uses only those parts of the call that are constant, atomic
// or behind a lock.
unsafe impl<R> Send for Target<R> {}

/// Withdraws a closure when it is dropped.
pub struct LentClosure<'f, R: 'static> {
    closures: &'static Closures<R>,
    entry: Arc<Entry<R>>,
    borrows: PhantomData<&'f Call<'f>>,
}

impl<R> Closures<R> {
    #[allow(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// # Safety
    ///
    /// The result must be dropped, and not leaked.
    pub unsafe fn lend<'f>(
        &'static self,
        call: &'f Call<'f>,
        body: impl FnMut(&Call<'_>, &[&[u8]]) -> Result<R, Error> + Send + 'f,
    ) -> LentClosure<'f, R> {
        let body: Box<Body<'f, R>> = Box::new(body);
        // SAFETY: only the lifetime changes, and dropping the result drops the body within it.
        let body = unsafe { std::mem::transmute::<Box<Body<'f, R>>, Box<Body<'static, R>>>(body) };
        let entry = Arc::new(Entry {
            token: NEXT_TOKEN.fetch_add(1, Ordering::Relaxed),
            thread: this_thread(),
            is_missed: call.kept().has_missed_closure.clone(),
            target: Mutex::new(Some(Target { call: NonNull::from(call).cast(), body })),
        });
        lock(&self.0).push(entry.clone());
        LentClosure { closures: self, entry, borrows: PhantomData }
    }

    /// Runs the closure that has this `token`. `None` if it has failed, or its call is over.
    pub fn run(&self, token: Option<usize>, arguments: &[&[u8]]) -> Option<R> {
        let entry = self.find(token)?;
        entry.with_target(|call, body| {
            if call.kept().interruption.is_some() || entry.is_missed.load(Ordering::Relaxed) {
                return None;
            }
            match within(call, || body(call, arguments)) {
                Ok(Ok(result)) => return Some(result),
                Ok(Err(error)) => call.interrupt(Interruption::Failure(error)),
                Err(panic) => call.interrupt(Interruption::Panic(panic)),
            }
            None
        })?
    }

    fn find(&self, token: Option<usize>) -> Option<Arc<Entry<R>>> {
        let all = lock(&self.0).clone();
        let thread = this_thread();
        let is_meant =
            |entry: &&Arc<Entry<R>>| token.map_or(entry.thread == thread, |own| own == entry.token);
        match (all.iter().rfind(is_meant), token, &all[..]) {
            (Some(entry), ..) | (None, None, [entry]) => Some(entry.clone()),
            (None, Some(_), _) => None,
            (None, None, several) => {
                several.iter().for_each(|entry| entry.is_missed.store(true, Ordering::Relaxed));
                None
            }
        }
    }
}

impl<R> Entry<R> {
    fn with_target<T>(&self, work: impl FnOnce(&Call<'_>, &mut Body<'_, R>) -> T) -> Option<T> {
        let mut target = lock(&self.target);
        let Target { call, body } = target.as_mut()?;
        // SAFETY: the call outlives its `LentClosure`, whose drop waits for this lock and then
        // removes the target.
        Some(work(unsafe { call.as_ref() }, body))
    }
}

impl<R> LentClosure<'_, R> {
    /// What C gets as the user data.
    pub fn token(&self) -> usize {
        self.entry.token
    }
}

impl<R> Drop for LentClosure<'_, R> {
    fn drop(&mut self) {
        lock(&self.closures.0).retain(|entry| !Arc::ptr_eq(entry, &self.entry));
        let Some(Target { call, body }) = lock(&self.entry.target).take() else { return };
        // SAFETY: `self` borrows the call.
        let call = unsafe { call.as_ref() };
        // The closure may own handles, and the call still holds its locks.
        within(call, || drop(body)).unwrap_or_else(|panic| resume_unwind(panic));
    }
}

/// A number that no other running thread has.
fn this_thread() -> usize {
    RUNNING.with(|own| ptr::from_ref(own).addr())
}

/// Runs the program's own code while `call` holds its locks.
fn within<T>(call: &Call<'_>, work: impl FnOnce() -> T) -> thread::Result<T> {
    let frame = Frame { call, outer: RUNNING.get() };
    RUNNING.set(ptr::from_ref(&frame).cast());
    let outcome = catch_unwind(AssertUnwindSafe(work));
    RUNNING.set(frame.outer);
    outcome
}

/// Gives `work` the call into `library` whose closure this thread is running, if there is one.
#[inline]
pub(super) fn with_running_call<T>(library: usize, work: impl FnOnce(&Call<'_>) -> T) -> Option<T> {
    let mut next = RUNNING.get();
    // SAFETY: each frame is on this thread's stack, and is unlinked before it ends.
    while let Some(frame) = unsafe { next.as_ref() } {
        if frame.call.shim.identity == library {
            return Some(work(frame.call));
        }
        next = frame.outer;
    }
    None
}

/// Fails inside a closure that `library` is running, where waiting for its locks would never end.
#[inline]
pub(super) fn check_outside_closure(library: usize) -> Result<(), Error> {
    let message = "a closure cannot call the library that is running it";
    with_running_call(library, |_| Err(Error::new(ErrorKind::Conflict, message))).unwrap_or(Ok(()))
}

impl Call<'_> {
    fn interrupt(&self, interruption: Interruption) {
        self.kept().interruption.get_or_insert(interruption);
    }

    /// Resumes the panic of a closure, or gives the error that kept one from running.
    #[inline]
    pub fn check_closures(&self) -> Result<(), Error> {
        let Some(mut kept) = self.kept_if_any() else { return Ok(()) };
        let (interruption, has_missed) =
            (kept.interruption.take(), kept.has_missed_closure.load(Ordering::Relaxed));
        drop(kept);
        match interruption {
            None if has_missed => {
                let message = "the library ran a closure on its own thread, during several calls";
                self.own(Err(Error::new(ErrorKind::Conflict, message)))
            }
            None => Ok(()),
            Some(Interruption::Failure(error)) => Err(error),
            Some(Interruption::Panic(panic)) => resume_unwind(panic),
        }
    }
}
