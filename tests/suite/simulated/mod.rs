//! AMD's real libraries on simulated GPUs.
//!
//! `cargo xtask test` leaves out the tests whose names have a library that it cannot get.

mod events;
mod example;
mod expected;
mod getters;
mod headers;
mod machines;
mod rdc;
mod setters;
mod threads;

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
    test: &'static str,
}

/// Set in the copy of this program that runs on the simulated machine.
const INSIDE: &str = "BINDSMITH_TEST_INSIDE";

impl Case {
    fn unpacked(self) -> Unpacked {
        Library::named(self.library).unwrap().unpack().unwrap()
    }

    fn command(self, machine: &Machine, program: impl AsRef<OsStr>) -> Command {
        machine.command(Some(&self.unpacked()), program).unwrap()
    }

    fn run(self, node: &str, program: &str, arguments: &[&str]) -> Ran {
        run(self.command(&Machine::new(node).unwrap(), program).args(arguments))
    }

    /// Runs `body` on a machine, by running this test again there.
    fn on(self, node: &str, body: impl FnOnce()) {
        self.prepared(|| Machine::new(node).unwrap(), |_| (), body);
    }

    /// Like [`Self::on`], with a C file of `doubles/` preloaded.
    fn on_with_preloaded(self, node: &str, source: &str, body: impl FnOnce()) {
        let folder = scratch();
        let preload = |command: &mut Command| {
            let (file, doubles) =
                (folder.path().join("preload.so"), repository().join("tests/doubles"));
            let mut cc = Command::new("cc");
            run(cc.args(["-shared", "-fPIC", "-o"]).arg(&file).arg(doubles.join(source))).exits(0);
            command.env("LD_PRELOAD", file);
        };
        self.prepared(|| Machine::new(node).unwrap(), preload, body);
    }

    fn prepared(
        self,
        machine: impl FnOnce() -> Machine,
        adjust: impl FnOnce(&mut Command),
        body: impl FnOnce(),
    ) {
        if env::var_os(INSIDE).is_some() {
            return body();
        }
        let (machine, test) = (machine(), self.test.split_once("::").unwrap().1);
        let mut command = self.command(&machine, env::current_exe().unwrap());
        adjust(command.args([test, "--exact", "--ignored", "--nocapture"]).env(INSIDE, "1"));
        run(&mut command).exits(0).says("1 passed");
    }
}

/// The two GPUs, with more files for the first.
fn well_equipped() -> String {
    let anchor = "xgmi_error = 0\n";
    assert!(TWO_GPUS.contains(anchor));
    TWO_GPUS.replacen(anchor, &format!("{anchor}{}", include_str!("more-files.toml")), 1)
}

macro_rules! on_each_release {
    ($tests:tt) => {
        on_each_release!(rocm_smi_5_2_3, "rocm-smi-5.2.3", "5.2", $tests);
        on_each_release!(rocm_smi_5_7_1, "rocm-smi-5.7.1", "5.7", $tests);
        on_each_release!(rocm_smi_6_1_2, "rocm-smi-6.1.2", "6.1", $tests);
        on_each_release!(rocm_smi_6_4_1, "rocm-smi-6.4.1", "6.4", $tests);
        on_each_release!(rocm_smi_7_0_2, "rocm-smi-7.0.2", "7.0", $tests);
    };
    ($name:ident, $library:literal, $release:literal, { $($module:ident::$test:ident,)* }) => {
        mod $name {
            $(#[test]
            #[ignore = "needs a real library: run `cargo xtask test`"]
            fn $test() {
                let test = concat!(module_path!(), "::", stringify!($test));
                super::$module::$test(super::Case { library: $library, release: $release, test });
            })*
        }
    };
}

on_each_release!({
    events::a_watch_gets_events_and_holds_up_no_other_call,
    events::every_kind_of_event_is_delivered_or_refused,
    example::the_example_prints_the_expected_values,
    example::the_example_says_when_there_is_no_driver,
    expected::every_expected_row_is_reproduced,
    getters::every_getter_agrees_with_rocm_smi_7_0_2,
    getters::every_listed_capability_works,
    getters::graphics_versions_have_one_spelling,
    getters::peer_access_is_read_where_the_kernel_lists_it,
    headers::the_vendors_header_gives_the_same_rust,
    setters::setters_need_root,
    setters::setters_write_their_files,
    threads::threads_read_right_while_sessions_open_and_close,
});

on_each_release!(amd_smi_6_1_2, "amd-smi-6.1.2", "6.1", { machines::amd_smi_finds_both_gpus, });
on_each_release!(amd_smi_10_1, "amd-smi-10.1", "10.1", { machines::amd_smi_finds_both_gpus, });
