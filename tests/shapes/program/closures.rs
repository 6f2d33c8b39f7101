//! Closures that C runs during a call.

use std::panic::{AssertUnwindSafe, catch_unwind};

use shapes::{ErrorKind, Shapes};

pub fn check(shapes: &Shapes) {
    arguments_and_results(shapes);
    panics(shapes);
    calls_from_inside(shapes);
}

fn arguments_and_results(shapes: &Shapes) {
    let mut seen = Vec::new();
    let mut note = |id| {
        seen.push(id);
        0
    };
    shapes.each(&mut note).unwrap();
    shapes.each_on_thread(&mut note).unwrap();
    // The library kept the closure against its word, and gets `stop`.
    assert_eq!(shapes.call_late(), Ok(1));
    assert_eq!(seen, [1, 2, 3, 4]);
    assert!(shapes.each(|id| i32::from(id == 2)).unwrap_err().is_not_supported());

    let mut shown = Vec::new();
    shapes
        .describe(|name, sensor, agent, load| shown.push((name, sensor.power, agent, load)))
        .unwrap();
    let shown =
        shown.into_iter().map(|(name, power, agent, load)| (name, power, agent.level(), load));
    assert_eq!(
        Vec::from_iter(shown),
        [(Some("first".into()), 30, Ok(2), 0.5), (None, 60, Ok(3), 1.5)]
    );
}

/// The panic goes on once C has returned, and the closure is not run again.
fn panics(shapes: &Shapes) {
    let mut runs = 0;
    let mut fail = || -> i32 {
        runs += 1;
        std::panic::resume_unwind(Box::new("failed"))
    };
    let outcomes = [
        catch_unwind(AssertUnwindSafe(|| shapes.each(|_| fail()))),
        catch_unwind(AssertUnwindSafe(|| shapes.each_on_thread(|_| fail()))),
        catch_unwind(AssertUnwindSafe(|| shapes.describe(|_, _, _, _| _ = fail()))),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"failed"));
    }
    assert_eq!((runs, shapes.bump(1)), (3, Ok(2)));
}

fn calls_from_inside(shapes: &Shapes) {
    let mut refusals = Vec::new();
    let mut call_back = |_| {
        refusals.push(shapes.bump(1).unwrap_err().kind());
        0
    };
    shapes.each(&mut call_back).unwrap();
    shapes.each_on_thread(&mut call_back).unwrap();
    assert_eq!(refusals, [ErrorKind::Conflict; 4]);

    // A handle that the closure drops, or still owns, is released once the call is over.
    let mut queues = shapes.new_queues(4).unwrap();
    shapes.each(move |_| i32::from(queues.pop().is_none())).unwrap();
    assert_eq!(shapes.take_log().unwrap(), "queue 9;queue 8;queue 7;queue 6;");
}
