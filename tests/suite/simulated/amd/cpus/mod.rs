//! The real libraries' CPU functions. Commands have the numbers and bits of Linux's HSMP driver.

mod firmware;

use std::fmt::Debug;
use std::fs::File;
use std::os::unix::fs::FileExt;

use amd_smi::units::{Hertz, Microwatts, Millicelsius, Nanoseconds, Percent};
use amd_smi::{AmdSmi, Error, ErrorKind, Processor, ProcessorKind, TrafficDirection};
use bindsmith_tests::write;
use firmware::{GENOA, MI300A, Mailbox, NEWEST, Sent, TRENTO, answer, on, refuse, sent_by};
use simulated_gpu::TWO_GPUS;

use crate::simulated::Case;

const NO_GPUS: &str = "sys.\"class/drm\".version = \"drm 1.1.0\"";
const FIRST: Mailbox = Mailbox(0);
const SECOND: Mailbox = Mailbox(1);
/// The APIC id of the first CPU's second core.
const CORE: u32 = 2;
/// In the argument of a command that can also set, this bit asks to read.
const READ: u32 = 1 << 31;

fn mhz(megahertz: u32) -> Hertz {
    Hertz::from_megahertz(megahertz)
}

fn watts(watts: u32) -> Microwatts {
    Microwatts::from_watts(watts)
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T, Error>, kind: ErrorKind) {
    assert_eq!(outcome.unwrap_err().kind(), kind);
}

/// The second CPU, and the second core of the first.
fn cpu_and_core(smi: &AmdSmi) -> (Processor, Processor) {
    (smi.cpus().unwrap().remove(1), smi.cpu_cores().unwrap().remove(1))
}

/// Creates the file through which Linux gives a thread's model-specific registers.
fn registers(thread: u32) -> File {
    let path = format!("/dev/cpu/{thread}/msr_safe");
    write(&path, "");
    File::options().read(true).write(true).open(path).unwrap()
}

pub fn cpus_are_found_with_gpus_or_alone(case: Case) {
    on(case, TWO_GPUS, || {
        let counts = |smi: &AmdSmi| {
            [smi.gpus(), smi.cpus(), smi.cpu_cores()].map(|list| list.unwrap().len())
        };
        GENOA.install();
        let for_gpus = AmdSmi::init().unwrap();
        assert_eq!(counts(&for_gpus), [2, 0, 0]);
        assert_fails(for_gpus.cpu_family(), ErrorKind::NotSupported);
        drop(for_gpus);

        let for_cpus = AmdSmi::init_cpus_only().unwrap();
        assert_eq!(counts(&for_cpus), [0, 2, 4]);
        assert_fails(AmdSmi::init(), ErrorKind::Conflict);
        drop(for_cpus);

        let smi = AmdSmi::builder().kinds(&[ProcessorKind::Cpu]).init().unwrap();
        assert_eq!(counts(&smi), [2, 2, 4]);
        assert_eq!((smi.cpu_family(), smi.cpu_model()), (Ok(0x19), Ok(0x11)));
        let (cpu, core) = cpu_and_core(&smi);
        assert_eq!((cpu.first_online_core(), cpu.hsmp_protocol()), (Ok(2), Ok(5)));
        if case.release != "6.1" {
            let sizes = [smi.cpu_count(), smi.threads_per_cpu(), smi.threads_per_core()];
            assert_eq!(sizes, [Ok(2), Ok(4), Ok(2)]);
            assert_eq!(cpu.cpu_name().unwrap(), "Simulated CPU");
            write("/sys/module/amd_hsmp/version", "2.5\n");
            let driver = cpu.hsmp_driver_version().unwrap();
            assert_eq!((driver.major, driver.minor), (2, 5));
        }
        assert_fails(core.cpu_power(), ErrorKind::InvalidArgument);
        assert_fails(cpu.core_boost_limit(), ErrorKind::InvalidArgument);
        assert_fails(smi.gpus().unwrap()[0].cpu_power(), ErrorKind::InvalidArgument);
    });
}

