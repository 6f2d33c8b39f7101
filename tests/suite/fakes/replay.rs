//! A program prints the same on a library as on the replay of its recording.

use std::path::Path;
use std::process::Command;

use bindsmith_tests::{Double, Transcript, releases, run, scratch};

use crate::SURVEY;

const TOUR: &str = env!("CARGO_BIN_EXE_tour");

/// Runs `survey` with these arguments through `start`, and then with no library, on what it recorded.
pub fn assert_survey_replays(mut start: Command, arguments: &[&str]) {
    let folder = scratch();
    let file = folder.path().join("survey.json");
    let real = run(start.args(arguments).env("SURVEY_RECORD", &file)).exits(0);
    let replayed = run(Command::new(SURVEY).args(arguments).env("SURVEY_REPLAY", &file)).exits(0);
    let (real, replayed) = (Transcript::parse(&real.out), Transcript::parse(&replayed.out));
    assert!(real.results().count() > 90 && real.results().count() == replayed.results().count());
    real.results().zip(replayed.results()).for_each(|(real, replayed)| assert_eq!(real, replayed));
}

/// Likewise for `tour`, whose lines start with `>`.
pub fn assert_tour_replays(mut start: Command, library: &str) {
    let folder = scratch();
    let lines = |command: &mut Command, mode: &str, file: &Path| {
        let ran = run(command.args([library, mode]).arg(file)).exits(0);
        Vec::from_iter(ran.out.lines().filter(|line| line.starts_with('>')).map(String::from))
    };
    let file = folder.path().join("tour.json");
    let real = lines(&mut start, "record", &file);
    assert!(real.iter().filter(|line| line.contains("Ok(")).count() > 5, "{real:#?}");
    assert_eq!(real, lines(&mut Command::new(TOUR), "replay", &file));
    assert!(!std::fs::read_to_string(file).unwrap().contains("BEGIN"), "it has a key");
}

/// `survey` calls every wrapper, so this shows that each one can be recorded and answered.
#[test]
fn every_wrapper_of_both_smis_is_replayed_on_the_oldest_and_newest_double() {
    for (library, double) in
        [("rocm_smi", Double::rocm_smi as fn(&str) -> Double), ("amdsmi", Double::amdsmi)]
    {
        let all = releases(library);
        for release in [&all[0], &all[all.len() - 1]] {
            let (double, mut survey) = (double(release).build(), Command::new(SURVEY));
            survey.env(double.variable(), &double.file);
            assert_survey_replays(survey, &[library, "1", "all"]);
        }
    }
}

#[test]
fn masks_and_maps_are_replayed() {
    let (double, mut tour) = (Double::new("libsmctrl", "2025.0").build(), Command::new(TOUR));
    tour.env(double.variable(), &double.file);
    assert_tour_replays(tour, "smctrl");
}
