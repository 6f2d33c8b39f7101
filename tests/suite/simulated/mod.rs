//! AMD's real libraries on simulated GPUs.
//!
//! `cargo xtask test` leaves out the tests whose names have a library that it cannot get.

mod amd;
mod bump;
mod driver;
mod failing_probe;
mod files;
mod headers;
mod isolation;
mod lifetime;
mod probe;
mod rdc;
mod recordings;
mod rocm;
mod sweep;
mod table;
mod together;

use std::env;
use std::ffi::OsStr;
use std::process::Command;

use bindsmith_tests::{Ran, repository, run, scratch};
use simulated_gpu::{Library, Machine, TWO_GPUS, Unpacked};

/// One test on one real library.
#[derive(Clone, Copy)]
struct Case {
    library: &'static str,
    /// The release whose header it has.
    release: &'static str,
    /// A second library on the machine.
    beside: Option<&'static str>,
    test: &'static str,
}

/// Set in the copy of this program that runs on the simulated machine.
const INSIDE: &str = "BINDSMITH_TEST_INSIDE";

impl Case {
    fn unpacked(self) -> Unpacked {
        Library::named(self.library).unwrap().unpack().unwrap()
    }

    /// Its folder of `headers/`.
    fn folder(self) -> &'static str {
        if self.library.starts_with("amd-smi") { "amdsmi" } else { "rocm_smi" }
    }

    /// 5.2.3 is older than the MI300, and does not start on one.
    fn can_start_on(self, machine: &str) -> bool {
        self.library != "rocm-smi-5.2.3" || !machine.starts_with("mi300")
    }

    fn command(self, machine: &Machine, program: impl AsRef<OsStr>) -> Command {
        let beside = self.beside.map(|library| Self { library, ..self }.unpacked());
        machine.command([self.unpacked()].iter().chain(&beside), program).unwrap()
    }

    fn run(self, node: &str, program: &str, arguments: &[&str]) -> Ran {
        run(self.command(&Machine::new(node).unwrap(), program).args(arguments))
    }

    /// Runs `body` on a machine, by running this test again there.
    fn on(self, node: &str, body: impl FnOnce()) {
        self.on_custom_machine(|| Machine::new(node).unwrap(), |_| (), body);
    }

    /// Like [`Self::on`], with a C file of `doubles/` preloaded.
    fn on_with_preloaded(self, node: &str, source: &str, body: impl FnOnce()) {
        self.on_custom_machine_with_preloaded(|| Machine::new(node).unwrap(), source, body);
    }

    fn on_custom_machine_with_preloaded(
        self,
        machine: impl FnOnce() -> Machine,
        source: &str,
        body: impl FnOnce(),
    ) {
        let folder = scratch();
        let preload = |command: &mut Command| {
            let (file, doubles) =
                (folder.path().join("preload.so"), repository().join("tests/doubles"));
            let mut cc = Command::new("cc");
            run(cc.args(["-shared", "-fPIC", "-o"]).arg(&file).arg(doubles.join(source))).exits(0);
            command.env("LD_PRELOAD", file);
        };
        self.on_custom_machine(machine, preload, body);
    }

    /// The command that runs this test again inside a simulated machine.
    fn rerun_command(self, machine: &Machine) -> Command {
        let mut command = self.command(machine, env::current_exe().unwrap());
        let test = self.test.split_once("::").unwrap().1;
        command.args([test, "--exact", "--ignored", "--nocapture"]).env(INSIDE, "1");
        command
    }

    fn on_custom_machine(
        self,
        machine: impl FnOnce() -> Machine,
        adjust: impl FnOnce(&mut Command),
        body: impl FnOnce(),
    ) {
        if env::var_os(INSIDE).is_some() {
            return body();
        }
        let machine = machine();
        let mut command = self.rerun_command(&machine);
        adjust(&mut command);
        run(&mut command).exits(0).says("1 passed");
    }
}

/// The two GPUs, with more files for the first.
fn with_more_files() -> String {
    let anchor = "xgmi_error = 0\n";
    assert!(TWO_GPUS.contains(anchor));
    TWO_GPUS.replacen(anchor, &format!("{anchor}{}", include_str!("more-files.toml")), 1)
}

/// The two GPUs, of which the first has "no value" markers in place of some values.
fn with_missing_values() -> String {
    let changes = [
        ("[9876543210123,", "[-1,"),
        ("[45, 52, 48, 41, 42, 43]", "[45, 52, 48, 41, 65535, 43]"),
        ("1001 2002 256", "1001 18446744073709551615 256"),
        ("1: 1090Mhz *", "1: 1090Mhz "),
    ];
    changes.iter().fold(TWO_GPUS.into(), |node: String, (old, new)| {
        assert!(node.contains(old));
        node.replacen(old, new, 1)
    })
}

