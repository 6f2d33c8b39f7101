use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rocm_rdc::{
    Action, Error, ErrorKind, Field, FieldValue, Limit, Mode, Policy, Rdc, RdcSession, Unit, Watch,
};

use crate::{
    MILLISECOND, MINUTE, Outcome, assert_fails, assert_refused, embedded, eventually, is_release,
    is_since, remote,
};

pub fn watch(rdc: &RdcSession, fields: &[Field], period: Duration) -> Result<Watch, Error> {
    let fields = rdc.create_field_group("fields", fields)?;
    rdc.create_gpu_group("gpus", &rdc.gpus()?)?.watch(&fields, period, 10 * MINUTE, 10_000)
}

pub fn fields_are_read_with_their_types() -> Outcome {
    let expected = [
        (Field::DevName, FieldValue::String("Simulated Accelerator A".into()), None),
        (Field::GpuTemp, FieldValue::Integer(45_000), Some(Unit::Millicelsius)),
        (Field::PowerUsage, FieldValue::Integer(187_000_000), Some(Unit::Microwatts)),
        (Field::GpuClock, FieldValue::Integer(1_200_000_000), Some(Unit::Hertz)),
        (Field::GpuMemoryTotal, FieldValue::Integer(68_719_476_736), Some(Unit::Bytes)),
        (Field::EccCorrectTotal, FieldValue::Integer(5_000_000_023), Some(Unit::Count)),
    ];
    let (rdc, before) = (embedded()?, SystemTime::now() - MILLISECOND);
    let _watch = watch(&rdc, &expected.each_ref().map(|(field, ..)| *field), MILLISECOND)?;
    assert_fails(rdc.latest(0, Field::GpuTemp), ErrorKind::NotFound, "");
    rdc.update()?;
    for (field, value, unit) in expected {
        let sample = rdc.latest(0, field)?;
        assert_eq!((sample.field, sample.value, field.unit()), (field, value, unit));
        assert!((before..=SystemTime::now()).contains(&sample.time));
    }
    Ok(())
}

pub fn fields_are_translated_by_name() -> Outcome {
    for field in Field::all() {
        assert_eq!(field.to_string().parse(), Ok(field));
    }
    assert_eq!(["gpu_temp", "RDC_FI_GPU_TEMP"].map(str::parse), [const { Ok(Field::GpuTemp) }; 2]);
    assert_fails("gpu_tmep".parse::<Field>(), ErrorKind::InvalidArgument, "gpu_tmep");

    let (library, rdc) = (Rdc::init()?, embedded()?);
    let is_old = is_release(&["5.0", "5.5", "6.1"]);
    let label = if is_old { "ECC_SDMA_SEC" } else { "ECC_SDMA_CE" };
    assert_eq!(library.label(Field::EccSdmaCe)?.as_deref(), Some(label));
    // Its number is a profiler field's up to 6.1.
    let xgmi = rdc.create_field_group("xgmi", &[Field::Xgmi0ReadKb]);
    if is_old {
        assert_fails(xgmi, ErrorKind::NotInRelease, "Xgmi0ReadKb");
    } else {
        assert_eq!(xgmi?.info()?.fields, [Field::Xgmi0ReadKb]);
    }
    if is_release(&["6.3"]) {
        assert_refused(rdc.create_field_group("renumbered", &[Field::ProfActiveCycles]));
    }
    Ok(())
}

pub fn history_ends_even_where_the_cursor_stalls() -> Outcome {
    let rdc = embedded()?;
    let _watch = watch(&rdc, &[Field::GpuCount], Duration::ZERO)?;
    assert_eq!(rdc.history(0, Field::GpuCount, UNIX_EPOCH)?.count(), 0);
    for _ in 0..3 {
        (0..50).try_for_each(|_| rdc.update())?;
        thread::sleep(2 * MILLISECOND);
    }
    let newest = rdc.latest(0, Field::GpuCount)?.time;
    // Samples that arrive during the iteration must not extend it.
    let history = rdc.history(0, Field::GpuCount, UNIX_EPOCH)?;
    let times = history.map(|sample| rdc.update().and(sample).map(|sample| sample.time));
    let times: Vec<_> = times.collect::<Result<_, _>>()?;
    assert!(times.len() >= 3 && times.is_sorted_by(|a, b| a < b) && times.ends_with(&[newest]));
    let rest = rdc.history(0, Field::GpuCount, times[1])?.next().unwrap()?;
    assert_eq!(rest.time, times[1]);
    Ok(())
}

pub fn threads_share_an_automatic_session() -> Outcome {
    let rdc = &Rdc::init()?.start_embedded(Mode::Auto)?;
    thread::scope(|scope| {
        for (field, value) in [(Field::GpuTemp, 33_000), (Field::GpuUtil, 12)] {
            scope.spawn(move || {
                let _watch = watch(rdc, &[field], 10 * MILLISECOND).unwrap();
                eventually(|| rdc.latest(1, field).is_ok());
                assert_eq!(rdc.latest(1, field).unwrap().value, FieldValue::Integer(value));
            });
        }
    });
    Ok(())
}

pub fn the_longest_period_still_gives_a_sample() -> Outcome {
    let rdc = embedded()?;
    let fields = rdc.create_field_group("f", &[Field::GpuTemp])?;
    let group = rdc.create_gpu_group("g", &[0])?;
    let _watch = group.watch(&fields, Duration::MAX, Duration::MAX, u32::MAX)?;
    rdc.update()?;
    assert_eq!(rdc.latest(0, Field::GpuTemp)?.value, FieldValue::Integer(45_000));
    Ok(())
}

pub fn engines_do_not_mix_their_readings() -> Outcome {
    let sessions = [embedded()?, embedded()?];
    thread::scope(|scope| {
        for rdc in &sessions {
            scope.spawn(move || (0..50).for_each(|_| rdc.update().unwrap()));
        }
    });
    if is_release(&["6.2", "6.3"]) {
        assert_fails(Rdc::init()?.start_embedded(Mode::Auto), ErrorKind::Conflict, "mix up");
    }
    Ok(())
}

pub fn retired_pages_are_counted_without_a_crash() -> Outcome {
    if !is_since("7.0") {
        return Ok(());
    }
    let (rdc, period) = (embedded()?, Duration::ZERO);
    let advice = "watch `HealthRetiredPageNum`";
    assert_fails(
        watch(&remote()?, &[Field::GpuPageRetried], period),
        ErrorKind::NotSupported,
        advice,
    );
    let mut fields = vec![Field::HealthRetiredPageNum, Field::GpuPageRetried];
    if !is_since("7.11") {
        assert_fails(watch(&rdc, &fields, period), ErrorKind::NotSupported, advice);
        let policy = Policy::new(Limit::RetiredPages(1), Action::None);
        // SAFETY: it is refused before the library is called.
        let outcome = unsafe { rdc.create_gpu_group("g", &[0])?.set_policy_unchecked(policy) };
        assert_fails(outcome, ErrorKind::NotSupported, advice);
        fields.pop();
    }
    let _watch = watch(&rdc, &fields, period)?;
    rdc.update()?;
    for field in fields {
        assert_eq!(rdc.latest(0, field)?.value, FieldValue::Integer(3));
    }
    Ok(())
}
