//! Says on a terminal what is being done, once that has taken over a second.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

struct Line {
    step: String,
    /// How many characters are on the screen.
    shown: usize,
}

static LINE: Mutex<Line> = Mutex::new(Line { step: String::new(), shown: 0 });

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    /// With spaces, which any terminal understands.
    fn show(&mut self, text: &str) {
        if self.shown > 0 || !text.is_empty() {
            _ = write!(io::stderr(), "\r{:1$}\r{text}", "", self.shown);
        }
        self.shown = text.chars().count();
    }
}

pub fn step(text: String) {
    line().step = text;
}

/// Clears the line until the next step. Whatever prints calls this first.
pub fn pause() {
    let mut line = line();
    line.step.clear();
    line.show("");
}

pub fn shown_during<T>(work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() || env::var_os("TERM").is_some_and(|it| it == "dumb") {
        return work();
    }
    let (start, (running, ended)) = (Instant::now(), mpsc::channel::<()>());
    let draw = move || {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let (mut line, spent) = (line(), start.elapsed());
            if spent > PATIENCE && !line.step.is_empty() {
                let text = format!("{:.60} ({} s)", line.step, spent.as_secs());
                line.show(&text);
            }
        }
    };
    thread::scope(|scope| {
        {
            // It would otherwise take the signals that a write holds back.
            let _signals = crate::signals::hold();
            scope.spawn(draw);
        }
        let outcome = work();
        drop(running);
        pause();
        outcome
    })
}
