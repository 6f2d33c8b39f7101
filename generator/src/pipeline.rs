//! Runs the stages for one library, each on the value that the one before gave.

use crate::emit::runtime::RuntimeSource;
use crate::emit::{self, Files, Package};
use crate::exports::RecordedExports;
use crate::fix::typedefs;
use crate::history::History;
use crate::model::Header;
use crate::plan::coverage::Coverage;
use crate::plan::raw::RawCrate;
use crate::plan::safe::SafeCrate;
use crate::problem::Problems;
use crate::project::{Library, read_text};
use crate::release::ReleaseSet;
use crate::rules::{Format, Rules};
use crate::{fix, parallel, parse, plan, progress, rules};

/// A library whose rules and headers have been read and found to agree.
pub struct Input {
    pub library: Library,
    pub rules: Rules,
    pub history: History,
    pub recorded: RecordedExports,
    /// The history that the safe crate is planned from, where that is not `history`.
    aligned: Option<History>,
}

pub struct Plan<'a> {
    pub raw: RawCrate<'a>,
    pub safe: Option<SafeCrate<'a>>,
    pub coverage: Coverage,
}

impl Input {
    pub fn read(library: Library) -> Result<Self, Problems> {
        let file = library.rules_file();
        let (rules, mut problems) = parse_rules(&library, &read_text(&file)?)?;
        let headers = (!rules.library.header.is_empty())
            .then(|| headers(&library, &rules, &library.releases.all()));
        match headers.and_then(|parsed| problems.take(parsed)) {
            Some(headers) => Self::assemble(library, rules, headers, problems),
            None => Err(problems.in_file(&file)),
        }
    }

    /// `headers` are those of every release, as they were parsed.
    pub fn new(library: Library, rules: Rules, headers: Vec<Header>) -> Result<Self, Problems> {
        Self::assemble(library, rules, headers, Problems::default())
    }

    /// With rules other than the library's own.
    pub fn with_rules(library: &Library, text: &str, headers: &[Header]) -> Result<Self, Problems> {
        let (rules, problems) = parse_rules(library, text)?;
        Self::assemble(library.clone(), rules, headers.into(), problems)
    }

    /// Goes on after a problem, so that one run reports every kind.
    fn assemble(
        library: Library,
        rules: Rules,
        mut headers: Vec<Header>,
        mut problems: Problems,
    ) -> Result<Self, Problems> {
        problems.take(fix::families::apply(&rules, &mut headers));
        headers.iter_mut().for_each(|header| fix::hidden::restore(&rules, header));
        problems.take(rules::check(&rules, &headers));
        problems.take(fix::apply(&rules, &mut headers));
        let history = History::merge(library.releases.clone(), headers);
        if let Some(api) = rules.api.as_ref().filter(|_| !problems.is_empty()) {
            problems.take(plan::safe::check_method_names(&history, &rules, api));
        }
        let recorded = problems.take(library.recorded_exports()).unwrap_or_default();
        let aligned = typedefs::aligned(&history, &rules);
        problems.in_file(&library.rules_file()).or(Self {
            history,
            library,
            rules,
            recorded,
            aligned,
        })
    }

    /// Call this after `reviewed` has been changed in the rules.
    pub fn realign(&mut self) {
        self.aligned = typedefs::aligned(&self.history, &self.rules);
    }

    pub fn plan(&self) -> Result<Plan<'_>, Problems> {
        let Self { library, rules, history, recorded, aligned } = self;
        progress::step(format!("Planning {}", library.name));
        let mut problems = Problems::default();
        let raw = problems.take(plan::raw::plan(history, rules, recorded));
        let aligned = aligned.as_ref().unwrap_or(history);
        let safe = |api| plan::safe::plan(aligned, rules, api, &library.hand_written()?);
        let safe = problems.take(rules.api.as_ref().map(safe).transpose());
        raw.zip(safe)
            .map(|(raw, safe)| Plan {
                raw,
                coverage: Coverage::of(history, rules, safe.as_ref()),
                safe,
            })
            .ok_or_else(|| problems.in_file(&library.rules_file()))
    }

    /// The keys that had no effect on `plan`. They are warnings in format 1, and errors after that.
    pub fn check_unused_keys(&self, plan: &Plan) -> Result<Vec<String>, Problems> {
        let awaited = plan::unused_keys::awaited_types(&self.history, &plan.coverage);
        let unused = plan::unused_keys::find(&self.rules, plan.safe.as_ref(), &awaited).into_iter();
        let unused = unused.map(|problem| problem.in_file(self.library.rules_file()));
        match self.rules.format {
            Format::One => Ok(unused.map(|problem| problem.as_warning()).collect()),
            Format::Two => unused.collect::<Problems>().or(Vec::new()),
        }
    }

    /// A warning for each entry that may be unsound, or whose wrapper nothing can call.
    pub fn hazards(&self, plan: &Plan) -> Vec<String> {
        let of_crate = |safe| plan::hazards::warnings(&self.history, &self.rules, safe);
        let hazards = plan.safe.iter().flat_map(of_crate);
        hazards.map(|hazard| hazard.in_file(self.library.rules_file()).as_warning()).collect()
    }

    pub fn emit(&self, plan: &Plan, runtime: &RuntimeSource) -> Result<Files, Problems> {
        let Self { library, rules, .. } = self;
        progress::step(format!("Generating {}", library.name));
        let package = Package {
            library: &library.name,
            releases: &library.releases,
            rules,
            coverage: &plan.coverage,
            detection: &plan.raw.detection,
            licences: rules
                .package
                .license
                .as_ref()
                .map(|_| library.licences())
                .transpose()?
                .unwrap_or_default(),
            runtime,
        };
        let mut files = emit::raw::emit(&package, &self.history, &plan.raw).files;
        files.extend(emit::availability::page(&package, &self.history, plan.safe.as_ref()).files);
        if let Some(safe) = &plan.safe {
            let hand_written =
                plan::releases_line::filled_modules(library, &self.history, &safe.signatures)?;
            plan::method_examples::check(library, &hand_written, safe)?;
            files.extend(emit::safe::emit(&package, safe, &hand_written).files);
        }
        Ok(files)
    }
}

pub fn read_rules(library: &Library) -> Result<Rules, Problems> {
    let file = library.rules_file();
    let (rules, problems) = parse_rules(library, &read_text(&file)?)?;
    problems.in_file(&file).or(rules)
}

/// The rules as far as they can be read, and the mistakes in them.
fn parse_rules(library: &Library, text: &str) -> Result<(Rules, Problems), Problems> {
    rules::read(text, &library.name, &library.releases, &plan::safe::shape_keys())
        .map_err(|problems| problems.in_file(&library.rules_file()))
}

/// The JSON Schema of the rule file.
pub fn rules_schema() -> String {
    rules::schema::text(&plan::safe::shape_keys())
}

/// Parses these releases side by side, and gives them in order.
pub fn headers(
    library: &Library,
    rules: &Rules,
    releases: &ReleaseSet,
) -> Result<Vec<Header>, Problems> {
    parse::libclang::load()?;
    let compiler = parse::Compiler::new(&rules.parse)?;
    let parsed = parallel::map(&Vec::from_iter(releases.iter().copied()), |&release| {
        progress::step(format!("Reading {} {}", library.name, library.releases.name(release)));
        parse::header(&compiler, &library.release_folder(release), &rules.library.header)
    });
    let mut problems = Problems::default();
    let headers = parsed.into_iter().filter_map(|header| problems.take(header)).collect();
    problems.or(headers)
}
