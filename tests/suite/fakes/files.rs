//! The files of recordings: what they hold, and what is said of a bad one.

use std::fs;

use bindsmith_tests::{repository, scratch, write};
use rocm_smi::fake::{Fake, Recorder};
use rocm_smi::units::Percent;
use rocm_smi::{ClockType, Energy, Error, ErrorKind, RocmSmi};

use super::{Outcome, assert_fails};

const SMALL: &str = r#"{
  "format": 1,
  "crate": "rocm-smi",
  "note": "",
  "release": ["6.1","after 6.1","6.2"],
  "calls": [
    {"on":"RocmSmi","call":"device_count","gives":1},
    {"on":"Device 0","call":"busy_percent","gives":5,"times":2},
    {"on":"Device 0","call":"busy_percent","fails":{"kind":"Busy","message":"reset","function":"f","status":16,"vendor_message":null}},
    {"on":"Device 0","call":"busy_percent","gives":7},
    {"on":"Device 0","call":"set_clock_levels","with":["Mem",3],"gives":null}
  ]
}
"#;

#[test]
fn outcomes_come_in_their_order_and_are_recorded_as_they_came() -> Outcome {
    let (fake, recorder) = (Fake::from_recording(SMALL)?, Recorder::new());
    let smi = recorder.record(&RocmSmi::from_fake(&fake));
    assert_eq!(smi.release().to_string(), "6.1 to 6.2");
    let gpu = smi.device(0)?;
    let read = || {
        gpu.busy_percent().map(Percent::get).map_err(|error| (error.to_string(), error.status()))
    };
    assert_eq!(
        [read(), read(), read(), read()],
        [Ok(5), Ok(5), Err(("f: reset".into(), Some(16))), Ok(7)]
    );
    gpu.set_clock_levels(ClockType::Mem, 3)?;
    assert_eq!(recorder.text()?, SMALL);

    assert_eq!(read(), Ok(7));
    assert_fails(gpu.set_clock_levels(ClockType::Mem, 1), ErrorKind::NotSupported, "no answer");
    fake.device(0).on_busy_percent(|| Ok(Percent::new(1)));
    assert_eq!(read(), Ok(1));
    Ok(())
}

#[test]
fn a_file_as_editors_save_it_is_the_same_recording() -> Outcome {
    let folder = scratch();
    let pretty = format!("{:#}", serde_json::from_str::<serde_json::Value>(SMALL).unwrap());
    for text in [format!("\u{feff}{SMALL}"), SMALL.replace('\n', "\r\n"), pretty] {
        write(folder.path().join("a.json"), text);
        let smi = RocmSmi::from_fake(&Fake::load(folder.path().join("a.json"))?);
        smi.device(0)?.set_clock_levels(ClockType::Mem, 3)?;
    }
    write(folder.path().join("a.json"), [0xff, 0xfe, b'{', 0]);
    assert_fails(Fake::load(folder.path().join("a.json")), ErrorKind::InvalidData, "UTF-8");
    assert_fails(Fake::load(folder.path().join("b.json")), ErrorKind::NotFound, "b.json");
    assert_fails(
        Recorder::new().save(folder.path().join("c/d.json")),
        ErrorKind::NotFound,
        "cannot write",
    );
    Ok(())
}