/// The two GPUs, of which the first can reach the second.
fn with_peer_links() -> String {
    let link = "\"p2p_links/0\".properties = { type = 2, node_from = 1, node_to = 2, weight = 40, min_bandwidth = 0, max_bandwidth = 0 }";
    (TWO_GPUS.replace("gpu_id = 11111", &format!("gpu_id = 11111\n{link}")))
        .replace("gpu_id = 22222", "gpu_id = 22222\np2p_links = {}")
}

/// Defines a module of tests for each library. The module's name must contain the names of all the
/// libraries that it needs.
macro_rules! cases {
    ([$($name:ident: $library:literal, $release:literal, $beside:expr;)*] $tests:tt) => {
        $(cases!($name, $library, $release, $beside, $tests);)*
    };
    ($name:ident, $library:literal, $release:literal, $beside:expr, {
        $($($module:ident)::+ => $test:ident,)*
    }) => {
        mod $name {
            $(#[test]
            #[ignore = "needs a real library: run `cargo xtask test`"]
            fn $test() {
                let test = concat!(module_path!(), "::", stringify!($test));
                let case = super::Case { library: $library, release: $release, beside: $beside, test };
                super::$($module)::+::$test(case);
            })*
        }
    };
}

cases!([
    rocm_smi_5_2_3: "rocm-smi-5.2.3", "5.2", None;
    rocm_smi_5_7_1: "rocm-smi-5.7.1", "5.7", None;
    rocm_smi_6_1_2: "rocm-smi-6.1.2", "6.1", None;
    rocm_smi_6_4_1: "rocm-smi-6.4.1", "6.4", None;
    rocm_smi_7_0_2: "rocm-smi-7.0.2", "7.0", None;
    rocm_smi_7_2_4: "rocm-smi-7.2.4", "7.0", None;
] {
    bump => verify_has_the_release_among_its_matches,
    probe => the_probe_agrees_with_the_node_and_the_vendors_program,
    probe => the_probe_reports_what_a_bare_gpu_lacks_as_null,
    rocm::corrected => the_thread_only_mutex_leaves_shared_memory_alone,
    rocm::corrected => what_a_gpu_lacks_is_not_supported,
    rocm::events => a_watch_gets_events_and_holds_up_no_other_call,
    rocm::events => every_kind_of_event_is_delivered_or_refused,
    rocm::example => the_example_prints_the_expected_values,
    rocm::example => the_example_says_when_there_is_no_driver,
    rocm::expected => every_expected_row_is_reproduced,
    rocm::getters => every_getter_agrees_with_rocm_smi_7_0_2,
    rocm::getters => every_listed_capability_works,
    rocm::getters => graphics_versions_have_one_spelling,
    rocm::getters => peer_access_is_read_where_the_kernel_lists_it,
    rocm::setters => setters_need_root,
    rocm::setters => setters_write_their_files,
    rocm::threads => threads_read_right_while_sessions_open_and_close,
});

cases!([
    failing_rocm_smi_5_2_3: "rocm-smi-5.2.3", "5.2", None;
    failing_rocm_smi_5_7_1: "rocm-smi-5.7.1", "5.7", None;
    failing_rocm_smi_6_1_2: "rocm-smi-6.1.2", "6.1", None;
    failing_rocm_smi_6_4_1: "rocm-smi-6.4.1", "6.4", None;
    failing_rocm_smi_7_0_2: "rocm-smi-7.0.2", "7.0", None;
    failing_rocm_smi_7_2_4: "rocm-smi-7.2.4", "7.0", None;
    failing_amd_smi_6_1_2: "amd-smi-6.1.2", "6.1", None;
    failing_amd_smi_10_1: "amd-smi-10.1", "10.1", None;
] {
    isolation => a_gpu_that_is_being_reset_is_busy,
    isolation => a_hung_gpu_holds_up_its_own_calls_alone,
    isolation => a_lost_gpu_is_found_again_by_a_new_session,
    isolation => every_getter_is_right_while_another_thread_calls_it_on_another_gpu,
    isolation => no_gpu_gets_the_metrics_of_another,
    lifetime => a_child_that_was_forked_during_a_call_gets_an_error,
    lifetime => a_second_copy_of_the_runtime_gets_a_conflict,
    lifetime => the_process_ends_cleanly_while_a_thread_polls,
    lifetime => two_thousand_sessions_leak_no_descriptor,
    failing_probe => the_probe_shows_a_hung_and_a_lost_gpu_beside_a_healthy_one,
    recordings => a_program_prints_the_same_on_the_replay_of_its_recording,
    recordings => the_probes_recording_shows_the_machine_and_identifies_nothing,
    sweep => every_getter_is_right_or_fails_on_every_machine_under_every_fault,
});

cases!([only_amd_smi_10_1: "amd-smi-10.1", "10.1", None;] {
    amd::cpus => the_newest_epyc_has_the_calls_of_7_13,
    amd::corrected => each_of_32_partitions_has_its_own_lock,
    amd::corrected => newer_tables_have_the_firmwares_time_and_every_link,
    amd::corrected => partition_profiles_list_what_was_written,
    amd::corrected => partitions_have_their_own_metrics_or_none,
    failing_probe => the_probe_gives_up_on_a_library_that_hangs_at_its_start,
});

