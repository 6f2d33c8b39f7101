//! Every public method can be faked, and `gpu-probe record` calls every getter.

use std::collections::BTreeSet;

use bindsmith_tests::{read_tree, repository};

/// A public method of a safe crate that takes `self` and can fail.
struct Method {
    owner: String,
    name: String,
    result: String,
}

/// It reads the text, so that it also sees the methods that a macro declares.
fn fallible_methods(crate_name: &str) -> Vec<Method> {
    let mut methods = Vec::new();
    for (path, text) in read_tree(repository().join("generated").join(crate_name).join("src")) {
        let (mut owner, mut offset) = ("", 0);
        for line in text.split_inclusive('\n').filter(|_| !path.contains("fake")) {
            let (rest, code) = (&text[offset..], line.trim());
            offset += line.len();
            if let Some(name) = code.strip_prefix("impl ").and_then(|head| head.strip_suffix(" {"))
            {
                owner = name;
            }
            let Some(start) = code.strip_prefix("pub fn ").or(code.strip_prefix("pub unsafe fn "))
            else {
                continue;
            };
            let signature = rest.split_once('{').unwrap().0;
            if let Some((_, result)) =
                signature.split_once("-> Result<").filter(|_| signature.contains("self"))
            {
                let name = start.split(['(', '<']).next().unwrap();
                methods.push(Method {
                    owner: owner.into(),
                    name: name.into(),
                    result: result.trim().into(),
                });
            }
        }
    }
    methods
}

/// The types whose methods need no library, or start one.
fn is_without_session(owner: &str) -> bool {
    owner == "TpcSet" || owner.ends_with("Builder")
}

/// The methods that have no `on_…`, since they build on those that do, or on what the fake keeps. For
/// each, the file beside this one whose tests call it on a fake.
const BUILT_ON_OTHERS: &[(&str, &str, &[&str])] = &[
    (
        "rocm-smi",
        include_str!("rocm_smi.rs"),
        &[
            "RocmSmi::device",
            "RocmSmi::device_at",
            "RocmSmi::gpus",
            "RocmSmi::watch_events",
            "Device::supports",
            "EventWatch::wait",
        ],
    ),
    ("rocm-smi", include_str!("faults.rs"), &["RocmSmi::devices"]),
    (
        "amd-smi",
        include_str!("amd_smi.rs"),
        &["AmdSmi::device_at", "AmdSmi::gpus", "AmdSmi::watch_events", "EventWatch::wait"],
    ),
    (
        "amd-smi",
        include_str!("faults.rs"),
        &["AmdSmi::device", "AmdSmi::device_count", "AmdSmi::devices"],
    ),
    (
        "amd-adl",
        include_str!("adl_and_smctrl.rs"),
        &["Adl::context", "Adl::gpus", "Context::adapters", "Context::gpus", "SensorReader::read"],
    ),
    (
        "rocm-rdc",
        include_str!("rdc.rs"),
        &[
            "$name::destroy",
            "GpuGroup::attach_job",
            "GpuGroup::ensure_watch",
            "GpuGroup::on_violation",
            "GpuGroup::remove_policy",
            "GpuGroup::set_policy",
            "GpuGroup::settings",
            "GpuGroup::start_job",
            "GpuGroup::watch",
            "Job::statistics",
            "Job::stop",
            "Rdc::connect",
            "Rdc::partition_number",
            "Rdc::start_embedded",
            "RdcSession::create_gpu_group",
            "RdcSession::ensure_field_group",
            "RdcSession::ensure_gpu_group",
            "RdcSession::history",
            "RdcSession::link_status",
            "Watch::renew",
        ],
    ),
];

/// `Type::method` for each public row of the crate's table of answers.
fn answerable(crate_name: &str) -> BTreeSet<String> {
    let files = read_tree(repository().join("generated").join(crate_name).join("src"));
    let sources: String = files.values().flat_map(|text| text.split_whitespace()).collect();
    let (mut owner, mut rows) = ("", BTreeSet::new());
    for line in files["fake/answers.rs"].lines().map(str::trim) {
        if let Some((_, name)) = line.strip_suffix(" {").and_then(|head| head.split_once(" for ")) {
            owner = name;
        } else if let Some((name, _)) =
            line.strip_prefix("pub on_").and_then(|row| row.split_once(':'))
        {
            let is_asked = ["", "unsafe"]
                .iter()
                .any(|start| sources.contains(&format!("answerable!({start}self.{name}(")));
            assert!(is_asked, "nothing asks for the answer to {owner}::{name}");
            rows.insert(format!("{owner}::{name}"));
        }
    }
    rows
}

#[test]
fn every_public_method_can_be_answered_or_is_tested_on_a_fake() {
    for (crate_name, at_least) in
        [("rocm-smi", 100), ("amd-smi", 240), ("rocm-rdc", 55), ("smctrl", 9), ("amd-adl", 15)]
    {
        let mut covered = answerable(crate_name);
        for (_, tests, methods) in BUILT_ON_OTHERS.iter().filter(|(own, ..)| *own == crate_name) {
            for method in *methods {
                assert!(
                    tests.contains(&format!(".{}(", method.split_once("::").unwrap().1)),
                    "no test calls {method}"
                );
                covered.insert((*method).into());
            }
        }
        let methods = fallible_methods(crate_name)
            .into_iter()
            .filter(|method| !is_without_session(&method.owner));
        let all: BTreeSet<_> =
            methods.map(|method| format!("{}::{}", method.owner, method.name)).collect();
        assert!(all.len() >= at_least, "{crate_name} has {}", all.len());
        assert_eq!(Vec::from_iter(all.symmetric_difference(&covered)), [""; 0], "in {crate_name}");
    }
}

/// Their input is an address or a name that only the caller knows.
const NEEDS_THE_CALLER: &[&str] = &[
    "cpu_io_levels",
    "cpu_io_megabits_per_second",
    "cpu_xgmi_megabits_per_second",
    "device_with_uuid",
    "dimm_power",
    "dimm_refresh",
    "dimm_register",
    "dimm_temperature",
];

#[test]
fn the_probe_records_every_getter() {
    let sources = read_tree(repository().join("probe/src/bin/gpu-probe/record"));
    for (crate_name, file) in
        [("rocm-smi", "rocm.rs"), ("amd-smi", "amd.rs"), ("amd-adl", "adl.rs")]
    {
        let words: BTreeSet<_> =
            sources[file].split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let table = std::fs::read_to_string(
            repository().join("generated").join(crate_name).join("src/fake/answers.rs"),
        )
        .unwrap();
        // A replay builds the other hand-written methods from the wrappers.
        let is_wrapper = |name: &str| {
            table
                .lines()
                .any(|row| row.contains(&format!("pub on_{name}:")) && !row.contains("HandWritten"))
        };
        let is_getter = |Method { owner, name, result }: &Method| {
            owner != "Counter"
                && !result.starts_with("()")
                && !name.starts_with("set_")
                && !name.starts_with("create_")
        };
        let getters =
            fallible_methods(crate_name).into_iter().filter(is_getter).map(|method| method.name);
        let getters: Vec<_> = getters
            .filter(|name| is_wrapper(name) && !NEEDS_THE_CALLER.contains(&&**name))
            .collect();
        // `devices` asks for the count, and `gpus` for the processors.
        let missing = getters.iter().filter(|name| {
            !words.contains(&***name) && !["device_count", "processors"].contains(&&***name)
        });
        assert!(getters.len() > 10);
        assert_eq!(Vec::from_iter(missing), [""; 0], "in {crate_name}");
    }
}
