//! Turns a node file into the files and links that the amdgpu driver shows.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value};

use crate::symlink;

/// The fields of revision 1.3 of `gpu_metrics` that follow its header, as counts and sizes.
const METRICS_1_3: &[(usize, usize)] =
    &[(10, 2), (2, 8), (14, 2), (1, 4), (3, 2), (2, 4), (4, 2), (1, 8), (3, 2), (1, 8)];

/// The next free number of each kind.
struct Numbers {
    drm_device: u64,
    kfd_node: u64,
}

/// Writes `sys/`, `proc/` and `dri/` under `root`.
pub(crate) fn write(root: &Path, node: &Table) -> Result<()> {
    fs::create_dir(root.join("dri"))?;
    put(&root.join("sys"), node.get("sys").unwrap_or(&Table::new().into()))?;
    put(&root.join("proc"), node.get("proc").unwrap_or(&Table::new().into()))?;
    let gpus = node.get("gpu").and_then(Value::as_array).into_iter().flatten();
    let mut numbers = Numbers { drm_device: 0, kfd_node: 1 };
    for (index, gpu) in gpus.enumerate() {
        add_gpu(root, index, gpu, &mut numbers)
            .with_context(|| format!("GPU {index} of the node file"))?;
    }
    Ok(())
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn get<'a>(table: &'a Value, key: &str) -> Result<&'a Value> {
    table.get(key).with_context(|| format!("it needs the key `{key}`"))
}

fn hex(digits: &str) -> Result<u64> {
    u64::from_str_radix(digits.trim_start_matches("0x"), 16)
        .with_context(|| format!("{digits:?} is no hexadecimal number"))
}

/// Writes a TOML table as a folder, and any other value as a file.
fn put(path: &Path, value: &Value) -> Result<()> {
    let lines: Vec<String> = match value {
        Value::Table(table) if path.ends_with("properties") => {
            table.iter().map(|(key, value)| format!("{key} {}", text(value))).collect()
        }
        Value::Table(table) => {
            fs::create_dir_all(path)?;
            return table.iter().try_for_each(|(name, child)| {
                let is_inside = !name.starts_with('/') && !name.split('/').any(|part| part == "..");
                ensure!(is_inside, "the key {name:?} leads out of the simulated machine");
                put(&path.join(name), child)
            });
        }
        Value::Array(items) => items.iter().map(text).collect(),
        value => vec![text(value)],
    };
    fs::create_dir_all(path.parent().context("a file has no folder")?)?;
    Ok(fs::write(path, lines.iter().map(|line| format!("{line}\n")).collect::<String>())?)
}

/// Creates a relative symbolic link, as the kernel does. Both paths are under `sys`.
fn link(sys: &Path, path: impl AsRef<Path>, target: impl AsRef<Path>) -> Result<()> {
    let folder = path.as_ref().parent().context("a link has no folder")?;
    let shared = folder.iter().zip(target.as_ref()).take_while(|(a, b)| a == b).count();
    // The libraries read a device's address from the end of its link.
    let shared = shared.min(target.as_ref().iter().count() - 1);
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    fs::create_dir_all(sys.join(folder))?;
    Ok(symlink(up.chain(target.as_ref().iter().skip(shared)).collect::<PathBuf>(), sys.join(path))?)
}

