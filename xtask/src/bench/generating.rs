//! The generator: beside bindgen's command, and on a header ten times as large.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use simulated_gpu::Library;
use unpack::{entries, output, repository};

use super::measure::{medians, memory, time, usage};
use super::{Row, optimised};
use crate::cargo;

/// The version matches that of the bindgen library which the generator uses.
const BINDGEN: &str = "bindgen-cli@^0.73";

/// The bindgen command for a header. It gets the generator's standard headers, since a bare
/// libclang has none.
pub fn bindgen(header: &Path, options: &[&str]) -> Result<Command> {
    let install =
        |folder: &Path| output(cargo("install --locked --root").arg(folder).arg(BINDGEN)).map(drop);
    let mut command =
        Command::new(unpack::cached("bindgen-cli", "its crate", install)?.join("bin/bindgen"));
    command.arg(header).args(options).args(["--", "-include", "stdbool.h", "-isystem"]);
    command.arg(repository().join("generator/src/parse/include"));
    Ok(command)
}

pub fn regen() -> Result<Vec<Row>> {
    let program = optimised("bindsmith", "bindsmith")?;
    let headers = entries(&repository().join("headers"))
        .into_iter()
        .flat_map(|library| entries(&library))
        .flat_map(|release| entries(&release));
    let headers: Vec<PathBuf> =
        headers.filter(|file| file.extension().is_some_and(|ending| ending == "h")).collect();
    let [ours, bytes, peer] = medians(5, || {
        let out = tempfile::tempdir()?;
        let ours = usage(
            Command::new(&program)
                .args(["regen", "--out"])
                .arg(out.path())
                .current_dir(repository()),
        )?;
        let each = headers.iter().map(|header| Ok(usage(&mut bindgen(header, &[])?)?.seconds));
        Ok([ours.seconds, ours.bytes, each.sum::<Result<f64>>()?])
    })?;
    Ok(vec![
        Row::ratio(
            &format!("Full regen; bindgen-cli on each of the {} headers", headers.len()),
            [ours, peer],
            time,
            0.5,
        ),
        Row::alone("Its memory", memory(bytes), "500 MiB", bytes < f64::from(500 << 20)),
    ])
}

/// Adds a suffix to each of the library's names in `text`, including those in comments.
fn renamed(text: &str, copy: usize) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let is_standard =
            ["int", "uint", "size_t", "INT", "UINT", "__cplusplus", "__attr", "_WIN", "__linux"]
                .iter()
                .any(|prefix| word.starts_with(prefix));
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit())
            && (word.contains('_') || !word.contains(char::is_lowercase));
        if is_name && !is_standard {
            format!("{word}_k{copy}{}", &piece[word.len()..])
        } else {
            piece.into()
        }
    };
    text.split_inclusive(|c| !is_in_word(c)).map(piece).collect()
}

pub fn scale() -> Result<Vec<Row>> {
    let program = optimised("bindsmith", "bindsmith")?;
    let text = fs::read_to_string(
        Library::named("amd-smi-10.1")?.unpack()?.include.join("amd_smi/amdsmi.h"),
    )?;
    let project = |copies: usize| -> Result<_> {
        let folder = tempfile::tempdir()?;
        let run =
            |line: &str| output(Command::new(&program).args(line.split(' ')).current_dir(&folder));
        // One status type serves all copies, as in a real header.
        let whole: String = (0..copies)
            .map(|copy| {
                renamed(&text, copy).replace(
                    &format!("amdsmi_status_t_k{copy} amdsmi_"),
                    "amdsmi_status_t_k0 amdsmi_",
                )
            })
            .collect();
        fs::write(folder.path().join("large.h"), whole)?;
        run("init large 1.0 --header large.h --soname liblarge.so")?;
        let rules = folder.path().join("headers/large/rules.toml");
        let drafts = run("suggest large")?.replace("\n# ", "\n");
        fs::write(&rules, fs::read_to_string(&rules)? + &drafts)?;
        Ok(folder)
    };
    let (large, small) = (project(10)?, project(1)?);
    let regen = |project: &Path| {
        _ = fs::remove_dir_all(project.join("generated"));
        let capped = "ulimit -v 2097152 && exec \"$0\" regen";
        usage(Command::new("sh").args(["-c", capped]).arg(&program).current_dir(project))
    };
    let [large_time, small_time, large_memory, small_memory] = medians(5, || {
        let (large, small) = (regen(large.path())?, regen(small.path())?);
        Ok([large.seconds, small.seconds, large.bytes, small.bytes])
    })?;
    Ok(vec![
        Row::ratio(
            "Regen of ten times amdsmi.h; of amdsmi.h",
            [large_time, small_time],
            time,
            12.0,
        ),
        Row::ratio(
            "Their memory, under a cap of 2 GiB",
            [large_memory, small_memory],
            memory,
            12.0,
        ),
    ])
}