pub fn an_epyc_is_read_and_set_in_the_firmwares_units(case: Case) {
    on(case, NO_GPUS, || {
        let (cpu, core) = cpu_and_core(&GENOA.start());
        reads_power_and_clocks(&cpu, &core);
        reads_links_and_memory(&cpu);
        sets(&cpu, &core);
        assert_fails(cpu.cpu_temperature(), ErrorKind::NotSupported);
        assert_fails(cpu.cpu_metrics(), ErrorKind::NotSupported);
        drop((cpu, core));

        let (cpu, _) = cpu_and_core(&TRENTO.start());
        let temperature = SECOND.exchange(0x15, 0, &[61 << 8 | 3 << 5], || cpu.cpu_temperature());
        assert_eq!(temperature, Millicelsius::new(61_375));
    });
}

fn reads_power_and_clocks(cpu: &Processor, core: &Processor) {
    let version = FIRST.exchange(0x02, 0, &[0x47_7a_01], || cpu.cpu_firmware_version());
    assert_eq!((version.major, version.minor, version.debug), (0x47, 0x7a, 1));
    assert_eq!(SECOND.exchange(0x04, 0, &[123_000], || cpu.cpu_power()), watts(123));
    assert_eq!(SECOND.exchange(0x06, 0, &[360_000], || cpu.cpu_power_cap()), watts(360));
    assert_eq!(SECOND.exchange(0x07, 0, &[400_000], || cpu.max_cpu_power_cap()), watts(400));
    assert_eq!(SECOND.exchange(0x1b, 0, &[99_000], || cpu.cpu_rail_power()), watts(99));
    assert_eq!(SECOND.exchange(0x11, 0, &[37], || cpu.cpu_busy_percent()), Percent::new(37));
    assert!(SECOND.exchange(0x0b, 0, &[1], || cpu.is_cpu_hot()));

    let clocks = SECOND.exchange(0x0f, 0, &[1800, 2400], || cpu.cpu_clocks());
    assert_eq!((clocks.fabric, clocks.memory), (mhz(1800), mhz(2400)));
    assert_eq!(SECOND.exchange(0x10, 0, &[3500], || cpu.cpu_clock_limit()), mhz(3500));
    let range = SECOND.exchange(0x1c, 0, &[3700 << 16 | 400], || cpu.cpu_clock_range());
    assert_eq!((range.min, range.max), (mhz(400), mhz(3700)));
    let limit = SECOND.exchange(0x19, 0, &[2900 << 16 | 0b1010], || cpu.active_cpu_clock_limit());
    assert_eq!(limit.frequency, mhz(2900));
    assert_eq!(limit.causes, ["PROCHOT", "PPT Limit"]);
    let levels = SECOND.exchange(0x13, 3 << 16, &[2 << 8 | 1], || cpu.cpu_io_levels(3));
    assert_eq!((levels.min, levels.max), (1, 2));
    assert_eq!(FIRST.exchange(0x0a, CORE, &[3600], || core.core_boost_limit()), mhz(3600));
    assert_eq!(FIRST.exchange(0x1a, CORE, &[3400], || core.core_clock_limit()), mhz(3400));
}

