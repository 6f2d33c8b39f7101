//! The `bindsmith` command.

fn main() -> std::process::ExitCode {
    // SAFETY: no thread has been started.
    unsafe { bindsmith::main() }
}
