//! `cargo xtask test`.

use std::process::{Command, ExitCode};
use std::{env, panic, thread};

use anyhow::{Context, Result, ensure};
use simulated_gpu::LIBRARIES;

use crate::{cargo, libclang, simulate, windows};

#[derive(clap::Args)]
pub struct Test {
    /// Run only the tests whose names have one of these, and no lints
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Leave out the slowest tests, and name them at the end
    #[arg(long)]
    quick: bool,
    /// Run the tests of ADL under Wine, and nothing else
    #[arg(long, conflicts_with = "quick")]
    windows: bool,
}

/// `--quick` leaves out the tests whose names contain one of these.
const SLOW: &[&str] = &[
    // Packaging, valgrind and the second libclang.
    "packaging::",
    "aarch64",
    "valgrind",
    "libclang_14_and_19",
    // Thousands of trials or rounds on each library.
    "under_every_fault",
    "two_thousand_sessions",
    "while_sessions_open_and_close",
    "while_another_thread_calls_it",
    "every_hostile_release",
    // Whole crates, made from other headers than this repository's.
    "from_debian",
    "nvml_stubs",
    "each_case_has_its_result",
    "with_no_rule_written_by_hand",
    "header_gives_the_same",
];

/// Something that is needed by the tests whose names contain `tag`.
struct Prerequisite {
    tag: &'static str,
    /// Whether CI passes without it.
    is_excused: bool,
    get: Box<dyn FnOnce() -> Result<()> + Send>,
}

/// A prerequisite that could not be had.
struct Missing {
    tag: String,
    reason: String,
    /// Whether CI passes without it.
    is_excused: bool,
}

impl Test {
    pub fn run(&self) -> Result<ExitCode> {
        if self.windows {
            let failed = failures(vec![("tests under Wine", self.filtered(windows::tests()?))])?;
            return Ok(report(failed, &[], &[]));
        }
        if let Some(status) = libclang::restart_if_missing()? {
            return Ok(status);
        }
        let left_out = if self.quick { SLOW } else { &[] };
        // Fetching mostly waits for downloads, so the lints run meanwhile.
        let preparing = thread::spawn(|| prepare(left_out));
        let (mut failed, mut missing) = (Vec::new(), Vec::new());
        if self.filters.is_empty() {
            let mut steps = lints()?;
            let actionlint = unpack::tools::actionlint().map(|program| {
                let mut command = Command::new(program);
                command.arg(".github/workflows/ci.yml");
                command
            });
            for (name, lint) in
                [("clippy for Windows", windows::lint()), ("actionlint", actionlint)]
            {
                match lint {
                    Ok(command) => steps.push((name, command)),
                    Err(error) => missing.push(Missing::new(name, false, &error)),
                }
            }
            failed = failures(steps)?;
        }
        missing.extend(preparing.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        let mut tests = cargo("test --workspace --no-fail-fast -- --include-ignored");
        let skipped = missing.iter().map(|absent| &*absent.tag).chain(left_out.iter().copied());
        tests.args(skipped.flat_map(|tag| ["--skip", tag]));
        // Many tests sleep or wait for cargo's lock, so one thread more keeps the cores busy.
        let threads = thread::available_parallelism().map_or(1, usize::from) + 1;
        tests
            .env("RUST_TEST_THREADS", env::var("RUST_TEST_THREADS").unwrap_or(threads.to_string()));
        failed.extend(failures(vec![("tests", self.filtered(tests))])?);
        Ok(report(failed, &missing, left_out))
    }

    fn filtered(&self, mut tests: Command) -> Command {
        tests.args(&self.filters);
        tests
    }
}

impl Prerequisite {
    fn new<T>(tag: &'static str, get: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self { tag, is_excused: false, get: Box::new(|| get().map(drop)) }
    }