fn reads_links_and_memory(cpu: &Processor) {
    let traffic = || cpu.cpu_io_megabits_per_second("P1");
    assert_eq!(SECOND.exchange(0x1d, 2 << 8 | 1, &[8000], traffic), 8000);
    assert_fails(cpu.cpu_io_megabits_per_second("Q9"), ErrorKind::InvalidArgument);
    assert_fails(cpu.cpu_io_megabits_per_second("P1\0"), ErrorKind::InvalidArgument);

    let refresh = SECOND.exchange(0x16, 0x81, &[0b1101], || cpu.dimm_refresh(0x81));
    assert_eq!((refresh.temperature_range, refresh.is_doubled), (5, true));
    let power = SECOND.exchange(0x17, 0x81, &[4000 << 17 | 7 << 8 | 0x81], || cpu.dimm_power(0x81));
    assert_eq!((power.power, power.address), (watts(4), 0x81));
    assert_eq!(power.age, Nanoseconds::new(7_000_000));
    let heat = SECOND.exchange(0x18, 0x81, &[165 << 21 | 0x81], || cpu.dimm_temperature(0x81));
    assert_eq!((heat.celsius, heat.address), (41.25, 0x81));
}

fn sets(cpu: &Processor, core: &Processor) {
    SECOND.gets(0x05, 300_000, || cpu.set_cpu_power_cap(watts(300)));
    SECOND.gets(0x21, 1, || cpu.set_cpu_efficiency(1, Percent::new(0), watts(0)));
    SECOND.gets(0x09, 3000, || cpu.set_cpu_boost_limit(mhz(3000)));
    FIRST.gets(0x08, CORE << 16 | 3100, || core.set_core_boost_limit(mhz(3100)));
    SECOND.gets(0x0d, 2, || cpu.hold_cpu_fabric_state(2));
    SECOND.gets(0x0e, 0, || cpu.release_cpu_fabric_state());
    // The C function's two numbers changed places in 7.13.
    SECOND.gets(0x22, 2 << 8 | 1, || cpu.set_cpu_fabric_states(2, 1));
    SECOND.gets(0x12, 3 << 16 | 2 << 8 | 1, || cpu.set_cpu_io_levels(3, 1, 2));
    SECOND.gets(0x1f, 1 << 8 | 2, || cpu.set_cpu_die_link_widths(1, 2));
    assert_eq!(SECOND.exchange(0x20, 1, &[2], || cpu.set_cpu_pcie_rate(1)), 2);
    let widths = sent_by(|| cpu.set_cpu_xgmi_widths(1, 2).unwrap());
    assert_eq!(widths.last(), Some(&Sent { command: 0x0c, socket: 1, argument: 1 << 8 | 2 }));
}

pub fn an_mi300a_has_its_metrics_and_energy(case: Case) {
    on(case, NO_GPUS, || {
        // Registers are read at their numbers as offsets, so in a file these three overlap. The
        // unit is 2^-16 J, the core has used 16 units more than 768 J, and the socket 3 J.
        for thread in 0..4 {
            registers(thread).write_all_at(&[0, 16, 0, 0, 3, 0, 0, 0, 0, 0], 0xc001_0299).unwrap();
        }
        let mut table = [0; 1404];
        let mut put =
            |offset: usize, bytes: &[u8]| table[offset..][..bytes.len()].copy_from_slice(bytes);
        put(4, &(-5 * 1024 - 512_i32).to_le_bytes());
        put(48, &(550 * 1024 + 256_u32).to_le_bytes());
        put(52, &7_u64.to_le_bytes());
        put(60, &(9000_u64 << 16).to_le_bytes());
        put(1400, &(2100 * 1024_u32).to_le_bytes());
        write("/sys/devices/platform/amd_hsmp/socket1/metrics_bin", table);

        let (cpu, core) = cpu_and_core(&MI300A.start());
        assert_eq!(
            (cpu.cpu_microjoules(), core.core_microjoules()),
            (Ok(3_000_000), Ok(768_000_244))
        );
        assert_eq!(FIRST.exchange(0x23, 0, &[11], || cpu.cpu_metrics_version()), 11);
        let metrics = cpu.cpu_metrics().unwrap();
        let readings = [metrics.socket_celsius, metrics.power_watts, metrics.graphics_megahertz[7]];
        assert_eq!(readings.map(|reading| reading.to_f64()), [-5.5, 550.25, 2100.0]);
        assert_eq!(
            (metrics.firmware_time, metrics.energy.joules()),
            (Nanoseconds::new(70), 9000.0)
        );
    });
}

