//! `rdc-workflows RELEASE WORKFLOW...` uses `rocm-rdc` as a program would, and asserts what it gets.
//!
//! It runs on a simulated machine, with a double that stands for `RELEASE` and aborts on any misuse.

mod collector;
mod defects;
mod diagnostics;
mod groups;
mod hazards;
mod jobs;
mod management;
mod monitoring;
mod orders;
mod sessions;

use std::fmt::Debug;
use std::time::Duration;
use std::{env, thread};

use rocm_rdc::{Error, ErrorKind, Mode, Rdc, RdcSession, Security};

type Outcome = Result<(), Error>;
type Workflow = fn() -> Outcome;

const DAEMON: &str = "daemon.test:50051";
const MILLISECOND: Duration = Duration::from_millis(1);
const MINUTE: Duration = Duration::from_secs(60);

macro_rules! workflows {
    ($($module:ident::$name:ident),* $(,)?) => {
        &[$((concat!(stringify!($module), "::", stringify!($name)), $module::$name)),*]
    };
}

const WORKFLOWS: &[(&str, Workflow)] = workflows![
    sessions::embedded_and_remote_sessions_live_side_by_side,
    sessions::security_is_never_downgraded,
    groups::values_clean_up_in_any_order,
    groups::ensuring_reuses_replaces_or_creates,
    groups::detached_values_stay_in_the_daemon,
    groups::bad_requests_leave_nothing_behind,
    monitoring::fields_are_read_with_their_types,
    monitoring::fields_are_translated_by_name,
    monitoring::history_ends_even_where_the_cursor_stalls,
    monitoring::threads_share_an_automatic_session,
    monitoring::engines_do_not_mix_their_readings,
    monitoring::retired_pages_are_counted_without_a_crash,
    monitoring::the_longest_period_still_gives_a_sample,
    jobs::a_later_member_gets_no_row,
    jobs::statistics_are_by_gpu_number,
    jobs::clashing_jobs_are_kept_out,
    jobs::a_detached_job_is_found_again,
    diagnostics::tests_run_or_are_refused,
    diagnostics::a_panic_in_progress_waits_until_c_has_returned,
    management::health_is_checked,
    management::topology_and_partitions_are_read,
    management::settings_reach_the_driver,
    management::violations_reach_their_own_closure,
    management::a_panic_in_a_closure_stays_on_its_thread,
    management::a_refused_setting_stays_on_no_gpu,
    collector::values_from_before_a_restart_touch_nothing,
    collector::one_call_sets_a_watch_up_again,
    collector::the_watch_of_a_killed_client_is_taken_over_or_ended,
    collector::a_group_stays_itself_when_another_client_adds_to_it,
    collector::a_watch_that_another_client_ended_gives_no_old_sample,
    collector::a_hung_daemon_runs_into_the_time_limit,
    collector::a_refusal_is_told_from_an_absent_daemon,
    collector::a_violation_watch_says_that_its_daemon_is_gone,
    collector::what_an_old_daemon_lacks_is_no_value,
    defects::marks_for_no_value_are_no_readings,
    defects::a_gpu_without_samples_lowers_no_mean,
    defects::an_ordinary_user_owns_a_job,
    defects::a_member_that_joins_during_the_start_ends_the_job,
    defects::the_gpu_that_cannot_be_added_is_named,
    defects::a_lone_gpu_has_no_link,
    defects::a_failed_clearing_is_never_taken_for_done,
    hazards::exit_with_an_automatic_engine,
    hazards::amd_smi_after_rdc,
    hazards::no_driver,
    hazards::no_back_end,
    hazards::live_smi_session,
    hazards::many_gpus,
    hazards::remote_config,
    hazards::huge_partition,
    hazards::config_stop,
    hazards::keep_samples,
    hazards::field_name,
    hazards::field_700,
    hazards::name_null,
    hazards::list_null,
    hazards::job_null,
];

fn main() -> Outcome {
    for wanted in env::args().skip(2) {
        let chosen: Vec<_> =
            WORKFLOWS.iter().filter(|(name, _)| name.starts_with(&wanted)).collect();
        assert!(!chosen.is_empty(), "there is no workflow {wanted}");
        for (name, workflow) in chosen {
            println!("{name}");
            workflow()?;
        }
    }
    Ok(())
}

/// Whether the double simulates one of these releases.
fn is_release(releases: &[&str]) -> bool {
    releases.contains(&&*env::args().nth(1).unwrap())
}

/// Whether the double simulates this release or a later one.
fn is_since(release: &str) -> bool {
    let all = ["6.3", "6.4", "6.4.1", "7.0", "7.1", "7.11", "7.12", "later"];
    is_release(&all[all.iter().position(|name| *name == release).unwrap()..])
}

fn embedded() -> Result<RdcSession, Error> {
    Rdc::init()?.start_embedded(Mode::Manual)
}

fn remote() -> Result<RdcSession, Error> {
    Rdc::init()?.connect(DAEMON, &Security::Plaintext)
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T, Error>, kind: ErrorKind, text: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T, Error>) {
    assert_fails(outcome, ErrorKind::UnknownAbi, "Vendor its header into headers/rdc/RELEASE/");
}

/// Waits for another thread's work.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if holds() {
            return;
        }
        thread::sleep(5 * MILLISECOND);
    }
    panic!("the condition did not become true within a minute");
}
