//! Where the library is looked for. This changes System32, so it is one test in its own program.
#![cfg(windows)]

use std::path::{Path, PathBuf};
use std::{env, fs};

use adl_tests::NEW_DRIVER;
use amd_adl::units::{Bytes, Microwatts, Percent};
use amd_adl::{Adl, ErrorKind};
use bindsmith_probe::{PowerKind, Probe, Source};

const NAME: &str = "atiadlxx.dll";

fn is_wine() -> bool {
    // SAFETY: every process has this library loaded, and the symbol is not called.
    unsafe {
        libloading::Library::new("ntdll.dll").unwrap().get::<fn()>(b"wine_get_version").is_ok()
    }
}

#[test]
#[ignore = "writes to Wine's System32: run `cargo xtask test --windows`"]
fn only_system32_is_searched_and_the_probe_reads_through_it() {
    assert!(is_wine(), "this would replace the driver's own library");
    let installed = Path::new(&env::var_os("SystemRoot").unwrap()).join("System32").join(NAME);
    _ = fs::remove_file(&installed);

    let elsewhere = env::temp_dir().join("planted");
    fs::create_dir_all(&elsewhere).unwrap();
    let planted: [PathBuf; 2] =
        [elsewhere.join(NAME), env::current_exe().unwrap().with_file_name(NAME)];
    planted.iter().for_each(|file| fs::write(file, NEW_DRIVER).unwrap());
    env::set_current_dir(&elsewhere).unwrap();
    // SAFETY: Windows locks its environment.
    unsafe {
        env::set_var("PATH", &elsewhere);
        env::set_var("BINDSMITH_ADL_LIBRARY", &planted[0]);
    }
    let error = Adl::init().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoLibrary);
    assert!(error.to_string().contains(NAME), "{error}");
    planted.iter().for_each(|file| fs::remove_file(file).unwrap());

    fs::write(&installed, NEW_DRIVER).unwrap();
    let probe = Probe::discover().unwrap();
    let [new, old] = probe.gpus() else { panic!("{probe:?}") };
    assert_eq!(
        (new.source(), new.name(), new.driver()),
        (Source::Adl, Some("Double RX 7900"), Some("24.30"))
    );
    let (new, old) = (new.sample(), old.sample());
    let power = [new.power, old.power]
        .map(|power| power.map(|reading| (reading.kind, reading.value)).unwrap());
    let watts = Microwatts::from_watts;
    assert_eq!(power, [(PowerKind::Board, watts(310)), (PowerKind::Asic, watts(35))]);
    assert_eq!((new.utilization, old.utilization), (Some(Percent::new(97)), None));
    assert_eq!((new.memory_used, new.power_limit), (Some(Bytes::new(4500 << 20)), None));
}
