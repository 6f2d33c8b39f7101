//! Prints the files that come from handlebars templates.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use handlebars::{Handlebars, handlebars_helper, no_escape};
use serde_json::{Value, json};

use super::markdown;
use super::output::Crate;
use super::runtime::RuntimeSource;
use crate::plan::coverage::Coverage;
use crate::plan::detection::DetectionPlan;
use crate::release::Releases;
use crate::rules::Rules;

include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// The facts about a library that both of its crates are printed from.
pub struct Package<'a> {
    pub library: &'a str,
    pub releases: &'a Releases,
    pub rules: &'a Rules,
    pub coverage: &'a Coverage,
    pub detection: &'a DetectionPlan,
    /// The texts of the project's licences, by file name.
    pub licences: BTreeMap<String, String>,
    pub runtime: &'a RuntimeSource,
}

impl Package<'_> {
    /// What the names of the library's environment variables start with.
    pub fn variable_stem(&self) -> String {
        format!("BINDSMITH_{}", self.library.to_uppercase().replace('-', "_"))
    }

    /// Starts a crate with the files of `templates/<kind>-crate/` and `templates/any-crate/`. The
    /// templates get the values that all crates share, and `own` under that name.
    pub(super) fn start(&self, name: &str, kind: &str, own: Value) -> Crate {
        let (library, package) = (&self.rules.library, &self.rules.package);
        let all = self.releases.all().into_iter();
        let released = all.filter(|release| !self.detection.development.contains(release));
        let released: Vec<_> = released.map(|release| self.releases.name(release)).collect();
        let values = json!({
            "name": name,
            "identifier": name.replace('-', "_"),
            "library": self.library,
            "title": library.title,
            "header": library.header,
            "raw_crate": &*library.raw_crate,
            "raw_identifier": library.raw_crate.replace('-', "_"),
            "version": package.version,
            "license": package.license,
            "repository": package.repository,
            "keywords": package.keywords,
            "releases": released.join(", "),
            "newest": self.releases.name(self.releases.newest()),
            "trusts_later": self.detection.trusts_later(self.releases),
            "functions": self.coverage.0.len(),
            "coverage": self.coverage.totals(),
            "safe_crate": self.rules.api.as_ref().map(|api| &*api.safe_crate),
            "variable_stem": self.variable_stem(),
            "runtime": self.runtime.dependency(),
            "own": own,
        });
        let mut output = Crate::new(name, format!("headers/{}/", self.library));
        self.licences.iter().for_each(|(name, text)| output.add(name, text));
        let engine = &*ENGINE;
        for (template, _) in TEMPLATES {
            let path = [kind, "any"]
                .iter()
                .find_map(|kind| template.strip_prefix(kind)?.strip_prefix("-crate/"));
            if let Some(path) = path.and_then(|file| file.strip_suffix(".hbs")) {
                let text = engine.render(template, &values);
                output.add(
                    path,
                    &text.unwrap_or_else(|error| panic!("a built-in template is wrong: {error}")),
                );
            }
        }
        output
    }
}

static ENGINE: LazyLock<Handlebars> = LazyLock::new(engine);

fn engine() -> Handlebars<'static> {
    handlebars_helper!(in_markdown: |text: str| markdown::escape(text));
    // For text with no control characters, a JSON string is also a TOML string.
    handlebars_helper!(in_toml: |*parts| Value::from(parts.iter().filter_map(|part| part.as_str()).collect::<String>()).to_string());
    let mut engine = Handlebars::new();
    engine.set_strict_mode(true);
    engine.register_escape_fn(no_escape);
    engine.register_helper("markdown", Box::new(in_markdown));
    engine.register_helper("toml", Box::new(in_toml));
    for (name, text) in TEMPLATES {
        let registered = engine.register_template_string(name, text.replace("\r\n", "\n"));
        registered.unwrap_or_else(|error| panic!("a built-in template is wrong: {error}"));
    }
    engine
}
