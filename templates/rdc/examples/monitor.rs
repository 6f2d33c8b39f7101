//! Prints fields each second, as a table or as Prometheus text. It outlasts its daemon's restarts.
//!
//! `monitor [--connect HOST:PORT [--tls ROOT CERTIFICATE KEY]] [--prometheus] [--rounds N] [FIELD...]`
//! takes names such as `gpu_temp`. Without `--connect` it starts an engine of its own.

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};
use std::{env, thread};

use rocm_rdc::{
    Error, ErrorKind, Field, FieldValue, Mode, Rdc, RdcSession, Security, TlsIdentity, Unit, Watch,
};

type Failure = Box<dyn std::error::Error>;
/// For each GPU, a value or none for each field.
type Readings = Vec<(u32, Vec<Option<FieldValue>>)>;

const SECOND: Duration = Duration::from_secs(1);
/// A sensor that has died keeps its last sample, so an older one than this is left out.
const OLDEST: Duration = Duration::from_secs(10);

struct Options {
    address: Option<String>,
    security: Security,
    is_prometheus: bool,
    rounds: u64,
    fields: Vec<Field>,
}

fn main() -> ExitCode {
    let outcome = options().and_then(monitor).inspect_err(|error| eprintln!("monitor: {error}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn options() -> Result<Options, Failure> {
    let (security, fields) = (Security::Plaintext, Vec::new());
    let mut options =
        Options { address: None, security, is_prometheus: false, rounds: u64::MAX, fields };
    let mut words = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or(format!("{word} lacks a value"));
        match &*word {
            "--connect" => options.address = Some(value()?),
            "--tls" => {
                options.security =
                    Security::Tls(TlsIdentity::from_files(value()?, value()?, value()?)?)
            }
            "--prometheus" => options.is_prometheus = true,
            "--rounds" => options.rounds = value()?.parse()?,
            name => options.fields.push(name.parse()?),
        }
    }
    if options.address.is_none() && matches!(options.security, Security::Tls(_)) {
        return Err("--tls needs --connect".into());
    }
    if options.fields.is_empty() {
        options.fields = vec![Field::GpuUtil, Field::GpuTemp, Field::PowerUsage];
    }
    Ok(options)
}

fn monitor(
    Options { address, security, is_prometheus, rounds, fields }: Options,
) -> Result<(), Failure> {
    let library = Rdc::builder().time_limit(5 * SECOND).init()?;
    let rdc = match address {
        Some(address) => library.connect(&address, &security)?,
        None => library.start_embedded(Mode::Manual)?,
    };
    // A monitor that was killed has left its groups and its watch in the daemon.
    let gpus = rdc.ensure_gpu_group("monitor", &rdc.gpus()?)?.group;
    let field_group = rdc.ensure_field_group("monitor", &fields)?.group;
    let mut watch = gpus.ensure_watch(&field_group, SECOND, OLDEST, 10)?;

    for _ in 0..rounds {
        thread::sleep(SECOND);
        let readings =
            read(&rdc, &mut watch, &fields).inspect_err(|error| eprintln!("monitor: {error}"));
        let text = match readings {
            readings if is_prometheus => prometheus(&fields, readings.ok()),
            Ok(readings) => table(&fields, &readings),
            Err(_) => continue,
        };
        if writeln!(stdout(), "{text}\n").is_err() {
            break;
        }
    }
    Ok(())
}

fn read(rdc: &RdcSession, watch: &mut Watch, fields: &[Field]) -> Result<Readings, Error> {
    if watch.renew()? {
        eprintln!("monitor: the watch has been set up again");
    }
    rdc.update()?;
    let latest = |gpu, field| match rdc.latest(gpu, field) {
        Ok(sample) => Ok((sample.time + OLDEST > SystemTime::now()).then_some(sample.value)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    };
    let row = |gpu| fields.iter().map(|field| latest(gpu, *field)).collect::<Result<_, _>>();
    watch.gpus().info()?.gpus.into_iter().map(|gpu| Ok((gpu, row(gpu)?))).collect()
}

fn table(fields: &[Field], readings: &Readings) -> String {
    let mut table = String::from("GPU");
    table.extend(fields.iter().map(|field| format!("  {field:>22}")));
    for (gpu, values) in readings {
        table += &format!("\n{gpu:>3}");
        for (field, value) in fields.iter().zip(values) {
            let unit = field.unit().map(|unit| format!(" {unit}")).unwrap_or_default();
            let cell = value.as_ref().map_or("-".into(), |value| format!("{value}{unit}"));
            table += &format!("  {:>22}", cell.trim_end());
        }
    }
    table
}

/// Prometheus wants base units, and takes no text as a value.
fn prometheus(fields: &[Field], readings: Option<Readings>) -> String {
    let mut text = format!("# TYPE rdc_up gauge\nrdc_up {}", u8::from(readings.is_some()));
    for (column, field) in fields.iter().enumerate() {
        let (suffix, divisor) = match field.unit() {
            Some(Unit::Millicelsius) => ("_celsius", 1e3),
            Some(Unit::Microwatts) => ("_watts", 1e6),
            Some(Unit::Hertz) => ("_hertz", 1.0),
            Some(Unit::Bytes) => ("_bytes", 1.0),
            _ => ("", 1.0),
        };
        let name = field.to_string().to_lowercase().replace("rdc_fi_", "rdc_") + suffix;
        let line = |(gpu, values): &(u32, Vec<_>)| {
            let number = match values[column] {
                Some(FieldValue::Integer(number)) => number as f64,
                Some(FieldValue::Double(number)) => number,
                _ => return None,
            };
            Some(format!("\n{name}{{gpu=\"{gpu}\"}} {}", number / divisor))
        };
        let lines = String::from_iter(readings.iter().flatten().filter_map(line));
        if !lines.is_empty() && !fields[..column].contains(field) {
            text += &format!("\n# TYPE {name} gauge{lines}");
        }
    }
    text
}
