//! Says on a terminal what is being done, once that has taken over a second.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

struct StatusLine {
    step: String,
    /// How many characters are on the screen.
    shown: usize,
}

static LINE: Mutex<StatusLine> = Mutex::new(StatusLine { step: String::new(), shown: 0 });

fn line() -> MutexGuard<'static, StatusLine> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StatusLine {
    /// Replaces the text on screen. The old text is erased with spaces, which works on any
    /// terminal.
    fn show(&mut self, text: &str) {
        if self.shown > 0 || !text.is_empty() {
            _ = write!(io::stderr(), "\r{:1$}\r{text}", "", self.shown);
        }
        self.shown = text.chars().count();
    }
}

/// Says what is being done now.
pub fn step(text: String) {
    line().step = text;
}

/// Clears the line until the next step. Call this before printing anything.
pub fn pause() {
    let mut line = line();
    line.step.clear();
    line.show("");
}

/// Runs `work`, and shows its steps meanwhile if standard error is a terminal.
pub fn shown_during<T>(work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() || env::var_os("TERM").is_some_and(|terminal| terminal == "dumb")
    {
        return work();
    }
    let (start, (running, ended)) = (Instant::now(), mpsc::channel::<()>());
    let draw = move || {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let (mut line, spent) = (line(), start.elapsed());
            if spent > DELAY && !line.step.is_empty() {
                let text = format!("{:.60} ({} s)", line.step, spent.as_secs());
                line.show(&text);
            }
        }
    };
    thread::scope(|scope| {
        {
            // The thread starts with signals blocked, so that it cannot receive one during a write.
            let _signals = crate::signals::hold();
            scope.spawn(draw);
        }
        let outcome = work();
        drop(running);
        pause();
        outcome
    })
}
