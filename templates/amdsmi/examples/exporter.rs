//! Prints each GPU's state and temperature for Prometheus, once for each line of standard input.

use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{io, thread};

use amd_smi::TemperatureMetric::Current;
use amd_smi::{AmdSmi, Error, ErrorKind, PciAddress, Processor, TemperatureType};

/// How long a call waits for another call that is stuck.
const TIME_LIMIT: Duration = Duration::from_millis(250);
const DEADLINE: Duration = Duration::from_secs(2);

/// Every GPU that was ever seen. A GPU that is absent now has no handle.
type Gpus = BTreeMap<PciAddress, Option<Processor>>;

fn find(gpus: &mut Gpus) -> Result<(), Error> {
    // The library enumerates GPUs again only after every handle of its old session is dropped.
    gpus.values_mut().for_each(|gpu| *gpu = None);
    for gpu in AmdSmi::builder().time_limit(TIME_LIMIT).init()?.gpus()? {
        if let Ok(address) = gpu.pci_address() {
            gpus.insert(address, Some(gpu));
        }
    }
    Ok(())
}

/// Reads each GPU on its own thread. A hung GPU is missing from the result, and blocks no other.
fn read(gpus: &Gpus) -> BTreeMap<PciAddress, Result<f64, ErrorKind>> {
    let (end, (sender, receiver)) = (Instant::now() + DEADLINE, mpsc::channel());
    for (&address, gpu) in gpus {
        let (gpu, sender) = (gpu.clone(), sender.clone());
        thread::spawn(move || {
            let heat = gpu.ok_or(ErrorKind::DeviceLost).and_then(|gpu| {
                gpu.temperature(TemperatureType::Junction, Current).map_err(|error| error.kind())
            });
            _ = sender.send((address, heat.map(|heat| heat.celsius())));
        });
    }
    let next = |_| receiver.recv_timeout(end.saturating_duration_since(Instant::now())).ok();
    gpus.iter().filter_map(next).collect()
}

fn main() {
    let (mut gpus, mut must_find) = (Gpus::new(), true);
    for _scrape in io::stdin().lines() {
        if must_find && let Err(error) = find(&mut gpus) {
            // Nothing is known of any GPU now. The next scrape tries again.
            eprintln!("{error}");
            println!("gpu_library_failed 1\n# EOF");
            continue;
        }
        let readings = read(&gpus);
        for address in gpus.keys() {
            let state = match readings.get(address) {
                Some(Ok(celsius)) => {
                    println!("gpu_celsius{{pci=\"{address}\"}} {celsius}");
                    "ok"
                }
                None | Some(Err(ErrorKind::Timeout)) => "hung",
                Some(Err(ErrorKind::DeviceLost)) => "lost",
                Some(Err(ErrorKind::Busy)) => "busy",
                Some(Err(_)) => "unreadable",
            };
            println!("gpu_state{{pci=\"{address}\",state=\"{state}\"}} 1");
        }
        println!("# EOF");
        must_find = gpus.is_empty()
            || readings.values().any(|reading| *reading == Err(ErrorKind::DeviceLost));
    }
}
