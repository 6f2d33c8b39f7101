//! What needs a second session.

use std::sync::Barrier;
use std::time::Duration;

use shapes::sys::Library;
use shapes::{ErrorKind, Shapes};

/// With no user data and on C's own thread, nothing says which of two closures is meant.
pub fn two_copies(shapes: &Shapes, copy: &Library) {
    let (other, mut inner) = (Shapes::from_library(copy).unwrap(), Ok(()));
    let outer = shapes.run_on_thread(|| inner = other.run_on_thread(|| ()));
    assert_eq!([outer, inner].map(|outcome| outcome.unwrap_err().kind()), [ErrorKind::Conflict; 2]);
}

pub fn a_child_that_times_out_keeps_its_parent(library: &Library) {
    let shapes = Shapes::builder().time_limit(Duration::from_millis(20)).init_from(library).unwrap();
    let queue = shapes.new_queue().unwrap();
    let (event, turn) = (queue.new_event().unwrap(), Barrier::new(2));
    shapes.take_log().unwrap();
    std::thread::scope(|scope| {
        // The closure holds the library's lock from the first turn to the second.
        scope.spawn(|| shapes.run_on_thread(|| _ = [turn.wait(), turn.wait()]));
        turn.wait();
        drop(event);
        turn.wait();
    });
    drop(queue);
    assert_eq!(shapes.take_log().unwrap(), "");
}
