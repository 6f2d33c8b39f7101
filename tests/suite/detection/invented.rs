//! Detection on invented histories, of which it knows only some releases. `BINDSMITH_TEST_SEED`
//! sets another seed.

use std::collections::BTreeSet;
use std::env;

use bindsmith_runtime::detect::{Candidates, Version, Witness, weigh};
use bindsmith_runtime::table::{Fingerprints, ReleaseIndex, Sign, Span, only};
use fastrand::Rng;

const HISTORIES: usize = 400;

/// The real exports and version of one release, or of one build of it.
#[derive(Clone, Debug)]
struct Library {
    exports: BTreeSet<String>,
    version: Option<Vec<u64>>,
}

impl Witness for Library {
    fn exports(&self, symbol: &str) -> bool {
        self.exports.contains(symbol)
    }

    fn version(&self) -> Option<Version> {
        Version::new(self.version.clone()?)
    }

    fn knows_name(&self, _: &str) -> Option<bool> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Versions {
    Rising,
    Shuffled,
    /// Versions rise, and some neighbouring releases share one.
    Shared,
    Absent,
}

struct History {
    releases: Vec<Library>,
    /// The indices of the releases that have a header.
    known: Vec<usize>,
    versions: Versions,
}

fn invent(rng: &mut Rng) -> History {
    let versions = [Versions::Rising, Versions::Shuffled, Versions::Shared, Versions::Absent];
    let (versions, count) = (versions[rng.usize(..4)], rng.usize(2..12));
    let mut numbers: Vec<u64> = (0..count as u64).collect();
    match versions {
        Versions::Shuffled => rng.shuffle(&mut numbers),
        Versions::Shared => numbers.iter_mut().for_each(|number| *number /= 2),
        Versions::Rising | Versions::Absent => {}
    }
    let mut exports: BTreeSet<_> = (0..6).map(|index| format!("f0_{index}")).collect();
    let release = |(release, number): (usize, u64)| {
        exports.retain(|symbol| symbol == "f0_0" || rng.u8(..12) > 0);
        exports.extend((0..rng.usize(..3)).map(|index| format!("g{release}_{index}")));
        let version = (versions != Versions::Absent).then(|| vec![number / 3, number % 3, 0]);
        Library { exports: exports.clone(), version }
    };
    let releases = numbers.into_iter().enumerate().map(release).collect();
    let sure = rng.usize(..count);
    let known = (0..count).filter(|release| *release == sure || rng.u8(..3) > 0).collect();
    History { releases, known, versions }
}

struct Detection {
    candidates: Candidates,
    /// The one release that the candidates prove, as an index into `History::known`.
    exact: Option<usize>,
}

impl History {
    fn detect(&self, build: &Library) -> Detection {
        let known: Vec<_> = self.known.iter().map(|release| &self.releases[*release]).collect();
        let indexed = || (0 as ReleaseIndex..).zip(&known);
        let symbols: BTreeSet<_> = known.iter().flat_map(|release| &release.exports).collect();
        let spans = |symbol: &&String| -> Vec<Span> {
            let having = indexed().filter(|(_, release)| release.exports.contains(*symbol));
            having.map(|(index, _)| only(index)).collect()
        };
        let spans: Vec<_> = symbols.iter().map(spans).collect();
        let exports = symbols.iter().zip(&spans).map(|(symbol, spans)| Sign::new(symbol, spans));
        let versions =
            indexed().filter_map(|(index, release)| Some((index, release.version.as_deref()?)));
        let fingerprints = Fingerprints {
            releases: &vec!["a release"; known.len()],
            development: &[],
            versions: &versions.collect::<Vec<_>>(),
            ignored_versions: &[],
            exports: &exports.collect::<Vec<_>>(),
            names: &[],
        };
        let candidates = weigh(&fingerprints, build);
        Detection { candidates, exact: candidates.exact(&fingerprints).map(usize::from) }
    }

    /// A build of `release` that also exports symbols of its own, and some that were dropped before it.
    fn build(&self, release: usize, rng: &mut Rng) -> Library {
        let mut build = self.releases[release].clone();
        let older = self.releases[..release].iter().flat_map(|older| &older.exports);
        build.exports.extend(older.filter(|_| rng.u8(..8) == 0).cloned());
        build.exports.extend((0..rng.u8(..3)).map(|index| format!("extra{index}")));
        build
    }

    fn has_distinct_versions(&self) -> bool {
        matches!(self.versions, Versions::Rising | Versions::Shuffled)
    }
}

#[test]
fn no_library_is_called_exactly_a_release_that_it_is_not() {
    let seed = env::var("BINDSMITH_TEST_SEED").map_or(12, |text| text.parse().unwrap());
    let (mut rng, mut named, mut doubted) = (Rng::with_seed(seed), 0, 0);
    for round in 0..HISTORIES {
        let history = invent(&mut rng);
        for release in 0..history.releases.len() {
            let truth = history.known.iter().position(|known| *known == release);
            let whole = history.build(release, &mut rng);
            let context = format!("seed {seed}, history {round}, release {release}: {whole:?}");

            // A known release stays a candidate, whatever else it exports.
            let Detection { candidates, exact } = history.detect(&whole);
            if let Some(truth) = truth {
                assert!(candidates.may_be(truth as ReleaseIndex), "{context}");
                assert!(exact.is_none_or(|exact| exact == truth), "{context}");
            }

            // No other release has this version, so none may be named, whatever is missing.
            let mut trimmed = whole.clone();
            trimmed.exports.retain(|_| rng.u8(..5) > 0);
            let patch = trimmed.version.as_ref().map(|version| vec![version[0], version[1], 1]);
            for exports in [&whole.exports, &trimmed.exports] {
                let unlisted = Library { exports: exports.clone(), version: patch.clone() };
                assert!(patch.is_none() || history.detect(&unlisted).exact.is_none(), "{context}");
            }
            if history.has_distinct_versions() {
                assert_eq!(exact, truth, "{context}");
                let Detection { candidates, exact } = history.detect(&trimmed);
                assert!(exact.is_none() || exact == truth, "{context}, as {trimmed:?}");
                let is_held = |truth| candidates.held_to().any(|held| usize::from(held) == truth);
                assert!(truth.is_none_or(is_held), "{context}, as {trimmed:?}");
            }
            *(if exact.is_some() { &mut named } else { &mut doubted }) += 1;
        }
    }
    assert!(named > HISTORIES && doubted > HISTORIES, "{named} named, {doubted} doubted");
}
