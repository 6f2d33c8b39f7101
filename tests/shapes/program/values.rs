//! Units, markers and paths.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use shapes::units::Microwatts;
use shapes::{ErrorKind, Gauge, Shapes};

pub fn check(shapes: &Shapes) {
    // `unit` and `missing` beside `output_field`.
    assert_eq!(shapes.power(), Ok(Microwatts::from_watts(250)));
    assert_eq!(shapes.powers(), Ok(vec![Some(Microwatts::from_watts(30)), None]));

    // `missing` on floats. An `f32` holds its marker rounded, as C converts it.
    assert_eq!(shapes.load(1), Ok(0.5));
    assert_eq!(shapes.load(0).unwrap_err().kind(), ErrorKind::NotSupported);
    let read = shapes.gauge().unwrap();
    assert_eq!((read.ratio, read.loads), (None, vec![Some(0.25), None, Some(-1.0)]));
    let mut written = Gauge::new(Vec::new());
    assert_eq!(shapes.set_gauge(&written), Ok(2_147_483_648.0));
    written.ratio = Some(1.5);
    assert_eq!(shapes.set_gauge(&written), Ok(1.5));
    written.ratio = Some(2_147_483_648.0);
    assert_eq!(shapes.set_gauge(&written).unwrap_err().kind(), ErrorKind::InvalidArgument);

    // `missing = "blank"` on a string buffer.
    assert_eq!(shapes.vendor(1).unwrap(), "acme");
    assert_eq!(shapes.vendor(0).unwrap_err().kind(), ErrorKind::NotSupported);

    // `path`: each has a type parameter of its own, and need not be UTF-8.
    assert_eq!(shapes.is_same_file::<&str, PathBuf>("/a", "/a".into()), Ok(true));
    let [one, other] = [b"/\xff", b"/\xfe"].map(|bytes| Path::new(OsStr::from_bytes(bytes)));
    assert_eq!(
        (shapes.is_same_file(one, one), shapes.is_same_file(one, other)),
        (Ok(true), Ok(false))
    );
    assert_eq!(shapes.is_same_file("/a\0b", "/a").unwrap_err().kind(), ErrorKind::InvalidArgument);
}