cases!([only_amd_smi_6_1_2: "amd-smi-6.1.2", "6.1", None;] {
    lifetime => both_crates_start_one_file_that_has_both_apis,
});

cases!([apu_on_amd_smi_6_1_2_and_rocm_smi_7_0_2: "amd-smi-6.1.2", "6.1", Some("rocm-smi-7.0.2");] {
    together => the_probe_takes_from_rocm_smi_what_amd_smi_lacks,
});

// Debian's 7.2.4 declares two functions more than any header here.
cases!([
    header_of_rocm_smi_5_2_3: "rocm-smi-5.2.3", "5.2", None;
    header_of_rocm_smi_5_7_1: "rocm-smi-5.7.1", "5.7", None;
    header_of_rocm_smi_6_1_2: "rocm-smi-6.1.2", "6.1", None;
    header_of_rocm_smi_6_4_1: "rocm-smi-6.4.1", "6.4", None;
    header_of_rocm_smi_7_0_2: "rocm-smi-7.0.2", "7.0", None;
] {
    headers => the_vendors_header_gives_the_same_rust,
});

cases!([to_rocm_smi_7_0_2: "rocm-smi-7.0.2", "7.0", None;] {
    bump => the_newest_release_is_taken_out_and_vendored_again,
});

cases!([
    amd_smi_6_1_2: "amd-smi-6.1.2", "6.1", None;
    amd_smi_10_1: "amd-smi-10.1", "10.1", None;
] {
    amd::corrected => a_limit_of_ten_digits_is_right_or_an_error,
    amd::corrected => an_mi300_has_its_true_tables_clocks_and_links,
    amd::corrected => gpus_without_render_nodes_are_told_apart,
    amd::corrected => processes_have_their_own_gpus_values_in_bytes,
    amd::corrected => what_a_gpu_lacks_is_not_supported,
    amd::cpus => a_command_that_the_firmware_drops_is_an_error,
    amd::cpus => an_epyc_is_read_and_set_in_the_firmwares_units,
    amd::cpus => an_mi300a_has_its_metrics_and_energy,
    amd::cpus => cpus_are_found_with_gpus_or_alone,
    amd::cpus => no_call_reaches_another_cpu_than_its_own,
    amd::exporter => the_exporter_goes_on_through_a_hung_and_a_lost_gpu,
    amd::events => a_watch_gets_events_and_holds_up_no_other_call,
    amd::expected => every_expected_row_is_reproduced,
    amd::getters => every_getter_gives_its_recorded_value,
    amd::getters => peers_are_read_where_the_kernel_lists_them,
    amd::sessions => a_machine_with_no_driver_is_an_error,
    amd::sessions => a_processor_stays_itself_while_other_sessions_end,
    amd::sessions => the_newest_raw_declarations_work_where_they_fit,
    amd::sessions => threads_read_right_while_sessions_open_and_close,
    amd::setters => setters_need_root,
    amd::setters => setters_write_their_files,
    bump => the_vendored_header_gives_the_same_crates,
    bump => verify_has_the_release_among_its_matches,
    probe => the_probe_agrees_with_the_node_and_the_vendors_program,
    probe => the_probe_reports_what_a_bare_gpu_lacks_as_null,
});

cases!([
    amd_smi_6_1_2_and_rocm_smi_5_2_3: "amd-smi-6.1.2", "6.1", Some("rocm-smi-5.2.3");
    amd_smi_6_1_2_and_rocm_smi_5_7_1: "amd-smi-6.1.2", "6.1", Some("rocm-smi-5.7.1");
    amd_smi_6_1_2_and_rocm_smi_6_1_2: "amd-smi-6.1.2", "6.1", Some("rocm-smi-6.1.2");
    amd_smi_6_1_2_and_rocm_smi_6_4_1: "amd-smi-6.1.2", "6.1", Some("rocm-smi-6.4.1");
    amd_smi_6_1_2_and_rocm_smi_7_0_2: "amd-smi-6.1.2", "6.1", Some("rocm-smi-7.0.2");
    amd_smi_10_1_and_rocm_smi_5_2_3: "amd-smi-10.1", "10.1", Some("rocm-smi-5.2.3");
    amd_smi_10_1_and_rocm_smi_5_7_1: "amd-smi-10.1", "10.1", Some("rocm-smi-5.7.1");
    amd_smi_10_1_and_rocm_smi_6_1_2: "amd-smi-10.1", "10.1", Some("rocm-smi-6.1.2");
    amd_smi_10_1_and_rocm_smi_6_4_1: "amd-smi-10.1", "10.1", Some("rocm-smi-6.4.1");
    amd_smi_10_1_and_rocm_smi_7_0_2: "amd-smi-10.1", "10.1", Some("rocm-smi-7.0.2");
] {
    together => both_work_with_amd_smi_loaded_first,
    together => both_work_with_rocm_smi_loaded_first,
    together => the_probe_lists_each_gpu_once,
});