fn add_gpu(root: &Path, index: usize, gpu: &Value, next: &mut Numbers) -> Result<()> {
    let (address, files) = (text(get(gpu, "address")?), get(gpu, "device")?);
    let numbers: Vec<u64> = address.split([':', '.']).map(hex).collect::<Result<_>>()?;
    let [domain, bus, slot, function] = numbers[..] else { bail!("{address:?} is no PCI address") };

    let sys = &root.join("sys");
    let device = format!("devices/pci{domain:04x}:{bus:02x}/{address}");
    let hwmon = format!("{device}/hwmon/hwmon{index}");
    put(&sys.join(&device).join("power/runtime_status"), &"active".into())?;
    put(
        &sys.join(&device).join("uevent"),
        &format!("DRIVER=amdgpu\nPCI_SLOT_NAME={address}").into(),
    )?;
    put(&sys.join(&device), files)?;
    for (name, digits) in gpu.get("binary").and_then(Value::as_table).into_iter().flatten() {
        ensure!(!name.contains('/'), "the key {name:?} of `binary` is no file's name");
        let byte = |pair| Ok(hex(&String::from_utf8_lossy(pair))? as u8);
        let digits = text(digits);
        let bytes: Vec<u8> = digits.as_bytes().chunks(2).map(byte).collect::<Result<_>>()?;
        fs::write(sys.join(&device).join(name), bytes)?;
    }
    put(&sys.join(&hwmon), get(gpu, "hwmon")?)?;
    if let Some(metrics) = gpu.get("metrics") {
        fs::write(sys.join(&device).join("gpu_metrics"), metrics_table(metrics)?)?;
    }
    link(sys, format!("bus/pci/devices/{address}"), &device)?;
    link(sys, format!("bus/pci/drivers/amdgpu/{address}"), &device)?;
    link(sys, format!("class/hwmon/hwmon{index}"), &hwmon)?;
    link(sys, format!("{hwmon}/device"), &device)?;

    let first_minor = 128 + next.drm_device;
    for slot in 0..gpu.get("drm_devices").and_then(Value::as_integer).unwrap_or(1).clamp(1, 8) {
        let number = next.drm_device;
        // All but the first are platform devices with no files of their own.
        let parent = if slot == 0 {
            device.clone()
        } else {
            format!("devices/platform/amdgpu_xcp_{number}")
        };
        if slot > 0 {
            put(
                &sys.join(&parent).join("uevent"),
                &format!("MODALIAS=platform:amdgpu_xcp_{number}").into(),
            )?;
        }
        for name in [format!("card{number}"), format!("renderD{}", 128 + number)] {
            link(sys, format!("{parent}/drm/{name}/device"), &parent)?;
            link(sys, format!("class/drm/{name}"), format!("{parent}/drm/{name}"))?;
            if gpu.get("has_render_node").and_then(Value::as_bool).unwrap_or(true) {
                put(&root.join("dri").join(name), &address.as_str().into())?;
            }
        }
        next.drm_device += 1;
    }

    let kfd = get(gpu, "kfd")?;
    for (partition, mut kfd) in (0..).zip(kfd.as_array().cloned().unwrap_or(vec![kfd.clone()])) {
        let properties = kfd.get_mut("properties").and_then(Value::as_table_mut);
        let derived = [
            ("domain", domain),
            ("location_id", bus << 8 | slot << 3 | function | partition),
            ("drm_render_minor", first_minor + partition),
            ("vendor_id", hex(&text(get(files, "vendor")?))?),
            ("device_id", hex(&text(get(files, "device")?))?),
            ("unique_id", files.get("unique_id").map_or(Ok(0), |id| hex(&text(id)))?),
        ];
        let derived = derived.map(|(key, number)| (key.to_owned(), number.to_string().into()));
        properties.context("it needs the table `kfd.properties`")?.extend(derived);
        put(&sys.join(format!("class/kfd/kfd/topology/nodes/{}", next.kfd_node)), &kfd)?;
        next.kfd_node += 1;
    }
    Ok(())
}

fn metrics_table(metrics: &Value) -> Result<Vec<u8>> {
    let groups = metrics.as_table().into_iter().flat_map(Table::values);
    let values = groups.filter_map(Value::as_array).flatten().map(Value::as_integer);
    let values: Vec<i64> = values.collect::<Option<_>>().context("a metric is no integer")?;
    let sizes: Vec<usize> =
        METRICS_1_3.iter().flat_map(|&(count, size)| vec![size; count]).collect();
    ensure!(values.len() == sizes.len(), "`metrics` needs {} numbers", sizes.len());

    let mut table = vec![0, 0, 1, 3];
    for (value, size) in values.into_iter().zip(sizes) {
        table.resize(table.len().next_multiple_of(size), 0);
        table.extend(&value.to_le_bytes()[..size]);
    }
    table[0] = table.len() as u8;
    Ok(table)
}
