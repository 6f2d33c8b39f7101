//! `smctrl` on the doubles of each generation.

use std::fs;
use std::process::Command;

use bindsmith_tests::{Double, run, valgrind};
use smctrl::{ErrorKind, TpcSet};

const WORKFLOWS: &str = env!("CARGO_BIN_EXE_smctrl-workflows");
const EXAMPLE: &str = env!("CARGO_BIN_EXE_smctrl-split");
const VARIABLE: &str = "BINDSMITH_LIBSMCTRL_LIBRARY";

fn on_each_generation(program: fn(&'static str) -> Command) {
    for generation in ["2023.3", "fork", "2023.11", "2024.12", "2025.0"] {
        let double = match generation {
            "fork" => Double::new("libsmctrl", "2023.3").defining("FORK"),
            "2024.12" => Double::new("libsmctrl", "2023.11").defining("DECEMBER_2024"),
            _ => Double::new("libsmctrl", generation),
        };
        let double = double.build();
        let ran = run(program(WORKFLOWS).arg(generation).env(VARIABLE, &double.file)).exits(0);
        // The program counts a Hopper's TPCs once, and its masks must add no warning to that one.
        assert_eq!(ran.err, "libsmctrl: WARNING about Hopper\n", "{generation}");
    }
}

#[test]
fn every_workflow_works() {
    on_each_generation(Command::new);
}

#[test]
#[ignore = "needs valgrind: run `cargo xtask test`"]
fn every_workflow_is_clean_under_valgrind() {
    on_each_generation(valgrind);
}

#[test]
fn the_example_splits_a_gpu_or_says_that_there_is_no_driver() {
    let double = Double::new("libsmctrl", "2025.0").build();
    let example = || run(Command::new(EXAMPLE).env(VARIABLE, &double.file));
    let map = "GPC 0: TPCs 0-3\nGPC 1: TPCs 4-6\nGPC 2: TPCs 7-9\n";
    assert_eq!(example().exits(0).out, format!("{map}stream 0: TPCs 0-26\nstream 1: TPCs 27-53\n"));

    let system = unpack::output(Command::new("/sbin/ldconfig").arg("-p")).unwrap_or_default();
    if system.contains("libcuda.so.1") {
        return eprintln!("NOT RUN: the half that needs a machine without CUDA");
    }
    fs::remove_file(double.file.with_file_name("libcuda.so.1")).unwrap();
    example().exits(1).says("NoDriver").says("libcuda.so.1");
}

#[test]
fn a_path_that_only_mentions_the_drivers_library_is_no_missing_driver() {
    for path in ["/nowhere/libcuda.so.1", "/nowhere/libcuda.so.1: copy/libsmctrl.so"] {
        run(Command::new(EXAMPLE).env(VARIABLE, path)).exits(1).says("NoLibrary").says(path);
    }
}

#[test]
fn sets_combine_and_split() -> Result<(), smctrl::Error> {
    let (low, odd) = (TpcSet::range(..=5)?, TpcSet::new([1, 3, 127])?);
    let shown = [low | odd, low & odd, low - odd].map(|set| set.to_string());
    assert_eq!(shown, ["0-5,127", "1,3", "0,2,4-5"]);
    assert_eq!(
        (TpcSet::range(..)?.len(), odd.contains(127), odd.contains(128)),
        (128, true, false)
    );
    for parts in 1..=7 {
        let split = (low | odd).split(parts)?;
        let sizes: Vec<u32> = split.iter().map(|part| part.len()).collect();
        assert_eq!((sizes.iter().sum::<u32>(), TpcSet::from_iter(split)), (7, low | odd));
        assert!(sizes.len() == parts as usize && sizes[0] - sizes[sizes.len() - 1] <= 1);
    }
    let errors = [
        TpcSet::range(0..129).err(),
        TpcSet::new([128]).err(),
        odd.split(4).err(),
        odd.split(0).err(),
    ];
    assert_eq!(
        errors.map(|failure| failure.map(|error| error.kind())),
        [Some(ErrorKind::InvalidArgument); 4]
    );
    Ok(())
}
