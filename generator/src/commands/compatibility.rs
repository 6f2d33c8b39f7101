//! Holds a safe API against the one that was generated before.

use std::fs;
use std::path::Path;

use crate::emit::is_from_library;
use crate::pipeline::{Input, Plan};
use crate::problem::{Problem, Problems};
use crate::surface::{self, Surface};

/// A problem for each thing that `plan` alters or removes in the safe crate that is in `folder`.
pub fn check(Input { library, .. }: &Input, plan: &Plan, folder: &Path) -> Result<(), Problems> {
    // By its mark and not by its name, since the crate's name may be what changed.
    let recorded = folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let path = entry.path().join(surface::FILE);
        let text = fs::read_to_string(&path).ok()?;
        is_from_library(text.lines().next()?, &library.name)
            .then(|| (entry.file_name(), Surface::from_toml(&text), path))
    });
    let new = plan.safe.as_ref().map(|it| Surface::of(it, &library.releases)).unwrap_or_default();
    let mut problems = Problems::default();
    for (name, old, path) in recorded {
        let Some(old) = old else {
            let problem = Problem::new("this record of the safe API is damaged").in_file(path);
            problems.add(problem.help("restore it from version control"));
            continue;
        };
        // A folder with another name than its crate's is somebody's copy.
        if old.items.contains_key(&format!("crate {}", name.display())) {
            for it in surface::breaks(&old, &new) {
                let problem = Problem::new(format!("in {}, {}", name.display(), it.what));
                problems.add(problem.in_file(library.rules_file()).help(it.remedy));
            }
        }
    }
    problems.or(())
}
