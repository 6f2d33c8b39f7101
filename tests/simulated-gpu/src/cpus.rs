//! What Linux shows of two CPUs. `doubles/fake-hsmp.c` describes the same two.

use std::fs;
use std::path::Path;

use anyhow::Result;

const THREADS: u32 = 8;

/// Writes `cpuinfo` and `sys/devices/system/cpu` under `root`.
pub(crate) fn write(root: &Path) -> Result<()> {
    let (folder, mut cpuinfo) = (root.join("sys/devices/system/cpu"), String::new());
    for number in 0..THREADS {
        // Linux numbers the first thread of every core before any second one.
        let (thread, socket, core) = (number / 4, number / 2 % 2, number % 2);
        let apic_id = 16 * socket + 2 * core + thread;
        cpuinfo += &format!(
            "processor\t: {number}\nmodel name\t: Simulated CPU\nphysical id\t: {socket}\n\
             apicid\t\t: {apic_id}\n\n"
        );
        let topology = folder.join(format!("cpu{number}/topology"));
        fs::create_dir_all(&topology)?;
        fs::write(topology.join("physical_package_id"), format!("{socket}\n"))?;
        fs::write(topology.join("core_id"), format!("{core}\n"))?;
    }
    for list in ["present", "possible", "online"] {
        fs::write(folder.join(list), format!("0-{}\n", THREADS - 1))?;
    }
    Ok(fs::write(root.join("cpuinfo"), cpuinfo)?)
}