    fn excused(self, is_excused: bool) -> Self {
        Self { is_excused, ..self }
    }
}

impl Missing {
    fn new(tag: &str, is_excused: bool, error: &anyhow::Error) -> Self {
        Self { tag: tag.replace(['-', '.'], "_"), reason: format!("{error:#}"), is_excused }
    }
}

/// Runs every step, and gives the names of those that fail.
fn failures(steps: Vec<(&str, Command)>) -> Result<Vec<&str>> {
    let mut failed = Vec::new();
    for (name, mut command) in steps {
        eprintln!("== {name}");
        let status = command.current_dir(unpack::repository()).status();
        if !status.with_context(|| format!("cannot start {name}"))?.success() {
            failed.push(name);
        }
    }
    Ok(failed)
}

/// Says what failed and what was left out.
fn report(mut failed: Vec<&str>, missing: &[Missing], left_out: &[&str]) -> ExitCode {
    for Missing { tag, reason, .. } in missing {
        eprintln!("NOT RUN: what is named *{tag}*: {reason}");
    }
    if !left_out.is_empty() {
        eprintln!("NOT RUN, for --quick: what is named *{}*", left_out.join("*, *"));
    }
    let is_ci = env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&&*value));
    if is_ci && missing.iter().any(|absent| !absent.is_excused) {
        failed.push("what CI must not go without");
    }
    if failed.is_empty() {
        let is_whole = missing.is_empty() && left_out.is_empty();
        eprintln!("Passed{}.", if is_whole { ", with nothing left out" } else { "" });
        return ExitCode::SUCCESS;
    }
    eprintln!("FAILED: {}", failed.join(", "));
    ExitCode::FAILURE
}

fn lints() -> Result<Vec<(&'static str, Command)>> {
    let mut regen = Command::new(env::current_exe()?);
    regen.args(["regen", "--check"]);
    // The templates are checked here, since rustfmt skips their copies in generated/.
    let mut templates = Command::new("rustfmt");
    let libraries = unpack::entries(&unpack::repository().join("templates"));
    let folders = libraries.into_iter().flat_map(|library| [library.join("examples"), library]);
    let files = folders.flat_map(|folder| unpack::entries(&folder));
    templates.args(["--check", "--edition", "2024"]);
    templates.args(files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")));
    let mut rustdoc = cargo("doc --workspace --all-features --no-deps");
    rustdoc.env("RUSTDOCFLAGS", "-D warnings");
    let mut clippy = cargo("clippy --workspace --all-features --all-targets -- -D warnings");
    // bindgen is built again whenever `LIBCLANG_PATH` changes, and these share xtask's build of it.
    libclang::forget_unpacked(&mut clippy);
    libclang::forget_unpacked(&mut rustdoc);
    Ok(vec![
        ("regen --check", regen),
        ("rustfmt", cargo("fmt --all --check")),
        ("rustfmt on templates", templates),
        ("clippy", clippy),
        ("rustdoc", rustdoc),
    ])
}

/// Unpacks what the tests need, and lists what could not be had.
fn prepare(left_out: &[&str]) -> Vec<Missing> {
    use unpack::tools::{libclang, other_vendors, valgrind};
    let mut needs = vec![
        Prerequisite::new("simulated", simulate::check_sandbox),
        Prerequisite::new("libclang_14_and_19", || libclang(Some(14)).and(libclang(Some(19)))),
        Prerequisite::new("with_no_rocm_installed", no_rocm).excused(true),
        Prerequisite::new("from_debian", other_vendors),
        Prerequisite::new("aarch64", || unpack::rust::building_for("aarch64-unknown-linux-gnu")),
        Prerequisite::new("nvml_stubs", unpack::nvml::unpack_all),
        Prerequisite::new("as_root", root).excused(true),
        Prerequisite::new("valgrind", valgrind),
    ];
    for library in LIBRARIES {
        needs.push(
            Prerequisite::new(library.name, || library.unpack()).excused(library.is_unstable()),
        );
    }
    needs.retain(|need| !left_out.contains(&need.tag));
    // They are fetched in parallel, since each mostly waits for a download.
    let start = |Prerequisite { tag, is_excused, get }| {
        thread::spawn(move || get().err().map(|error| Missing::new(tag, is_excused, &error)))
    };
    let threads: Vec<_> = needs.into_iter().map(start).collect();
    threads
        .into_iter()
        .filter_map(|handle| handle.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
        .collect()
}

/// Only root can make a program that is set-user-id for another user.
fn root() -> Result<()> {
    ensure!(unpack::output(Command::new("id").arg("-u"))?.trim() == "0", "this is not run by root");
    Ok(())
}

/// The tests of a failed search for a library need a machine on which none is installed.
fn no_rocm() -> Result<()> {
    let known = unpack::output(Command::new("/sbin/ldconfig").arg("-p")).unwrap_or_default();
    let has_folder =
        unpack::entries("/opt".as_ref()).iter().any(|folder| unpack::is_named(folder, "rocm"));
    ensure!(
        !has_folder && !known.contains("librocm_smi64") && !known.contains("libamd_smi"),
        "ROCm is installed here"
    );
    Ok(())
}
