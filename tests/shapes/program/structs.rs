//! Pointer fields, version stamps, queries, tags and structs by value.

use shapes::units::{Percent, Rpm};
use shapes::{
    ErrorKind, FieldId, FieldQuery, FieldValue, Last, ListQuery, Measured, Point, Port, Request,
    SampleValue, Shapes, Speed, SpeedUnit, SpeedValue,
};

pub fn check(shapes: &Shapes) {
    pointer_fields(shapes);
    stamps(shapes);
    queries(shapes);
    tags(shapes);
    let mirrored = shapes.mirror(10, &Point::new(1, 2)).unwrap();
    assert_eq!((mirrored.x, mirrored.y), (12, 1));
}

fn pointer_fields(shapes: &Shapes) {
    let ids = |mode| shapes.list(&ListQuery::new(mode)).map(|list| list.ids);
    assert_eq!(ids(0), Ok(Vec::new()));
    // The count comes with success, or with "too short", or is left alone by the second call.
    for mode in 1..=3 {
        assert_eq!(ids(mode), Ok(Vec::from_iter(0..20)), "{mode}");
    }
    // The rule says that the array is the wrapper's, so another one is not trusted.
    assert_eq!(ids(4).unwrap_err().kind(), ErrorKind::InvalidData);

    let lent = shapes.lent().unwrap();
    assert_eq!((lent.ids, lent.label.as_deref()), (vec![4, 5, 6], Some("lent")));
    assert_eq!(shapes.given().unwrap().ids, [0, 8]);
    assert_eq!(shapes.batch().unwrap().events, [70; 4]);

    let submit = |name: &str, data| shapes.submit(&Request::new(name.into(), data));
    assert_eq!(submit("ab", vec![1, 0, 3]), Ok(204));
    assert_eq!(submit("a", vec![0; 256]).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(submit("\0", Vec::new()).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

/// The double aborts on an element that lacks its release's version.
fn stamps(shapes: &Shapes) {
    let ports = vec![Port::new(4), Port::new(8)];
    assert_eq!(shapes.set_ports(&ports), Ok(()));
    assert_eq!((shapes.ports(), shapes.port_pair()), (Ok(ports.clone()), Ok(ports)));
}

fn queries(shapes: &Shapes) {
    let asked = [(FieldId::Power, 2), (FieldId::Noise, 0), (FieldId::Clock, 7)];
    let asked = asked.map(|(id, scope)| FieldQuery::new(id, scope));
    let answers = shapes.fields(&asked).unwrap().into_iter();
    let answers =
        answers.map(|answer| answer.map(|field| field.value).map_err(|error| error.kind()));
    let expected =
        [Ok(FieldValue::Real(2.5)), Err(ErrorKind::NotSupported), Ok(FieldValue::Whole(1207))];
    assert_eq!(Vec::from_iter(answers), expected);
    assert_eq!(shapes.field(&asked[2]).unwrap().id, FieldId::Clock);
    assert_eq!(shapes.field(&asked[1]).unwrap_err().status(), Some(3));
    assert_eq!(shapes.field_number(FieldId::Power), Ok(250));
    assert_eq!(shapes.bump(41), Ok(42));
}

fn tags(shapes: &Shapes) {
    let sample = |is_real| shapes.samples(is_real).unwrap().remove(0).value;
    assert_eq!([sample(true), sample(false)], [SampleValue::Real(2.5), SampleValue::Whole(-3)]);
    assert_eq!(shapes.last_value(true), Ok(Last::Real(2.5)));

    let unknown = shapes.speed().unwrap();
    assert_eq!(unknown.value, SpeedValue::Unrecognized(SpeedUnit::Steps));
    assert_eq!(shapes.set_speed(&unknown).unwrap_err().kind(), ErrorKind::InvalidArgument);
    for value in [SpeedValue::Percent(Percent::new(40)), SpeedValue::Rpm(Rpm::new(1500))] {
        shapes.set_speed(&Speed::new(value.clone())).unwrap();
        assert_eq!(shapes.speed().unwrap().value, value);
    }
    assert_eq!(shapes.speed_in(SpeedUnit::Rpm), Ok(Measured::Rpm(Rpm::new(1800))));
    assert_eq!(shapes.speed_in(SpeedUnit::Steps), Ok(Measured::Steps(3)));
}
