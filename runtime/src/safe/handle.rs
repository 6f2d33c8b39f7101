//! Makes a handle's safe type from the number that C gave.

use std::any::{Any, TypeId};

use super::resource::HandleKey;
use super::{Call, Decode, Resource, Session, Value};
use crate::{Error, ErrorKind};

/// A handle that a call gave, before it has its Rust type.
#[derive(Clone, Copy)]
pub struct GivenHandle<'a> {
    pub(super) call: &'a Call<'a>,
    /// An integer of up to 64 bits, of either sign.
    pub(super) bits: u64,
    pub(super) is_negative: bool,
    /// The caller must release it.
    pub(super) is_new: bool,
}

impl<'a> GivenHandle<'a> {
    pub(super) fn new(call: &'a Call<'a>, number: i128, is_new: bool) -> Self {
        Self { call, bits: number as u64, is_negative: number < 0, is_new }
    }

    pub fn session(self) -> Result<Session, Error> {
        let no_session = || Error::new(ErrorKind::InvalidData, "a handle needs a session");
        self.call.session.cloned().ok_or_else(no_session)
    }

    /// The number of a handle that is an integer.
    pub fn number<N: Decode>(self) -> Result<N, Error> {
        let number = if self.is_negative { (self.bits as i64).into() } else { self.bits.into() };
        N::decode(Value::Integer(number), self.call.release())
    }

    /// The number of a handle that is a pointer. Null is no handle, whatever the status says.
    pub fn address(self) -> Result<usize, Error> {
        if self.bits == 0 { Err(null_handle()) } else { self.number() }
    }

    /// What [`Call::keep_as_parent`] was given. A new handle always has it.
    pub fn parent<P: Clone + 'static>(self) -> Option<P> {
        self.call.kept().parents.iter().find_map(|parent| parent.downcast_ref()).cloned()
    }

    /// The resource of a handle of type `H`. If the handle is new, `destroy` will release it.
    pub fn resource<H: 'static>(
        self,
        destroy: impl FnOnce() -> Result<(), Error> + Send + Sync + 'static,
    ) -> Result<Resource, Error> {
        let library = self.call.shim.identity;
        let key = HandleKey { library, ty: TypeId::of::<H>(), bits: self.bits };
        let resource = if self.is_new {
            Resource::owned(key, Box::new(destroy), self.sources())
        } else {
            Resource::find(key)?.unwrap_or_else(|| self.lender())
        };
        self.call.kept().dropped_later.push(Box::new(resource.clone()));
        Ok(resource)
    }

    /// The resource of a handle that is valid while those from which it came are.
    pub fn lender(self) -> Resource {
        Resource::joined(self.call.shim.identity, self.sources())
    }

    fn sources(self) -> Vec<Resource> {
        self.call.kept().sources.clone()
    }
}

fn null_handle() -> Error {
    Error::new(ErrorKind::InvalidData, "the library gave a null handle")
}

impl Call<'_> {
    /// Fails if the library gave a null pointer for a handle.
    pub fn require_handles(&self, handles: &[usize]) -> Result<(), Error> {
        self.own(if handles.contains(&0) { Err(null_handle()) } else { Ok(()) })
    }

    /// A handle that the caller must not release.
    pub fn handle<H: Decode>(&self, number: impl Into<Value<'static>>) -> Result<H, Error> {
        self.given(number.into(), false)
    }

    /// A handle that the caller must release.
    pub fn new_handle<H: Decode>(&self, number: impl Into<Value<'static>>) -> Result<H, Error> {
        self.given(number.into(), true)
    }

    fn given<H: Decode>(&self, number: Value<'_>, is_new: bool) -> Result<H, Error> {
        self.decode(Value::Handle(GivenHandle::new(self, number.integer()?, is_new)))
    }

    /// The handles that this call gives will keep `resource` alive.
    pub fn derive_from(&self, resource: &Resource) {
        self.kept().sources.push(resource.clone());
    }

    /// The destructor of the handles that this call gives will get `parent`.
    pub fn keep_as_parent(&self, parent: &(impl Any + Clone + Send)) {
        self.kept().parents.push(Box::new(parent.clone()));
    }
}
