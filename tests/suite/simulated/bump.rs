//! A bump, with the real packages.

use std::fs;
use std::path::Path;

use bindsmith_tests::{Downstream, copy_tree, read_tree, repository, run, scratch};
use simulated_gpu::{Machine, TWO_GPUS};

use super::Case;
use super::rocm::example::LISTING;
use crate::generator::{bindsmith, copy_library, edit};

/// The rules that only 7.0 needs, each with its value from before the bump.
const OF_7_0: [(&str, &str); 3] = [
    ("root = \"7.0\"", "root = \"6.4\""),
    ("after = \"7.0\"", "after = \"6.4\""),
    ("reviewed = \"7.0\"", "reviewed = \"6.4\""),
];
/// The lines that contain any of these are also only for 7.0.
const LINES_OF_7_0: [&str; 6] = [
    "\"7.0\".versions",
    "VDDBOARD",
    "gfx_below_host_limit_ppt_acc",
    "gfx_below_host_limit_thm_acc",
    "gfx_below_host_limit_total_acc",
    "gfx_low_utilization_acc",
];

fn assert_generated_as_here(project: &Path, crates: [&str; 2]) {
    for name in crates {
        let [own, theirs] =
            [repository(), project].map(|root| read_tree(root.join("generated").join(name)));
        assert!(own.len() > 20 && own.keys().eq(theirs.keys()), "{:?}", theirs.keys());
        own.iter().for_each(|(file, text)| assert_eq!(*text, theirs[file], "{name}/{file}"));
    }
}

fn project_with(library: &str) -> tempfile::TempDir {
    let project = scratch();
    copy_library(library, project.path());
    copy_tree(repository().join("runtime"), project.path().join("runtime"));
    project
}

fn vendor(case: Case, project: &Path, more: &[&str]) -> bindsmith_tests::Ran {
    let prefix = case.unpacked().include.with_file_name("");
    let arguments = ["vendor", case.folder(), case.release, "--from", prefix.to_str().unwrap()];
    bindsmith(project, &[&arguments, more].concat()).exits(0)
}

pub fn the_newest_release_is_taken_out_and_vendored_again(case: Case) {
    let project = project_with("rocm_smi");
    let (root, rules) = (project.path(), project.path().join("headers/rocm_smi/rules.toml"));
    let whole = fs::read_to_string(&rules).unwrap();
    let kept =
        whole.lines().filter(|line| !LINES_OF_7_0.iter().any(|marker| line.contains(marker)));
    fs::write(&rules, kept.collect::<Vec<_>>().join("\n")).unwrap();
    OF_7_0.iter().for_each(|(old, new)| edit(&rules, old, new));
    fs::remove_dir_all(root.join("headers/rocm_smi/7.0")).unwrap();
    bindsmith(root, &["regen"]).exits(0);

    vendor(case, root, &[])
        .says("jpeg_busy bound: 32 -> 40")
        .says("Raising `reviewed` to \"7.0\" breaks no program");
    bindsmith(root, &["regen"])
        .exits(0)
        .says("nothing tells 6.4 from 7.0")
        .says("rsmi_dev_gpu_metrics_info_get");
    let example = Downstream::new("bumped-example").on(&root.join("generated/rocm-smi"), &[]);
    let example = example.build(include_str!("../../../templates/rocm_smi/examples/gpus.rs"));
    let printed = run(&mut case.command(&Machine::new(TWO_GPUS).unwrap(), example)).exits(0).out;
    assert_eq!(printed, format!("ROCm 6.4 or later\n{LISTING}"));

    fs::write(&rules, whole).unwrap();
    bindsmith(root, &["regen"]).exits(2).says("restore `root`");
    bindsmith(root, &["regen", "--allow-breaking"]).exits(0);
    assert_generated_as_here(root, ["rocm-smi-sys", "rocm-smi"]);
}

pub fn the_vendored_header_gives_the_same_crates(case: Case) {
    let project = project_with("amdsmi");
    vendor(case, project.path(), &["--force"]);
    bindsmith(project.path(), &["regen"]).exits(0);
    assert_generated_as_here(project.path(), ["amd-smi-sys", "amd-smi"]);
}

pub fn verify_has_the_release_among_its_matches(case: Case) {
    let file = case.unpacked().file;
    let printed =
        bindsmith(repository(), &["verify", case.folder(), "--library", file.to_str().unwrap()])
            .exits(0)
            .out;
    let matches = printed
        .lines()
        .next()
        .unwrap()
        .rsplit_once(&format!("matches {} ", case.folder()))
        .unwrap()
        .1;
    assert_eq!(
        matches,
        if ["6.4", "7.0"].contains(&case.release) && case.folder() == "rocm_smi" {
            "6.4, 7.0"
        } else {
            case.release
        }
    );
    let flag =
        format!("rsmi_dev_sku_get ({}): only mangled, as _Z16rsmi_dev_sku_getjPt", case.release);
    assert_eq!(printed.contains(&flag), case.release.starts_with("5."), "{printed}");
}
