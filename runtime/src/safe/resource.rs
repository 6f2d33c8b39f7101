//! Decides when an owned handle is released: after its last clone, and after all that came from it.

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::{fmt, mem};

use super::{closure, lock};
use crate::{Error, ErrorKind};

/// The handles that Rust owns, so that one which C lends again is shared with its owner. A library
/// that counts references can give one number several times, so each number has a list.
static OWNED: Mutex<Owners> = Mutex::new(HashMap::with_hasher(BuildHasherDefault::new()));
static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

type Owners = HashMap<HandleKey, Vec<(u64, Weak<Node>)>, BuildHasherDefault<DefaultHasher>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HandleKey {
    pub(super) library: usize,
    pub(super) ty: TypeId,
    pub(super) bits: u64,
}

/// Keeps a handle valid. The default keeps nothing.
#[derive(Clone, Default)]
pub struct Resource(Option<Arc<Node>>);

#[derive(Default)]
struct Node {
    library: usize,
    is_detached: AtomicBool,
    /// `None` if it only keeps its sources alive.
    destructor: Option<Destructor>,
    sources: Vec<Resource>,
}

type Destroy = Box<dyn FnOnce() -> Result<(), Error> + Send + Sync>;

struct Destructor {
    entry: (HandleKey, u64),
    destroy: Destroy,
}

impl Resource {
    #[inline]
    pub(super) fn owned(key: HandleKey, destroy: Destroy, sources: Vec<Self>) -> Self {
        let entry = (key, NEXT_SERIAL.fetch_add(1, Ordering::Relaxed));
        let (library, destructor) = (key.library, Some(Destructor { entry, destroy }));
        let node = Arc::new(Node { library, is_detached: false.into(), destructor, sources });
        lock(&OWNED).entry(key).or_default().push((entry.1, Arc::downgrade(&node)));
        Self(Some(node))
    }

    /// Keeps all of `sources` alive.
    #[inline]
    pub(super) fn joined(library: usize, mut sources: Vec<Self>) -> Self {
        // Walking a list of borrowed handles must not build a chain as long as the list.
        if sources.len() <= 1 {
            return sources.pop().unwrap_or_default();
        }
        Self(Some(Arc::new(Node { library, is_detached: false.into(), destructor: None, sources })))
    }

    /// `None` if Rust does not own this handle.
    #[inline]
    pub(super) fn find(key: HandleKey) -> Result<Option<Self>, Error> {
        let owned = lock(&OWNED);
        let Some(owners) = owned.get(&key) else { return Ok(None) };
        let message = "the library gave a handle that is being released";
        let node = owners.iter().find_map(|(_, node)| node.upgrade());
        node.map(|node| Some(Self(Some(node))))
            .ok_or_else(|| Error::new(ErrorKind::NotFound, message))
    }

    /// Neither this nor anything that it came from will be released.
    #[inline]
    pub fn detach(&self) {
        let mut pending = vec![self];
        while let Some(Self(node)) = pending.pop() {
            let newly = node.iter().filter(|node| !node.is_detached.swap(true, Ordering::Relaxed));
            pending.extend(newly.flat_map(|node| &node.sources));
        }
    }
}

impl Node {
    /// Destroys the handle, and gives up what it kept alive.
    fn release(&mut self) -> Vec<Resource> {
        if let Some(Destructor { entry, destroy }) = self.destructor.take() {
            let outcome = if *self.is_detached.get_mut() { Ok(()) } else { destroy() };
            // After a timeout C was not called, so the handle lives on and needs its parents.
            if outcome.is_err_and(|error| error.kind() == ErrorKind::Timeout) {
                self.sources.iter().for_each(Resource::detach);
            }
            forget(entry);
        }
        mem::take(&mut self.sources)
    }
}

fn forget((key, serial): (HandleKey, u64)) {
    let mut owned = lock(&OWNED);
    let Some(owners) = owned.get_mut(&key) else { return };
    owners.retain(|(own, _)| *own != serial);
    if owners.is_empty() {
        owned.remove(&key);
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if self.destructor.is_none() && self.sources.is_empty() {
            return;
        }
        // The call that runs the closure holds the locks that the destructor needs.
        let postponed = closure::with_running_call(self.library, |call| {
            call.kept().dropped_later.push(Box::new(mem::take(self)));
        });
        if postponed.is_some() {
            return;
        }
        // A loop, since a long chain of handles would overflow the stack.
        let mut pending = self.release();
        while let Some(Resource(source)) = pending.pop() {
            pending.extend(source.and_then(Arc::into_inner).iter_mut().flat_map(Self::release));
        }
    }
}

/// A handle's number and session say which it is.
impl PartialEq for Resource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Resource {}

impl Hash for Resource {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource").finish_non_exhaustive()
    }
}

// The destructor is only ever run, once, and so has no state that a panic could leave half changed.
impl UnwindSafe for Resource {}
impl RefUnwindSafe for Resource {}
