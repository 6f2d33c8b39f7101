//! AMD SMI's releases, on doubles that have the recorded exports of real builds where there are any.

use amd_smi::units::{Microwatts, Millicelsius};
use amd_smi::{AmdSmi, Error, ErrorKind, LinkType, Processor, sys};
use bindsmith_tests::{Built, Double, releases};

fn open(double: &Built, stated: Option<&str>) -> Result<AmdSmi, Error> {
    // SAFETY: the double is a build of the library, and a false statement must be rejected.
    let library = unsafe {
        let library = sys::Library::open(&double.file)?;
        stated.map_or(Ok(library.clone()), |release| library.assume_release(release))?
    };
    AmdSmi::from_library(&library)
}

/// Returns the detected release, the first GPU, and the double, whose file exists until it is
/// dropped.
fn start(double: Double) -> (String, Processor, Built) {
    let double = double.defining("KNOWN_VALUES").build();
    let smi = open(&double, None).unwrap();
    (smi.release().to_string(), smi.gpus().unwrap().remove(0), double)
}

fn cpu_of(double: &Built) -> Processor {
    open(double, None).unwrap().cpus().unwrap().remove(0)
}

/// These are the values that `doubles/amdsmi/known-values.c` writes by name.
#[track_caller]
fn assert_right_links(gpu: &Processor) {
    let links = gpu.link_metrics().unwrap().links;
    let links = links
        .iter()
        .map(|link| (link.kind, link.bit_rate, link.kilobytes_read, link.kilobytes_written));
    let expected = [0, 1, 2].map(|n| (LinkType::Xgmi, Some(32), Some(1000 + n), Some(2000 + n)));
    assert_eq!(links.collect::<Vec<_>>(), expected);
}

#[track_caller]
fn assert_right_heat_and_power(gpu: &Processor) {
    let metrics = gpu.metrics().unwrap();
    let stacks = [61, 62, 63, 64].map(|degrees| Some(Millicelsius::from_celsius(degrees)));
    assert_eq!(metrics.temperature_hbm.unwrap(), stacks);
    assert_eq!(metrics.current_socket_power, Some(Microwatts::from_watts(512)));
    assert_eq!(gpu.power_info().unwrap().average_socket_power, Some(Microwatts::from_watts(498)));
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>) {
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::UnknownAbi);
}

#[test]
fn one_binary_reads_links_heat_and_power_on_every_release() {
    let all = releases("amdsmi");
    assert_eq!(all.len(), 15);
    for release in all {
        // The recorded build of 7.11 has no CPU support, which the next test covers.
        let double = Double::amdsmi(&release);
        let (shown, gpu, _double) =
            start(if release == "7.11" { double } else { double.with_recorded_exports() });
        assert_eq!(shown, release);
        assert_right_links(&gpu);
        assert_right_heat_and_power(&gpu);
    }
}

#[test]
fn without_their_cpu_part_7_2_and_7_11_are_refused_or_right() {
    let without_cpu = Double::amdsmi("7.2").without_cpu_support();
    for (release, double) in
        [("7.11", Double::amdsmi("7.11").with_recorded_exports()), ("7.2", without_cpu)]
    {
        let (shown, gpu, double) = start(double);
        assert_eq!(shown, "7.2 to 7.11");
        assert_refused(gpu.link_metrics());
        assert_right_heat_and_power(&gpu);
        assert_right_links(&open(&double, Some(release)).unwrap().gpus().unwrap()[0]);
    }
}

#[test]
fn a_build_without_cpu_support_is_its_release_and_lacks_the_cpu_calls() {
    // The recorded builds of 7.9 and 7.13 have none.
    let recorded = |release| (release, Double::amdsmi(release).with_recorded_exports());
    let made = |release| (release, Double::amdsmi(release).without_cpu_support());
    for (release, double) in
        [made("6.1"), made("6.4"), recorded("7.9"), made("7.12"), recorded("7.13"), made("10.1")]
    {
        let (shown, gpu, double) = start(double);
        assert_eq!(shown, release);
        assert_right_heat_and_power(&gpu);
        let smi = open(&double, None).unwrap();
        let errors = [
            smi.cpus().err(),
            smi.cpu_cores().err(),
            smi.cpu_family().err(),
            smi.cpu_count().err(),
            gpu.cpu_power().err(),
            gpu.cpu_metrics().err(),
            gpu.core_boost_limit().err(),
            gpu.cpu_io_megabits_per_second("P0").err(),
        ];
        let kinds = errors.map(|error| error.map(|error| error.kind()));
        assert_eq!(kinds, [Some(ErrorKind::NotInRelease); 8], "{release}");
    }
}

