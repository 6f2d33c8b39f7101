//! `gpu-probe record`: calls every getter of one library, and writes the results for a fake to replay.

/// Calls getters that take no input. Only the recorder wants their results.
macro_rules! read {
    ($subject:expr => $($getter:ident)*) => {{ $(_ = $subject.$getter();)* }};
}

mod adl;
mod amd;
mod rocm;

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use bindsmith_probe::Source;
use rocm_smi::{Error, ErrorKind};

/// How long a call waits behind one that is stuck on a hung GPU.
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// How long starting a library, or all the getters of one device, may take.
const STEP_TIMEOUT: Duration = Duration::from_secs(30);
/// Fans and power sensors are numbered from 0. No GPU is known to have more of either.
const SENSORS: u32 = 2;

#[derive(clap::Args, Clone)]
pub struct Record {
    /// The file to write
    file: PathBuf,
    /// Through this library, and not the first that has a GPU
    #[arg(long, value_name = "amd-smi|rocm-smi|adl")]
    source: Option<Source>,
    /// Keep serial numbers, UUIDs, MAC addresses and the names of processes
    #[arg(long)]
    identifying: bool,
    /// The text with which the file describes itself
    #[arg(long, value_name = "TEXT", default_value = "Recorded by gpu-probe.")]
    note: String,
}

/// Why a library gave no file.
enum Failure {
    /// Another library may work.
    Library(Error),
    Writing(Error),
}

impl Record {
    /// Gives the line to print, for success or for failure.
    pub fn run(&self) -> Result<String, String> {
        let mut failures = String::from("no library found a GPU to record");
        for source in
            Source::ALL.iter().filter(|source| self.source.is_none_or(|own| own == **source))
        {
            let outcome = match source {
                Source::AmdSmi => amd::record(self),
                Source::RocmSmi => rocm::record(self),
                _ => adl::record(self),
            };
            match outcome {
                Ok(()) => return Ok(format!("Recorded {source} in {}.", self.file.display())),
                Err(Failure::Writing(error)) => return Err(error.to_string()),
                Err(Failure::Library(error)) => {
                    let text = error.to_string();
                    let reason =
                        text.lines().next().unwrap_or_default().trim_end_matches(" Tried:");
                    failures += &format!("\n  {source}: {reason}");
                }
            }
        }
        Err(failures)
    }

    /// Those of these `names` that are to be left out.
    fn secrets<'a>(&self, names: &'a [&'a str]) -> &'a [&'a str] {
        if self.identifying { &[] } else { names }
    }
}

/// Runs `work` on a thread that is left behind if it hangs.
fn in_time<T: Send + 'static>(
    what: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(work()));
    let message = |_| format!("{what} has not finished after {STEP_TIMEOUT:?}");
    receiver
        .recv_timeout(STEP_TIMEOUT)
        .map_err(|reason| Error::new(ErrorKind::Timeout, message(reason)))
}

/// Starts a library and lists its GPUs, of which there must be one.
fn started<S: Send + 'static, G: Send + 'static>(
    start: impl FnOnce() -> Result<(S, Vec<G>), Error> + Send + 'static,
) -> Result<(S, Vec<G>), Failure> {
    match in_time("starting the library", start).flatten() {
        Ok((_, gpus)) if gpus.is_empty() => {
            Err(Failure::Library(Error::new(ErrorKind::NotFound, "it lists no GPU")))
        }
        outcome => outcome.map_err(Failure::Library),
    }
}

/// Reads one device after another. One that hangs keeps the calls that it had answered.
fn read_each<D: Clone + Send + 'static>(devices: &[D], read: impl Fn(&D) + Clone + Send + 'static) {
    for (index, device) in devices.iter().cloned().enumerate() {
        let read = read.clone();
        if let Err(error) = in_time(&format!("reading device {index}"), move || read(&device)) {
            eprintln!("warning: {error}, so its other calls are missing");
        }
    }
}
