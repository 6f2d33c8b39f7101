//! Bytes, lengths that go in, shared counts and maximum lengths.

use std::fmt::Debug;

use shapes::{Error, ErrorKind, Rails, Shapes};

#[track_caller]
fn is_rejected(outcome: Result<impl Debug, Error>) {
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::InvalidArgument);
}

pub fn check(shapes: &Shapes) {
    assert_eq!((shapes.flash(&[1, 0, 255]), shapes.flash(&[])), (Ok(256), Ok(0)));
    assert_eq!(shapes.checksum(b"\0\xff"), Ok(255));
    assert_eq!((shapes.read(100), shapes.read(2)), (Ok(b"a\0c".into()), Ok(b"a\0".into())));
    is_rejected(shapes.read(usize::MAX));
    assert_eq!(shapes.dump(), Ok(vec![0xee; 40]));
    assert_eq!(shapes.mask(3), Ok(vec![1, 2, 4]));

    // A part of the list must not pass for the whole.
    assert_eq!(shapes.ids(2), Ok(vec![10, 11]));
    assert_eq!(shapes.ids(5).unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(shapes.slots(), Ok(Vec::from_iter(0..10)));

    assert_eq!(shapes.pids(), Ok(vec![51, 52]));
    assert_eq!(shapes.lanes(), Ok(Vec::from_iter(0..250)));
    let bad = shapes.bad_pages().unwrap();
    assert_eq!(bad.pages, Vec::from_iter(0..3000));
    assert_eq!(bad.times, Vec::from_iter((0..6000).step_by(2)));

    assert_eq!(shapes.dot(&[2, 3], &[4, -5]), Ok(vec![8, -15]));
    is_rejected(shapes.dot(&[2, 3], &[4]));
    assert_eq!(shapes.set_rails(&Rails::new(vec![1, 2], vec![3, 4])), Ok(()));
    is_rejected(shapes.set_rails(&Rails::new(vec![1, 2, 3], vec![3, 4])));
    assert_eq!(shapes.set_key(&[1, 2, 3, 4]), Ok(10));
    is_rejected(shapes.set_key(&[1, 2, 3]));

    assert_eq!(shapes.watch("four", &[1, 2, 3]), Ok(()));
    is_rejected(shapes.watch("fiver", &[]));
    is_rejected(shapes.watch("", &[1, 2, 3, 4]));
    assert_eq!(shapes.model().unwrap(), "fifteen letters");
}
