//! Runs a command, and prints its GPU usage: `job COMMAND [ARGUMENT...]`.

use std::env;
use std::error::Error;
use std::process::Command;
use std::time::Duration;

use rocm_rdc::{Mode, Rdc, Statistics, Usage};

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = env::args_os().skip(1);
    let program = words.next().ok_or("usage: job COMMAND [ARGUMENT...]")?;

    let rdc = Rdc::init()?.start_embedded(Mode::Auto)?;
    let group = rdc.create_gpu_group("job", &rdc.gpus()?)?;
    let job = group.start_job("example", Duration::from_millis(100))?;
    let status = Command::new(program).args(words).status()?;
    job.stop()?;

    let statistics = job.statistics()?;
    println!("the command ended with {status}");
    statistics.gpus.iter().for_each(|(gpu, usage)| print(&format!("GPU {gpu}"), usage));
    print("all", &statistics.summary);
    Ok(())
}

fn print(label: &str, usage: &Usage) {
    let average = |statistics: &Option<Statistics>| {
        statistics.as_ref().map_or("-".into(), |values| values.average.to_string())
    };
    let (busy, power) = (average(&usage.gpu_busy_percent), average(&usage.power_watts));
    let energy = usage.energy_joules.map_or("-".into(), |joules| joules.to_string());
    println!("{label}: {busy} % busy, {power} W, {energy} J, at most {}", usage.max_memory_used);
}
