//! Prints how a wrapper takes the locks that the plan has chosen.

use proc_macro2::TokenStream;
use quote::quote;

use super::conditions;
use crate::plan::safe::Wrapper;
use crate::plan::safe::locking::{Access, Lock, LockOwner, Locking};

pub struct Locked {
    /// A statement that must come first.
    pub choice: Option<TokenStream>,
    /// What the wrapper asks for its `Call`.
    pub access: TokenStream,
}

pub fn take(Wrapper { locking, interface, .. }: &Wrapper) -> Locked {
    let usual = access(locking.owner, &locking.usual);
    let Some(exception) = &locking.exception else { return Locked { choice: None, access: usual } };
    let (condition, exceptional) = (
        conditions::holds(interface, &exception.condition),
        access(locking.owner, &exception.access),
    );
    // Both branches must be an `Access`, which a bare session is not.
    let as_access = (locking.owner != LockOwner::Device).then(|| quote!(.access()));
    let choice = quote!(let call = if #condition { #exceptional #as_access } else { #usual };);
    Locked { choice: Some(choice), access: quote!(call) }
}

/// The receiver's session.
pub fn session(owner: LockOwner) -> TokenStream {
    match owner {
        LockOwner::Device | LockOwner::Session => quote!(self.session),
        LockOwner::HandWritten => quote!(self.session()),
    }
}

fn access(owner: LockOwner, Access { lock, reads }: &Access) -> TokenStream {
    let start = if owner == LockOwner::Device { quote!(self.access()) } else { session(owner) };
    let lock = match lock {
        Lock::DeviceAndLibrary => quote!(),
        Lock::DeviceOnly => quote!(.overlapping()),
        Lock::InMemory => quote!(.in_memory()),
    };
    let files = (!reads.is_empty()).then(|| conditions::patterns(reads)).into_iter();
    quote!(#start #lock #(.reading(#files))*)
}

/// What a wrapper's documentation says of its locks, unless they are the usual ones.
pub fn note(Wrapper { locking, interface, .. }: &Wrapper) -> Option<String> {
    let Locking { owner, usual, exception } = locking;
    let promise = match usual.lock {
        Lock::DeviceAndLibrary => return None,
        Lock::DeviceOnly if *owner == LockOwner::Device => {
            "It does not block calls for other devices"
        }
        Lock::DeviceOnly => "It does not block other calls",
        Lock::InMemory => "It does not wait for any device",
    };
    let unless = exception.as_ref().map(|exception| {
        format!(", unless {}", conditions::in_words(interface, &exception.condition, "is"))
    });
    Some(format!("{promise}{}.", unless.unwrap_or_default()))
}