pub fn no_call_reaches_another_cpu_than_its_own(case: Case) {
    on(case, NO_GPUS, || {
        let smi = GENOA.start();
        let (cpus, core_of_second) = (smi.cpus().unwrap(), smi.cpu_cores().unwrap().remove(3));
        let sent = sent_by(|| {
            assert_fails(core_of_second.core_boost_limit(), ErrorKind::NotSupported);
            assert_fails(core_of_second.set_core_boost_limit(mhz(2000)), ErrorKind::NotSupported);
        });
        assert_eq!(sent, []);

        let xgmi = |cpu: &Processor| cpu.cpu_xgmi_megabits_per_second("G0", TrafficDirection::Read);
        let reached = if case.release == "6.1" { 1 } else { 2 };
        for (socket, cpu) in (0..).zip(&cpus[..reached]) {
            let words = [460 << 20 | 115 << 8 | 25];
            let memory = Mailbox(socket).exchange(0x14, 0, &words, || cpu.cpu_memory_bandwidth());
            assert_eq!((memory.max_gigabytes_per_second, memory.gigabytes_per_second), (460, 115));
            assert_eq!(memory.utilization, Percent::new(25));
            assert_eq!(Mailbox(socket).exchange(0x1e, 16 << 8 | 2, &[900], || xgmi(cpu)), 900);
        }
        for cpu in &cpus[reached..] {
            assert_fails(cpu.cpu_memory_bandwidth(), ErrorKind::NotSupported);
            assert_fails(xgmi(cpu), ErrorKind::NotSupported);
        }
    });
}

pub fn a_command_that_the_firmware_drops_is_an_error(case: Case) {
    const EBUSY: i32 = 16;
    const EREMOTEIO: i32 = 121;
    on(case, NO_GPUS, || {
        let (cpu, _) = cpu_and_core(&GENOA.start());
        // 6.1 has a status for both, which says only that the cause is unknown.
        let busy = if case.release == "6.1" { ErrorKind::Vendor } else { ErrorKind::Busy };
        for (errno, kind) in [(EBUSY, busy), (EREMOTEIO, ErrorKind::Vendor)] {
            [0x04, 0x05, 0x19, 0x1d].into_iter().for_each(|command| refuse(command, errno));
            assert_fails(cpu.cpu_power(), kind);
            assert_fails(cpu.set_cpu_power_cap(watts(300)), kind);
            assert_fails(cpu.active_cpu_clock_limit(), kind);
            assert_fails(cpu.cpu_io_megabits_per_second("P0"), kind);
        }
        answer(0x04, &[123_000]);
        assert_eq!(cpu.cpu_power(), Ok(watts(123)));
    });
}

pub fn the_newest_epyc_has_the_calls_of_7_13(case: Case) {
    on(case, NO_GPUS, || {
        let threads = [0, 1, 4, 5].map(registers);
        let smi = NEWEST.start();
        let (cpu, core) = cpu_and_core(&smi);
        reads_what_7_13_added(&cpu, &core);
        sets_what_7_13_added(&cpu, &core);
        let range = FIRST.exchange(0x1c, 0, &[4000 << 16 | 600], || smi.first_cpu_clock_range());
        assert_eq!((range.min, range.max), (mhz(600), mhz(4000)));

        // The register takes 255ths of the highest frequency, on both of the core's threads.
        core.set_core_clock_floor_by_msr(mhz(800)).unwrap();
        let floors = threads.map(|file| {
            let mut floor = [0];
            file.read_at(&mut floor, 0xc001_02b5).map(|_| floor[0]).unwrap()
        });
        assert_eq!(floors, [0, 51, 0, 51]);

        // This CPU's table has other fields, and the library would copy its start.
        write("/sys/devices/platform/amd_hsmp/socket1/metrics_bin", [1; 4096]);
        assert_fails(cpu.cpu_metrics(), ErrorKind::NotSupported);
    });
}

