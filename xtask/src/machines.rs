//! `cargo xtask machines`: records the fakes' ready-made machines from the real libraries.

use std::fs;
use std::process::ExitCode;

use anyhow::Result;
use regex::Regex;
use simulated_gpu::{Library, Machine, Model, desktop};
use unpack::{output, repository};

use crate::{cargo, simulate};

/// A real library, and the folder of `templates/` that gets its recordings.
struct Recorded {
    library: &'static str,
    source: &'static str,
    folder: &'static str,
    title: &'static str,
}

const LIBRARIES: [Recorded; 2] = [
    Recorded {
        library: "rocm-smi-7.0.2",
        source: "rocm-smi",
        folder: "rocm_smi",
        title: "ROCm SMI 7.0.2",
    },
    Recorded {
        library: "amd-smi-10.1",
        source: "amd-smi",
        folder: "amdsmi",
        title: "AMD SMI 10.1",
    },
];

pub fn run() -> Result<ExitCode> {
    simulate::check_sandbox()?;
    output(cargo("build --package bindsmith-probe").current_dir(repository()))?;
    let probe = unpack::target().join("debug/gpu-probe");
    let machines = [
        (
            "mi300_node",
            "node of eight MI300s that are joined by XGMI",
            Model { gpus: 8, ..Model::MI300 }.node(),
        ),
        ("desktop", "desktop with one card, on which one process runs", desktop()),
        ("apu", "APU", Model { gpus: 1, table: (3, 0), ..Model::MI300 }.node()),
    ];
    for Recorded { library, source, folder, title } in LIBRARIES {
        let (library, folder) = (
            Library::named(library)?.unpack()?,
            repository().join("templates").join(folder).join("machines"),
        );
        fs::create_dir_all(&folder)?;
        for (name, what, node) in &machines {
            let note = format!(
                "A simulated {what}. The real {title} read it from invented files, and not from hardware."
            );
            let (machine, file) = (Machine::new(node)?, folder.join(format!("{name}.json")));
            let mut record = machine.command([&library], &probe)?;
            output(
                record
                    .args(["record", "--identifying", "--source", source, "--note", &note])
                    .arg(&file),
            )?;
            fs::write(&file, trimmed(&fs::read_to_string(&file)?)?)?;
            println!("{}", file.display());
        }
    }
    println!("Run `cargo xtask regen` next.");
    Ok(ExitCode::SUCCESS)
}

/// Without the library's own words for its statuses, and two large tables that the simulation only pads.
fn trimmed(recording: &str) -> Result<String> {
    let tables = Regex::new(r#".*"call":"(register_table|power_management_table)".*\n"#)?;
    let words = Regex::new(r#""vendor_message":"([^"\\]|\\.)*""#)?;
    Ok(words.replace_all(&tables.replace_all(recording, ""), r#""vendor_message":null"#).into())
}