#[test]
fn patch_releases_are_named_only_where_their_version_is_listed() {
    let first = Double::amdsmi("6.4.1").version("25.25.3");
    let first = first.without(["amdsmi_get_gpu_busy_percent", "amdsmi_get_gpu_cper_entries"]);
    for (double, expected) in [
        (first, "6.4.1"),
        (Double::amdsmi("7.0").version("26.0.2"), "7.0"),
        // ROCm 7.1.0, and 7.2.1 to 7.2.4.
        (Double::amdsmi("7.1").version("26.1.0"), "7.9 to 7.1"),
        (Double::amdsmi("7.2").version("26.2.2"), "7.2 to 7.11"),
    ] {
        let (shown, gpu, _double) = start(double);
        assert_eq!(shown, expected);
        assert_right_heat_and_power(&gpu);
        match shown == "7.2 to 7.11" {
            true => assert_refused(gpu.link_metrics()),
            false => assert_right_links(&gpu),
        }
    }
}

#[test]
fn a_version_that_only_a_session_gives_still_counts() {
    let double = Double::amdsmi("6.2").version("24.6.9").build();
    assert_eq!(open(&double, None).unwrap().release().name(), Some("6.2"));
    let double = Double::amdsmi("6.2").version("24.4.0").build();
    assert_eq!(open(&double, None).unwrap().release().to_string(), "6.2 or earlier");
    // The double aborts on a second start, so each of these has ended its session again.
    for _ in 0..2 {
        assert!(open(&double, Some("6.2")).unwrap_err().to_string().contains("version 24.4.0"));
    }
}

#[test]
fn a_stated_release_that_the_version_contradicts_is_rejected() {
    assert_refused(open(&Double::amdsmi("7.13").build(), Some("10.1")));
    let unlisted = Double::amdsmi("7.14").version("26.9.0").build();
    for stated in ["7.14", "10.0"] {
        let message = open(&unlisted, Some(stated)).unwrap_err().to_string();
        assert!(message.contains("`bindsmith diff amdsmi KNOWN RELEASE`"), "{message}");
    }
    assert_eq!(open(&unlisted, Some("7.14@26.9")).unwrap().release().name(), Some("7.14"));
}

#[test]
fn a_function_whose_signature_has_changed_is_not_called_between_releases() {
    let (shown, _, double) = start(Double::amdsmi("7.12").version("26.3.5"));
    let cpu = cpu_of(&double);
    assert_eq!(shown, "7.12 to 7.13");
    assert_refused(cpu.cpu_power());
    assert_refused(cpu.set_cpu_fabric_states(2, 0));
    cpu.cpu_rail_power().unwrap();

    // This function's signature changes in 7.13, far from this gap, and it is still refused.
    let (shown, _, double) = start(Double::amdsmi("7.1").version("26.1.5"));
    let cpu = cpu_of(&double);
    assert_eq!(shown, "7.9 to 7.1");
    let (share, limit) = (amd_smi::units::Percent::new(1), Microwatts::from_watts(1));
    assert_refused(cpu.set_cpu_efficiency(0, share, limit));
    cpu.cpu_power().unwrap();
}

#[test]
fn a_later_release_gets_the_calls_that_the_rules_declare_stable() {
    let later =
        Double::amdsmi("10.1").version("28.0.0").without(["amdsmi_set_gpu_memory_partition"]);
    let (shown, gpu, double) = start(later);
    assert_eq!(shown, "later than 10.1");
    assert_eq!(gpu.power_info().unwrap().average_socket_power, Some(Microwatts::from_watts(498)));
    gpu.vram_usage().unwrap();
    assert_refused(gpu.metrics());
    assert_refused(gpu.link_metrics());
    assert_refused(gpu.power_management_table());
    assert_refused(cpu_of(&double).cpu_power());
}

#[test]
fn fields_are_followed_into_the_nested_struct_of_7_14() {
    let [old, new] =
        ["7.14", "10.1"].map(|release| start(Double::amdsmi(release)).1.fabric_info().unwrap());
    assert_eq!((old.address, &old.pod), (new.address, &new.pod));
    assert!(old.version > 0 && old.pod.accelerator_id > 0);
}
