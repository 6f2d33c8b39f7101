//! Runs a command, and prints its GPU usage: `job COMMAND [ARGUMENT...]`.

use std::env;
use std::error::Error;
use std::process::Command;
use std::time::Duration;

use rocm_rdc::{Job, Mode, Rdc, Statistics, Usage};

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = env::args_os().skip(1);
    let program = words.next().ok_or("usage: job COMMAND [ARGUMENT...]")?;

    let rdc = Rdc::init()?.start_embedded(Mode::Auto)?;
    // From 7.11 on, the library reports on a job's first GPU alone.
    let start = |gpu| {
        let name = format!("example-{gpu}");
        rdc.create_gpu_group(&name, &[gpu])?.start_job(&name, Duration::from_millis(100))
    };
    let jobs = rdc.gpus()?.into_iter().map(start).collect::<Result<Vec<_>, _>>()?;
    let status = Command::new(program).args(words).status()?;
    jobs.iter().try_for_each(Job::stop)?;

    println!("the command ended with {status}");
    for job in jobs {
        job.statistics()?.gpus.iter().for_each(|(gpu, usage)| print(*gpu, usage));
    }
    Ok(())
}

fn print(gpu: u32, usage: &Usage) {
    let average = |statistics: &Option<Statistics>| {
        statistics.as_ref().map_or("-".into(), |values| values.average.to_string())
    };
    let (busy, power) = (average(&usage.gpu_busy_percent), average(&usage.power_watts));
    let energy = usage.energy_joules.map_or("-".into(), |joules| joules.to_string());
    println!("GPU {gpu}: {busy} % busy, {power} W, {energy} J, at most {}", usage.max_memory_used);
}