#[test]
fn a_damaged_or_foreign_recording_says_what_is_wrong() {
    let faults = [
        (
            r#""format": 1"#,
            r#""format": 2"#,
            "has format 2, and this version of rocm-smi reads format 1",
        ),
        (r#""format": 1,"#, "", "no recording"),
        ("rocm-smi", "amd-smi", r#"made with the crate "amd-smi""#),
        ("after 6.1", "after 99", "does not know"),
        (r#"["6.1","after 6.1","6.2"]"#, "[]", "does not know"),
        (r#""note""#, r#""notes""#, "unknown field `notes`"),
        (
            "set_clock_levels",
            "set_clocks",
            r#"call 5, "set_clocks" on "Device 0": this version of rocm-smi has no such method"#,
        ),
        (r#""RocmSmi""#, r#""RocmSmi 1""#, "no such method"),
        ("Device 0", "Device", "no such method"),
        ("Device 0", "Device 4294967296", "too high"),
        (r#""Mem""#, r#""Memory""#, "in `with`, unknown variant `Memory`"),
        (",3]", "]", "takes 2 inputs"),
        (r#""gives":7"#, r#""gives":"7""#, "call 4"),
        (r#","gives":7"#, "", "either `gives` or `fails`"),
        (r#""times":2"#, r#""times":0"#, "line 8"),
        (r#""Busy""#, r#""Bored""#, "line 9"),
    ];
    for (old, new, message) in faults {
        assert!(SMALL.contains(old), "{old}");
        assert_fails(
            Fake::from_recording(&SMALL.replace(old, new)),
            ErrorKind::InvalidData,
            message,
        );
    }
    for length in 0..SMALL.trim_end().len() {
        assert_fails(Fake::from_recording(&SMALL[..length]), ErrorKind::InvalidData, "damaged");
    }
}

#[test]
fn what_is_left_out_is_not_in_the_file() -> Outcome {
    let recorder = amd_smi::fake::Recorder::new();
    let gpu = recorder
        .record(&amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node()))
        .device(0)?;
    let (uuid, asic) = (gpu.uuid()?, gpu.asic_info()?);
    assert!(gpu.fan_rpm(9).is_err() && recorder.text()?.contains(&uuid));
    ["uuid", "asic_info.serial_number"]
        .into_iter()
        .try_for_each(|name| recorder.leave_out(name))?;
    recorder.leave_out_unsupported();
    let text = recorder.text()?;
    assert!(
        ![&uuid, asic.serial_number.as_deref().unwrap(), "fan_rpm"]
            .iter()
            .any(|gone| text.contains(gone))
    );
    let replayed = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::from_recording(&text)?)
        .device(0)?
        .asic_info()?;
    assert_eq!((replayed.serial_number, replayed.market_name), (None, asic.market_name));
    assert_fails(recorder.leave_out("uid"), ErrorKind::InvalidArgument, "no method");
    assert_fails(
        recorder.leave_out("asic_info.serial").and_then(|()| recorder.text()),
        ErrorKind::InvalidArgument,
        "no field",
    );
    Ok(())
}

#[test]
fn a_result_that_json_cannot_hold_is_replayed_as_an_error() -> Outcome {
    let (fake, recorder, mut energy) = (Fake::new(), Recorder::new(), Energy::default());
    energy.resolution = f32::NAN;
    fake.add_device().on_energy(move || Ok(energy.clone()));
    recorder.record(&RocmSmi::from_fake(&fake)).device(0)?.energy()?;
    let replayed = RocmSmi::from_fake(&Fake::from_recording(&recorder.text()?)?);
    assert_fails(replayed.device(0)?.energy(), ErrorKind::InvalidData, "could not be recorded");
    Ok(())
}

#[test]
fn no_handle_can_be_forged_from_text() {
    assert!(serde_json::from_str::<amd_smi::Processor>(r#""Processor 1""#).is_err());
}

/// These files were written by the first version that had recordings, and are never edited.
#[test]
fn recordings_of_format_1_open_whole() -> Result<(), Error> {
    let file = |name| repository().join(format!("tests/recordings/format-1/{name}.json"));
    assert_eq!(fs::read_dir(file("any").parent().unwrap()).unwrap().count(), 5);
    assert_eq!(RocmSmi::from_fake(&Fake::load(file("rocm-smi"))?).device_count()?, 2);
    assert_eq!(
        amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::load(file("amd-smi"))?).sockets()?.len(),
        2
    );
    assert_eq!(
        amd_adl::Adl::from_fake(&amd_adl::fake::Fake::load(file("amd-adl"))?).gpus()?.len(),
        2
    );
    let rdc = rocm_rdc::Rdc::from_fake(&rocm_rdc::fake::Fake::load(file("rocm-rdc"))?);
    assert_eq!(rdc.start_embedded(rocm_rdc::Mode::Manual)?.gpus()?, [0, 1]);
    let smctrl = smctrl::Smctrl::from_fake(&smctrl::fake::Fake::load(file("smctrl"))?);
    assert!(smctrl.tpc_count_cuda(smctrl::CudaDevice(0))? > 0);
    Ok(())
}

#[test]
fn an_unsupported_call_stays_in_the_file_if_the_fake_would_answer_it() -> Outcome {
    use amd_smi::{AmdSmi, fake};
    let (machine, recorder) = (fake::Fake::new(), fake::Recorder::new());
    let refusal = || Error::new(ErrorKind::NotSupported, "none here");
    machine.on_cpus(move || Err(refusal())).on_sockets(move || Err(refusal()));
    let smi = recorder.record(&AmdSmi::from_fake(&machine));
    assert!(smi.cpus().is_err() && smi.sockets().is_err());
    recorder.leave_out_unsupported();
    let replayed = AmdSmi::from_fake(&fake::Fake::from_recording(&recorder.text()?)?);
    assert_eq!((replayed.cpus(), replayed.sockets()), (Err(refusal()), Err(refusal())));
    Ok(())
}
