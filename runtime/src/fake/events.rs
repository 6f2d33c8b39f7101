//! The events that a fake has yet to deliver.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::safe::lock;

pub struct EventQueue<E> {
    events: Mutex<VecDeque<E>>,
    arrived: Condvar,
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        Self { events: Mutex::default(), arrived: Condvar::new() }
    }
}

impl<E> EventQueue<E> {
    pub fn push(&self, event: E) {
        lock(&self.events).push_back(event);
        self.arrived.notify_all();
    }

    /// Up to `most` of the oldest events that are wanted, after waiting up to `timeout` for the first.
    /// The unwanted ones are dropped, as a driver would not have sent them.
    pub fn take(&self, most: usize, timeout: Duration, is_wanted: impl Fn(&E) -> bool) -> Vec<E> {
        let has_none = |events: &mut VecDeque<E>| {
            events.retain(&is_wanted);
            events.is_empty()
        };
        let waited = self.arrived.wait_timeout_while(lock(&self.events), timeout, has_none);
        let (mut events, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let count = most.min(events.len());
        events.drain(..count).collect()
    }
}
