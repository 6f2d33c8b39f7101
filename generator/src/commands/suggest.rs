//! `suggest`: drafts of the entries that functions lack.

use super::{Outcome, say};
use crate::problem::Problems;
use crate::project::Project;
use crate::suggest;

#[derive(Debug, clap::Args)]
pub struct Suggest {
    /// A folder of headers/
    #[arg(value_name = "LIB")]
    library: String,
}

impl Suggest {
    pub(super) fn run(&self, project: &Project) -> Result<Outcome, Problems> {
        say(suggest::entries(&project.library(&self.library)?)?);
        Ok(Outcome::Fine)
    }
}