fn reads_what_7_13_added(cpu: &Processor, core: &Processor) {
    assert_eq!(
        SECOND.exchange(0x3a, READ, &[450_000], || cpu.cpu_and_dimm_power_cap()),
        watts(450)
    );
    assert_eq!(FIRST.exchange(0x34, CORE, &[21_000], || core.cpu_die_power()), watts(21));
    assert!(SECOND.exchange(0x27, READ, &[1], || cpu.has_shared_cpu_rail_limit()));
    assert!(SECOND.exchange(0x28, READ, &[1], || cpu.has_cpu_fabric_sleep()));
    assert!(SECOND.exchange(0x29, READ, &[1], || cpu.has_cpu_package_sleep()));
    assert!(SECOND.exchange(0x2a, READ, &[1], || cpu.has_cpu_core_sleep()));
    assert!(SECOND.exchange(0x35, 0, &[2], || cpu.is_cpu_cooling_abnormal()));
    let states = SECOND.exchange(0x26, READ, &[1 << 8], || cpu.cpu_xgmi_states());
    assert_eq!((states.slowest, states.fastest), (1, 0));
    let commands = SECOND.exchange(0x37, 1, &[7, 8, 9], || cpu.hsmp_commands(true));
    assert_eq!((commands.mask0, commands.mask1, commands.mask2), (7, 8, 9));
    let register = 1 << 23 | 0x2c0 << 12 | 0xa << 8 | 0x87;
    let read = || cpu.dimm_register(0x87, 0xa, 0x2c0, true);
    assert_eq!(SECOND.exchange(0x33, register, &[0xfeed], read), 0xfeed);

    for (rail, argument) in [(None, 0), (Some(3), 3 << 1 | 1)] {
        let heat =
            SECOND.exchange(0x36, argument, &[3 << 28 | 58], || cpu.cpu_rail_temperature(rail));
        assert_eq!((heat.rail, heat.temperature), (3, Millicelsius::from_celsius(58)));
    }
    let (set, effective, first_core) = (2 << 30, 3 << 30, 16 << 16);
    let floors = [
        FIRST.exchange(0x38, set | CORE << 16, &[900], || core.core_clock_floor()),
        FIRST.exchange(0x38, effective | CORE << 16, &[900], || core.effective_core_clock_floor()),
        SECOND.exchange(0x38, set | first_core, &[900], || cpu.cpu_clock_floor()),
        SECOND.exchange(0x38, effective | first_core, &[900], || cpu.effective_cpu_clock_floor()),
    ];
    assert_eq!(floors, [mhz(900); 4]);
}

fn sets_what_7_13_added(cpu: &Processor, core: &Processor) {
    SECOND.gets(0x3a, 420_000, || cpu.set_cpu_and_dimm_power_cap(watts(420)));
    SECOND.gets(0x27, 1, || cpu.set_shared_cpu_rail_limit(true));
    SECOND.gets(0x28, 1, || cpu.set_cpu_fabric_sleep(true));
    SECOND.gets(0x29, 1, || cpu.set_cpu_package_sleep(true));
    SECOND.gets(0x2a, 1, || cpu.set_cpu_core_sleep(true));
    SECOND.gets(0x26, 1 << 8, || cpu.set_cpu_xgmi_states(1, 0));
    FIRST.gets(0x38, CORE << 16 | 1200, || core.set_core_clock_floor(mhz(1200)));
    SECOND.gets(0x38, 1 << 30 | 1300, || cpu.set_cpu_clock_floor(mhz(1300)));
    let register = 0x11 << 24 | 0x2c0 << 12 | 0xa << 8 | 0x87;
    SECOND.gets(0x39, register, || cpu.set_dimm_register(0x87, 0xa, 0x2c0, false, 0x11));
}
