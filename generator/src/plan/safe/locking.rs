//! Which locks a wrapper takes, and which of its device's files are read around the call.

use super::conditions::OneOf;
use super::interface::Receiver;
use super::safe_type::{Class, Named};
use super::served::ServedCallees;
use crate::problem::Problem;
use crate::rules::{Concurrency, Text};

pub struct Locking {
    pub owner: LockOwner,
    pub usual: Access,
    /// What is done in place of the usual while an input has certain values.
    pub exception: Option<Exception>,
}

/// Where a wrapper finds its locks.
#[derive(Clone, Copy, PartialEq)]
pub enum LockOwner {
    /// The receiver is a device, or a handle that has a lock as a device does.
    Device,
    /// The receiver's field `session`.
    Session,
    /// The method `session` of a hand-written receiver.
    HandWritten,
}

pub struct Access {
    pub lock: Lock,
    /// Patterns for the device's files that must be readable before the call and after it.
    pub reads: Vec<Text>,
}

#[derive(Clone, Copy)]
pub enum Lock {
    /// The lock of the device, if there is one, and that of the library.
    DeviceAndLibrary,
    /// The lock of the device alone, if there is one.
    DeviceOnly,
    /// The lock for calls that answer from the library's memory.
    InMemory,
}

pub struct Exception {
    pub condition: OneOf,
    pub access: Access,
}

pub fn plan(served: &ServedCallees) -> Result<Locking, Problem> {
    let owner = match &served.interface.receiver {
        Receiver::Handle(Named { class: Class::HandWritten, .. }) => LockOwner::HandWritten,
        receiver if receiver.is_device() => LockOwner::Device,
        _ => LockOwner::Session,
    };
    let (lock, unless) = match served.rule.and_then(|rule| rule.concurrency.apply()) {
        None => (Lock::DeviceAndLibrary, None),
        Some(Concurrency::Overlaps { unless }) => (Lock::DeviceOnly, unless.as_ref()),
        Some(Concurrency::InMemory) => (Lock::InMemory, None),
    };
    let exception = unless.map(|unless| {
        let condition = OneOf::of_test(served.context, &served.interface, &unless.test)?;
        let access = Access { lock: Lock::DeviceAndLibrary, reads: unless.reads.clone() };
        Ok::<_, Problem>(Exception { condition, access })
    });
    let reads = served.rule.map(|rule| rule.reads.clone()).unwrap_or_default();
    Ok(Locking { owner, usual: Access { lock, reads }, exception: exception.transpose()? })
}

impl Locking {
    pub fn files(&self) -> impl Iterator<Item = &Text> {
        let exceptional = self.exception.iter().flat_map(|exception| &exception.access.reads);
        self.usual.reads.iter().chain(exceptional)
    }
}
