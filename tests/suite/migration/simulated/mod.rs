//! Both real libraries in one process, on the simulated GPUs.

/// Runs the same text with a session of each crate.
macro_rules! with_each_crate {
    (|$smi:ident| $body:block) => {{
        let $smi = rocm_smi::RocmSmi::init().unwrap();
        $body
        let $smi = amd_smi::AmdSmi::init().unwrap();
        $body
    }};
}

mod lookups;
mod names;

use std::env;

use amd_smi::{Error, ErrorKind};
use bindsmith_tests::run;
use simulated_gpu::{Library, Machine, node_named};

/// Set in the copy of this program that runs on the simulated machine.
const INSIDE: &str = "BINDSMITH_TEST_INSIDE";

/// One test on one release of each library.
#[derive(Clone, Copy)]
struct Case {
    libraries: [&'static str; 2],
    test: &'static str,
}

impl Case {
    fn is_old(self) -> bool {
        self.libraries[0] == "amd-smi-6.1.2"
    }

    /// Runs `body` on a machine, by running this test again there.
    fn on(self, machine: &str, body: impl FnOnce()) {
        if env::var_os(INSIDE).is_some() {
            return body();
        }
        let libraries = self.libraries.map(|name| Library::named(name).unwrap().unpack().unwrap());
        let machine = Machine::new(&node_named(machine).unwrap()).unwrap();
        let mut command = machine.command(&libraries, env::current_exe().unwrap()).unwrap();
        let test = self.test.split_once("::").unwrap().1;
        command.args([test, "--exact", "--ignored", "--nocapture"]).env(INSIDE, "1");
        run(&mut command).exits(0).says("1 passed");
    }
}

/// Errors of two libraries agree only in their kinds.
fn by_kind<T>(outcome: Result<T, Error>) -> Result<T, ErrorKind> {
    outcome.map_err(|error| error.kind())
}

/// Defines a module of tests for each pair. Its name must contain the names of both libraries.
macro_rules! cases {
    ([$($name:ident: $libraries:expr;)*] $tests:tt) => { $(cases!($name, $libraries, $tests);)* };
    ($name:ident, $libraries:expr, { $($module:ident => $test:ident,)* }) => {
        mod $name {
            $(#[test]
            #[ignore = "needs real libraries: run `cargo xtask test`"]
            fn $test() {
                let test = concat!(module_path!(), "::", stringify!($test));
                super::$module::$test(super::Case { libraries: $libraries, test });
            })*
        }
    };
}

cases!([
    amd_smi_6_1_2_and_rocm_smi_6_1_2: ["amd-smi-6.1.2", "rocm-smi-6.1.2"];
    amd_smi_10_1_and_rocm_smi_7_0_2: ["amd-smi-10.1", "rocm-smi-7.0.2"];
] {
    lookups => a_broken_gpu_hides_no_other,
    lookups => a_gpu_is_found_by_address_and_by_each_uuid,
    lookups => a_lost_gpu_hides_no_other,
    names => converted_readings_are_those_of_the_other_crate,
    names => the_same_names_give_the_same_values,
    names => the_vbios_version_is_right_or_an_error_without_a_render_node,
});

cases!([newest_amd_smi_10_1_and_rocm_smi_7_0_2: ["amd-smi-10.1", "rocm-smi-7.0.2"];] {
    lookups => a_gpu_with_two_identifiers_is_found_by_either,
    lookups => a_gpu_without_a_render_node_is_found,
    lookups => each_partition_is_found,
    names => an_mi300_has_its_current_power_and_no_throttle_reasons,
});
