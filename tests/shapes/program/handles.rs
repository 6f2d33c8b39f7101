//! Handles as arguments, in lists and in structs, and when each is released.

use shapes::{ErrorKind, Notice, Shapes};

pub fn check(shapes: &Shapes) {
    shared(shapes);
    children_go_first(shapes);
    borrowed(shapes);
    lists_and_fields(shapes);
    detached(shapes);
}

fn released(shapes: &Shapes) -> String {
    shapes.take_log().unwrap()
}

fn shared(shapes: &Shapes) {
    let card = shapes.card(0).unwrap();
    assert_eq!(card.fan(), Ok(30));
    assert_eq!(shapes.card(2).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(shapes.card_pair(), Ok(vec![shapes.card(1).unwrap(), card]));
    assert_eq!(shapes.agent().unwrap().level(), Ok(12));
}

fn children_go_first(shapes: &Shapes) {
    let queue = shapes.new_queue().unwrap();
    let (event, node) = (queue.new_event().unwrap(), queue.node().unwrap());
    assert_eq!(event.record(&queue, &shapes.card(1).unwrap()), Ok(()));
    drop(queue);
    assert_eq!((released(shapes), node.queue_id()), (String::new(), Ok(1)));
    drop(node);
    let copy = event.clone();
    drop(event);
    assert_eq!(released(shapes), "");
    drop(copy);
    assert_eq!(released(shapes), "event;queue 1;");
}

fn borrowed(shapes: &Shapes) {
    // The library's own is never released.
    assert_eq!(shapes.default_queue().unwrap().id(), Ok(1000));
    let owner = shapes.new_queue().unwrap();
    drop(shapes.current_queue().unwrap());
    // One that Rust owns is not released under its borrower, and is released once.
    let lent = shapes.current_queue().unwrap();
    assert_eq!(lent, owner);
    drop(owner);
    assert_eq!((released(shapes), lent.id()), (String::new(), Ok(2)));
    drop(lent);
    assert_eq!(released(shapes), "queue 2;");
}

fn lists_and_fields(shapes: &Shapes) {
    let queues = shapes.new_queues(2).unwrap();
    assert_eq!(shapes.queue_sum(&queues), Ok(3 + 4));
    let notice = shapes.wait().unwrap();
    assert_eq!((notice.card.fan(), notice.queue.as_ref()), (Ok(40), queues.last()));
    drop(queues);
    assert_eq!(released(shapes), "queue 3;");
    assert_eq!(shapes.notify(&notice), Ok(40 + 4 + 9));
    drop(notice);
    assert_eq!((released(shapes), shapes.wait().unwrap().queue), ("queue 4;".into(), None));
    assert_eq!(shapes.notify(&Notice::new(shapes.card(0).unwrap(), 1)), Ok(31));
}

fn detached(shapes: &Shapes) {
    let queue = shapes.new_queue().unwrap();
    let event = queue.new_event().unwrap().detach();
    let queue = queue.detach();
    assert_eq!(released(shapes), "");

    // SAFETY: it is the library that is loaded already, and nothing else releases these handles.
    unsafe {
        let raw = shapes::sys::Library::open(std::env::args().nth(1).unwrap()).unwrap();
        let queue = std::ptr::with_exposed_provenance_mut(queue);
        raw.shapes_event_destroy(queue, std::ptr::with_exposed_provenance_mut(event)).unwrap();
        raw.shapes_queue_destroy(queue).unwrap();
    }
    assert_eq!(released(shapes), "event;queue 5;");
}
