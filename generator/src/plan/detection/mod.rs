//! Builds the tables from which the runtime detects a library's release: the probes that it calls,
//! and what each release exports and answers.

mod probes;
mod signs;

use std::collections::{BTreeMap, BTreeSet};

use bindsmith_runtime::detect::{self, Candidates, Witness};
use bindsmith_runtime::table::{self, Fingerprints, ReleaseIndex, Span};

use crate::exports::RecordedExports;
use crate::history::History;
use crate::problem::Problems;
use crate::release::{ReleaseId, ReleaseSet, Releases};
use crate::rules::{Rules, Version};
pub use probes::{Answer, ReportedVersion, VersionProbePlan, answer_of, in_macros};
pub use signs::{Sign, dropped_symbols};

pub struct DetectionPlan {
    pub version_probe: Option<VersionProbePlan>,
    pub name_probe: Option<String>,
    /// The headers that are states of development, and not releases.
    pub development: ReleaseSet,
    pub versions: Vec<ReportedVersion>,
    /// Versions that builds of any release report, and that therefore show nothing.
    pub ignored_versions: Vec<Version>,
    /// Which releases export each symbol.
    pub exports: BTreeMap<String, Sign>,
    /// Which releases know each name that the name probe is asked for.
    pub names: Vec<(String, Sign)>,
}

/// What detection could observe of one build of a library.
#[derive(Clone, Default)]
pub struct LibraryBuild {
    pub exports: BTreeSet<String>,
    pub version: Option<Version>,
    /// The names that its name probe knows. `None` if the probe cannot be called.
    pub names: Option<BTreeSet<String>>,
}

impl Witness for LibraryBuild {
    fn exports(&self, symbol: &str) -> bool {
        self.exports.contains(symbol)
    }

    fn version(&self) -> Option<detect::Version> {
        detect::Version::new(self.version.clone()?)
    }

    fn knows_name(&self, name: &str) -> Option<bool> {
        Some(self.names.as_ref()?.contains(name))
    }
}

/// What detection concludes about one build.
pub struct Verdict {
    /// The text that `release()` would display.
    pub shown: String,
    /// The known releases that it may be.
    pub may_be: ReleaseSet,
    /// The releases whose ABIs a call must fit: those that it may be, and the known releases on
    /// either side of each unknown release that it may be.
    pub held_to: ReleaseSet,
    pub may_be_later: bool,
    pub is_unknown: bool,
}

pub fn plan(
    history: &History,
    rules: &Rules,
    recorded: &RecordedExports,
) -> Result<DetectionPlan, Problems> {
    let (mut problems, own) = (Problems::default(), &rules.detection);
    let development = own.releases.iter().filter(|(_, signs)| signs.is_development);
    let detection = DetectionPlan {
        version_probe: problems.take(probes::version_probe(history, rules)).flatten(),
        name_probe: problems.take(probes::name_probe(history, rules)).flatten(),
        development: development.map(|(release, _)| *release).collect(),
        versions: probes::versions(history, rules),
        ignored_versions: own.version_probe.iter().flat_map(|probe| probe.ignore.clone()).collect(),
        exports: signs::exports(history, rules, recorded),
        names: signs::names(history, rules),
    };
    problems.or(detection)
}

impl DetectionPlan {
    /// Runs the runtime's own detection on each build.
    pub fn weigh(&self, releases: &Releases, builds: &[LibraryBuild]) -> Vec<Verdict> {
        let verdict = |known: &Fingerprints, found: Candidates| Verdict {
            shown: found.describe(known),
            may_be: releases
                .all()
                .into_iter()
                .filter(|release| found.may_be(index(*release)))
                .collect(),
            held_to: found.held_to().map(ReleaseId::from).collect(),
            may_be_later: found.may_follow(index(releases.newest())),
            is_unknown: found.is_unknown(known),
        };
        self.with_fingerprints(releases, |known| {
            builds.iter().map(|build| verdict(known, detect::weigh(known, build))).collect()
        })
    }

    /// Whether nothing could show a release after the newest, which is then called as the newest is.
    pub fn trusts_later(&self, releases: &Releases) -> bool {
        self.with_fingerprints(releases, |known| known.trusts_later())
    }

