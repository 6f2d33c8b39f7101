//! Runs work on all cores, with threads that end as soon as the work is done.
//!
//! A thread pool would outlive the work, and its threads would receive the
//! [signals](crate::signals) that are blocked while files are written.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, panic, thread};

/// The stack size of a worker. It is that of a main thread, since types are walked by recursion.
const STACK: usize = 8 << 20;

/// Calls `work` for each item, and returns the results in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        let indices = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(items.len());
    let mut results = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let start = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, share).ok();
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut results = share();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_the_items() {
        let items = Vec::from_iter(0..1000);
        let doubled = super::map(&items, |item| {
            std::thread::yield_now();
            item * 2
        });
        assert_eq!(doubled, Vec::from_iter((0..2000).step_by(2)));
    }
}
