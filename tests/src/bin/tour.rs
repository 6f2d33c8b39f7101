//! `tour rdc|smctrl record|replay FILE` prints what a few of the crate's uses give, after a `>`.

use std::env;
use std::time::{Duration, UNIX_EPOCH};

use rocm_rdc::units::Microwatts;
use rocm_rdc::*;
use smctrl::{CudaDevice, NvdebugDevice, Smctrl, TpcSet};

macro_rules! show {
    ($($call:expr),* $(,)?) => { $(println!("> {} = {:?}", stringify!($call), $call);)* };
}

/// Runs `$tour` while it records, or on the recording.
macro_rules! take {
    ($tour:ident, $library:ident::$session:ident, $mode:expr, $file:expr) => {
        if $mode == "replay" {
            $tour(&$session::from_fake(&$library::fake::Fake::load($file)?))
        } else {
            let recorder = $library::fake::Recorder::new();
            $tour(&recorder.record(&$session::init()?)).and_then(|()| recorder.save($file))
        }
    };
}

fn main() -> Result<(), Error> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [library, mode, file] if library == "rdc" => take!(of_rdc, rocm_rdc::Rdc, mode, file),
        [_, mode, file] => take!(of_smctrl, smctrl::Smctrl, mode, file),
        _ => panic!("it takes three arguments"),
    }
}

fn of_smctrl(library: &Smctrl) -> Result<(), Error> {
    show! {
        library.release(),
        library.tpc_count_cuda(CudaDevice(0)),
        library.tpc_count_cuda(CudaDevice(99)),
        library.tpc_count(NvdebugDevice(0)),
        library.gpc_info(NvdebugDevice(0)),
        library.set_global_mask(TpcSet::range(0..4)?),
        library.set_global_mask(TpcSet::range(100..)?),
        library.set_next_mask(TpcSet::range(0..4)?),
        library.clear_next_mask(),
        library.clear_global_mask(),
    }
    Ok(())
}

fn of_rdc(library: &Rdc) -> Result<(), Error> {
    let pem = "-----BEGIN X-----\n-----END X-----";
    let tls = Security::Tls(TlsIdentity::from_pem(pem, pem, pem)?);
    show! {
        library.release(),
        library.label(Field::GpuTemp),
        library.parse_partition("g1.2"),
        library.connect("daemon.test:50051", &tls).map(|rdc| rdc.gpus()),
    }
    let sessions = [
        library.start_embedded(Mode::Manual)?,
        library.connect("daemon.test:50051", &Security::Plaintext)?,
    ];
    sessions.iter().try_for_each(of_a_session)
}

fn of_a_session(rdc: &RdcSession) -> Result<(), Error> {
    let (period, minute) = (Duration::from_millis(1), Duration::from_secs(60));
    let gpus = rdc.ensure_gpu_group("tour", &[0])?.group;
    let fields = rdc.create_field_group("tour", &[Field::GpuTemp, Field::PowerUsage])?;
    let (watch, job) = (gpus.watch(&fields, period, minute, 9)?, gpus.start_job("tour", period)?);
    show! {
        rdc.gpus(),
        rdc.gpu_name(1),
        rdc.topology(0),
        (gpus.id(), gpus.info(), fields.info()),
        rdc.update(),
        rdc.latest(0, Field::GpuTemp),
        rdc.latest(1, Field::GpuTemp),
        rdc.history(0, Field::PowerUsage, UNIX_EPOCH).map(Vec::from_iter),
        job.stop(),
        job.statistics(),
        gpus.watch(&fields, period, minute, 9).map(drop),
        gpus.set(Setting::PowerLimit(Microwatts::from_watts(200))),
        gpus.settings(),
        gpus.clear_settings(),
        gpus.watch_health(HealthComponents::all()),
        gpus.check_health(),
        gpus.diagnose(DiagnosticLevel::Short, |_| ()),
        gpus.on_violation(|_| ()).map(drop),
        watch.is_stale(),
    }
    Ok(())
}
