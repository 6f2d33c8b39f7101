//! Checks that the crates about to be generated break nothing in those that were generated before.

use std::fs;
use std::path::{Path, PathBuf};

use crate::emit::library_of;
use crate::pipeline::{Input, Plan};
use crate::problem::{Problem, Problems};
use crate::release::{ReleaseId, ReleaseSet};
use crate::surface::{self, Surface};
use crate::write;

/// A crate in the output folder.
pub struct PreviousCrate {
    name: String,
    /// The folder of `headers/` that it was generated from.
    library: String,
    folder: PathBuf,
}

/// The crates are found by the generator's marker and not by name, since a name may have changed.
pub fn previous_crates(output: &Path) -> Vec<PreviousCrate> {
    let entries = output.read_dir().into_iter().flatten().flatten();
    let previous = entries.filter_map(|entry| {
        let (name, folder) = (entry.file_name().into_string().ok()?, entry.path());
        let library = [surface::FILE, "Cargo.toml", "src/lib.rs"]
            .iter()
            .find_map(|file| library_of(&write::first_line(&folder.join(file))))?;
        (!write::is_copy(&folder)).then_some(PreviousCrate { name, library, folder })
    });
    previous.collect()
}

impl PreviousCrate {
    /// The crate's name, if it was generated from `library`.
    pub fn name_in(&self, library: &str) -> Option<&str> {
        (self.library == library).then_some(&self.name)
    }

    /// The text of its `Cargo.toml`, which is empty if that cannot be read.
    pub fn manifest(&self) -> String {
        fs::read_to_string(self.folder.join("Cargo.toml")).unwrap_or_default()
    }

    fn is_safe(&self) -> bool {
        self.folder.join("src/session.rs").exists()
    }

    /// The API in its `api.toml`. `None` for a raw crate whose manifest promises no such record.
    fn record(&self) -> Result<Option<Surface>, Problem> {
        let path = self.folder.join(surface::FILE);
        let fault = match fs::read_to_string(&path).map(|text| Surface::from_toml(&text)) {
            Ok(Some(surface)) => return Ok(Some(surface)),
            _ if path.exists() => "is damaged",
            _ if self.is_safe() || self.manifest().contains(surface::FILE) => "is missing",
            _ => return Ok(None),
        };
        let problem = Problem::new(format!("this record of the crate's API {fault}")).in_file(path);
        Err(problem.help("restore it from version control"))
    }
}

/// A problem for each thing that `plan` alters or removes in its library's crates.
pub fn check(input: &Input, plan: &Plan, previous: &[PreviousCrate]) -> Result<(), Problems> {
    let Input { library, history, rules, .. } = input;
    let hand_written = library.hand_written()?;
    let raw = Surface::of_raw(&library.name, history, rules);
    let safe = plan.safe.as_ref().map_or_else(Surface::default, |safe| {
        Surface::of(safe, &library.releases).with_hand_written(&library.name, &hand_written)
    });
    let mut problems = Problems::default();
    let own: Vec<_> =
        previous.iter().filter(|old_crate| old_crate.library == library.name).collect();
    for old_crate in &own {
        let Some(old) = problems.take(old_crate.record()).flatten() else { continue };
        // A folder whose name is not its crate's is a copy that somebody made.
        if !old.items.contains_key(&format!("crate {}", old_crate.name)) {
            continue;
        }
        problems.take(check_reviewed(input, &own, &old, &safe));
        let new = if old.reviewed.is_some() { &safe } else { &raw };
        for broken in surface::breaks(&old, new) {
            let problem = Problem::new(format!("in {}, {}", old_crate.name, broken.what));
            problems.add(problem.in_file(library.rules_file()).help(broken.remedy));
        }
    }
    problems.or(())
}

/// `reviewed = "X"` covers all that comes before X, and so would cover a release that was added
/// there later. This fails if such a release is the only source of a name in the `new` API.
fn check_reviewed(
    Input { library, rules, .. }: &Input,
    crates: &[&PreviousCrate],
    old: &Surface,
    new: &Surface,
) -> Result<(), Problem> {
    let releases = &library.releases;
    let reviewed =
        rules.api.as_ref().map(|api| &api.reviewed).filter(|reviewed| !reviewed.is_listed);
    let previously_reviewed = old.reviewed.as_deref().and_then(|name| releases.find(name));
    let raw = crates.iter().find(|old_crate| !old_crate.is_safe());
    let (Some(reviewed), Some(previously_reviewed), Some(raw)) =
        (reviewed, previously_reviewed, raw)
    else {
        return Ok(());
    };
    let was_there = |release: &ReleaseId| {
        *release >= previously_reviewed
            || raw.folder.join(format!("src/v{}", releases.slug(*release))).exists()
    };
    let (known, added): (ReleaseSet, ReleaseSet) =
        reviewed.releases.iter().copied().partition(was_there);
    let unreviewed = new.items.iter().filter(|(path, item)| {
        // Only types count. A function is in the API because someone wrote its rule, which is a review.
        item.rule.starts_with("types.")
            && !old.items.contains_key(*path)
            && item.releases.is_disjoint(&known)
            && !item.releases.is_disjoint(&added)
    });
    let names: Vec<_> = unreviewed.map(|(path, _)| format!("`{path}`")).collect();
    if names.is_empty() {
        return Ok(());
    }
    let listed =
        |set: &ReleaseSet| Vec::from_iter(set.iter().map(|release| releases.name(*release)));
    let message = format!(
        "{} was added below `reviewed`, and would put names into the API unreviewed: {}",
        listed(&added).join(", "),
        names.join(", ")
    );
    let help = surface::advice("api", "reviewed", &format!("{:?}", listed(&known)));
    let help = format!("{help}, and add a release to that list once you have checked it");
    Err(Problem::new(message).in_file(library.rules_file()).help(help))
}

/// A problem for each crate whose library is not among `libraries`, and which would be removed.
pub fn check_libraries(libraries: &[String], previous: &[PreviousCrate]) -> Result<(), Problems> {
    let mut problems = Problems::default();
    for PreviousCrate { name, library, .. } in previous {
        if !libraries.contains(library) {
            let problem = Problem::new(format!("the crate {name} is removed"));
            problems.add(problem.help(format!("restore headers/{library}/")));
        }
    }
    problems.or(())
}
