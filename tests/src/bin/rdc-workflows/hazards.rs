//! For each way in which the library crashes or misbehaves, the safe calls that come closest to it.

use rocm_rdc::{DiagnosticLevel, ErrorKind, Field, Mode, Rdc, TestCase};
use rocm_smi::RocmSmi;

use crate::management::{CAP, drivers_cap};
use crate::monitoring::watch;
use crate::{MILLISECOND, Outcome, assert_fails, embedded, remote};

pub fn no_driver() -> Outcome {
    assert_fails(embedded(), ErrorKind::NoDriver, "the amdgpu driver is not loaded");
    Ok(())
}

pub fn no_back_end() -> Outcome {
    assert_fails(embedded(), ErrorKind::NoLibrary, "FAIL_LOAD_MODULE");
    assert_fails(remote(), ErrorKind::NoLibrary, "FAIL_LOAD_MODULE");
    Ok(())
}

pub fn live_smi_session() -> Outcome {
    let gpu = RocmSmi::init()?.device(0)?;
    assert_fails(embedded(), ErrorKind::Conflict, "it would restart rocm_smi");
    remote()?;
    drop(gpu);
    let gpus = amd_smi::AmdSmi::init()?.gpus()?;
    assert_fails(embedded(), ErrorKind::Conflict, "it would restart amdsmi");
    drop(gpus);
    embedded()?;
    // Only the first loading restarts it.
    let _smi = RocmSmi::init()?;
    embedded().map(drop)
}

pub fn many_gpus() -> Outcome {
    let rdc = embedded()?;
    assert_eq!(rdc.gpus()?, Vec::from_iter(0..17));
    let start = |gpu| rdc.create_gpu_group("g", &[gpu])?.start_job("j", MILLISECOND);
    assert_fails(start(16), ErrorKind::InvalidArgument, "GPU 16 cannot be in a job");
    assert_eq!(Vec::from_iter(start(15)?.statistics()?.gpus.into_keys()), [15]);
    Ok(())
}

pub fn exit_with_an_automatic_engine() -> Outcome {
    let _watch =
        watch(&Rdc::init()?.start_embedded(Mode::Auto)?, &[Field::MemoryTemp], MILLISECOND)?;
    std::thread::sleep(50 * MILLISECOND);
    std::process::exit(0)
}

/// The test looks at whether AMD SMI was shut down.
pub fn amd_smi_after_rdc() -> Outcome {
    let rdc = embedded()?;
    drop(amd_smi::AmdSmi::init()?);
    rdc.gpus().map(drop)
}

pub fn remote_config() -> Outcome {
    let group = remote()?.create_gpu_group("g", &[0])?;
    assert_eq!(group.diagnose(DiagnosticLevel::Short, |_| ())?.len(), 3);
    group.run_test(TestCase::NodeTopology, "", |_| ()).map(drop)
}

pub fn huge_partition() -> Outcome {
    for name in ["g99999999999.0", "g0.99999999999", "g9999999999.", "g999999999.0", "g1.2\0"] {
        assert_eq!(Rdc::init()?.parse_partition(name)?, None);
    }
    Ok(())
}

pub fn config_stop() -> Outcome {
    for is_detached in [false, true] {
        let group = embedded()?.create_gpu_group("g", &[0])?;
        group.set(CAP)?;
        if is_detached {
            group.detach();
        }
        drop(group);
        assert_eq!(drivers_cap(), 300);
    }
    Ok(())
}

pub fn keep_samples() -> Outcome {
    crate::monitoring::the_longest_period_still_gives_a_sample()
}

/// A program cannot make a field with an unknown number itself, so parsing one must fail.
pub fn field_name() -> Outcome {
    let rdc = Rdc::init()?;
    let labels: Vec<_> = Field::all().map(|field| rdc.label(field)).collect::<Result<_, _>>()?;
    assert!(labels.contains(&Some("GPU_TEMP".into())) && labels.contains(&None));
    assert_fails("9999".parse::<Field>(), ErrorKind::InvalidArgument, "9999");
    Ok(())
}

pub fn field_700() -> Outcome {
    assert_eq!(Rdc::init()?.label(Field::ProfElapsedCycles)?, None);
    Ok(())
}

/// No call takes a field's name, and parsing one does not ask the library.
pub fn name_null() -> Outcome {
    assert_fails("".parse::<Field>(), ErrorKind::InvalidArgument, "");
    Rdc::init()?.label(Field::GpuTemp).map(drop)
}

pub fn list_null() -> Outcome {
    let rdc = embedded()?;
    assert_eq!((rdc.gpus()?, rdc.gpu_groups()?, rdc.field_groups()?), (vec![0, 1], vec![], vec![]));
    Ok(())
}

pub fn job_null() -> Outcome {
    let group = embedded()?.create_gpu_group("g", &[0])?;
    assert_fails(group.start_job("\0", MILLISECOND), ErrorKind::InvalidArgument, "NUL");
    group.start_job("", MILLISECOND)?.stop()
}
