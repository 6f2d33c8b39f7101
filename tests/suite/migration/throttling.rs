//! Throttle reasons as named flags.

use rocm_smi::{Metrics, ThrottleReasons};

#[test]
fn reasons_come_from_the_bits_that_all_chips_share() {
    let mut metrics = Metrics::default();
    metrics.throttle_status = Some(1);
    assert_eq!(metrics.throttle_reasons(), None);

    metrics.indep_throttle_status = Some(1 << 36 | 1 << 16 | 1 << 8);
    let reasons = metrics.throttle_reasons().unwrap();
    assert_eq!(format!("{reasons:?}"), "ThrottleReasons(TDC_GFX | TEMP_HOTSPOT | 0x100)");
    let json = serde_json::to_string(&reasons).unwrap();
    assert_eq!(serde_json::from_str::<ThrottleReasons>(&json).unwrap(), reasons);
}

#[test]
fn each_of_the_drivers_bits_has_one_name() {
    assert_eq!(ThrottleReasons::all().bits(), 0x0300_ffff_00ff_00ff);
    assert_eq!(ThrottleReasons::all().iter_names().count(), 34);
}
