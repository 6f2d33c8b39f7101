//! Prints what this machine's AMD GPUs are doing.

mod format;
mod record;
mod replay;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use bindsmith_probe::{Error, Gpu, PciPattern, Probe, Source};
use clap::Parser;

/// How long finding the GPUs may take, in addition to the deadline.
const START_TIMEOUT: Duration = Duration::from_secs(5);

/// Prints what this machine's AMD GPUs are doing.
#[derive(Parser)]
#[command(name = "gpu-probe", version, args_conflicts_with_subcommands = true)]
struct Options {
    /// Sample again at this interval, until interrupted
    #[arg(long, value_name = "SECONDS", value_parser = interval)]
    watch: Option<Duration>,
    /// Show a GPU as hung if its sample takes longer than this
    #[arg(long, value_name = "SECONDS", value_parser = interval, default_value = "3")]
    deadline: Duration,
    /// Only the GPU at this address, such as 0000:03:00.0 or 03:00
    #[arg(long, value_name = "ADDRESS")]
    pci: Option<PciPattern>,
    /// Only through this library
    #[arg(long, value_name = "amd-smi|rocm-smi|adl")]
    source: Option<Source>,
    /// Show a file from `gpu-probe record` in place of this machine
    #[arg(long, value_name = "FILE", conflicts_with = "source")]
    replay: Option<PathBuf>,
    /// Print a line of JSON for each sample
    #[arg(long)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say which libraries and releases were found, and which calls they lack, for a bug report
    Doctor,
    /// Write what every getter gives to a file, which a test can load as a fake
    Record(record::Record),
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let interval = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    interval
        .filter(|interval| !interval.is_zero())
        .ok_or("it must be a number above 0, and below 1e19")
}

/// Why the program ends early.
enum Failure {
    /// The machine or its libraries gave nothing to show.
    Machine(String),
    Argument(String),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NoGpu { .. } => Self::Machine(format!("{error}\n`gpu-probe doctor` says more.")),
            _ => Self::Argument(error.to_string()),
        }
    }
}

fn main() -> ExitCode {
    let (code, message) = match run(&Options::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => (1, format!("cannot write: {error}")),
        Err(Failure::Machine(message)) => (1, message),
        Err(Failure::Argument(message)) => (2, message),
    };
    // If standard error cannot be written, there is nowhere to report that.
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(code)
}

fn run(options: &Options) -> Result<(), Failure> {
    let mut out = take_stdout()?;
    match &options.command {
        Some(Command::Doctor) => Ok(doctor(&mut out)?),
        Some(Command::Record(record)) => {
            Ok(writeln!(out, "{}", record.run().map_err(Failure::Machine)?)?)
        }
        None => show(options, &mut out),
    }
}

/// Returns the real standard output, and redirects what the libraries print there to standard
/// error.
#[cfg(unix)]
fn take_stdout() -> io::Result<impl Write> {
    let own = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(own))
}

#[cfg(not(unix))]
fn take_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}

/// Finds the GPUs on a thread with a timeout, since a library reads every GPU at startup and can
/// hang.
fn find(options: &Options) -> Result<Probe, Failure> {
    let ((sender, receiver), source) = (mpsc::channel(), options.source);
    thread::spawn(move || sender.send(source.map_or_else(Probe::discover, Probe::through)).is_ok());
    let timeout = START_TIMEOUT.saturating_add(options.deadline);
    let message =
        format!("a library has not started after {timeout:?}: a GPU or its driver may be hung");
    Ok(receiver.recv_timeout(timeout).map_err(|_| Failure::Machine(message))??)
}

fn show(options: &Options, out: &mut impl Write) -> Result<(), Failure> {
    let probe = match &options.replay {
        Some(file) => {
            let fake = replay::load(file).map_err(|error| Failure::Argument(error.to_string()))?;
            Probe::from_fake(fake).map_err(|error| Failure::Machine(error.to_string()))?
        }
        None => find(options)?,
    };
    let only = options.pci.map(|pattern| probe.find(pattern)).transpose()?;
    let gpus: &[Gpu] = only.map_or(probe.gpus(), std::slice::from_ref);
    loop {
        let start = Instant::now();
        let format = if options.json { format::json } else { format::table };
        let text = format(gpus, &Gpu::sample_all(gpus, options.deadline));
        let gap = if options.watch.is_some() && !options.json { "\n" } else { "" };
        out.write_all(format!("{text}\n{gap}").as_bytes())?;
        let Some(interval) = options.watch else { return Ok(()) };
        thread::sleep(interval.saturating_sub(start.elapsed()));
    }
}

fn doctor(out: &mut impl Write) -> io::Result<()> {
    use std::env::consts::{ARCH, OS};
    writeln!(out, "gpu-probe {} on {ARCH} {OS}", env!("CARGO_PKG_VERSION"))?;
    let reports = [
        amd_smi::AmdSmi::report,
        rocm_smi::RocmSmi::report,
        amd_adl::Adl::report,
        rocm_rdc::Rdc::report,
        smctrl::Smctrl::report,
    ];
    // Each report is printed at once, so that a library which crashes does not lose the earlier
    // ones.
    reports.into_iter().try_for_each(|report| writeln!(out, "\n{}", report()))
}