    /// Calls `work` with the runtime's table, as the raw crate will have it.
    fn with_fingerprints<T>(
        &self,
        releases: &Releases,
        work: impl FnOnce(&Fingerprints) -> T,
    ) -> T {
        let spans = |set: &ReleaseSet| -> Vec<Span> {
            set.iter().map(|release| table::only(index(*release))).collect()
        };
        let signs = self.exports.iter().chain(self.names.iter().map(|(name, sign)| (name, sign)));
        let owned: Vec<_> = signs
            .map(|(text, sign)| (text, spans(&sign.releases), spans(&sign.optional), &sign.beside))
            .collect();
        let signs = owned.iter().map(|(text, releases, optional, beside)| {
            let sign = table::Sign::new(text, releases).optional_in(optional);
            beside.iter().fold(sign, |sign, other| sign.only_beside(other))
        });
        let signs: Vec<_> = signs.collect();
        let (exports, names) = signs.split_at(self.exports.len());
        let versions = self.versions.iter().map(|entry| (index(entry.release), &*entry.version));
        work(&Fingerprints {
            releases: &Vec::from_iter(releases.names().iter().map(String::as_str)),
            development: &spans(&self.development),
            versions: &Vec::from_iter(versions),
            ignored_versions: &Vec::from_iter(self.ignored_versions.iter().map(Vec::as_slice)),
            exports,
            names,
        })
    }

    /// The extreme builds of a release: the one with the most exports and the one with the fewest,
    /// each with every version that the release reports.
    pub fn builds_of(
        &self,
        history: &History,
        recorded: &RecordedExports,
        release: ReleaseId,
    ) -> Vec<LibraryBuild> {
        let required = self.exports.iter().filter(|(_, sign)| sign.is_required_in(release));
        let unconditional = required.clone().filter(|(_, sign)| sign.beside.is_none());
        let declared = history.headers[release].functions.values().map(|function| &function.symbol);
        // Recorded exports outrank the header, which may declare a function that no build has.
        let fullest = match recorded.get(&release) {
            Some(exports) => exports.clone(),
            None => declared.chain(required.map(|(symbol, _)| symbol)).cloned().collect(),
        };
        // A symbol that is required only beside another may be missing where that one is.
        let fewest = unconditional.map(|(symbol, _)| symbol.clone()).collect();

        let names = self.names.iter().filter(|(_, sign)| sign.releases.contains(&release));
        let names = Some(names.map(|(name, _)| name.clone()).collect());
        let mut versions: Vec<_> = self.versions_of(release).cloned().map(Some).collect();
        versions.extend(versions.is_empty().then_some(None));
        let with_versions = |exports: BTreeSet<String>| {
            let build = LibraryBuild { exports, version: None, names: names.clone() };
            versions
                .iter()
                .map(move |version| LibraryBuild { version: version.clone(), ..build.clone() })
        };
        [fullest, fewest].into_iter().flat_map(with_versions).collect()
    }

    fn versions_of(&self, release: ReleaseId) -> impl Iterator<Item = &Version> {
        let own = self.versions.iter().filter(move |entry| entry.release == release);
        own.map(|entry| &entry.version)
    }

    /// The function whose answer tells two releases apart.
    pub fn probe_between(&self, older: ReleaseId, newer: ReleaseId) -> Option<&str> {
        let [old, new] = [older, newer].map(|release| Vec::from_iter(self.versions_of(release)));
        let overlap = |a: &&Version| new.iter().any(|b| a.starts_with(b) || b.starts_with(a));
        let by_version = !old.is_empty() && !new.is_empty() && !old.iter().any(overlap);
        let by_name = (self.names.iter())
            .any(|(_, sign)| sign.releases.contains(&newer) != sign.releases.contains(&older));
        let version_probe = self.version_probe.as_ref().map(|probe| &*probe.function);
        version_probe.filter(|_| by_version).or(self.name_probe.as_deref().filter(|_| by_name))
    }
}

/// This loses nothing, since a library has at most 256 releases.
fn index(release: ReleaseId) -> ReleaseIndex {
    release as ReleaseIndex
}
