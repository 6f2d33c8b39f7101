//! The entry points that this project's tests and fuzz target need.

use std::path::Path;

use crate::emit::runtime::RuntimeSource;
use crate::emit::{Files, doxygen};
use crate::layout::{self, Slot};
use crate::model::{Field, Header, Record};
use crate::parse::comment;
use crate::pipeline::{self, Input};
pub use crate::plan::raw::names;
use crate::problem::Problems;
use crate::project::{Library, Project};

/// One header of the project in `root`, with no rule applied but those of `[parse]`.
pub fn read_header(root: &Path, library: &str, release: &str) -> Result<Header, String> {
    let read = || -> Result<_, Problems> {
        let library = Project::new(root).library(library)?;
        let (rules, release) = (pipeline::read_rules(&library)?, library.release(release)?);
        Ok(pipeline::headers(&library, &rules, &[release].into())?.remove(0))
    };
    read().map_err(|problems| problems.to_string())
}

/// A library's releases, in the order of their ABIs.
pub fn releases(root: &Path, library: &str) -> Result<Vec<String>, String> {
    let library = Project::new(root).library(library).map_err(|problem| problem.to_string())?;
    Ok(library.releases.names().into())
}

/// Whether the raw crate has this field in an `Unaligned`.
pub fn is_unaligned(record: &Record, field: &Field) -> bool {
    let mut slots = layout::arrange(record).into_iter().flat_map(|arranged| arranged.slots);
    slots.any(|slot| matches!(slot, Slot::Unaligned(held) if held == field))
}

/// A comment as rustdoc's Markdown, where each name that starts with `linked` is an item.
pub fn convert_comment(text: &str) -> String {
    doxygen::markdown(&comment::lines(text), &|name| {
        name.starts_with("linked").then(|| "crate::item".into())
    })
}

/// What `regen` makes of a rule file.
pub struct Regenerated {
    /// Texts by path.
    pub files: Files,
    /// One for each key that has no effect.
    pub warnings: Vec<String>,
}

/// A library's headers, parsed once for any number of rule files.
pub struct Parsed {
    library: Library,
    headers: Vec<Header>,
}

impl Parsed {
    /// Reads them with the library's own rules.
    pub fn new(root: &Path, library: &str) -> Result<Self, String> {
        let read = || -> Result<_, Problems> {
            let library = Project::new(root).library(library)?;
            let headers = pipeline::headers(
                &library,
                &pipeline::read_rules(&library)?,
                &library.releases.all(),
            )?;
            Ok(Self { library, headers })
        };
        read().map_err(|problems| problems.to_string())
    }

    /// The files, or else the messages.
    pub fn generate(&self, rules: &str) -> Result<Files, String> {
        self.generate_with_warnings(rules).map(|output| output.files)
    }

    pub fn generate_with_warnings(&self, rules: &str) -> Result<Regenerated, String> {
        let generate = || -> Result<_, Problems> {
            let input = Input::with_rules(&self.library, rules, &self.headers)?;
            let plan = input.plan()?;
            Ok(Regenerated {
                warnings: input.check_unused_keys(&plan)?,
                files: input.emit(&plan, &RuntimeSource::Checkout)?,
            })
        };
        generate().map_err(|problems| problems.to_string())
    }
}
