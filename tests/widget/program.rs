//! Uses the safe crate that `init` and `suggest` draft, with no rule written by hand.

use widget::fake::{Fake, Recorder};
use widget::{Error, ErrorKind, Unit, Widget};

fn main() -> Result<(), Error> {
    let recorder = Recorder::new();
    check(&recorder.record(&Widget::init()?))?;
    check(&Widget::from_fake(&Fake::from_recording(&recorder.text()?)?))?;

    let fake = Fake::new();
    let device = fake.new_device().on_device_name(|| Ok("Made up".into())).handle();
    fake.on_open_device(move |_| Ok(device.clone()));
    let library = Widget::from_fake(&fake);
    assert_eq!(library.open_device(7)?.device_name()?, "Made up");
    assert!(library.count().unwrap_err().is_not_supported());
    Ok(())
}

fn check(library: &Widget) -> Result<(), Error> {
    assert_eq!((library.count()?, library.uptime()?), (1, -5));
    assert_eq!(library.memory()?.used, 5);
    library.set_limit(&widget::Limit::new(9, library.memory()?))?;
    let device = library.open_device(0)?;
    assert_eq!(device.device_name()?, "Widget");
    let signature = device.device_signature()?;
    assert_eq!((signature.unit, signature.words), (Unit::Rpm, vec![3, 4]));
    let error = library.open_device(1).unwrap_err();
    assert!(error.kind() == ErrorKind::NotSupported && error.to_string().contains("no such widget"));
    Ok(())
}
