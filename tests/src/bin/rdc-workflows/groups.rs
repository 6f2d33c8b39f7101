use std::any::Any;
use std::time::Duration;

use rocm_rdc::{ErrorKind, Field, RdcSession};

use crate::{MILLISECOND, MINUTE, Outcome, assert_fails, embedded, remote};

#[track_caller]
fn assert_has_no_groups(rdc: &RdcSession) {
    assert_eq!((rdc.gpu_groups(), rdc.field_groups()), (Ok(vec![]), Ok(vec![])));
}

pub fn values_clean_up_in_any_order() -> Outcome {
    let rdc = embedded()?;
    for turn in 0..8 {
        let gpus = rdc.create_gpu_group("gpus", &[1, 0, 1])?;
        let fields = rdc.create_field_group("fields", &[Field::GpuTemp])?;
        assert_eq!((gpus.info()?.gpus, fields.info()?.fields), (vec![1, 0], vec![Field::GpuTemp]));
        assert_eq!(rdc.gpu_groups()?, std::slice::from_ref(&gpus));
        let watch = gpus.watch(&fields, MILLISECOND, MINUTE, 10)?;
        assert_fails(gpus.watch(&fields, MILLISECOND, MINUTE, 10), ErrorKind::Conflict, "CONFLICT");
        let job = gpus.start_job("job", MILLISECOND)?;
        let mut values: [Box<dyn Any>; 4] =
            [Box::new(gpus), Box::new(fields), Box::new(watch), Box::new(job)];
        values.rotate_left(turn % 4);
        if turn >= 4 {
            values.reverse();
        }
        drop(values);
        assert_has_no_groups(&rdc);
    }
    Ok(())
}

pub fn ensuring_reuses_replaces_or_creates() -> Outcome {
    let rdc = embedded()?;
    let (gpus, fields) = (rdc.ensure_gpu_group("é", &[0, 1])?, &[Field::GpuTemp, Field::GpuUtil]);
    let again = rdc.ensure_gpu_group("é", &[1, 0])?;
    assert_eq!((gpus.created, again.created, &again.group), (true, false, &gpus.group));
    let first = rdc.ensure_field_group("é", fields)?;
    assert!(first.created && !rdc.ensure_field_group("é", fields)?.created);

    // Replacing a group ends its watch first, and a request that fails costs no group.
    let _watch = gpus.group.watch(&first.group, MILLISECOND, MINUTE, 10)?;
    assert_fails(rdc.ensure_gpu_group("é", &[7]), ErrorKind::NotFound, "rdc_group_gpu_add");
    assert_eq!(gpus.group.info()?.gpus, [0, 1]);
    let (one, heat) =
        (rdc.ensure_gpu_group("é", &[1])?, rdc.ensure_field_group("é", &fields[..1])?);
    assert!(one.created && heat.created);
    assert_eq!((rdc.gpu_groups()?, rdc.field_groups()?), (vec![one.group], vec![heat.group]));
    assert_fails(gpus.group.info(), ErrorKind::NotFound, "destroyed");
    Ok(())
}

pub fn detached_values_stay_in_the_daemon() -> Outcome {
    {
        let rdc = remote()?;
        let fields = rdc.create_field_group("kept", &[Field::PowerUsage])?;
        rdc.create_gpu_group("kept", &[1])?.watch(&fields, MILLISECOND, MINUTE, 10)?.detach();
    }
    let rdc = remote()?;
    drop((rdc.gpu_groups()?, rdc.field_groups()?));
    let (gpus, fields) = (
        rdc.ensure_gpu_group("kept", &[1])?,
        rdc.ensure_field_group("kept", &[Field::PowerUsage])?,
    );
    assert!(!gpus.created && !fields.created);
    assert_fails(gpus.group.watch(&fields.group, MILLISECOND, MINUTE, 10), ErrorKind::Conflict, "");
    fields.group.destroy()?;
    gpus.group.destroy()?;
    assert_has_no_groups(&rdc);
    Ok(())
}

pub fn bad_requests_leave_nothing_behind() -> Outcome {
    let (rdc, invalid) = (embedded()?, ErrorKind::InvalidArgument);
    assert_fails(rdc.create_gpu_group(&"é".repeat(128), &[0]), invalid, "255");
    assert_fails(rdc.create_field_group("a\0b", &[]), invalid, "NUL");
    assert_fails(rdc.create_gpu_group("g", &[0, 2]), ErrorKind::NotFound, "");
    assert_fails(
        rdc.create_field_group("f", &[Field::GpuTemp; 129]),
        ErrorKind::Vendor,
        "MAX_LIMIT",
    );
    assert_has_no_groups(&rdc);

    let gpus = rdc.create_gpu_group("g", &[0])?;
    let (own, foreign) =
        (rdc.create_field_group("f", &[])?, embedded()?.create_field_group("f", &[])?);
    assert_fails(gpus.watch(&foreign, MILLISECOND, MINUTE, 1), invalid, "different sessions");
    assert_fails(gpus.watch(&own, MILLISECOND, MINUTE, 0), invalid, "zero");
    assert_fails(gpus.watch(&own, MILLISECOND, Duration::ZERO, 1), invalid, "zero");
    Ok(())
}
