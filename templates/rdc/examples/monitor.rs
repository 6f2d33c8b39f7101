//! Prints a table of fields each second, until it is interrupted.
//!
//! `monitor [FIELD...]` takes names such as `gpu_temp`.

use std::io::{Write, stdout};
use std::time::Duration;
use std::{env, thread};

use rocm_rdc::{Error, ErrorKind, Field, Mode, Rdc};

const SECOND: Duration = Duration::from_secs(1);

fn main() -> Result<(), Error> {
    let mut fields: Vec<Field> =
        env::args().skip(1).map(|name| name.parse()).collect::<Result<_, _>>()?;
    if fields.is_empty() {
        fields = vec![Field::GpuUtil, Field::GpuTemp, Field::PowerUsage];
    }
    let rdc = Rdc::init()?.start_embedded(Mode::Manual)?;
    let gpus = rdc.gpus()?;
    let field_group = rdc.create_field_group("monitor", &fields)?;
    let _watch =
        rdc.create_gpu_group("monitor", &gpus)?.watch(&field_group, SECOND, 10 * SECOND, 10)?;

    loop {
        rdc.update()?;
        let mut table = String::from("GPU");
        table.extend(fields.iter().map(|field| format!("  {field:>22}")));
        for &gpu in &gpus {
            table += &format!("\n{gpu:>3}");
            for &field in &fields {
                let unit = field.unit().map(|unit| format!(" {unit}")).unwrap_or_default();
                let cell = match rdc.latest(gpu, field) {
                    Ok(sample) => format!("{}{unit}", sample.value),
                    Err(error) if error.kind() == ErrorKind::NotFound => "-".into(),
                    Err(error) => return Err(error),
                };
                table += &format!("  {:>22}", cell.trim_end());
            }
        }
        if writeln!(stdout(), "{table}\n").is_err() {
            return Ok(());
        }
        thread::sleep(SECOND);
    }
}
