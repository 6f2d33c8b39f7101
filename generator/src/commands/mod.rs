//! The command line.

mod compatibility;
mod coverage;
mod detection_warnings;
mod diff;
mod init;
mod output;
mod regen;
mod runtime_copy;
mod suggest;
mod summary;
mod vendor;
mod verify;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::progress;
use crate::project::Project;
pub use output::quoted;
use output::{complain, counted, say};

const AFTER_HELP: &str = "\
To start, in an empty folder:
  bindsmith init acme 1.0 --header /usr/include/acme.h --soname libacme.so.1
  bindsmith regen

Headers are read with libclang 14 or later, which LIBCLANG_PATH can name.
Exit codes: 0 fine, 1 differences, 2 bad input.";

/// Generates Rust bindings that are right on every known release of a vendor's C library.
#[derive(Debug, Parser)]
#[command(
    name = "bindsmith",
    version,
    after_help = AFTER_HELP
)]
pub struct Cli {
    /// The folder that holds headers/ [default: the current one]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// What to do.
    #[command(subcommand)]
    pub command: Own,
}

/// The commands of the `bindsmith` binary.
#[derive(Debug, Subcommand)]
pub enum Own {
    #[command(flatten)]
    Shared(Command),
    /// Print a script that makes a shell complete these commands
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

pub fn completions(shell: clap_complete::Shell) -> ExitCode {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "bindsmith", &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    ExitCode::SUCCESS
}

/// The generator's commands.
#[derive(Debug, Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Start a library: vendor its header, and draft its rules
    Init(init::Init),
    /// Generate the crates from the headers and rules
    Regen(regen::Regen),
    /// List every function of every release, and how the safe crate serves it
    Coverage(coverage::CoverageCommand),
    /// Add a release's header to headers/, and show what changed
    Vendor(vendor::Vendor),
    /// Show what changed between two releases, and what that does to the safe API
    Diff(diff::Diff),
    /// Draft rule entries for the functions that have none
    Suggest(suggest::Suggest),
    /// Hold a shared library's exports against the headers, without loading it
    Verify(verify::Verify),
    /// List a library's releases, in the order of their ABIs
    Releases {
        /// A folder of headers/
        #[arg(value_name = "LIB")]
        library: String,
    },
    /// Print the JSON Schema of rules.toml, for an editor
    Schema,
}

enum Outcome {
    Fine,
    Differences,
}

impl Command {
    /// Lets `regen` keep stamps in `folder`, with which it skips the libraries that have not changed.
    pub fn keep_stamps_in(&mut self, folder: PathBuf) {
        if let Self::Regen(regen) = self {
            regen.stamps.get_or_insert(folder);
        }
    }

    /// Runs on the project in `root`. `program` is what a user types to get here, for messages.
    ///
    /// # Safety
    ///
    /// No other thread may be running, since this changes the environment.
    pub unsafe fn run(&self, root: &Path, program: &str) -> ExitCode {
        // SAFETY: the caller has no other thread.
        unsafe { crate::parse::isolate_environment() };
        let project = Project::new(root);
        let outcome = progress::shown_during(|| match self {
            Self::Init(init) => init.run(&project, program),
            Self::Schema => {
                say(crate::pipeline::rules_schema().trim_end());
                Ok(Outcome::Fine)
            }
            Self::Releases { library } => {
                project.library(library)?.releases.names().iter().for_each(say);
                Ok(Outcome::Fine)
            }
            Self::Regen(regen) => regen.run(&project, program),
            Self::Coverage(coverage) => coverage.run(&project),
            Self::Vendor(vendor) => vendor.run(&project, program),
            Self::Diff(diff) => diff.run(&project, program),
            Self::Suggest(suggest) => suggest.run(&project),
            Self::Verify(verify) => verify.run(&project),
        });
        crate::text::take_warnings().iter().for_each(output::warn);
        ExitCode::from(match outcome {
            Ok(Outcome::Fine) => 0,
            Ok(Outcome::Differences) => 1,
            Err(problems) => {
                complain(&problems);
                2
            }
        })
    }
}

/// Clears up after an `init` or a `vendor` that was killed while it wrote.
fn recover_headers(project: &Project) -> Result<(), crate::problem::Problem> {
    project.folders_of_headers().iter().try_for_each(|folder| crate::write::recover(folder))
}
