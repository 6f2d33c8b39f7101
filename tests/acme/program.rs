//! Uses each shape. Its arguments are the library, its release, and the width that it gives.

use acme::units::{Bytes, Millicelsius};
use acme::*;

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = std::env::args().collect();
    let (is_old, width) = (arguments[2] == "1.0", arguments[3].parse().unwrap());
    let library = unsafe { sys::Library::open(&arguments[1]) }?;
    let acme = Acme::from_library(&library)?;
    assert_eq!(acme.release().candidates(), [&arguments[2]]);

    structs(&acme, is_old)?;
    arrays_and_strings(&acme, is_old)?;
    assert_eq!(acme.read(ReadingKind::Count)?.value, Measurement::Count(-5));
    assert_eq!(acme.read(ReadingKind::Ratio)?.value, Measurement::Ratio(0.25));
    assert_eq!(acme.read(ReadingKind::Label)?.value, Measurement::Label("warm".into()));
    let unknown = Measurement::Unrecognized(ReadingKind::Unrecognized(9));
    assert_eq!(acme.read(ReadingKind::Count)?.value, unknown);

    assert_eq!(acme.set_modes(Modes::QUIET)?, if is_old { 1 } else { 4 });
    assert_eq!(acme.modes()?, Modes::QUIET | Modes::from_bits_retain(64));
    let cold = acme.set_modes(Modes::COLD).map_err(|error| error.kind());
    assert_eq!(cold, if is_old { Err(ErrorKind::NotInRelease) } else { Ok(2) });

    assert_eq!(acme.heat()?, Millicelsius::new(41_000));
    assert_eq!(acme.age()?, if is_old { 1 } else { 1 << 40 });
    assert_eq!(acme.width()?, width);
    assert_eq!((acme.motto()?, acme.half(3.0)?, acme.touch()?), ("motto".into(), 1.5, ()));

    // A raw method has one signature, and so takes the ELF version that has it.
    let (old, mut narrow): (sys::v1_0::Library, _) = (library.cast(), 0);
    unsafe { old.acme_width(&mut narrow) }?;
    assert_eq!(narrow, 16);
    assert_eq!((sys::ACME_ALL, sys::ACME_NAME, sys::ACME_SCALE), (u64::MAX, c"acme", 0.5_f32));
    let mut switches = sys::acme_switches_t::default();
    switches.set_trim(-9);
    assert_eq!((switches.trim(), switches.is_on()), (-9, 0));
    Ok(())
}

fn is_invalid<T>(outcome: Result<T, Error>) -> bool {
    outcome
        .is_err_and(|error| error.kind() == ErrorKind::InvalidArgument && error.status().is_none())
}

fn structs(acme: &Acme, is_old: bool) -> Result<(), Error> {
    let switches = Switches::new(1, -9, ReadingKind::Label);
    let config = Config::new("seven77".into(), Bytes::new(3072), switches, vec![500, 600]);
    acme.configure(&config)?;
    let mut stored = config.clone();
    stored.gain = (!is_old).then_some(0.0);
    assert_eq!(acme.config()?, stored);

    let with = |change: fn(&mut Config)| {
        let mut config = config.clone();
        change(&mut config);
        acme.configure(&config)
    };
    assert!(is_invalid(with(|config| config.label.push('8'))));
    assert!(is_invalid(with(|config| config.steps = vec![0; 5])));
    assert!(is_invalid(with(|config| config.switches.trim = 16)));
    assert!(is_invalid(with(|config| config.limit = Bytes::new(1000))));
    assert_eq!(with(|config| config.switches.is_on = 0).unwrap_err().status(), Some(-1));
    let gain = with(|config| config.gain = Some(1.5)).and_then(|()| acme.config());
    let gain = gain.map(|config| config.gain).map_err(|error| error.kind());
    assert_eq!(gain, if is_old { Err(ErrorKind::NotInRelease) } else { Ok(Some(1.5)) });
    Ok(())
}

fn arrays_and_strings(acme: &Acme, is_old: bool) -> Result<(), Error> {
    assert_eq!(acme.length(&"é".repeat(20_000))?, 40_000);
    assert!(is_invalid(acme.length("a\0b")));
    assert_eq!((acme.sum(&[1, -5, i32::MAX])?, acme.sum(&[])?), (2_147_483_643, 0));
    assert!(is_invalid(acme.sum(&[0; 256])));
    assert_eq!(acme.doubled(&[1, 2, 30])?, [2, 4, 60]);
    assert_eq!(acme.corners()?, [0, 0, 7]);
    assert_eq!(acme.ports()?, if is_old { vec![80, 443] } else { vec![80, 443, 0, 0] });
    Ok(())
}
