//! NVML's tutorial, on a double of each release and on NVIDIA's stubs.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use bindsmith_tests::{Downstream, Ran, examples, repository, run, scratch, write};
use unpack::nvml;

/// What the library of each release reports.
const VERSIONS: [(&str, &str); 9] = [
    ("11.8.86", "11.520.61.05"),
    ("12.1.105", "12.530.30.02"),
    ("12.2.81", "12.535.54.03"),
    ("12.2.128", "12.535.86.05"),
    ("12.2.140", "12.535.104.05"),
    ("12.9.79", "12.575.57.08"),
    ("13.0.39", "13.580.65.06"),
    ("13.1.115", "13.590.48.01"),
    ("13.2.51", "13.595.45.04"),
];

/// The page's commands, with `pip install --no-deps --target FOLDER WHEEL` served from `fetched/`.
const COMMANDS: &str = r#"
    pip() { test "$1 $2 $3" = "install --no-deps --target"; mkdir -p wheels; ln -s "$PWD/fetched/$5" "$4"; }
    bindsmith() { "$BINDSMITH" "$@"; }
"#;

fn blocks(language: &str) -> Vec<String> {
    let all = examples("docs/nvml.md").into_iter();
    all.filter(|(own, _)| own == language).map(|(_, code)| code).collect()
}

/// Follows the page in `project`, and gives its program.
fn follow_the_page(project: &Path) -> PathBuf {
    fs::create_dir(project.join("fetched")).unwrap();
    for release in nvml::KNOWN {
        let link = project.join("fetched").join(nvml::requirement(release));
        symlink(nvml::wheel(release).unwrap(), link).unwrap();
    }
    write(project.join("headers/nvml/rules.toml"), blocks("toml").join("\n"));
    let mut shell = Command::new("sh");
    shell.args(["-ec", &(COMMANDS.to_owned() + &blocks("sh").concat())]);
    let Ran { out, err, .. } = run(shell.env("BINDSMITH", crate::BINDSMITH).current_dir(project))
        .exits(0)
        .says(&format!("nvml: {}\n", nvml::KNOWN.join(", ")))
        .says("generated, 0 manual");
    assert!(!(out.clone() + &err).contains("warning") && !out.contains("refuses"), "{out}{err}");
    let program = Downstream::new("nvml-user").on(&project.join("generated/nvml"), &[]);
    program.build(&blocks("rust").concat())
}

/// Builds `tests/nvml/double.c` so that it exports every function of the release's header.
fn double(folder: &Path, release: &str) -> PathBuf {
    let include = nvml::include(release).unwrap();
    let header =
        run(Command::new("gcc").args(["-E", "-P"]).arg(include.join("nvml.h"))).exits(0).out;
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let names =
        header.split('(').filter_map(|text| text.trim_end().rsplit(|c| !is_in_name(c)).next());
    let functions: BTreeSet<_> = names.filter(|name| name.starts_with("nvml")).collect();
    let unsupported = |name| format!("__attribute__((weak)) int {name}(void) {{ return 3; }}\n");
    write(folder.join("others.c"), functions.into_iter().map(unsupported).collect::<String>());

    let (_, version) = VERSIONS.iter().find(|(listed, _)| *listed == release).unwrap();
    let (library, mut gcc) = (folder.join(format!("{release}.so")), Command::new("gcc"));
    gcc.args(["-shared", "-fPIC", "-Werror", &format!("-DVERSION={version:?}"), "-I"]);
    gcc.args([include, repository().join("tests/nvml/double.c"), folder.join("others.c")]);
    run(gcc.arg("-o").arg(&library)).exits(0);
    library
}

/// `output` for another release, on which the readings with these labels fail in this way.
fn differing(output: &str, shown: &str, labels: &[&str], failure: &str) -> String {
    let line = |line: &str| match line.trim().split_once(": ") {
        _ if line.starts_with("NVML ") => format!("NVML {shown}\n"),
        Some((label, _)) if labels.contains(&label) => format!("  {label}: {failure}\n"),
        _ => format!("{line}\n"),
    };
    output.lines().map(line).collect()
}

#[test]
#[ignore = "needs NVIDIA's packages: run `cargo xtask test`"]
fn the_tutorial_reads_each_release_and_names_the_nvml_stubs() {
    let folder = scratch();
    let program = follow_the_page(folder.path());
    let on = |library: PathBuf| run(Command::new(&program).env("BINDSMITH_NVML_LIBRARY", library));
    let printed = |release| on(double(folder.path(), release)).exits(0).out;
    let [newest, later] = &blocks("text")[..] else { panic!("the page shows two outputs") };

    for release in nvml::KNOWN {
        let lacking: &[_] = if release < "12.9" { &["smoothing"] } else { &[] };
        assert_eq!(printed(release), differing(newest, release, lacking, "NotInRelease"));
    }
    let [old_gap, new_gap, after] = nvml::UNSEEN;
    let between = differing(newest, "", &["smoothing"], "NotInRelease");
    let between = differing(&between, "12.2.81 to 12.2.140", &["processes"], "UnknownAbi");
    assert_eq!(printed(old_gap), between);
    let between = differing(newest, "12.9.79 to 13.1.115", &["smoothing"], "UnknownAbi");
    assert_eq!(printed(new_gap), between);
    let printed = printed(after);
    assert!(later.contains("processes: UnknownAbi") && printed.starts_with(later), "{printed}");

    // A stub cannot start, so it gives no version and only its exports name it.
    for release in nvml::WITH_STUBS {
        let doubt = if Some(&release) == nvml::KNOWN.last() { " or later" } else { "" };
        on(nvml::stub(release).unwrap())
            .exits(1)
            .says(&format!("  release      {release}{doubt}\n"))
            .says("NoDriver");
    }
}
